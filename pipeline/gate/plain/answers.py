"""One answer to one question. A value fills its place, and any other words become a note."""

from contextlib import suppress
from datetime import date

from pipeline.author import Author
from pipeline.gate.choices import answer_choice, draft_without, recorded
from pipeline.gate.plain.asides import left_out
from pipeline.gate.plain.changes import BEFORE_A_VALUE, Unclear, changed, just_a_value
from pipeline.gate.plain.doubts import DO_THAT, LEAVE_OUT, Sorted, doubt_of
from pipeline.gate.plain.envelope import apply_setting
from pipeline.gate.plain.first import sort_notes
from pipeline.gate.plain.options import setting_in
from pipeline.gate.rules.blanks import blanks_in
from pipeline.gate.rules.needs import says_something
from pipeline.note import Note, Origin, Use
from pipeline.notes.amend import amend, masked, next_id, replacements
from pipeline.notes.read import with_text
from pipeline.request import Mark, Question, Replace, Request
from pipeline.text.wordlists import has, is_a, pattern
from pipeline.values import Value, find_values, same_value

SAY_UNSETTLED = "Say it is not settled"
_WAYS_OUT = " If you are not sure, I can leave it out or say that it is not settled."
# "tell him the new time" has done its work once the time is a note.
_ANNOUNCING = r"(?:tell|give|send) {third_person} (?:{question_word}|the)(?: [^\W\d]+){0,4}\.?"
_LONGEST_WISH = 12  # words
_LONGEST_NAME = 8  # words


def answered(state: Sorted, question: Question, text: str, author: Author) -> Sorted | None:
    """None where the text does not settle the question."""
    request, plain = state.request, without_lead(text)
    if chosen := answer_choice(request, question, text):
        return state._replace(request=chosen)
    if is_a("leaving_out", plain) or (plain.lower() == "no" and doubt_of(question)):
        return state._replace(request=draft_without(request, [question]))
    if doubt_of(question):
        found = _held(state, question, plain, text, author)
    elif is_a("as_it_is", plain) or is_a("agreeing", plain):
        found = state
    elif is_a("saying_unsettled", plain) and question.kind != "no_facts":
        found = _say_unsettled(state, question, author)
    elif is_unsure(text) or question.kind in ("recipient", "timezone") or _is_no_answer(text):
        return None
    elif question.kind == "no_facts":
        vague = [note for note in request.facts if not says_something(note, first=note.id == 1)]
        return noted(state._replace(request=_superseded(request, vague)), text, author, "answer")
    elif question.kind == "placeholder":
        found = _filled(state, question, text, author)
    elif question.kind == "contradiction":
        found = _decided(state, question, text, author)
    else:
        announcing = [note for note in request.facts if pattern(_ANNOUNCING).fullmatch(note.text)]
        state = state._replace(request=_superseded(request, announcing))
        found = noted(state, text, author, "answer", question.text)
    return found and found._replace(request=recorded(found.request, question, text))


def noted(state: Sorted, text: str, author: Author, origin: Origin, question: str = "") -> Sorted:
    """Adds the words as typed. Their marks of privacy hold as those of the first message do."""
    start, done = next_id(state.request), len(state.request.amendments)
    request = with_text(state.request, text, author, origin, question)
    new = [note for note in request.typed if note.id >= start and note.origin == origin]
    request, doubts = sort_notes(request, new, author, opening=origin == "answer" and not question)
    since = tuple(each.but(later=True) for each in request.amendments[done:])
    return Sorted(request.but(amendments=request.amendments[:done] + since), state.doubts + doubts)


def without_lead(text: str) -> str:
    return pattern(r"^(?:no|yes|ok|okay|{not_sure})[,.]? (?=\w+\W+\w)").sub(
        "", text.strip().rstrip(".! ")
    )


def is_unsure(text: str) -> bool:
    return (
        has("not_sure", text)
        and len(text.split()) <= 8
        and not pattern(r"\d|{calendar_word}").search(text)
    )


def with_ways_out(question: Question) -> Question:
    if question.kind not in ("gap", "placeholder", "contradiction"):
        return question
    choices = tuple(dict.fromkeys((*question.choices, LEAVE_OUT, SAY_UNSETTLED)))
    return question.but(text=question.text.removesuffix(_WAYS_OUT) + _WAYS_OUT, choices=choices)


def _is_no_answer(text: str) -> bool:
    """A question back, a courtesy, or a wish about the wording."""
    asks = pattern(
        r"(?:{question_word}|(?:is|do|does|can) (?:this|that|it|you)\b).{0,60}\?|\W*"
    ).fullmatch(text)
    wish = len(text.split()) <= _LONGEST_WISH and has("rewording", text)
    return bool(
        asks or wish or pattern(r"(?:(?:{filler}|hi|hello|thank you)\W*){1,3}").fullmatch(text)
    )


def _notes(request: Request, question: Question) -> list[Note]:
    return list(filter(None, map(request.note, question.note_ids)))


def _superseded(request: Request, notes: list[Note]) -> Request:
    return left_out(request, notes, "superseded", later=True)


def _held(
    state: Sorted, question: Question, plain: str, text: str, author: Author
) -> Sorted | None:
    request, doubt = state.request, doubt_of(question)

    def released(request: Request, use: Use) -> Request:
        held = [
            left
            for left in request.left_out
            if left.note.id in question.note_ids and left.reason == "unsettled"
        ]
        return amend(
            request,
            *(
                Mark(note=each.note.id, start=each.start, words=each.note.text, use=use, later=True)
                for each in held
            ),
        )

    agrees = is_a("assent", plain)
    if doubt == "option":
        words = (
            _notes(request, question)[0].text if agrees and DO_THAT in question.choices else plain
        )
        setting = setting_in(words, author) or setting_in(f"send {words}", author)
        if setting:
            return state._replace(
                request=apply_setting(released(request, "command"), setting, later=True)
            )
    if agrees and doubt == "secret":
        return state  # it was right to hold it back
    is_own = doubt == "pasted" and pattern(
        r"(?:it'?s )?(?:mine|my (?:own|(?:own )?notes?))"
    ).fullmatch(plain)
    if agrees or is_a("as_it_is", plain) or is_own:
        return state._replace(request=released(request, "fact"))
    if doubt == "pasted" and pattern(
        r"(?:it'?s |it is )?(?:part of )?(?:theirs|the (?:pasted )?e?-?mail|pasted)"
    ).fullmatch(plain):
        return state._replace(request=released(request, "pasted"))
    if (
        doubt in ("option", "pasted")
        or is_unsure(text)
        or _is_no_answer(text)
        or pattern("make|change|try").match(text)
    ):
        return None
    return noted(state._replace(request=released(request, "superseded")), text, author, "reply")


def _say_unsettled(state: Sorted, question: Question, author: Author) -> Sorted:
    request, words = state.request, "not settled yet"
    if question.kind == "placeholder":
        return state._replace(request=_fill(request, question, words) or request)
    if not question.about:
        return noted(state, words, author, "answer", question.text)
    return state._replace(request=_replaced(request, question, question.about, f"({words})"))


def _fill(request: Request, question: Question, value: str) -> Request | None:
    for note in _notes(request, question):
        kept = masked(note, ("fact", "context"), filler=" ")
        for blank in blanks_in(kept, note.text):
            if blank.key == question.key or (
                not question.key.startswith("blank:") and blank.words in question.about
            ):
                sign, percent = blank.words[0], blank.words[-1] == "%" and value[-1].isdigit()
                new = (
                    sign * (sign in "$€£" and value[0].isdigit() and not has("currency", value))
                    + value
                    + "%" * percent
                )
                # The note may have the unit already: "TBD UTC", "XX seats".
                after = kept[blank.start + len(blank.words) :].split()[:1]
                new = new.removesuffix(f" {after[0].rstrip('.,;')}") if after else new
                return amend(
                    request,
                    Replace(
                        note=note.id, start=blank.start, words=blank.words, new=new, later=True
                    ),
                )
    return None


def _filled(state: Sorted, question: Question, text: str, author: Author) -> Sorted:
    value = just_a_value(text, author, question.text)
    name = pattern(BEFORE_A_VALUE).sub("", text).rstrip(".!")
    is_name = len(name.split()) <= _LONGEST_NAME and not pattern(
        r"{finite_verb}|{subject_pronoun}|{private_label}|{withholding}|\n"
    ).search(name)
    if (value or (is_name and name)) and (filled := _fill(state.request, question, value or name)):
        return state._replace(request=filled)
    request, notes = state.request, _notes(state.request, question)
    rest = " ".join(note.amended for note in notes).replace("".join(question.about), "")
    pointing = _fill(request, question, "(see below)") if find_values(rest, author) else None
    request = pointing or _superseded(request, notes)
    return noted(state._replace(request=request), text, author, "answer", question.text)


def _decided(state: Sorted, question: Question, text: str, author: Author) -> Sorted | None:
    """The answer picks a value that was offered, or is just a new one. Other words are a note."""
    request = state.request
    new = _picked(question, text, author) or just_a_value(text, author, question.topic)
    if new:
        new = (
            pattern(r"\d[\d,.]*").sub(new, question.about[0], count=1)
            if new.isdigit() and "date" not in question.wants
            else new
        )
        return state._replace(request=_replaced(request, question, question.about, new))
    if item := pattern(r"(the [a-z ]{1,30}) (?:is|was|should be) (.{1,30}?)\.?").fullmatch(text):
        with suppress(Unclear):
            if just_a_value(item[2], author):
                return state._replace(request=changed(request, item[1], item[2], author))
    if not find_values(text, author):
        return None
    request = _superseded(request, _notes(request, question))
    return noted(state._replace(request=request), text, author, "answer", question.text)


def _picked(question: Question, text: str, author: Author) -> str:
    """As in "the first one", "10am start", "the 18th" and "18% was a typo"."""
    offered = [each for each in question.choices if find_values(each, author)]
    if place := pattern(r"(?:the )?(?:(first)|second)(?: one)?\.?").fullmatch(text):
        return "".join(offered[0 if place[1] else 1 :][:1])
    wanted, refused = set[str](), set[str]()
    for value in find_values(text, author):
        before, after = text[max(0, value.start - 8) : value.start], text[value.end :][:30]
        against = pattern(r"\bnot (?:the )?$").search(before) or pattern(" {wrong}").match(after)
        (refused if against else wanted).add(_as_offered(value, offered, author))
    if not wanted and len(offered) == 2 and refused & set(offered):
        wanted = set(offered) - refused
    return wanted.pop() if len(wanted) == 1 else ""


def _as_offered(value: Value, offered: list[str], author: Author) -> str:
    """ "the 18th" and "Thursday" each stand for the choice "Thursday 18 March"."""

    def fits(choice: Value) -> bool:
        if value.stated == "weekday":
            return choice.weekday == value.weekday
        if isinstance(choice.meaning, date) and value.kind == "count":
            return choice.meaning.day == value.figure
        return same_value(value, choice)

    fitting = [choice for choice in offered if fits(find_values(choice, author)[0])]
    return fitting[0] if len(fitting) == 1 else ""


def _replaced(request: Request, question: Question, old: tuple[str, ...], new: str) -> Request:
    """A total is replaced in its own note, as an item may equal it. Other values everywhere."""
    for words in old:
        notes = _notes(request, question) if question.key.startswith("total:") else request.typed
        request = amend(
            request,
            *(
                edit
                for note in notes
                if not note.words("pasted")
                for edit in replacements(note, words, new)
            ),
        )
    return request
