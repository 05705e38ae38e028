"""Turns the JSON of release 0.1.0 into format 2.

Each function takes one model as it was stored, with all its fields, and is called wherever that
model was nested. Nothing here imports a model, since those go on changing.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

Json = dict[str, Any]


def unchanged(old: Json) -> Json:
    return old


# The pipeline's models


def note(old: Json) -> Json:
    """A note that stood on the request line was split off it, and is a note like any other."""
    mark = old["mark"].replace("/", "-")
    return {
        **{name: old[name] for name in ("id", "text", "speaker", "link")},
        "origin": "notes" if old["origin"] == "request_line" else old["origin"],
        "before": f"\n{'  ' * old['depth']}{mark} " if mark else "\n",
    }


def request(old: Json) -> Json:
    """What stood beside the notes (request line, headings, mail, thread) becomes notes too."""
    kept = ("written_at", "recipients", "options", "subject", "sender", "send_at", "attachments")
    typed, mail = _typed(old), old["quoted"]
    return {
        **{name: old[name] for name in (*kept, "answered", "own_words", "timezone")},
        "typed": typed,
        "amendments": [*_record(typed, old), *_settings(old)],
        "quoted": mail and mail | {"text": "", "offered": []},
        "offered": mail["offered"] if mail else [],
    }


def _typed(old: Json) -> list[Json]:
    uses = {entry["note"]["id"]: entry["reason"] for entry in old["left_out"]}
    notes = [*old["notes"], *(entry["note"] for entry in old["left_out"])]
    ids = count(1 + max((each["id"] for each in notes), default=0))

    def extra(text: str, use: str, origin: str = "notes", **source: str) -> list[Json]:
        parts = [{"text": text, "use": use}]
        return (
            [{"id": next(ids), "text": text, "origin": origin, "parts": parts} | source]
            if text.strip()
            else []
        )

    # A request line could name a Bcc, which no writer may see.
    hidden = [person for person in old["recipients"] if person["field"] == "bcc"]
    names = (person[part].lower() for person in hidden for part in ("name", "address"))
    has_bcc = any(name and name in old["line"].lower() for name in names)
    typed, heading = extra(old["line"], "command" if has_bcc else "context"), ""
    for each in notes:
        if each["id"] in uses:
            parts = [{"text": each["text"], "use": uses[each["id"]]}]
            # The release sent most of these to no model, and which is not recorded.
            typed.append(note(each) | {"parts": parts, "sealed": uses[each["id"]] == "private"})
            continue
        if each["heading"] not in ("", heading):
            typed += extra(f"{each['heading']}:", "fact")
        typed, heading = [*typed, note(each)], each["heading"]
    for line in old["quoted"]["text"].split("\n") if old["quoted"] else ():
        typed += extra(line, "pasted", "quoted")
    for said in old["context"]:
        typed += extra(said["text"], "pasted", "thread", speaker=said["speaker"], link=said["link"])
    return typed


def _record(typed: list[Json], old: Json) -> list[Json]:
    """Enough of a record for answers and corrections to outlive an edit of the first message."""
    later = ("answer", "reply", "confirmed")
    added = [{"kind": "add", "note": each, "later": each["origin"] in later} for each in typed]
    ids = {each["text"]: each["id"] for each in typed}
    for change in old["changes"]:
        was, words, new = change["note"], change["old"], change["new"]
        if id_ := ids.get(was.replace(words, new, 1)) or ids.get(was):
            kind = {"kind": "replace", "new": new} if new else {"kind": "mark", "use": "removed"}
            at = {"note": id_, "start": max(0, was.find(words)), "words": words, "later": True}
            added.append(kind | at)
    return added


def _settings(old: Json) -> list[Json]:
    """The recipients and options that were set after the first message, or inherited."""
    first = old["first_read"]
    if first is None:
        return []
    was, now = first["recipients"], old["recipients"]
    readdress = {
        "add": [p for p in now if p not in was],
        "remove": [p for p in was if p not in now],
    }
    options = {
        name: value for name, value in old["options"].items() if value != first["options"][name]
    }
    changed = {
        name: old[name] for name in ("subject", "sender", "timezone") if old[name] != first[name]
    }
    rescheduled = [{"kind": "reschedule", "at": old["send_at"]}] * (
        old["send_at"] != first["send_at"]
    )
    amendments: list[Json] = [
        {"kind": "readdress"} | readdress,
        {"kind": "configure", "options": options} | changed,
    ]
    return [each | {"later": True} for each in (*amendments, *rescheduled)]


def plan(old: Json) -> Json:
    return {name: old[name] for name in ("message_type", "unanswered")}


def work(old: Json) -> Json:
    return _nested(old, request=request, plan=plan)


def turn(old: Json) -> Json:
    """Its trace is a record of what each stage saw, and stays as it was."""
    return _nested(old, work=work)


# The bot's models


def conversation(old: Json) -> Json:
    new = _renamed(old, slot="card_id", second_slot="second_card_id")
    if new["phase"] == "seconding":
        new["phase"] = "second_approval"
    return _nested(new, work=work, versions=work)


def event(old: Json) -> Json:
    return _nested(_renamed(old, slot="card_id"), turn=turn, notes=note)


def card(old: Json) -> Json:
    return _nested(old, blocks=lambda block: _with_kind(block, ticks="check_results"))


def show(old: Json) -> Json:
    return _nested(_renamed(old, slot="card_id"), card=card)


def task(old: Json) -> Json:
    new = _with_kind(old, paint="render", paint_later="render_later", whisper="ephemeral")
    new = _renamed(new, slot="card_id", paint="render")
    return _nested(new, render=task, card=card, work=work, event=event, message=event)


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
