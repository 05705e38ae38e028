r"""A strict loopback language model that speaks both the Anthropic and the OpenAI wire format.

with FakeModel() as model:
    model.script("write", letter("Hi Ana,\n\nIt ships Friday. [n1]"))
    model.script("gate", Fault("refusal"), times=1)

A reply is a dict, raw text, a Fault, or a function of the call that gives one of them. Where
nothing is scripted, the model asks nothing, sets out the notes faithfully and passes every review.
"""

import re

from pipeline.notes.split import sentences_of, split_lines
from tests.fakes.model_server import KEY, Fault, ModelServer

__all__ = ["KEY", "FakeModel", "Fault"]

ROLES = {
    "GateReply": "gate",
    "FileUses": "files",
    "TableUse": "table",
    "RowChanges": "rows",
    "Transcript": "picture",
    "Letter": "write",
    "ReplyReading": "reply",
    "Repairs": "revise",
    "FactReview": "fact_review",
    "RubricReview": "rubric",
    "Choice": "judge",
    "Challenge": "challenge",
    "Defence": "defend",
    "Verdict": "ruling",
    "Ready": "probe",
}
PASS = {"best": 1, "cleared": [], "faults": [], "verdict": "PASS"}
_ADDRESSING = re.compile(r"(?i)(?:e-?mail|to|tell|message|reply|write|post|slack|whatsapp|cc|bcc) ")
_STATES = re.compile(r"^\S+(?: \S+)? (?:is|are|costs?|ships?|goes) ")
_ADDRESS = re.compile(r"(?:\b(cc|bcc) )?(?:((?:[A-Z]\w+ ?)+) <)?([\w.+-]+@[\w-]+(?:\.[\w-]+)+)")


def lines_of(call, key):
    """With ids. Where the writer got the notes as typed, they count on from 1."""
    given = call.given.get(key, ())
    if not isinstance(given, str):
        return given
    if key == "notes":
        notes = (each for line in split_lines(given.split("\n")) for each in sentences_of(line))
        return [f"[n{at}] {note.text}" for at, note in enumerate(notes, 1)]
    lines = enumerate(given.splitlines(), len(lines_of(call, "notes")) + 1)
    return [re.sub(r"^(\(asked “.*?”\) )?", rf"\1[n{at}] ", line) for at, line in lines]


def notes_of(call, *keys):
    """The notes that a call was shown, by id."""
    lines = (line for key in keys or ("notes", "later") for line in lines_of(call, key))
    found = (note for line in lines for note in re.findall(r"\[n(\d+)\] ((?:(?! ?\[n\d).)*)", line))
    return {int(id_): text.strip() for id_, text in found}


def _request_line(call):
    """The id of a first note that only says whom to write to."""
    return [
        id_ for id_, text in notes_of(call, "notes").items() if id_ == 1 and _ADDRESSING.match(text)
    ]


def _people(call):
    line = "".join(notes_of(call)[id_] for id_ in _request_line(call)).partition(" ")[2]
    people = [
        {"field": field or "to", "name": name, "address": address}
        for field, name, address in _ADDRESS.findall(line)
    ]
    if people:
        return people
    named = re.match(r"(?:to )?(#[\w-]+|@?[A-Z]\w+(?: [A-Z]\w+)?)", line)
    return [{"field": "to", "name": named[1].lstrip("@"), "address": ""}] if named else []


def gate(**changes):
    """The default gate reply, with some fields changed. It withholds and asks nothing."""

    def reply(call):
        empty = ("questions", "dismiss", "context", "pasted", "own", "settings", "unanswered")
        return {
            **{"withhold": [], "guidance": "", **{name: [] for name in empty}},
            **{"context": quotes(*_request_line(call)), "recipients": _people(call)},
            **{"send_at": None, "type": "general"},
            **({"earlier": {"use": "none", "mails": []}} if "sent" in call.given else {}),
        } | changes

    return reply


def file_uses(*uses, words="", says_more=True):
    """A use for each file in turn. By default it cannot tell."""
    files = [{"file": at, "use": use, "words": words} for at, use in enumerate(uses, 1)]
    return {"files": files, "says_more": says_more}


def quotes(*notes):
    return [{"note": note, "words": ""} for note in notes]


def withhold(note, words="", why="private"):
    return {"note": note, "words": words, "why": why}


def question(text, *, notes=(), choices=()):
    return {"ask": text, "notes": notes, "choices": choices}


def letter(body, subject="Your order", *, sign=None, working=None):
    lines = [{"value": value, "formula": formula} for value, formula in (working or {}).items()]
    return {"subject": subject, "body": body, "sign": sign, "working": lines}


def reading(**changes):
    lists = ("wish", "add", "replace", "omit", "put_back", "recipients", "settings", "detach")
    more = ("unlock", "settled", "questions", "subjects")
    empty = {name: [] for name in (*lists, *more)}
    return {"action": "none", "argument": "", **empty, "send_at": None, "say": ""} | changes


def understood(call):
    """An answer settles the first open question, "add …" is a fact, and the rest is a wish."""
    text = call.given["reply"]
    if "open_questions" in call.given:
        return reading(add=[text], settled=[1])
    added = re.fullmatch(r"add (?:that )?(.*)", text)
    return reading(add=[added[1]]) if added else reading(wish=[text])


def repairs(rewrites=None, additions=None):
    return {
        "rewrites": [{"sentence": at, "text": text} for at, text in (rewrites or {}).items()],
        "additions": [{"after": at, "text": text} for at, text in (additions or {}).items()],
        "working": [],
    }


def fail(words, reason):
    return PASS | {"faults": [{"words": words, "reason": reason}], "verdict": "FAIL"}


def faithful(call, between=" "):
    """Every note as a sentence, but for the request line, pasted mail and wishes."""
    pasted = re.findall(r"n(\d+)(?:-(\d+))?", call.given.get("pasted", ""))
    skipped = [
        *_request_line(call),
        *(n for a, b in pasted for n in range(int(a), int(b or a) + 1)),
    ]
    notes = {id_: text for id_, text in notes_of(call, "notes").items() if id_ not in skipped}
    later = notes_of(call, "later")
    facts = re.findall(
        r"\[n(\d+)\]", " ".join(line for line in lines_of(call, "later") if "(asked" in line)
    )
    notes |= {id_: text for id_, text in later.items() if str(id_) in facts or _STATES.search(text)}
    notes = notes or notes_of(call, "thread", "notes")
    cites = not isinstance(call.given.get("notes"), str)
    body = between.join(_as_sentence(text) + f" [n{id_}]" * cites for id_, text in notes.items())
    names = [name for name in call.given.get("to", ()) if "@" not in name] or [
        p["name"] for p in _people(call) if p["name"]
    ]
    greeting = f"Hi {names[0].split()[0]}," if names else "Hello,"
    subject = _as_sentence(next(iter(notes.values()))).rstrip(".")
    is_chat = (
        any(" message" in line for line in call.given.get("brief", ())[:1])
        and "email" not in call.given["brief"][0]
    )
    closing = "" if is_chat else "\n\nBest,"
    return letter(f"{greeting}\n\n{body}{closing}", subject if len(subject) < 80 else "Details")


def reworked(call):
    """Faithful too. A wish shows as a change of layout, so that something changes."""
    was_a_list = "\n- " in call.given["draft"]["body"]
    reply = faithful(call, " " if was_a_list else "\n- ")
    return reply if was_a_list else reply | {"body": reply["body"].replace("\n\n", "\n\n- ", 1)}


def _as_sentence(text):
    first = text.split()[0]
    text = text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
    return text if text.endswith((".", "!", "?")) else f"{text}."


DEFAULTS = {
    "gate": gate(),
    "files": file_uses(),
    "picture": {"text": "A whiteboard."},
    "table": {"use": "one", "words": "", "private": []},
    "write": faithful,
    "rework": reworked,
    "reply": understood,
    "revise": repairs(),
    "fact_review": PASS,
    "rubric": {"faults": [], "verdict": "PASS"},
    "judge": {"best": 1, "reason": "It is the clearest."},
    "challenge": {"objections": []},
    "defend": {"answers": []},
    "ruling": {"upheld": []},
    "probe": {"ready": True},
}


class FakeModel(ModelServer):
    defaults = DEFAULTS

    def role_of(self, call):
        role = ROLES.get(call.schema.get("title"), call.schema.get("title"))
        return "rework" if role == "write" and "draft" in call.given else role
