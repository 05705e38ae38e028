"""What an event asks of its conversation, whether it was typed, clicked or reported."""

from dataclasses import dataclass
from typing import Literal, cast, get_args

from adapters.events import Click
from bot.cards.dialogs import SUBJECT_CHOICES, UNSET
from bot.cards.envelope import FORMAT_NAMES
from bot.cards.schedule import picked_time
from bot.domain.phrases import (
    Phrase,
    is_assent,
    loose_reply_in,
    may_answer,
    reads_as_answer,
    reply_in,
)
from bot.domain.situation import Policy
from bot.domain.state import Conversation
from pipeline.request import FileUse, Options
from pipeline.steps import (
    Confirm,
    DraftWithout,
    Edit,
    LeaveOut,
    PickVariant,
    Polish,
    PutBack,
    RemoveSentence,
    Reply,
    Restyle,
    SetSendTime,
    Step,
    UseFile,
)
from pipeline.work import Command

Trigger = Literal[
    # The author
    "step",
    "reply",
    "edit",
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
    "back",
    "resend",
    "test",
    "save",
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
    "read",
    "found",
    "due",
    "delivered",
    "idle",
    "not_shown",
    "restored",
]
COLLEAGUE: frozenset[Trigger] = frozenset({"countersign", "return"})
REPORTS: frozenset[Trigger] = frozenset(
    {"drafted", "read", "found", "due", "delivered", "idle", "not_shown", "restored"}
)
# These mean something only for the very draft that was on the card.
VERSION_BOUND: frozenset[Trigger] = COLLEAGUE | {
    "approve",
    "edit",
    "pick",
    "recipients",
    "resend",
    "test",
    "save",
}
# These would act on a draft that the reply which is being read may change.
NOT_WHILE_READING: frozenset[Trigger] = VERSION_BOUND - {"return", "test"} | {"restore", "back"}


@dataclass(frozen=True)
class Intent:
    trigger: Trigger
    steps: tuple[Step, ...] = ()
    argument: str = ""
    version: int | None = None  # of the card that was clicked


def typed(text: str, conversation: Conversation, policy: Policy) -> Intent:
    phase, readers = conversation.phase, _readers(conversation)
    match _phrase(text, conversation, policy):
        case ("polish", _) if conversation.versions:
            return Intent("step", (Polish(),))
        case ("without", _) if phase == "asking":
            return Intent("step", (DraftWithout(),))
        case ("ask_second", whom) if whom.removeprefix("@").casefold() in readers:
            pass  # it is what the message is to ask of its reader
        case ("ask_second" | "withdraw", _) if phase == "asking":
            pass
        case ("ask_second" | "withdraw", _) if phase == "working" and policy.model:
            pass  # read in its turn; with no model it would then start a mail to that colleague
        case (name, argument) if name in get_args(Trigger):
            return Intent(cast(Trigger, name), argument=argument)
    # "Send it now" is a change where the draft is set to go later.
    unschedules = (
        bool(conversation.versions and conversation.request.send_at) and "now" in text.lower()
    )
    guesses = not (policy.has_model_for(conversation) or phase == "asking" or unschedules)
    if guesses and is_assent(text, readers):
        return Intent("show")
    return Intent("reply", (Reply(text=text),))


def commanded(command: Command, *, during_wait: bool) -> Intent:
    """What the model took a reply to ask for. It can bring Approve into view, never press it."""
    match command.name:
        case "approve":
            return Intent("show")
        case "undo":
            return Intent("undo" if during_wait else "back")
        case name:
            return Intent(name, argument=command.argument)


def is_answer(text: str, conversation: Conversation, policy: Policy) -> bool:
    if conversation.phase != "asking" or conversation.work is None:
        return False
    if policy.has_model_for(conversation):
        return may_answer(text)
    asked = (words for each in conversation.work.questions for words in (each.text, *each.choices))
    return reads_as_answer(text, " ".join(asked))


def _phrase(text: str, conversation: Conversation, policy: Policy) -> Phrase | None:
    """A word such as "wait" is the model's to read, unless there is a send to stop."""
    if is_answer(text, conversation, policy):
        return None
    is_urgent = conversation.phase == "waiting" or conversation.is_checking
    guesses = is_urgent or not policy.has_model_for(conversation)
    return reply_in(text) if guesses or not loose_reply_in(text) else None


def clicked(click: Click, conversation: Conversation, policy: Policy) -> Intent | None:
    """None for a button that this release does not know. Raises UserError for a bad value."""
    action, values = click.action, click.values
    index = int(action.argument) if action.argument.isdecimal() else 0
    picks: dict[str, Step] = {
        "confirm": Confirm(finding=index),
        "remove": RemoveSentence(sentence=index),
        "leave_out": LeaveOut(note=index),
        "put_back": PutBack(index=index),
        "variant": PickVariant(index=index),
    }
    match action.verb:
        case "revise":
            return typed(values.get("text", "").strip(), conversation, policy)
        case "edit":
            body = values.get("body", "").replace("\r\n", "\n")
            edit = Edit(subject=values.get("subject", ""), body=body)
            return Intent("edit", (edit,), version=action.version)
        case "restyle":
            return _step(Restyle(options=_options(values)))
        case "schedule":
            at = None if action.argument == "clear" else picked_time(values.get("at", ""))
            return _step(SetSendTime(at=at))
        case "file":
            place, _, use = action.argument.partition(".")
            if place.isdecimal() and use in get_args(FileUse):
                step = UseFile(index=int(place), use=cast(FileUse, use))
                return Intent("pick", (step,), version=action.version)
        case "polish":
            return _step(Polish())
        case verb if verb in picks:
            return Intent("pick", (picks[verb],), version=action.version)
        case verb if verb in get_args(Trigger) and verb not in REPORTS | {"step", "reply", "pick"}:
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
    if chosen.get("format") == FORMAT_NAMES["sms"]:
        chosen["format"] = "sms"
    known = {name: value for name, value in chosen.items() if name in Options.model_fields}
    return Options.model_validate({**known, "subject": subject})
