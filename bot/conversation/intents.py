"""What an event asks of its conversation, whether it was typed, clicked or reported."""

from dataclasses import dataclass
from typing import Literal, cast, get_args

from adapters.events import Click
from bot.cards.dialogs import SUBJECT_CHOICES, UNSET
from bot.domain.phrases import is_assent, reads_as_answer, reply_in
from bot.domain.state import Conversation
from pipeline.request import Options
from pipeline.steps import (
    Confirm,
    DraftWithout,
    Edit,
    PickVariant,
    Polish,
    RemoveSentence,
    Reply,
    Restyle,
    Step,
)

Trigger = Literal[
    # The author
    "step",
    "pick",
    "answer",
    "recipients",
    "show",
    "retry",
    "own_words",
    "restore",
    "discard",
    "approve",
    "undo",
    "resend",
    "test",
    "ask_second",
    "withdraw",
    "follow_up",
    "add",
    "new",
    # The second approver
    "countersign",
    "return",
    # Jobs and timers
    "drafted",
    "found",
    "due",
    "delivered",
    "idle",
    "not_shown",
]
COLLEAGUE: frozenset[Trigger] = frozenset({"countersign", "return"})
REPORTS: frozenset[Trigger] = frozenset(
    {"drafted", "found", "due", "delivered", "idle", "not_shown"}
)
# These mean something only for the very draft that was on the card.
VERSION_BOUND: frozenset[Trigger] = COLLEAGUE | {"approve", "pick", "recipients", "resend", "test"}


@dataclass(frozen=True)
class Intent:
    trigger: Trigger
    steps: tuple[Step, ...] = ()
    argument: str = ""
    version: int | None = None  # of the card that was clicked


def typed(text: str, conversation: Conversation) -> Intent:
    phase, readers = conversation.phase, _readers(conversation)
    match None if is_answer(text, conversation) else reply_in(text):
        case ("polish", _) if conversation.versions:
            return Intent("step", (Polish(),))
        case ("without", _) if phase == "asking":
            return Intent("step", (DraftWithout(),))
        case ("ask_second", whom) if whom.removeprefix("@").casefold() in readers:
            pass  # it is what the message is to ask of its reader
        case ("ask_second" | "withdraw", _) if phase in ("working", "asking"):
            pass
        case (name, argument) if name in get_args(Trigger):
            return Intent(cast(Trigger, name), argument=argument)
    # "Send it now" is a change where the draft is set to go later.
    unschedules = (
        bool(conversation.versions and conversation.request.send_at) and "now" in text.lower()
    )
    if is_assent(text, readers) and phase != "asking" and not unschedules:
        return Intent("show")
    return _step(Reply(text=text))


def is_answer(text: str, conversation: Conversation) -> bool:
    if conversation.phase != "asking" or conversation.work is None:
        return False
    asked = (words for each in conversation.work.questions for words in (each.text, *each.choices))
    return reads_as_answer(text, " ".join(asked))


def clicked(click: Click, conversation: Conversation) -> Intent | None:
    """None for a button that this release does not know."""
    action, values = click.action, click.values
    index = int(action.argument) if action.argument.isdecimal() else 0
    picks: dict[str, Step] = {
        "confirm": Confirm(finding=index),
        "remove": RemoveSentence(sentence=index),
        "variant": PickVariant(index=index),
    }
    match action.verb:
        case "revise":
            return typed(values.get("text", "").strip(), conversation)
        case "edit":
            body = values.get("body", "").replace("\r\n", "\n")
            return _step(Edit(subject=values.get("subject", ""), body=body))
        case "restyle":
            return _step(Restyle(options=_options(values)))
        case "polish":
            return _step(Polish())
        case verb if verb in picks:
            return Intent("pick", (picks[verb],), version=action.version)
        case verb if verb in get_args(Trigger) and verb not in REPORTS | {"step", "pick"}:
            argument = values.get("text", action.argument)
            return Intent(cast(Trigger, verb), argument=argument, version=action.version)
    return None


def _readers(conversation: Conversation) -> list[str]:
    """What the author may call the one person in To, longest first."""
    recipients = conversation.request.recipients if conversation.versions else ()
    match [each for each in recipients if each.field == "to"]:
        case [reader]:
            mailbox = reader.address.partition("@")[0]
            names = (reader.address, reader.name, *reader.name.split(), mailbox.partition(".")[0])
            return [name.casefold() for name in names if name]
    return []


def _step(step: Step) -> Intent:
    return Intent("step", (step,))


def _options(values: dict[str, str]) -> Options:
    chosen = {
        name: value.strip() for name, value in values.items() if value.strip() not in ("", UNSET)
    }
    subject = SUBJECT_CHOICES.get(chosen.pop("subject", ""))
    known = {name: value for name, value in chosen.items() if name in Options.model_fields}
    return Options.model_validate({**known, "subject": subject})
