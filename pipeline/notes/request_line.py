"""The words that ask for a message: "Email Ana about the quote"."""

from dataclasses import dataclass, replace

from pipeline.notes.people import People, is_group, read_people
from pipeline.notes.split import normalise, split_lines
from pipeline.notes.table import find_table
from pipeline.request import Contact
from pipeline.text.wordlists import content_words, has, is_a, pattern

_HEAD = 4000  # characters: room for a long list of addresses
_PREAMBLE = r"[^\w#@<\"“]{0,6}(?:{preamble}[ ,]+){0,4}"
_KIND_WORD = r"(?:(?!{format_list}|{function_word}|{finite_verb})[^\s,:;@]{1,30},? |(?:but|and) )"
_KIND = (
    rf"(?P<make>{{make_verb}} )?(?:(?:an?|the|this) )?(?P<kind>{_KIND_WORD}{{0,4}}{{message_noun}})"
)
_ANY_KIND = rf"(?P<kind>{_KIND_WORD}{{1,4}})(?:to|for|para|an|à) "
_TO = r",? (?:to|for|an|para|à|(?<=correo )a|(?<=mensaje )a) "
_TOPIC = (
    r"(?:(?![,:;] |[.!?:,]+$| [-–—]+ | \(| "
    r"(?:that|saying|and (?:say|tell|ask|let)|b?cc|as (?:an? )?{format_list})\b).){1,80}+"
)
_ENDS = r" ?(?:[,:;.!]+(?= |$)|:|\(|[-–—]+ |$)"


@dataclass(frozen=True)
class RequestLine:
    end: int  # where the first note, or an option, may start
    people: tuple[Contact, ...] = ()
    verb: str = ""
    kind: str = ""  # "payment reminder", "friendly Slack message"
    about: str = ""  # "the Northgate quote"
    act: int | None = None  # where "ask Ana …" starts, which is a note as well

    @property
    def topic(self) -> str:
        about = pattern(r"^(?:the|an?|this|his|her|their) ").sub("", self.about)
        about = "" if _is_vague(about) or about.lower() == "release" else about
        fill = r"{plain_kind}|{tone_word}|{small_size}|quick|but|and"
        kind = pattern(r"(?<=release )note$").sub(
            "notes", pattern("{format_list}").sub("", self.kind).replace(",", "")
        )
        kind = " ".join(pattern(fill).sub("", kind).split()).replace("sorry", "apologies")
        return (" " if kind.lower() == "release" else ": ").join(filter(None, (kind, about)))


def read_request_line(text: str) -> RequestLine | None:
    """`text` is the first sentence of the notes."""
    text = text[:_HEAD]
    start = _skip(_PREAMBLE, text, 0)
    if (act := pattern("{act_verb} ").match(text, start)) and (to := _people(text, act.end())):
        return RequestLine(to.end, to.found, verb=act[0].strip(), act=start)
    for read in (_passing_on, _spoken, _named_kind, _addressed):
        if line := read(text, start):
            return _with_topic(text, line)
    return None


def _writes_to_a_table(text: str) -> bool:
    """With something to say. The table alone may be meant for a draft that is open."""
    opening = pattern("{to_the_rows}").match(text)
    found = find_table(text) if opening else None
    return bool(opening and found and len(found.rest[opening.end() :].split()) > 2)


def is_request(text: str) -> bool:
    """Whether it opens with what to do, such as "Reply" or "Email Ana"."""
    line = read_request_line(text[:_HEAD])
    return bool(line and line.verb)


def has_request_line(text: str) -> bool:
    """Whether a chat message starts a request of its own, rather than replying to one."""
    lines = split_lines(normalise(text[:_HEAD]).split("\n"))
    line = read_request_line(lines[0].text) if lines and not lines[0].before.strip() else None
    if not line:
        return _writes_to_a_table(text[:_HEAD].strip())
    if len(lines) > 1:
        return True
    rest = lines[0].text[line.end :]
    if pattern(r"\binstead\W*$").search(rest):
        return False
    if not line.verb or pattern(r"send (?:it|this)").match(line.verb):
        return bool(line.people) and (bool(line.kind) or len(rest.split()) > 2)
    return bool(line.people) or (bool(line.kind) and not has("rewording", lines[0].text))


def asks_about_thread(text: str) -> bool:
    return has("this_thread", text[:_HEAD].lstrip().partition("\n")[0])


def _skip(template: str, text: str, at: int) -> int:
    found = pattern(template).match(text, at)
    return found.end() if found else at


def _people(text: str, at: int) -> People | None:
    return read_people(text, at, any_case=True)


def _to(text: str, line: RequestLine, *, any_case: bool = True) -> RequestLine:
    joint = pattern(_TO).match(text, line.end)
    to = joint and read_people(text, joint.end(), any_case=any_case)
    if to and not to.found[0].address and to.found[0].name.islower():
        # "for refund requests" names nobody.
        to = to if pattern(_ENDS + "| {function_word}").match(text, to.end) else None
    return replace(line, end=to.end, people=to.found) if to else line


def _passing_on(text: str, start: int) -> RequestLine | None:
    found = pattern(r"(?:{passing_on}|{replying})(?: {tone_word})?").match(text, start)
    if not found:
        return None
    line = RequestLine(found.end(), verb=found[0])
    if kind := pattern(f" {_KIND}").match(text, line.end):
        line = replace(line, end=kind.end(), kind=kind["kind"])
    return _to(text, line)


def _spoken(text: str, start: int) -> RequestLine | None:
    verb = pattern("{speech_verb}:? ").match(text, start)
    if not verb or pattern(r"{calendar_word},? \d").match(text, verb.end()):  # "send March 15"
        return None
    name = verb[0].strip(": ").lower()
    # After these, a word in lower case is as likely a thing as a person.
    to = read_people(text, verb.end(), any_case=name not in ("update", "send", "write", "answer"))
    if not to or (name == "let" and not text.startswith(" know", to.end)):
        return None
    line = RequestLine(to.end, to.found, verb=name)
    if summary := pattern(" {passing_on}").match(text, to.end):
        return replace(line, end=summary.end(), kind="summary")
    if kind := pattern(f" (?=an? ){_KIND}(?={_ENDS}| {{topic_word}}| {{connector}})").match(
        text, to.end
    ):
        return replace(line, end=kind.end(), kind=kind["kind"])
    if name == "tell" and pattern(" (?:not )?to ").match(text, to.end):
        return replace(line, act=start)
    thing = pattern(rf" ((?:the|our) {_TOPIC})(?={_ENDS})").match(text, to.end)
    if thing and name in ("send", "email") and _is_noun_phrase(thing[1]):
        return replace(line, act=start, about=thing[1])
    return line


def _named_kind(text: str, start: int) -> RequestLine | None:
    kind = pattern(_KIND).match(text, start)
    if not kind:
        return None
    bare = RequestLine(kind.end(), verb=(kind["make"] or "").strip(), kind=kind["kind"])
    line = _to(text, bare)
    is_release = pattern("release|change ?log").search(bare.kind)  # "… for Tally 5.3"
    if line.people and not (
        is_release and not line.people[0].address and not is_group(line.people[0].name)
    ):
        return line
    # "Order 55 has shipped" and "quote for the roof is $900" are notes.
    if not (
        bare.verb
        or pattern(r"{plain_kind}|notes|notice|update|status|changelog|announcement").search(
            bare.kind
        )
    ):
        return None
    about = pattern(
        rf" (?:{{topic_word}}|on|for) ({_TOPIC}?)(?=(?:{_TO}{{group}})?{_ENDS})".replace(
            "}+?", "}?"
        )
    ).match(text, bare.end)
    if about and _is_noun_phrase(about[1]):
        return _to(text, replace(bare, end=about.end(), about=about[1]))
    return bare if pattern(_ENDS).match(text, bare.end) else None


def _addressed(text: str, start: int) -> RequestLine | None:
    """ "To the Year 9 parents:", or any few words that lead up to an address."""
    label = pattern(r"(?:to|for|para):? ").match(text, start)
    if label and (to := read_people(text, label.end(), any_case=label[0].lower() != "for ")):
        ends = to.found[-1].address or pattern(_ENDS + "| {topic_word}").match(text, to.end)
        is_case = (
            label[0].lower() == "for "
            and text.startswith(",", to.end)
            and not to.found[0].name.istitle()
        )
        return RequestLine(to.end, to.found) if ends and not is_case else None
    kind = pattern(_ANY_KIND).match(text, start)
    to = read_people(text, kind.end() if kind else start)
    if not to or not (to.found[0].address or to.found[0].name.startswith("#")):
        return _called_on(text, start)
    if (kind and not to.found[0].name) or pattern(" {finite_verb}").match(text, to.end):
        return None  # "questions to help@example.com" only mentions it
    if pattern("{bare_verb}").match(text, start):
        return None
    return RequestLine(to.end, to.found, kind=kind["kind"].strip() if kind else "")


def _called_on(text: str, start: int) -> RequestLine | None:
    """ "Mrs Okonjo - …" and "Year 6 parents: …". A bare "Atlas:" is as likely a heading."""
    to = read_people(text, start)
    if not to or not pattern(r" [-–—]+ |: ").match(text, to.end):
        return None
    name = to.found[0].name
    known = pattern("{title}|.*(?:{crowd}|{role}(?<=s))$").match(name)
    return RequestLine(to.end, to.found) if known else None


def _with_topic(text: str, line: RequestLine) -> RequestLine:
    if line.act is not None:
        return line
    about = pattern(rf",? {{topic_word}}:? ({_TOPIC})(?={_ENDS}| )").match(text, line.end)
    if not about and line.kind:
        about = pattern(rf" on (?!{{calendar_word}}|\d)({_TOPIC})(?=:|$)").match(text, line.end)
    if about and len(about[1]) < 80 and _is_noun_phrase(about[1]):
        line = replace(line, end=about.end(), about=about[1])
    return replace(line, end=_skip(r"(?:[ ,]+{connector}){0,2}", text, line.end))


def _is_noun_phrase(text: str) -> bool:
    return not pattern("{finite_verb}|{subject_pronoun}|{question_word}").search(text)


def _is_vague(text: str) -> bool:
    words = (word for word in text.split() if not is_a("vague_word", word))
    return not content_words(" ".join(words)) and not any(map(str.isdigit, text))
