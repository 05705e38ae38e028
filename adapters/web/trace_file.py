"""The trace player as one HTML file that loads nothing."""

import hashlib
from base64 import b64encode

from markupsafe import Markup
from pydantic import JsonValue

from adapters.ports import Transcript
from adapters.web.pages import render, static_files
from adapters.web.trace import runs_of
from adapters.web.workbench import as_text
from pipeline.trace import AUTHOR, Span
from pipeline.work import Work


def trace_file(transcript: Transcript, *, include_private: bool = False) -> str:
    withheld = not include_private and may_hold_private_words(transcript)
    traces = transcript.traces
    if withheld:
        # A model may have put a private note in other words, which no search would find.
        traces = tuple(tuple(map(_without_text, trace)) for trace in traces)
    style = static_files()["base.css"] + static_files()["player.css"]
    script = static_files()["player.js"]
    return render(
        "trace_file.html",
        request=transcript.conversation,
        runs=runs_of(traces, transcript.versions),
        withheld=withheld,
        kept=_kept(transcript.work),
        policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}",
        style=Markup(style),
        script=Markup(script),
    )


def may_hold_private_words(transcript: Transcript) -> bool:
    """Also where nothing tells: words that were refused, never read or replaced since."""
    work = transcript.work
    if work is None or not transcript.settled:
        return True
    requests = [each.request for each in (*transcript.versions, work)]
    kinds = [_kind(span) for trace in transcript.traces for span in trace]
    return kinds.count("set_notes") > 1 or any(
        request.left_out or any(one.field == "bcc" for one in request.recipients)
        for request in requests
    )


def _kind(span: Span) -> JsonValue:
    return span.input["kind"] if span.stage == AUTHOR and isinstance(span.input, dict) else None


def _without_text(span: Span) -> Span:
    kind = _kind(span)
    return span.but(input={"kind": kind} if kind else None, output=None, decision="")


def _kept(work: Work | None) -> dict[str, str]:
    """Only what is meant for the reader: the author's background may name a Bcc."""
    if work is None or work.checked is None or work.checked.blocked or work.questions:
        return {}
    notes = "\n".join(f"[{note.id}] {note.text}" for note in work.request.facts)
    return {"The notes that were kept": notes, "The draft": as_text(work.checked.draft)}


def _source(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
