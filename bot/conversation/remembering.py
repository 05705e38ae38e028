"""Commands about what the bot keeps for a person: facts, voice samples and earlier mail."""

import re

from adapters.events import Message
from bot.cards.memory import fact_notice, facts_card
from bot.cards.wording import counted
from bot.conversation.context import Context
from bot.domain import facts
from bot.domain.people import author_of
from bot.domain.phrases import Phrase
from bot.domain.state import CLOSED
from pipeline.author import Fact, Sample
from pipeline.errors import UserError
from pipeline.memory.mail import statuses
from pipeline.notes.forms import without_private
from pipeline.notes.read import checked_text
from pipeline.notes.split import split_lines
from pipeline.style.samples import MOST_PASTED, with_sample

_BETWEEN_SAMPLES = re.compile(r"^[ \t]*(?:[-—=*_]{3,}|—)[ \t]*$", re.MULTILINE)
_CHANGE = re.compile(r"(.+?) to:?\s+(.+)", re.IGNORECASE | re.DOTALL)
_NO_MODEL = "Using it in a draft needs a language model, and none is set up."
_DRAFT_STAYS = "Your open draft is unchanged. Reply “add …” or “change … to …” to change that too."


def applies(context: Context, phrase: Phrase) -> bool:
    """Words such as "forget the discount" are about a draft, unless they name a saved fact."""
    if phrase.name not in ("change_fact", "forget_fact"):
        return True
    words = _change(phrase)[0] if phrase.name == "change_fact" else phrase.argument
    opening, held = words.lower().partition(" ")[0], context.profile.facts
    if opening == "fact":
        return True
    if _is_drafting(context) or phrase.name == "change_fact":
        return opening in ("my", "our") and bool(facts.about(held, words))
    return opening == "my" or bool(facts.meant(held, words))


def obey_memory(context: Context, message: Message, phrase: Phrase) -> None:
    try:
        checked_text(message.text)
        match phrase:
            case ("remember", text):
                _remember(context, text)
            case ("change_fact", _):
                words, value = _change(phrase)
                old = _one(context, words)
                _save(context, facts.changed(old, value), old)
            case ("forget_fact", words):
                forget_fact(context, facts.token_of(_one(context, words)))
            case ("forget_facts", _):
                gone, context.profile = context.profile.facts, context.profile.but(facts=())
                context.tell(f"Forgotten: {counted(len(gone), 'fact')}.")
            case ("samples", text):
                _keep_samples(context, text)
            case ("status", _):
                _tell_status(context)
            case _:
                context.tell(facts_card(context.profile))
    except UserError as error:
        context.tell(str(error))


def forget_fact(context: Context, token: str) -> None:
    held = context.profile.facts
    gone = [fact for fact in held if facts.token_of(fact) == token]
    context.profile = context.profile.but(facts=tuple(fact for fact in held if fact not in gone))
    what = "Forgotten:" if gone else "That fact has already been changed or forgotten."
    context.tell(fact_notice(what, [fact.text for fact in gone], []))


def _remember(context: Context, text: str) -> None:
    """Each item of a list is a fact of its own."""
    lines = split_lines(text.split("\n"))
    is_list = all(line.before.strip() for line in lines)
    for each in [line.text for line in lines] if is_list else [text]:
        _save(context, each, facts.replaced_by(context.profile.facts, each))


def _save(context: Context, text: str, old: Fact | None) -> None:
    if without_private(text) != text.strip():
        raise UserError("Not saved: a fact is there to be used in drafts, and this is private.")
    new = Fact(text=text.strip(), saved=author_of(context.profile, context.now).now.date())
    context.profile = context.profile.but(facts=facts.with_fact(context.profile.facts, new, old))
    remarks = [f"It replaces “{old.text}”."] if old and old.text != new.text else []
    remarks += [_DRAFT_STAYS] * _is_drafting(context) + [_NO_MODEL] * (not context.policy.model)
    remarks.append("“my facts” lists what I remember.")
    context.tell(fact_notice("I will remember:", [new.text], remarks))


def _change(phrase: Phrase) -> tuple[str, str]:
    found = _CHANGE.fullmatch(phrase.argument)
    return (found[1], found[2]) if found else ("", "")


def _one(context: Context, words: str) -> Fact:
    match facts.meant(context.profile.facts, words):
        case [fact]:
            return fact
        case []:
            raise UserError(f"I have no saved fact for “{words}”. “my facts” lists them.")
    raise UserError(f"Several facts fit “{words}”. “my facts” gives each a number to use.")


def _is_drafting(context: Context) -> bool:
    here = context.given.conversation
    return (
        here is not None
        and here.author.id == context.profile.person.id
        and (here.phase not in CLOSED)
    )


def _keep_samples(context: Context, text: str) -> None:
    """`text` is an audience such as " to customers", if any, and then the samples."""
    found = re.match(r"(?is)(?: (?:to|for|with) ([^:\n]*))?[:\s]*(.*)", text)
    assert found is not None
    samples = list(filter(None, map(without_private, _BETWEEN_SAMPLES.split(found[2]))))
    if not samples:
        raise UserError(
            "Paste a few of your own messages below “learn my voice:”, with a line of --- between "
            "them. Say “learn my voice for customers:” if they are for one kind of reader."
        )
    if len(samples) > MOST_PASTED:
        raise UserError(f"Not saved: I keep at most {MOST_PASTED} samples. Send the best ones.")
    voice = context.profile.voice
    for sample in reversed(samples):
        voice = with_sample(voice, Sample(text=sample, audience=(found[1] or "").strip(" .")))
    context.profile = context.profile.but(voice=voice)
    kept = f"I kept {counted(len(samples), 'sample')}, which “my voice” shows."
    context.tell(
        f"{kept} Drafts will follow your manner, and take no fact from them."
        if context.policy.model
        else f"{kept} With no language model, drafts take only your greeting and sign-off."
    )


def _tell_status(context: Context) -> None:
    if mails := context.given.mail:
        context.tell(statuses(mails))
    else:
        context.tell("I have no record of such a message. “drafts” lists your requests.")
