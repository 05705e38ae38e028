"""Code's questions and the model's as one short list."""

from collections.abc import Sequence

from pipeline.notes.lexicon import content_words
from pipeline.request import Question, Request

MOST_QUESTIONS = 6
_IMPORTANCE = ("no_facts", "contradiction", "placeholder", "gap", "recipient", "timezone")
_ALIKE = 0.6  # of the shorter question's words


def merge_questions(
    code: Sequence[Question], model: Sequence[Question], request: Request
) -> tuple[Question, ...]:
    """With the same key, `model`'s question wins; about the same matter, code's does."""
    theirs = {question.key: question for question in model}
    settled = [answered.question for answered in request.answered]
    keys = {question.key for question in settled}
    merged = [theirs.pop(q.key, q) for q in {q.key: q for q in code}.values() if q.key not in keys]
    for question in theirs.values():
        if question.key not in keys and not any(
            _same_matter(question, other) for other in (*merged, *settled)
        ):
            merged.append(question)
    if any(question.kind == "no_facts" for question in merged):
        merged = [question for question in merged if question.kind in ("no_facts", "recipient")]
    return tuple(sorted(merged, key=lambda q: _IMPORTANCE.index(q.kind))[:MOST_QUESTIONS])


def _same_matter(a: Question, b: Question) -> bool:
    if "recipient" in (a.kind, b.kind) or "no_facts" in (a.kind, b.kind):
        return a.kind == b.kind == "no_facts"
    if a.about and b.about and a.key != b.key and a.kind == b.kind == "placeholder":
        return False
    if a.kind == b.kind != "gap" and set(a.note_ids) & set(b.note_ids):
        return True
    topics = content_words(a.topic), content_words(b.topic)
    if all(topics):
        return topics[0] <= topics[1] or topics[1] <= topics[0]
    words = content_words(a.text), content_words(b.text)
    return all(words) and len(words[0] & words[1]) >= _ALIKE * min(map(len, words))
