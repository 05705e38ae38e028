"""What each stage took in, decided and cost."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from pipeline.frozen import Frozen

AUTHOR = "author"  # the stage of the span that opens a stored trace


class Span(Frozen):
    stage: str  # read, validate, gate, coverage, write, verify, choose, review, revise
    actor: str = "code"  # or a model's id
    prompt_version: str = ""
    input: JsonValue = None
    output: JsonValue = None
    decision: str = ""  # one plain sentence
    tokens_in: int = 0
    tokens_out: int = 0
    started_ms: float = 0
    ms: float = 0


@dataclass
class OpenSpan:
    """The parts of a span that a stage fills in as it goes."""

    actor: str = "code"
    prompt_version: str = ""
    output: Any = None
    decision: str = ""
    tokens_in: int = 0
    tokens_out: int = 0


@dataclass
class Tracer:
    on_stage: Callable[[str], None] = lambda stage: None
    spans: list[Span] = field(default_factory=list)
    origin: float = field(default_factory=time.perf_counter)

    @contextmanager
    def span(self, stage: str, given: Any = None) -> Iterator[OpenSpan]:
        self.on_stage(stage)
        started, running = time.perf_counter(), OpenSpan()
        try:
            yield running
        except BaseException as error:
            running.decision = running.decision or f"Stopped: {type(error).__name__}."
            raise
        finally:
            self.spans.append(
                Span(
                    **vars(running) | {"output": _as_json(running.output)},
                    stage=stage,
                    input=_as_json(given),
                    started_ms=round((started - self.origin) * 1000, 1),
                    ms=round((time.perf_counter() - started) * 1000, 1),
                )
            )


def step_span(step: Frozen) -> Span:
    """What the author did. Of the step only its kind and what was typed or chosen are kept."""
    shown = {"kind", "text", "answers", "options", "subject", "body"}
    return Span(stage=AUTHOR, input=_as_json(step.model_dump(include=shown, exclude_none=True)))


def _as_json(value: Any) -> Any:
    return to_jsonable_python(value, bytes_mode="base64", exclude_none=True)
