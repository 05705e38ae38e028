"""Commands that concern a person rather than a request: help, drafts, profile, check, forget me."""

import re
from collections.abc import Mapping

from email_validator import EmailNotValidError, validate_email

from adapters.events import Arrival, Click, Person
from bot.cards import lists, notices
from bot.cards.check import check_offer
from bot.cards.profile import FIELDS, profile_card
from bot.conversation.context import Context
from bot.conversation.remembering import forget_fact
from bot.domain.effects import CheckText, Ephemeral, Forget, Show
from bot.domain.people import author_of, zone_named
from bot.domain.phrases import Phrase
from bot.domain.state import Profile
from pipeline.errors import UserError

LONGEST_FIELD = 1000
NOTES_THEN_DRAFT = re.compile(r"^[ \t]*(?:[-—=]{3,}|—)[ \t]*$|(?:^|(?<=\s))draft:", re.I | re.M)


def obey(context: Context, command: Phrase) -> None:
    match command:
        case ("drafts", _):
            context.tell(lists.drafts_card(context.situation))
        case ("profile", _):
            context.tell(profile_card(context.profile))
        case ("set", setting):
            name, value = re.split(r"(?: to|:)\s", setting, maxsplit=1, flags=re.IGNORECASE)
            _save(context, {_field(name): value})
        case ("clear", name):
            _clear(context, _field(name))
        case ("forget", _):
            context.tell(notices.forget_card())
        case ("check", text):
            notes, *draft = NOTES_THEN_DRAFT.split(text, maxsplit=1)
            _check(context, re.sub(r"(?i)^\s*notes:", "", notes), "".join(draft))
        case _:
            context.tell(notices.help_card(context.situation))


def on_personal_click(context: Context, click: Click) -> None:
    match click.action.verb:
        case "profile":
            _save(context, click.values)
        case "clear":
            _clear(context, click.action.argument)
        case "forget_fact":
            forget_fact(context, click.action.argument)
        case "check":
            _check(context, click.values.get("notes", ""), click.values.get("draft", ""))
        case "forget":
            # The day's counts stay, or forgetting would refill the budgets.
            context.profile = Profile(person=click.actor, usage=context.profile.usage)
            done = notices.notice("Done. Your data is erased and your pending sends are cancelled.")
            context.do(
                Forget(at=context.now), Ephemeral(person=click.actor, place=click.place, card=done)
            )
        case _:
            context.refuse(notices.GONE)


def welcome(context: Context, arrival: Arrival) -> None:
    card = notices.help_card(context.situation)
    if arrival.place.audience != "private":
        context.do(Show(card_id=arrival.key, to=arrival.place, card=card))
    elif not (context.profile.welcomed or context.given.recent):
        context.profile = context.profile.but(welcomed=True)
        context.tell(card)


def _field(spoken: str) -> str:
    name = spoken.lower().replace(" ", "")
    return "standing_bcc" if name == "bcc" else name


def _clear(context: Context, name: str) -> None:
    if name in (*FIELDS, "voice", "contacts"):
        context.profile = context.profile.but(**{name: Profile.model_fields[name].default})
    context.tell(profile_card(context.profile))


def profile_problems(person: Person, values: Mapping[str, str]) -> list[str]:
    return _with_all(Profile(person=person), values)[1]


def _save(context: Context, values: Mapping[str, str]) -> None:
    context.profile, problems = _with_all(context.profile, values)
    if problems and isinstance(context.event, Click):
        person = context.profile.person
        refused = (text for name, text in values.items() if profile_problems(person, {name: text}))
        context.tell(notices.with_text("Part of the form was not saved.", refused))
    context.tell(profile_card(context.profile, problems))


def _with_all(profile: Profile, values: Mapping[str, str]) -> tuple[Profile, list[str]]:
    """Keeps every good value, so that one mistake does not cost the rest of the form."""
    problems = []
    for name, value in values.items():
        try:
            profile = _with(profile, name, value.strip())
        except UserError as error:
            problems.append(str(error))
    return profile, problems


def _with(profile: Profile, name: str, value: str) -> Profile:
    if len(value) > LONGEST_FIELD:
        raise UserError(f"Not saved: a profile field takes at most {LONGEST_FIELD} characters.")
    if name == "timezone" and value and not zone_named(value):
        raise UserError(f"Not saved: “{value}” is not a time zone. Use a name like Europe/Berlin.")
    if name == "standing_bcc":
        return profile.but(standing_bcc=tuple(map(_address, re.findall(r"[^\s,;]+", value))))
    if name in ("greeting", "closing", "rules"):
        rules = tuple(filter(None, (line.strip("-• ") for line in value.splitlines())))
        return profile.but(voice=profile.voice.but(**{name: rules if name == "rules" else value}))
    one_line = value if name == "signature" else " ".join(value.split())
    return profile.but(**{name: one_line}) if name in FIELDS else profile


def _address(text: str) -> str:
    try:
        return validate_email(text, check_deliverability=False, test_environment=True).normalized
    except EmailNotValidError as error:
        raise UserError(f"Not saved: “{text}” is not an email address. {error}") from None


def _check(context: Context, notes: str, draft: str) -> None:
    place = getattr(context.event, "place", None)
    if not (notes.strip() and draft.strip()):
        return context.tell(check_offer())
    if not context.spend("drafts"):
        return context.refuse(
            f"You have used today's {context.policy.daily_drafts} drafts and checks."
        )
    to = place if place and place.audience == "private" else context.profile.person
    card_id, author = f"{context.event.key}:check", author_of(context.profile, context.now)
    return context.do(
        Show(card_id=card_id, to=to, card=notices.status("Checking the draft against the notes…")),
        CheckText(
            card_id=card_id, place=to, source=notes.strip(), text=draft.strip(), author=author
        ),
    )
