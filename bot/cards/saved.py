"""What Save to Drafts did. These cards are for the author alone, so they may name a Bcc."""

from collections.abc import Iterator

from adapters.cards import Block, Button, Card, Letter, Link, Links, Text
from adapters.mail.links import compose_links
from bot.cards.buttons import button
from bot.cards.findings import MOST_FINDINGS, finding_item
from bot.cards.rows import with_links_button
from bot.cards.wording import counted, muted, nothing_sent, warning
from bot.domain.events import Saved
from bot.domain.situation import Situation
from bot.domain.state import CLOSED, Conversation
from bot.domain.terms import outgoing_of, terms_of


def save_button(conversation: Conversation) -> Button:
    if conversation.request.merge:
        return with_links_button(conversation)
    label = "Save to Drafts" if conversation.request.format == "email" else "Send it myself"
    return button(conversation, label + " (findings open)" * conversation.checked.blocked, "save")


def saved_card(conversation: Conversation, situation: Situation, saved: Saved) -> Card:
    stored, handed = saved.stored, saved.handed
    if handed and handed.repeated:
        return Card(kind="notice", blocks=(Text(text=handed.where),))
    then = conversation.but(versions=conversation.versions[: saved.version])
    lines: list[Block] = []
    if stored and stored.status == "sent":
        title = f"Draft {saved.version} saved"
        lines.append(Text(text=f"It is in the Drafts folder of {saved.mailbox}."))
    else:
        title = f"Draft {saved.version}, to send yourself"
        if stored:
            verdict = "may or may not be" if stored.status == "unknown" else "is not"
            lines.append(warning(f"It {verdict} in your Drafts folder. {stored.detail}"))
        if handed:
            lines.append(Text(text=handed.where))
            lines.append(muted("Open it in your mail program to send it."))
        else:
            lines.append(warning(f"I could not give you the file: {saved.problem.rstrip('.')}."))
        lines += _links(then, situation, handed.links if handed else ())
    if saved.version != conversation.version:
        lines.append(warning(f"The card has moved on to draft {conversation.version} since."))
    return Card(kind="notice", title=title, blocks=(*lines, *_cautions(then, situation)))


def copy_card(conversation: Conversation, situation: Situation) -> Card:
    if conversation.request.merge:
        text = Text(text="One message each cannot go into Drafts, but each mail has its links.")
        return Card(kind="notice", blocks=(text,), buttons=(save_button(conversation),))
    blocks = (
        Text(text="Only an email can go into Drafts. Here is the text to copy."),
        Letter.of(conversation.checked.draft, conversation.request.format),
        *_links(conversation, situation),
        *_cautions(conversation, situation),
    )
    title = f"Draft {conversation.version}, to send yourself"
    return Card(kind="notice", title=title, blocks=blocks)


def _links(
    conversation: Conversation, situation: Situation, first: tuple[Link, ...] = ()
) -> Iterator[Block]:
    outgoing = outgoing_of(conversation, situation.profile)
    composing = compose_links(outgoing)
    if first or composing:
        yield Links(links=(*first, *composing))
    if composing and outgoing.attachments:
        yield muted("The “Open in” links cannot carry the attachments.")


def _cautions(conversation: Conversation, situation: Situation) -> Iterator[Block]:
    request = conversation.request
    if findings := [each for each in conversation.checked.findings if each.blocks]:
        yield warning(
            f"It did not pass its checks: {counted(len(findings), 'finding')} still open."
        )
        yield from (finding_item(each, request.notes) for each in findings[:MOST_FINDINGS])
    if terms_of(conversation, situation).needs_second and not conversation.approved_by(
        conversation.second
    ):
        yield warning("Your team wants a second approval for this, and it has none.")
    names = [each.name for each in request.recipients if not each.address]
    if names and request.format == "email":
        yield warning(f"I have no address for {', '.join(names)}: add it yourself.")
    if request.send_at:
        yield warning("The send time is not part of it.")
    if conversation.outcome == "unknown" or conversation.may_have_gone:
        yield warning("An earlier send may have arrived. Check before you send it again.")
    elif conversation.reached:
        yield warning("Those whom it already reached are left off.")
    elif conversation.phase not in (*CLOSED, "waiting", "sending"):
        yield muted(f"{nothing_sent(conversation)}. If you send it yourself, discard the draft.")
