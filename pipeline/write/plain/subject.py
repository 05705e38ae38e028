"""A subject line from the author's own words."""

from pipeline.notes.request_line import read_request_line
from pipeline.request import Request
from pipeline.text.wordlists import content_words, has, pattern

_LONGEST = 70
_OPENINGS = (
    (r"you're invited (?:to|for) (?:the |an? |our )?", "Invitation: "),
    (r"a reminder(?: about|:) (?:the )?|please remember to ", "Reminder: "),
    (r"I'm following up on (?:the )?", "Following up on "),
    (r"(?:I'd like to ask (?:about|for)|I'm sending|to confirm:) (?:the |an? )?|(?:the|an?) ", ""),
)
_WHOLE = (
    ("thank", "Thank you"),
    ("congrat", "Congratulations"),
    ("(?:I'm |we're )?sorry", "Apologies"),
)


def topic_of(request: Request) -> str:
    """As the request line now has it: a reply may have changed a value there."""
    first = next((note for note in request.typed if note.words("context")), None)
    line = read_request_line(first.words("context", "fact")) if first and request.topic else None
    changed = first and first.amended != first.text
    topic = line.topic if line and changed else request.topic
    kept = content_words(" ".join(note.text for note in request.notes))
    return topic if content_words(topic) <= kept else ""


def subject_for(topic: str, first: str, fallback: str) -> str:
    """`first` is the draft's first sentence, and `fallback` the message type's own subject."""
    if " " in topic:
        return topic
    gist = _gist(first)
    names_itself = topic.lower() in f"update status heads-up note {gist.lower()}"
    return (gist if names_itself else "") or topic or fallback


def _gist(sentence: str) -> str:
    """The first clause, if it is short and nothing after it takes it back."""
    for opening, subject in _WHOLE:
        if pattern(opening).match(sentence):
            return subject
    lead = ""
    for opening, label in _OPENINGS:
        if found := pattern(opening).match(sentence):
            lead, sentence = label, sentence[found.end() :]
            break
    clause, *rest = pattern(r"[,;] (?!\d|{month})| [-–—]+ | \(| (?:because|so) |[.:]$").split(
        sentence[:300], 1
    )
    qualified = rest and pattern(r"\b(?:if|unless|but|not|maybe|provided)\b|{correcting}").search(
        rest[0]
    )
    unfit = pattern(
        r"[`\n\t|\[]|://|^(?:hi|hello|dear|yes|no|he|she|they|it|so|ok|okay|need to|i need)\b"
    ).search(clause) or has("correcting", clause)
    return (
        ""
        if qualified or unfit or len(clause) > _LONGEST or not (lead or " " in clause)
        else lead + clause
    )
