"""What the writer is told beside the notes: only what someone has asked for."""

from collections.abc import Iterator

from pipeline.author import Author
from pipeline.request import Options, Request
from pipeline.style.guide import Rules, Style
from pipeline.style.manners import FORMATS, PRESETS, SIZES, bundled, tones_in

ONE_OF_SEVERAL = (
    "Write only this format: {}. The others asked for are written separately, "
    "so leave out what is meant only for their readers."
)
# The checks catch these, and naming them to the writer costs tokens on every draft.
_STOCK = bundled("default.toml")["banned"]


def writing_brief(request: Request, author: Author, style: Style, message_type: str) -> list[str]:
    return [
        *_asked_for(request.options),
        *[ONE_OF_SEVERAL.format(FORMATS[request.format].label)] * request.one_of_several,
        *_habits(author),
        *_house_rules(style.rules_for(message_type)),
        *(f"House rule: {rubric.text}" for rubric in style.rubrics_for(message_type)),
        *(
            f"Usual order, as far as the notes supply it: {'; '.join(kind.outline)}."
            for kind in style.own_types
            if kind.name == message_type and kind.outline
        ),
    ]


def _asked_for(options: Options) -> Iterator[str]:
    if options.format:
        yield FORMATS[options.format].guide
    if preset := PRESETS.get(options.preset or ""):
        yield f"Tone: {options.tone or preset.tone}. {preset.guide}"
    elif options.tone:
        yield " ".join([f"Tone: {options.tone}.", *(tone.guide for tone in tones_in(options.tone))])
    if options.audience:
        yield f"Audience: {options.audience}"
    if options.purpose:
        yield f"Purpose: {options.purpose}"
    if size := SIZES.get(options.size or ""):
        yield f"At most {size.most} words, unless the notes need more. Never pad."
    if options.language:
        yield f"Language: {options.language}"


def _habits(author: Author) -> Iterator[str]:
    voice = author.voice
    habits = [
        *[f"Tone: {author.tone}."] * bool(author.tone),
        *[f"Language: {author.language}."] * bool(author.language),
        *[f'Greet with "{voice.greeting}".'] * bool(voice.greeting),
        *[f'Close with "{voice.closing}".'] * bool(voice.closing),
        *voice.rules,
    ]
    if habits:
        yield f"The author's habits, unless this message calls for otherwise: {' '.join(habits)}"


def _house_rules(rules: Rules) -> Iterator[str]:
    if banned := [words for words in rules.banned if words not in _STOCK]:
        yield f"Never write: {'; '.join(banned)}."
    for avoided, preferred in rules.preferred.items():
        yield f'Write "{preferred}", not "{avoided}".'
    if rules.max_words:
        yield f"At most {rules.max_words} words."
