"""What was chosen under Options for the latest draft and did not come about, and why."""

from collections.abc import Iterator

from adapters.ports import Transcript
from pipeline.request import Options
from pipeline.style.manners import FORMATS, SIZES
from pipeline.style.words import length
from pipeline.trace import AUTHOR
from pipeline.work import Checked


def unmet(transcript: Transcript, used: Options, checked: Checked) -> Iterator[str]:
    chosen = _chosen(transcript)
    if chosen.format and used.format and chosen.format != used.format:
        yield _overruled("Format", FORMATS[chosen.format].label, FORMATS[used.format].label)
    if chosen.tone and used.tone and chosen.tone != used.tone:
        yield _overruled("Tone", chosen.tone, used.tone)
    if chosen.size and used.size and chosen.size != used.size:
        yield _overruled("Size", chosen.size, used.size)
    elif chosen.size:
        size, words = SIZES[chosen.size], length(checked.draft)
        aim = f"A {chosen.size} message has {size.least} to {size.most} words; this has {words}."
        if words < size.least and chosen.size != "small":
            yield f"{aim} I do not pad: add notes to make it longer."
        elif words > size.most:
            yield f"{aim} Leave a note out to make it shorter."
    written = 1 + len(checked.variants)
    if chosen.variants and written < chosen.variants:
        yield (
            f"You asked for {chosen.variants} variants and have {written}. "
            "The others came out the same, or were not usable in time."
        )


def _overruled(menu: str, chosen: str, used: str) -> str:
    return (
        f"{menu}: you chose {chosen}, but your notes ask for {used}, so I went by the notes. "
        "Choose it again under Options to switch."
    )


def _chosen(transcript: Transcript) -> Options:
    """Since the draft before this one: a question may have come between."""
    drafts = 0
    for trace in reversed(transcript.traces):
        drafts += any(span.stage == "verify" for span in trace)
        if drafts > 1:
            break
        given = trace[0].input if trace and trace[0].stage == AUTHOR else None
        if drafts and isinstance(given, dict) and given.get("options"):
            return Options.model_validate(given["options"])
    return Options()
