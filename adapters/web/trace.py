"""Stored traces as steps that a person can read: in the player, in a file, or in a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from adapters.cards import Diff
from adapters.diff import word_diff
from adapters.web.workbench import as_text
from pipeline.draft import Draft
from pipeline.text.plural import count
from pipeline.trace import AUTHOR, Span
from pipeline.work import Work

WRITING = ("write", "revise")
BOOKKEEPING = ("first_read",)  # a second copy of the request, kept for redrafts
ACTIONS = {
    "set_notes": "Sent the notes",
    "reply": "Replied",
    "answer": "Answered",
    "draft_without": "Chose to draft without an answer",
    "edit": "Edited the draft",
    "confirm": "Confirmed what a check pointed at",
    "remove_sentence": "Removed a sentence",
    "restyle": "Changed the style",
    "polish": "Asked for a polish",
    "pick_variant": "Picked another version",
    "set_recipients": "Changed the recipients",
    "use_file": "Chose what to do with a file",
    "set_attachments": "Changed the files",
    "leave_out": "Left a note out",
    "put_back": "Put a note back",
    "recheck": "Had the draft checked against today's rules",
}


@dataclass(frozen=True)
class Step:
    span: Span
    label: str  # no two of a run share one
    changes: tuple[Diff, ...]

    @property
    def given(self) -> str:
        return "\n".join(outline(self.span.input))

    @property
    def produced(self) -> str:
        return "\n".join(outline(self.span.output))

    @property
    def time(self) -> str:
        return duration(self.span.ms)

    @property
    def tokens(self) -> str:
        span = self.span
        used = span.tokens_in or span.tokens_out
        return f"{span.tokens_in:,} tokens in, {span.tokens_out:,} out" if used else "no tokens"


@dataclass(frozen=True)
class Run:
    """All that one message or click set going."""

    action: str  # what the author did; empty in traces from before that was kept
    words: str  # what they typed or chose
    steps: list[Step]

    @property
    def ms(self) -> float:
        return max((step.span.started_ms + step.span.ms for step in self.steps), default=0)

    @property
    def cost(self) -> str:
        calls = sum(step.span.actor != "code" for step in self.steps)
        return f"{duration(self.ms)}, {count(calls, 'model call')}"


def runs_of(traces: Sequence[Sequence[Span]], versions: Sequence[Work] = ()) -> list[Run]:
    shown = {as_text(version.checked.draft) for version in versions if version.checked}
    runs: list[Run] = []
    known: dict[str, str] = {}
    for trace in filter(None, traces):
        spans = [span for span in trace if span.stage != AUTHOR]
        changes: list[tuple[Diff, ...]] = [() for _ in spans]
        for index, subject, text in _states(spans, shown):
            if subject not in known:
                changes[index] += (Diff(parts=(("added", f"First version of the {subject}"),)),)
            elif text != known[subject]:
                changes[index] += (word_diff(known[subject], text),)
            known[subject] = text
        steps = [Step(*parts) for parts in zip(spans, _labels(spans), changes, strict=True)]
        runs.append(Run(*_action(trace[0]), steps))
    return runs


def duration(ms: float) -> str:
    return f"{ms / 1000:.1f} s" if ms >= 1000 else f"{ms:.0f} ms" if ms >= 1 else "<1 ms"


def outline(value: Any) -> Iterator[str]:
    """JSON as indented lines, without its empty parts, and with drafts and notes as they read."""
    if (text := _draft_text(value) or _note_text(value)) is not None:
        yield from text.split("\n")
    elif isinstance(value, dict):
        for key, part in value.items():
            if key in BOOKKEEPING:
                continue
            label, lines = key.replace("_", " "), list(outline(part))
            if len(lines) == 1 and not isinstance(part, dict):
                yield f"{label}: {lines[0]}"
            elif lines:
                yield from (f"{label}:", *(f"  {line}" for line in lines))
    elif isinstance(value, list) and all(isinstance(part, int) for part in value):
        yield from [", ".join(map(str, value))] if value else []
    elif isinstance(value, list):
        for part in value:
            mark = "" if _note_text(part) else "- "
            for index, line in enumerate(outline(part)):
                yield (" " * len(mark) if index else mark) + line
    elif value is not None and value is not False and value != "":
        yield from ("yes" if value is True else str(value)).split("\n")


def _action(first: Span) -> tuple[str, str]:
    if first.stage != AUTHOR or not isinstance(first.input, dict):
        return "", ""
    given = dict(first.input)
    kind = str(given.pop("kind"))
    answers = given.pop("answers", None)
    typed = [given.pop("text", None), *(answers.values() if isinstance(answers, dict) else ())]
    words = "\n".join(line for part in (*typed, given) for line in outline(part))
    return ACTIONS.get(kind) or kind.replace("_", " ").capitalize(), words


def _labels(spans: Sequence[Span]) -> Iterator[str]:
    """The stage, with its prompt where that says more, and a number where they still repeat."""
    names = []
    for span in spans:
        prompt = span.prompt_version.partition("@")[0].replace("_", " ")
        says_more = prompt not in ("", span.stage)
        names.append(span.stage.capitalize() + (f": {prompt}" if says_more else ""))
    totals, seen = Counter(names), Counter[str]()
    for name in names:
        seen[name] += 1
        yield f"{name} {seen[name]}" if totals[name] > 1 else name


def _states(spans: Sequence[Span], shown: set[str]) -> Iterator[tuple[int, str, str]]:
    """The notes or the draft as a step left them, with that step's index.

    A draft is whole only where it is verified, so it is credited to the step that wrote it.
    Variants are rivals, not changes: they count once one is chosen.
    """
    chosen_at = max((at for at, span in enumerate(spans) if span.stage == "choose"), default=-1)
    writer = None
    for index, span in enumerate(spans):
        output = span.output if isinstance(span.output, dict) else {}
        if span.stage == "read" and isinstance(span.output, list):
            yield index, "notes", "\n".join(outline(span.output))
        elif span.stage == "choose" and (text := _draft_text(output.get("draft"))):
            # This step only makes the shortlist: the reviewer may have preferred another.
            rivals = span.input if isinstance(span.input, list) else []
            texts = (_draft_text(it.get("draft")) for it in rivals if isinstance(it, dict))
            yield index, "draft", next((each for each in texts if each and each in shown), text)
        elif span.stage in WRITING and index > chosen_at:
            writer = index
        elif span.stage == "verify" and index > chosen_at and (text := _draft_text(span.input)):
            yield index if writer is None else writer, "draft", text


def _draft_text(value: Any) -> str | None:
    if not (isinstance(value, dict) and isinstance(value.get("sentences"), list)):
        return None
    try:
        return as_text(Draft.model_validate(value))
    except ValidationError:
        return None


def _note_text(value: Any) -> str | None:
    is_note = isinstance(value, dict) and {"id", "text"} <= value.keys()
    return f"[{value['id']}] {value['text']}" if is_note else None
