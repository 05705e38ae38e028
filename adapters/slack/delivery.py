"""An approved message to Slack channels and people, at most once."""

from adapters.outgoing import Delivery, Outgoing
from adapters.slack.api import Api, Json, SlackError
from adapters.slack.directory import Directory
from adapters.slack.ids import NAME, is_user, native
from adapters.slack.markup import escape
from adapters.slack.poster import post
from adapters.slack.rich_text import message, rich, runs
from adapters.slack.surfaces import paginate


class Refused(Exception):
    """Nothing was posted there."""


async def deliver(api: Api, directory: Directory, outgoing: Outgoing) -> Delivery:
    if outgoing.attachments:
        return Delivery(status="not_sent", detail="Files can only be sent by email.")
    pages = _pages(outgoing)
    accepted: list[str] = []
    refused: dict[str, str] = {}
    unclear = False
    for chat in dict.fromkeys(recipient.chat for recipient in outgoing.recipients):
        if not chat or chat in outgoing.skip:
            continue
        try:
            await _post_all(api, await _destination(directory, outgoing, chat), pages)
            accepted.append(chat)
        except Refused as refusal:
            refused[chat] = str(refusal)
        except SlackError:
            unclear = True
    delivery = Delivery(status="not_sent", accepted=tuple(accepted), refused=refused)
    if unclear:
        return delivery.but(status="unknown", detail="Slack did not confirm the whole message.")
    if accepted:
        return delivery.but(status="partly_sent" if refused else "sent")
    return delivery if refused else delivery.but(detail="No recipient is in Slack.")


async def _destination(directory: Directory, outgoing: Outgoing, chat: str) -> str:
    if not (chat.startswith(NAME) and outgoing.author.id.startswith(NAME)):
        raise Refused("only someone in this Slack workspace can post to it")
    target = native(chat)
    try:
        if is_user(target):
            return await directory.direct_chat(target)
        if await directory.is_member(native(outgoing.author.id), target):
            return target
    except SlackError as error:
        raise Refused(str(error)) from None
    raise Refused("you are not a member of that channel")


async def _post_all(api: Api, channel: str, pages: list[Json]) -> None:
    """Raises SlackError where some of it may have arrived."""
    client = api.new_client()  # a pooled connection that has gone stale would make it unclear
    for number, page in enumerate(pages):
        try:
            await post(client, channel, None, page)
        except SlackError as error:
            if number or error.unclear:
                raise
            raise Refused(str(error)) from None


def _pages(outgoing: Outgoing) -> list[Json]:
    # The mention shows who it really is, whatever name they sign with.
    author = f"From <@{escape(native(outgoing.author.id))}>"
    blocks = [
        {"type": "context", "elements": [{"type": "mrkdwn", "text": author, "verbatim": True}]},
        *rich(runs(outgoing.subject, "bold")),
        *message(outgoing.post),
    ]
    lines = [
        f"From {outgoing.author.name or outgoing.author_name}",
        outgoing.subject,
        outgoing.text_for("email"),
    ]
    return paginate(blocks, "\n".join(filter(None, lines)))
