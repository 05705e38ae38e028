"""A reply to a draft: what code can apply of it, and what is left for a model."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pipeline.author import Author
from pipeline.notes import edits
from pipeline.notes.context import add_quoted
from pipeline.notes.corrections import correct, swap_in
from pipeline.notes.lexicon import content_words, has, literal, pattern, trim
from pipeline.notes.lines import Item, split_items
from pipeline.notes.notes import Notebook
from pipeline.notes.quoted import read_eml, read_pasted, split_quoted
from pipeline.notes.readdressing import readdressed
from pipeline.notes.reader import checked_text, has_request_line, with_chat_format
from pipeline.request import LeftOutReason, Note, Request
from pipeline.values import find_values, same_value

_COMMANDS = (
    r"(?:[.;,]| and|, and) (?:then |also )?(?=(?:change|replace|remove|delete|add|mention"
    r"|make it|keep it|say it|write it|put it|b?cc|send|shorter|longer)\b)"
)
_POLITE = (
    r"^(?:(?:{approving},? but|let's|please|pls|can you|could you|ok|okay|oh|and|now"
    r"|also(?= (?:change|remove|cc|bcc|make)))[ ,]+)+|,? (?:please|pls|thanks)\W*$|(?<=\w)\.$"
)
_WRITING_OPTIONS = ("tone", "preset", "size", "language", "audience", "purpose")


class Revision(NamedTuple):
    request: Request
    instruction: str  # what only a model can do: "shorter", "less stiff"


def read_reply(
    request: Request, text: str, author: Author, mail: bytes = b"", *, guess: bool = True
) -> Revision:
    """`guess=False` leaves it to a model to tell "parking is free" from "the opening is weak"."""
    split = split_quoted(checked_text(text), has_request_line)
    book = Notebook(request, author)
    left: list[str] = []
    for item in split_items(split.own):
        item = replace(item, mark="-" if item.mark else "")
        if _removed(book, pattern(_POLITE).sub("", item.text)):
            continue
        for command in pattern(_COMMANDS).split(book.sifted(item, "reply")):
            words = pattern(_POLITE).sub("", command.strip())
            if words and not _applied(book, item, words, guess):
                left.append(book.dated(words))
    if mail or split.quoted:
        add_quoted(book, read_eml(mail) if mail else read_pasted(split.quoted))
    revised = with_chat_format(book.close())
    if not guess and revised.recipients != request.recipients:
        # A new recipient may raise a question, which only notes outlast.
        return read_reply(request, text, author, mail)
    return Revision(revised, "; ".join(left))


def _applied(book: Notebook, item: Item, text: str, guess: bool) -> bool:
    edits_in_order: tuple[Callable[[Notebook, str], bool], ...] = (
        readdressed,
        _unscheduled,
        _detached,
        _removed,
    )
    if any(edit(book, text) for edit in edits_in_order):
        return True
    before = book.request.options
    if not book.without_envelope(replace(item, mark=""), text):
        after = book.request.options
        return all(
            getattr(before, name) == getattr(after, name) for name in _WRITING_OPTIONS
        ) and not (
            before == after
            and pattern("{revising}|{tone_word}").search(text)
            and not pattern("subj|b?cc|to|send").match(text)
        )
    return _changed(book, text, guess) or _added(book, item, text, guess)


def _unscheduled(book: Notebook, text: str) -> bool:
    cancelling = (
        r"(?:cancel|remove|drop|clear) the (?:schedule|send time)|don'?t schedule(?: it)?"
        r"|unschedule(?: it)?|send (?:it )?(?:now|right away)(?: instead)?"
    )
    if not book.request.send_at or not pattern(cancelling).fullmatch(text):
        return False
    book.request = book.request.but(send_at=None)
    return True


def _detached(book: Notebook, text: str) -> bool:
    found = pattern(
        r"(?:{removing}|no|without|don'?t attach) (?:the |all "
        r"|both )*(?:attach(?:ment|ed) (?=.))?(.+)"
    ).fullmatch(text)
    if not found:
        return False
    every = pattern("attachments?|files?").fullmatch(found[1])
    files = book.request.attachments
    kept = tuple(
        file
        for file in files
        if not every
        and not literal(found[1]).search(file.name.replace("_", " "))
        and found[1] != file.name
    )
    if not every and "." not in found[1] and not pattern("attach|pdf|file").search(text):
        return False
    book.request = book.request.but(attachments=kept)
    return kept != files


def _removed(book: Notebook, text: str) -> bool:
    found = pattern(
        r"{removing} (?:the )?(?:(?:bit|part|line|sentence|note|point|bullet|mention"
        r"|reference|stuff) (?:about|on|of|to|with) )?(?P<what>[^,;]+?)(?: (?:bit|part|line"
        r"|sentence|note|point|bullet))?\.?|(?:take|leave) (?P<out>.+) out"
    ).fullmatch(text)
    if not found or pattern(_COMMANDS).search(text):
        return False
    what = (found["what"] or found["out"]).strip("\"“”'")
    if text == found[0] and (_detached(book, text) or readdressed(book, text)):
        return True
    request = book.request
    reason: LeftOutReason = "private" if pattern("don'?t|do not").match(text) else "removed"
    places = {"first": 0, "second": 1, "third": 2, "last": -1}
    if what.lower() in places and places[what.lower()] < len(request.notes) > 0:
        book.request = edits.remove(request, request.notes[places[what.lower()]], "removed")
        return True
    for note in request.notes:
        if span := _span_of(what, note, book, quoted=text.rstrip(".")[-1] in "\"”'"):
            book.request = edits.rewrite(book.request, note, span, "", reason)
    return book.request != request


def _span_of(what: str, note: Note, book: Notebook, *, quoted: bool) -> tuple[int, int] | None:
    """Quoted words go exactly; otherwise the clause that holds them, or the note it opens."""
    exact = literal(what).search(note.text)
    if exact and quoted:
        return exact.span()
    wanted, values = content_words(what), find_values(what, book.author)
    for clause in re.finditer(
        r"(?:^|[,;.] | (?=and |plus |but ))(?:(?![,;.] | and | plus | but ).)+", note.text
    ):
        held = find_values(clause[0], book.author)
        if (
            (wanted or values)
            and wanted <= content_words(clause[0])
            and all(any(same_value(v, h) for h in held) for v in values)
        ):
            return clause.span()
    return (
        (0, len(note.text))
        if exact or (wanted and not values and wanted <= content_words(note.text))
        else None
    )


def _changed(book: Notebook, text: str, guess: bool) -> bool:
    request, author = book.request, edits.clock(book.request, book.author)
    command = pattern(r"(?:change|replace|swap|switch|update|correct|move) ").match(text)
    body = text[command.end() :] if command else text
    joints = r" (?:to|with|for|into) " if command else r" ?(?:->|→|=>) ?| should (?:be|say|read) "
    for joint in pattern(joints).finditer(body):
        old, new = body[: joint.start()], body[joint.end() :]
        old = pattern(r"^(?:the \w+ )?from ").sub("", old)
        swapped = (
            swap_in(request, old, new, author) if not _names_a_fact(old, new, author) else None
        )
        corrected = None if swapped else correct(request, f"{old} {new}", author, strong=True)
        if swapped or (corrected and not find_values(old, author)):
            book.request = swapped or (corrected[0] if corrected else request)
            return True
    lead = pattern(r"(?:(?:tell {third_person}|say|{correction_glue})[ ,:]+)*").match(text)
    stated = text[lead.end() :] if lead else text
    contrast = pattern(r"\binstead\b|\bnot\b|{correcting}|make (?:it|that)|should be").search(text)
    corrected = (
        correct(request, stated, author, strong=bool(contrast))
        if not command and not pattern("{adding}").match(text)
        else None
    )
    if not corrected or not (contrast or find_values(stated, author)):
        return False
    if trim(corrected[1]) and not guess:
        return False
    book.request = corrected[0]
    book.write(Item(""), trim(corrected[1]), "reply")
    return True


def _names_a_fact(old: str, new: str, author: Author) -> bool:
    """In "change the price to $40" it is the figure that changes, not the word."""
    return bool(find_values(new, author)) and not find_values(old, author) and old[:1] not in "\"“'"


def _added(book: Notebook, item: Item, text: str, guess: bool) -> bool:
    """A remark about the draft must never end up in it, so in doubt nothing is added."""
    lead = pattern(r"{adding}[ :,]+").match(text)
    words = (text[lead.end() :] if lead else text).strip('"“”')
    told = pattern(r"(?:tell|ask|remind|thank|let|invite) {third_person}|apologi[sz]e").match(words)
    if not told:
        if has("revising", words) or pattern("{editing}|{removing}|{assent}$").match(words):
            return False
        if not lead and not (guess and (item.mark or _states_a_fact(words, book))):
            return False
    listed = any(note.mark for note in book.request.notes)
    book.write(replace(item, mark="-" if listed else ""), words, "reply")
    return True


def _states_a_fact(words: str, book: Notebook) -> bool:
    if words.endswith("?") or has("judging", words) or has("removing", words):
        return False
    if pattern(r"(?:it|this|that|i|you|do|don'?t|can|is|{question_word}|{bare_verb})\b").match(
        words
    ):
        return False
    known = find_values(" ".join(note.text for note in book.request.notes), book.author)
    values = find_values(words, book.author)
    if values:
        return not any(same_value(value, other) for value in values for other in known)
    return pattern(r"{finite_verb}|\w'(?:s|re|ll|m|ve)\b").search(words) is not None
