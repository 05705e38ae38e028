"""Turns the JSON of release 0.1.0 into format 2.

Each function takes one model as it was stored, with all its fields, and is called wherever that
model was nested. Nothing here imports a model, since those go on changing.
"""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


def unchanged(old: Json) -> Json:
    return old


# The pipeline's models


def note(old: Json) -> Json:
    return old


def question(old: Json) -> Json:
    return old


def request(old: Json) -> Json:
    return _nested(
        old,
        notes=note,
        left_out=lambda entry: _nested(entry, note=note),
        answered=lambda entry: _nested(entry, question=question),
        first_read=request,
    )


def plan(old: Json) -> Json:
    return old


def draft(old: Json) -> Json:
    return old


def checked(old: Json) -> Json:
    return _nested(old, draft=draft, variants=lambda variant: _nested(variant, draft=draft))


def work(old: Json) -> Json:
    return _nested(old, request=request, plan=plan, questions=question, checked=checked)


def step(old: Json) -> Json:
    return old


def span(old: Json) -> Json:
    """Its `input` and `output` are a record of what a stage saw, and stay as they were."""
    return old


def turn(old: Json) -> Json:
    return _nested(old, work=work, trace=span)


def trace(old: Json) -> Json:
    return _nested(old, spans=span)


# The bot's models


def conversation(old: Json) -> Json:
    new = _renamed(old, slot="card_id", second_slot="second_card_id")
    if new["phase"] == "seconding":
        new["phase"] = "second_approval"
    return _nested(new, notes=step, pending=step, work=work, versions=work)


def profile(old: Json) -> Json:
    return old


def event(old: Json) -> Json:
    return _nested(_renamed(old, slot="card_id"), turn=turn, notes=note)


def card(old: Json) -> Json:
    return _nested(old, blocks=lambda block: _with_kind(block, ticks="check_results"))


def show(old: Json) -> Json:
    return _nested(_renamed(old, slot="card_id"), card=card)


def task(old: Json) -> Json:
    new = _with_kind(old, paint="render", paint_later="render_later", whisper="ephemeral")
    new = _renamed(new, slot="card_id", paint="render")
    return _nested(new, render=task, card=card, work=work, step=step, event=event, message=event)


def tasks(old: Json) -> Json:
    return _nested(old, items=task)


def job(old: Json) -> Json:
    return _nested(old, task=task)


def _nested(old: Json, /, **upgrades: Callable[[Json], Json]) -> Json:
    """Upgrades each of these fields that is there and holds a model, or a list of them."""
    new = dict(old)
    for name, upgrade in upgrades.items():
        if value := old.get(name):
            new[name] = list(map(upgrade, value)) if isinstance(value, list) else upgrade(value)
    return new


def _renamed(old: Json, /, **names: str) -> Json:
    return {names.get(name, name): value for name, value in old.items()}


def _with_kind(old: Json, /, **kinds: str) -> Json:
    return old | {"kind": kinds.get(old["kind"], old["kind"])}
