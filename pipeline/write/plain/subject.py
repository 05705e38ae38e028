"""A subject line from the author's own words."""

import re

from pipeline.notes.lexicon import has, is_a, pattern, trim
from pipeline.notes.request_line import RequestLine
from pipeline.write.plain.wording import capitalised, spelt_out

_LONGEST = 60
_OPENERS = (
    (r"you're invited (?:to|for) (?:the |an? |our )?", "Invitation: "),
    (r"a reminder(?: that| about|:) (?:the )?|please remember to ", "Reminder: "),
    (r"I'm following up on (?:the )?", "Following up on "),
    (
        (
            r"(?:I'm writing about|I'd like to (?:ask about|ask for|request)|I'm confirming"
            r"|here is|to confirm:|regarding) (?:the |an? )?"
        ),
        "",
    ),
    (r"I'm writing to |I need to |(?:the|an?) ", ""),
)
_BY_OPENING = (
    ("thank", "Thank you"),
    ("congrat", "Congratulations"),
    ("(?:I'm|we're) sorry|sorry", "Apologies"),
)


def topic_of(line: RequestLine) -> str:
    """As in "your blender", for "re his blender". Empty where it names nothing."""
    topic = spelt_out(line.topic.partition(" ")[2])
    if all(pattern("{function_word}|{vague_word}").fullmatch(word) for word in topic.split()):
        return ""
    return pattern(r"^(?:his|her|their) ").sub("your ", topic)


def title_of(line: RequestLine) -> str:
    """What the request line calls the message, where that says what it is about."""
    kind = " ".join(
        word
        for word in line.kind.replace(",", "").split()
        if not is_a("plain_kind", word) and word not in ("and", "but")
    )
    kind = "" if pattern("decline|accept").match(kind) else kind.replace("what's", "what's new")
    topic = pattern(r"^(?:the|an?|this) ").sub("", topic_of(line))
    if topic.lower() == "release":
        return ""
    kind = "release notes" if kind.lower() == "release" and not topic else kind
    joint = " " if kind.lower() == "release" else ": "
    return capitalised(joint.join(filter(None, (kind, topic))))


def subject_for(line: RequestLine, first: str, fallback: str) -> str:
    """`first` is the draft's first sentence, and `fallback` the message type's own subject."""
    title = title_of(line)
    if title and len(title) <= 1.5 * _LONGEST and (line.topic or " " in title):
        return title
    gist = _gist(first)
    if title and gist and title.lower() not in gist.lower():
        whole = ": " not in gist and first.count(", ") < 2
        return f"{title}: {gist}" if whole and len(title + gist) < _LONGEST else title
    return capitalised(gist) if gist else title or fallback


def _gist(sentence: str) -> str:
    for opening, subject in _BY_OPENING:
        if pattern(opening).match(sentence):
            return subject
    lead = ""
    for opener, label in _OPENERS:
        if found := pattern(opener).match(sentence):
            lead, sentence = label, sentence[found.end() :]
            break
    clause = trim(
        pattern(
            r"[,;] (?!\d{4}|{month} \d)| [-–—] |[.?!](?<!Mr\.|Ms\.|Dr\.)(?<!Mrs\.)(?: |$)"
            r"| \(| (?:but|so|because|and (?:it|i|we|you|they|\w+ {finite_verb})) "
        ).split(sentence)[0]
    )
    if re.search(r"[`\n\[]|://", clause) or pattern(
        r"(?:could you|hi|yes|no|i've been|background)\b"
    ).match(clause):
        return ""
    if ": " in clause and sentence[len(clause) :].startswith(","):
        clause = clause.partition(": ")[0]  # Not just the first item of a list.
    if len(clause) > _LONGEST:
        noun = pattern(r"(?!{subject_pronoun}|please)((?:\S+ ){2,6}?){finite_verb}").match(clause)
        clause = (
            noun[1].strip()
            if noun and not pattern(" {subject_pronoun} $|, ").search(noun[1])
            else ""
        )
    return (
        lead + clause if " " in clause or ((lead and clause) and not has("assent", clause)) else ""
    )
