"""What a message cannot do without: something to say, and the values that its type needs."""

from collections.abc import Iterator, Mapping, Sequence

from pipeline.author import Author
from pipeline.note import Note
from pipeline.notes.request_line import read_request_line
from pipeline.request import Question, Request
from pipeline.style.message_types import GENERAL, MessageType, Need, any_cue, phrase, route
from pipeline.text.wordlists import has, is_a, words_of
from pipeline.values import find_values


def ask_what_to_say(request: Request) -> Question | None:
    if any(says_something(note, first=note.id == 1) for note in request.facts):
        return None
    withheld = any(left.reason == "private" for left in request.left_out)
    why = "All that the notes say shares a line with something private. " if withheld else ""
    return Question(
        key="no_facts",
        kind="no_facts",
        text=f"{why}What should the message say? Give me the points, with any dates and amounts.",
        topic="what to say",
        private=withheld,
    )


def says_something(note: Note, *, first: bool) -> bool:
    """The request line alone does not, unless it thanks or congratulates."""
    text = note.text
    line = read_request_line(text) if first and not note.parts else None
    if (line and line.act is None) or (line and not is_a("feeling_verb", line.verb)):
        text = text[line.end :]
    words = [word for word in words_of(text) if word not in ("no", "not")]
    empty = all(is_a("function_word", word) or is_a("vague_word", word) for word in words)
    is_clause = has("finite_verb", text) and not has("vague_word", text)
    return not empty or is_clause or words_of(text) == ["no"]


def ask_needs(
    request: Request, author: Author, types: Mapping[str, MessageType]
) -> Iterator[Question]:
    kind = route(request, types)
    own = "\n".join(note.words("fact", "context") for note in request.typed)
    everything = "\n".join([request.subject, *(note.text for note in request.notes)])
    general = () if kind.name in (GENERAL, "release_note") else types[GENERAL].needs
    asked = [
        each.question.wants for each in request.answered if each.question.key.startswith("need:")
    ]
    for need in (*kind.needs, *general):
        if need.when and (
            not any_cue(need.when, own) or any(set(need.kinds) <= {*w} for w in asked if need.kinds)
        ):
            continue
        if not _is_met(need, everything, author):
            asked.append(need.kinds)
            yield Question(
                key=f"need:{need.topic}",
                kind="gap",
                text=need.question,
                topic=need.topic,
                wants=need.kinds,
                guess=True,
            )


def supplies(text: str, kinds: Sequence[str], author: Author) -> bool:
    if "place" in kinds and has("place", text):
        return True
    if "name" in kinds and any(word.istitle() for word in text.split()[1:]):
        return True
    values = find_values(text, author)
    return any(end.kind in kinds for value in values for end in value.ends or (value,))


def _is_met(need: Need, text: str, author: Author) -> bool:
    if any_cue(need.words, text):
        return True
    rest = phrase("|".join(need.besides)).sub(" ", text) if need.besides else text
    return supplies(rest, need.kinds, author)
