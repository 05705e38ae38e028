"""A file into a person's direct chat, never into a place that others can read."""

from slack_sdk.errors import SlackRequestError

from adapters.outgoing import Handed
from adapters.ports import Handover
from adapters.slack.api import Api, SlackError, checked
from adapters.slack.directory import Directory
from adapters.slack.ids import locate, native


async def hand_over(api: Api, directory: Directory, handover: Handover) -> Handed:
    user, file = native(handover.person.id), handover.file
    is_here = handover.place.route.get("user") == user
    channel, root = (
        locate(handover.place.thread) if is_here else (await directory.direct_chat(user), None)
    )
    upload = api.client.files_upload_v2(
        channel=channel, thread_ts=root, filename=file.name, content=file.content
    )
    try:
        await checked(upload)
    except SlackRequestError:
        raise SlackError("no_answer") from None
    where = "this thread" if is_here else "your direct messages with me"
    return Handed(where=f"{file.name} is in {where}.")
