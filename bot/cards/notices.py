"""Short answers: help, explanations, and where a request stands."""

from collections.abc import Iterable
from datetime import datetime

from adapters.cards import Action, Button, Card, Fields, Item, Text
from adapters.events import Message, Person
from bot.cards.buttons import button
from bot.cards.wording import muted, nothing_sent, shortened
from bot.domain.pending import PendingCheck
from bot.domain.people import has_colleagues
from bot.domain.situation import Situation
from bot.domain.state import Conversation, Phase

GONE = "That button belongs to a request that I no longer have. Nothing was done."
COURTESIES = {
    "thanks": "You're welcome.",
    "greeting": "Hi! Send me rough notes and I will turn them into a draft. “help” shows how.",
}
EXAMPLE = (
    "Email priya@example.com about the Northgate quote, friendly",
    "- 40 seats, $4,200 a year",
    "- valid for 30 days",
    "- don't tell her we could go down to 3.8k",
)
STANDING: dict[Phase, str] = {
    "new": "I am still reading the notes.",
    "offering": "First tell me which request this message is for.",
    "working": "{unsent}: I am working on the next draft, which needs its own approval.",
    "asking": "{unsent}: I am waiting for an answer to my question.",
    "stalled": "{unsent}: this request is waiting for Retry.",
    "review": "This draft is not on its way: it is waiting for approval.",
    "second_approval": "{unsent}: the draft is waiting for both approvals.",
    "waiting": "It is already approved and will be sent once. Undo stops it.",
    "sending": "It is already being sent, and can no longer be stopped or changed.",
    "undelivered": "It did not reach everyone. Its card says why, and offers Retry.",
    "discarded": "This request was discarded. Send me new notes to start another.",
    "refused": "I could not use those notes. Edit them or send them again.",
}


def notice(text: str) -> Card:
    return Card(kind="notice", blocks=(Text(text=text),))


def with_text(why: str, typed: Iterable[str]) -> Card:
    quotes = tuple(text for text in typed if text.strip())
    given_back = [Item(text="What you typed, so that it is not lost:", quotes=quotes)]
    return Card(kind="notice", blocks=(Text(text=why), *(given_back if quotes else [])))


def status(text: str) -> Card:
    return Card(kind="status", blocks=(muted(text),))


def where_it_stands(conversation: Conversation) -> str:
    if conversation.phase != "finished":
        return STANDING[conversation.phase].format(unsent=nothing_sent(conversation))
    if conversation.delivery is None:
        return "This draft was approved and handed back to be sent. I sent nothing."
    if conversation.delivery.status == "unknown":
        return "This may already have arrived, and I will not send it again."
    return "This message has already been sent."


def stale_version(conversation: Conversation) -> str:
    latest = f"Draft {conversation.version} is the latest."
    return f"That button is on an earlier draft. {latest} {where_it_stands(conversation)}"


def still_reading(conversation: Conversation) -> str:
    checks = isinstance(conversation.pending[0], PendingCheck) and not conversation.pending[1:]
    doing = "checking this draft again" if checks else "reading a reply, which may change the draft"
    return f"Not done: I am still {doing}. Try again in a moment."


def closed_notice(conversation: Conversation) -> Card:
    buttons = [button(conversation, "Write a follow-up", "follow_up", opens=True)]
    if conversation.offer and not conversation.place.threaded:
        buttons.append(button(conversation, "New request", "new"))
    text = f"{where_it_stands(conversation)} Your change was not applied to it."
    return notice(text).but(buttons=tuple(buttons))


def not_yours(conversation: Conversation, person: Person) -> str:
    if conversation.second and conversation.second.id == person.id:
        return "Only the author can change this draft. Use Approve, or Return with a comment."
    if conversation.author.id == person.id:
        return "You cannot be your own second approver."
    return (
        f"Only {conversation.author.name or 'the author'}, who wrote the notes, can answer, "
        "revise or approve this draft. Send me notes of your own to start one."
    )


def not_shown_card(conversation: Conversation, reason: str) -> Card:
    text = f"I could not show the whole card here: {reason} {where_it_stands(conversation)}"
    again = (
        ()
        if conversation.phase in ("waiting", "finished")
        else (button(conversation, "Show it again", "show"),)
    )
    return notice(text).but(buttons=again)


def moved_card(message: Message) -> Card:
    if message.place.audience == "outsiders" and not message.threadless:
        why = "That channel may be shared with outsiders, so I am continuing here."
    else:
        why = "Continuing here, where only you can see it."
    quotes = (shortened(message.text, 300),) if message.text.strip() else ()
    return Card(kind="notice", blocks=(Item(text=why, quotes=quotes),))


def help_card(situation: Situation) -> Card:
    policy = situation.policy
    test = "send me a test · " if policy.can_mail else ""
    second = "ask Oskar to approve · " if has_colleagues(situation.profile.person) else ""
    commands = (
        ("Change a draft", "reply: change 40 to 45 · add … · remove … · cc … · send Monday 9am"),
        ("With a draft", f"{test}{second}also as a text · restore draft 1 · discard"),
        ("With your notes", "a file · a mail to answer · a table of readers, for one mail each"),
        ("Memory", "remember that … · my facts · learn my voice: … · remind me on Wednesday"),
        ("Any time", "drafts · profile · check · forget me · help"),
    )
    intro = (
        "Send me rough notes. I ask about anything missing, check every sentence against "
        "your notes, and send only what you approve."
    )
    writer = (
        f"Writing with {policy.model}."
        if policy.model
        else "No model is set up, so I tidy your own words."
    )
    blocks = (Item(text=intro, quotes=("\n".join(EXAMPLE),)), Fields(rows=commands), muted(writer))
    return Card(kind="notice", title="How to use draftgate", blocks=blocks)


def expiry_card(conversation: Conversation, deleted_at: datetime) -> Card:
    which = "This request" if conversation.place.threaded else f"“{conversation.title}”"
    text = (
        f"{which} has been idle for a long time, so I will delete it, with its notes and drafts, "
        f"after {deleted_at.day} {deleted_at:%B}."
    )
    return notice(text).but(buttons=(button(conversation, "Keep it", "show"),))


def erased_card(conversation: Conversation) -> Card:
    if conversation.phase == "sending":
        return notice("Erased at the author's request. It was on its way, and may have gone.")
    return notice(f"Cancelled and erased at the author's request. {nothing_sent(conversation)}.")


def forget_card() -> Card:
    text = (
        "This erases your notes, drafts, profile, facts, voice and contacts, and cancels your "
        "pending sends. The record of who approved what for whom stays, without the text."
    )
    erase = Button(label="Erase my data", action=Action(verb="forget"), style="danger")
    return notice(text).but(title="Forget you?", buttons=(erase,))
