"""What one answer does to the notes, by the kind of question."""

import re

from pipeline.author import Author
from pipeline.gate.clauses import clause_around
from pipeline.gate.disputes import settle_dispute
from pipeline.gate.placeholders import stand_ins
from pipeline.gate.wanted import supplies, verb_for
from pipeline.gate.zones import set_zone
from pipeline.notes import edits
from pipeline.notes.lexicon import content_words, has, is_a, literal, pattern, trim, words_of
from pipeline.notes.lines import Item, split_items
from pipeline.notes.notes import Notebook
from pipeline.notes.people import is_group, read_people
from pipeline.notes.reader import read_items
from pipeline.notes.substance import says_something
from pipeline.request import Note, Question, Recipient, Request
from pipeline.values import find_values

UNSETTLED = "not settled yet"


def settle(book: Notebook, question: Question, text: str) -> bool:
    """False where the text does not answer the question."""
    if question.kind == "no_facts":
        return _take_facts(book, text)
    if question.kind == "recipient":
        return _pick_recipient(book, question, text)
    if question.kind == "timezone":
        return set_zone(book, text)
    author = edits.clock(book.request, book.author)
    if question.kind == "contradiction":
        return settle_dispute(book, question, text, author)
    if question.wants and (is_a("assent", text.rstrip(".!?")) or text.endswith("?")):
        return False
    text = book.without_envelope(Item(text), text)
    if not text or (has("revising", text) and len(text.split()) < 4 and not re.search(r"\d", text)):
        return False
    if _is_other_kind(question, text, author) or _is_other_matter(question, text, author):
        book.write(Item(text), text, "answer")
        return False
    if question.kind == "placeholder" and (place := _place_of(book.request, question)):
        _fill(book, *place, _bare(text, question))
        if question.key.startswith("placeholder::"):
            book.request = edits.replace_words(
                book.request, question.about[0], _bare(text, question)
            )
    else:
        _state(book, question, text, author)
    return True


def _is_other_kind(question: Question, text: str, author: Author) -> bool:
    """An amount does not answer "when?", nor a date "how much?"."""
    wrong = {"date": "money", "time": "money", "money": "date"}.get(
        question.wants[0] if question.wants else ""
    )
    return (
        bool(wrong)
        and supplies(text, [wrong or ""], author)
        and not supplies(text, question.wants, author)
    )


def _is_other_matter(question: Question, text: str, author: Author) -> bool:
    """ "The chairs are blue" does not fill "the room is TBD"."""
    subject = pattern(r"(?:the|our|my) ((?:\w+ ){1,3}?){finite_verb} ").match(text)
    if question.kind != "placeholder" or not subject or supplies(text, question.wants, author):
        return False
    return not content_words(subject[1]) & content_words(question.text)


def _take_facts(book: Notebook, text: str) -> bool:
    before = book.request
    if is_a("assent", text.rstrip(".!?")):
        return False
    lead = pattern(r"(?:it'?s|it is|that'?s) (?:for |to )?(?=(?-i:[A-Z]))").match(text)
    named = lead and read_people(text, lead.end())
    if named and text[named.end : named.end + 1] in ("", ".", ",", "\n"):
        book.request, text = edits.with_recipients(before, named.people), trim(text[named.end :])
    for note in before.notes:
        book.request = edits.remove(book.request, note, "irrelevant")
    known = {note.id for note in book.request.notes}
    read_items(book, split_items(text))
    request = book.request
    people = request.recipients
    if len(people) > len(before.recipients):
        # "The client" has now been named.
        people = tuple(
            p for p in people if p not in before.recipients or p.address or not is_group(p.name)
        )
    notes = tuple(n if n.id in known else n.but(origin="answer") for n in request.notes)
    book.request = request.but(notes=notes, recipients=people)
    return says_something(book.request)


def _pick_recipient(book: Notebook, question: Question, text: str) -> bool:
    said = set(words_of(text))
    scores = [len(said & set(words_of(choice))) for choice in question.choices]
    best = [at for at, score in enumerate(scores) if score == max(scores) > 0]
    given = re.search(r"[^\s<>(),;]+@[^\s<>(),;]*\w", text)
    place = {"first": 0, "1": 0, "second": 1, "2": 1, "third": 2, "3": 2}.keys() & said
    if given:
        listed = [c for c in question.contacts if c.address.lower() == given[0].lower()]
        chosen = listed or [Recipient(name=question.quote, address=given[0])]
    elif len(best) == 1:
        chosen = [question.contacts[best[0]]]
    elif len(place) == 1:
        at = ("first", "1", "second", "2", "third", "3").index(place.pop()) // 2
        chosen = list(question.contacts[at : at + 1])
    else:
        chosen = []
    for contact in chosen[:1]:
        people = tuple(
            p.but(name=contact.name, address=contact.address, chat=contact.chat)
            if p.name == question.quote and not p.address
            else p
            for p in book.request.recipients
        )
        book.request = book.request.but(recipients=people)
    return bool(chosen)


def _place_of(request: Request, question: Question) -> tuple[Note, tuple[int, int]] | None:
    """Where the stand-in now is. Of two alike in one note, the words before it tell which."""
    for note in (note for note in request.notes if note.id in question.note_ids):
        spans = stand_ins(note)
        alike = [span for span in spans if note.text[span[0] : span[1]] in question.about]
        exact = [span for span in alike if note.text[: span[1]].endswith(question.topic)]
        if spans and (alike or not question.about):
            return note, (exact or alike or spans)[0]
    return None


def _bare(text: str, question: Question) -> str:
    """The answer without "oops", "it's" or the question's own words."""
    text = pattern(r"^(?:{answer_filler}[ ,:]+)+").sub("", text).rstrip(". ") or text
    label = pattern(r"([^\d:]{1,40}?)(?::| is| are| will be| should be| =) (?=.)").match(text)
    if label and content_words(label[1]) & content_words(f"{question.topic} {question.text}"):
        return text[label.end() :]
    return text


def _fill(book: Notebook, note: Note, span: tuple[int, int], value: str) -> None:
    before, token, after = note.text[: span[0]], note.text[span[0] : span[1]], note.text[span[1] :]
    value, *more = re.split(r"(?<=[a-z\d]{3})\. (?=[^\d])", value, maxsplit=1)
    for count in (3, 2, 1):
        lead, tail = " ".join(before.split()[-count:]), " ".join(after.split()[:count]).rstrip(",.")
        value = re.sub(rf"(?i)^{re.escape(lead)} | {re.escape(tail)}$", "", value)
    if re.fullmatch(r"[\d,.]+k?", value):
        value = (token[0] if token[0] in "$€£" else "") + value + ("%" if token[-1] == "%" else "")
    book.request = edits.rewrite(
        book.request, note, span, f": {value}" if token == ":" else value, None
    )
    note = edits.note_by_id(book.request, note.id)
    reminder = pattern(
        r" ?\((?=[^()]*{own_reminder})[^()\d]*\)|(?:,| [-–—]) (?:i )?(?:still )?(?:need"
        r"|have) to (?:check|confirm|look|find|get|fill|ask)[^,.;\d]*"
    ).search(note.text, span[0])
    if reminder and not stand_ins(note):
        book.request = edits.rewrite(book.request, note, reminder.span(), "", "instruction")
    for sentence in more:
        book.write(Item(sentence), sentence, "answer")


def _state(book: Notebook, question: Question, text: str, author: Author) -> None:
    """A bare value is joined to what it answers: "The new time is 11am"."""
    bare = _bare(text, question)
    opens = [value for value in find_values(bare, author) if len(bare[: value.start].split()) < 2]
    sentence = (
        pattern(r"{finite_verb}|\w'(?:s|re|ll|m|ve)\b").search(re.split(r"[,.;] ", bare)[0])
        and not opens
    )
    topic = question.topic
    if topic == "the amount due" and not supplies(bare.split()[0], ["money"], author):
        topic = "the outstanding invoice"
    if opens and opens[0].kind == "duration" and "date" in question.wants:
        topic = "the length"
    # "Until Friday" is the deadline itself, but only the end of "the dates".
    ending = pattern("deadline|due|length").search(topic)
    lead = "now|due|to|on|at" + ("|until|till|by|for" if ending else "")
    bare = pattern(rf"^(?:(?:{lead}) )+").sub("", bare) if topic else bare
    if pattern(r"(?!may|will){finite_verb} ").match(bare):
        statement = f"it {bare}"
    elif sentence or not topic:
        statement = bare
    elif topic == "the date" and supplies(bare, ["time"], author):
        statement = f"when: {bare}"
    else:
        statement = f"{topic} {verb_for(topic)} {bare}"
    for note in (note for note in book.request.notes if note.id in question.note_ids):
        if question.about and (found := literal(question.about[0]).search(note.text)):
            words = statement if sentence else _in_own_words(found[0], bare) or statement
            book.request = edits.rewrite(book.request, note, found.span(), words, None)
            return
    before = book.request.notes
    at = next((n for n, note in enumerate(before, 1) if note.id in question.note_ids), len(before))
    beside = before[min(at, len(before) - 1)] if before else Note(id=0, text="")
    if beside.mark[:1].isdigit():
        at, beside = len(before), Note(id=0, text="")
    book.write(Item(statement, beside.mark, beside.depth, beside.heading), statement, "answer")
    notes = book.request.notes
    book.request = book.request.but(
        notes=(*notes[:at], *notes[len(before) :], *notes[at : len(before)])
    )


def _in_own_words(order: str, value: str) -> str:
    """ "Tell her when my last day is" becomes "my last day is April 9"."""
    if order == "by how much":
        return f"by {value.removeprefix('by ')}"
    asked = r"(?:{telling} )?(?P<all>(?:how \w+|what time|{question_word}) (?P<rest>.+))"
    if not (found := pattern(asked).fullmatch(order)):
        return ""
    stated = pattern(r"{determiner} .+ (?:is|are|will be)").fullmatch(found["rest"])
    if stated:
        return f"{found['rest']} {value}"
    return f"{found['all']}: {value}" if pattern(r"(?:and \w+ )?to ").match(found["rest"]) else ""


def _doubtful(request: Request, question: Question) -> tuple[Note, tuple[int, int]] | None:
    if question.kind == "placeholder":
        return _place_of(request, question)
    for note in (note for note in request.notes if note.id in question.note_ids):
        for words in question.about:
            if found := literal(words).search(note.text):
                return note, found.span()
    return None


def leave_out(request: Request, question: Question) -> Request:
    """Takes out the doubtful words with as little around them as still reads well."""
    while place := _doubtful(request, question):
        note, (start, end) = place
        low, high = clause_around(note.text, start, end)
        before, after = note.text[low:start], note.text[end:high]
        lead = pattern(r"(?: (?:is )?(?:due|starting|valid))?(?: |^){preposition} $").search(before)
        if lead and len(before[: lead.start()].split()) > 1:
            start = low + lead.start()
        elif not (pattern(r"\b(?:the|an?|our) $").search(before) and after.strip(" .")):
            joint = pattern(r"(?:[,;]| and| [-–—]) $").search(note.text[:low])
            start, end = joint.start() if joint else low, high
        request = edits.rewrite(request, note, (start, end), "", "unsettled")
        if question.key.startswith("placeholder::"):
            question = question.but(note_ids=tuple(note.id for note in request.notes))
        elif question.kind == "placeholder":
            break
    if question.kind == "contradiction" and not question.about:
        for note in (note for note in request.notes if note.id in question.note_ids):
            request = edits.remove(request, note, "unsettled")
    return request


def say_unsettled(request: Request, question: Question) -> Request:
    if question.kind == "placeholder" and (place := _place_of(request, question)):
        note, span = place
        stated = note.text[: span[0]].endswith((": ", " is ", " are "))
        words = (
            f": {UNSETTLED}"
            if note.text[span[0]] == ":"
            else UNSETTLED
            if stated
            else f"({UNSETTLED})"
        )
        return edits.rewrite(request, note, span, words, None)
    topic = question.topic or "this point"
    return edits.add_note(
        leave_out(request, question), f"{topic} {verb_for(topic)} {UNSETTLED}", origin="answer"
    )
