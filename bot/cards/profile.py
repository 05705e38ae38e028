"""A person's profile and learned voice, to read, change and clear."""

from collections.abc import Sequence

from adapters.cards import Action, Block, Button, Card, Fields, Input, Item
from bot.cards.memory import sample_items
from bot.cards.wording import counted, muted, warning
from bot.domain.people import name_of
from bot.domain.state import Profile
from pipeline.author import Voice

FIELDS = {
    "name": "Name",
    "signature": "Signature",
    "tone": "Default tone",
    "language": "Language",
    "timezone": "Time zone",
    "standing_bcc": "Always Bcc",
}
EDIT = Action(verb="profile")


def profile_card(profile: Profile, problems: Sequence[str] = ()) -> Card:
    defaults = {"name": name_of(profile), "timezone": profile.person.timezone or ""}
    rows = tuple(
        (label, _value(profile, name) or defaults.get(name) or "not set")
        for name, label in FIELDS.items()
    )
    blocks: list[Block] = [*map(warning, problems), Fields(rows=rows)]
    buttons = [Button(label="Edit profile", action=EDIT, opens=True)]
    rules, samples = _voice_rules(profile.voice), sample_items(profile.voice)
    if rules:
        blocks.append(Item(text="Your voice, learned from what you approve and edit", quotes=rules))
    if rules or samples:
        blocks += samples
        buttons.append(Button(label="Clear voice", action=Action(verb="clear", argument="voice")))
    else:
        blocks.append(muted("I learn your voice from what you approve and edit. Nothing yet."))
    if not samples:
        blocks.append(muted("To show me your voice, paste a few messages below “learn my voice:”."))
    if profile.facts:
        blocks.append(muted(f"I remember {counted(len(profile.facts), 'fact')}: see “my facts”."))
    if profile.contacts:
        blocks.append(muted(f"I remember {counted(len(profile.contacts), 'recipient')} by name."))
        buttons.append(
            Button(label="Clear contacts", action=Action(verb="clear", argument="contacts"))
        )
    return Card(kind="notice", title="Your profile", blocks=tuple(blocks), buttons=tuple(buttons))


def profile_dialog(profile: Profile) -> Card:
    hints = {"timezone": "Such as Europe/Berlin", "tone": "Such as friendly or formal"}
    voice = profile.voice
    inputs = [
        Input(
            name=name,
            label=label,
            value=_value(profile, name),
            hint=hints.get(name, ""),
            multiline=name == "signature",
        )
        for name, label in FIELDS.items()
    ]
    inputs += [
        Input(name="greeting", label="Greeting", value=voice.greeting, hint="Such as Hi or Dear"),
        Input(name="closing", label="Closing", value=voice.closing, hint="Such as Best,"),
        Input(
            name="rules",
            label="Voice rules",
            value="\n".join(voice.rules),
            hint="One a line",
            multiline=True,
        ),
    ]
    save = Button(label="Save", action=EDIT, style="primary")
    return Card(kind="dialog", title="Your profile", blocks=tuple(inputs), buttons=(save,))


def _value(profile: Profile, name: str) -> str:
    return ", ".join(profile.standing_bcc) if name == "standing_bcc" else getattr(profile, name)


def _voice_rules(voice: Voice) -> tuple[str, ...]:
    habits = (("Open with", voice.greeting), ("Close with", voice.closing))
    return (*(f"{verb} “{words}”" for verb, words in habits if words), *voice.rules)
