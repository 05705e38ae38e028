r"""A strict loopback language model that speaks both the Anthropic and the OpenAI wire format.

with FakeModel() as model:
    model.script("write", letter("Hi Ana,\n\nIt ships Friday. [n1]"))
    model.script("gate", Fault("refusal"), times=1)

A reply is a dict, raw text, a Fault, or a function of the call that gives one of them. Where
nothing is scripted, the model asks nothing, sets out the notes faithfully and passes every review.
"""

from tests.fakes.model_server import KEY, Fault, ModelServer

__all__ = ["KEY", "FakeModel", "Fault"]

ROLES = {
    "GateReply": "gate",
    "Letter": "write",
    "Reading": "instruction",
    "Repairs": "revise",
    "FactReview": "fact_review",
    "RubricReview": "rubric",
    "Choice": "judge",
    "Challenge": "challenge",
    "Defence": "defend",
    "Verdict": "ruling",
    "Ready": "probe",
}
PASS = {"verdict": "PASS", "problems": []}


def gate(**changes):
    """The default gate reply, with some fields changed."""

    def reply(call):
        return {
            "intent": " ".join(call.given.get("request", "Pass on the notes").split()[:6]),
            "type": "",
            "left_out": [],
            "questions": [],
            "needless_questions": [],
            "unanswered": [],
            "outline": [[note["id"] for note in call.notes]],
        } | changes

    return reply


def question(text, topic, *, notes=(), choices=()):
    kind = "contradiction" if choices else "gap"
    return {"kind": kind, "topic": topic, "question": text, "notes": notes, "choices": choices}


def letter(body, subject="Your order"):
    return {"subject": subject, "body": body}


def reading(**changes):
    empty = {"add": [], "replace": [], "remove": [], "keep_out": [], "wording": "", "unlock": []}
    return empty | changes


def repairs(rewrites=None, additions=None):
    return {
        "rewrites": [{"sentence": at, "text": text} for at, text in (rewrites or {}).items()],
        "additions": [{"after": at, "text": text} for at, text in (additions or {}).items()],
    }


def fail(sentence, words, reason):
    problem = {"sentence": sentence, "words": words, "reason": reason}
    return {"verdict": "FAIL", "problems": [problem]}


def faithful(call, between=" "):
    given, notes = call.given, call.notes
    body = between.join(f"{_as_sentence(note['text'])} [n{note['id']}]" for note in notes)
    greeting = f"Hi {given['to'][0].split()[0]}," if given.get("to") else "Hello,"
    subject = _as_sentence(notes[0]["text"]).rstrip(".") if notes else ""
    return letter(f"{greeting}\n\n{body}", subject if len(subject) < 80 else "Details")


def reworked(call):
    """Faithful too. An instruction shows as a change of layout, so that something changes."""
    was_a_list = "\n- " in call.given["draft"]["body"]
    reply = faithful(call, " " if was_a_list else "\n- ")
    return reply if was_a_list else reply | {"body": reply["body"].replace("\n\n", "\n\n- ", 1)}


def _as_sentence(text):
    first = text.split()[0]
    text = text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
    return text if text.endswith((".", "!", "?")) else f"{text}."


DEFAULTS = {
    "gate": gate(),
    "write": faithful,
    "rework": reworked,
    "instruction": lambda call: reading(wording=call.given["instruction"]),
    "revise": repairs(),
    "fact_review": PASS,
    "rubric": PASS,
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
