"""All that code adds to a written message: the signature, the footer and a given subject."""

import re
from itertools import pairwise

from pipeline.author import Author
from pipeline.draft import SIGN_OFF, Draft, Sentence
from pipeline.request import Request
from pipeline.style.guide import Style
from pipeline.style.manners import FORMATS, resolve_options
from pipeline.style.samples import SignOff, sign_offs
from pipeline.style.signoff import has_closing, is_name, signature_of, signs_as_author
from pipeline.style.words import authors_words, count_words, squash

_POSTSCRIPT = re.compile(r"[*_]*P\.?\s?P?\.?S\b")
_FORWARDED = re.compile(r"^(?:fwd?: ?)+", re.IGNORECASE)
_LONGEST_CLOSING = 8  # words
_LONGEST_SIGN_OFF = 6  # lines


def signed(draft: Draft, request: Request, author: Author, sign: str | None = None) -> Draft:
    """`sign` is how the writer would sign it: None as usual, and "" not at all."""
    sentences = list(draft.sentences)
    postscripts = (
        at
        for at, (above, sentence) in enumerate(pairwise(sentences), 1)
        if _POSTSCRIPT.match(sentence.text)
        and (_closes(above) or signs_as_author(above.text, author))
    )
    end = next(postscripts, len(sentences))
    letter, postscript = sentences[:end], sentences[end:]
    letter, in_body = _without_name(
        letter, author.but(signature=f"{author.signature}\n{sign or ''}")
    )
    signature, as_asked = _signature(
        in_body if sign is None else sign or in_body or "", request, author
    )
    is_sign = signature == sign and not in_body and not FORMATS[request.format].letter
    if letter and _ends_in(letter[-1].text, signature, is_sign=is_sign):
        signature = ""  # a text message that ends in "Thanks, Sam" is signed already
    usual = sign_offs(author)
    closings = {each.closing for each in usual}
    if len(letter) > 1 and (_closes(letter[-1]) or letter[-1].text in closings):
        closing = letter.pop().but(role="closing")
        letter += [] if has_closing(signature) else [closing]
    closes = bool(letter) and letter[-1].role == "closing"
    if closes and SignOff(letter[-1].text, signature, on_one_line=True) in usual:
        signature, closes = f"{letter.pop().text} {signature}", False
    if signature:
        letter.append(Sentence(text=signature, before="\n" if closes else "\n\n", role="signature"))
    elif closes:
        letter[-1] = letter[-1].but(text=letter[-1].text.rstrip(",،"))
    # What only looked like a sign-off is part of the message, and is checked as such.
    ending = len(letter) - closes - bool(signature)
    letter[:ending] = [_in_body(sentence) for sentence in letter[:ending]]
    sentences = [*letter, *map(_in_body, postscript)]
    return draft.but(sentences=tuple(sentences), own_signature=as_asked)


def signed_again(draft: Draft, request: Request, author: Author) -> Draft:
    """With the signature that the author's profile now gives, unless they chose another."""
    places = [at for at, s in enumerate(draft.sentences) if s.role == "signature"]
    if draft.own_signature or len(places) != 1 or not FORMATS[request.format].letter:
        return draft
    was, usual = draft.sentences[places[0]], signature_of(author)
    still_fits = was.text == usual or (not author.signature.strip() and is_name(was.text, author))
    lines = (f"{each.closing} {each.name}" for each in sign_offs(author))
    still_fits |= not author.signature.strip() and was.text in lines
    if was.own or still_fits or not usual:
        return draft
    draft = draft.replacing(places[0], was.but(text=usual))
    closing = places[0] - 1
    doubled = has_closing(usual) and draft.sentences[closing].role == "closing"
    return draft.replacing(closing) if doubled and not draft.sentences[closing].own else draft


def with_footer(draft: Draft, request: Request, style: Style, message_type: str) -> Draft:
    """The footer that the house style now requires, in the place of any earlier one."""
    rules = style.rules_for(message_type)
    footer = rules.footer if request.format in rules.footer_formats else ""
    kept = (s for s in draft.sentences if s.role != "footer" or s.own or s.text == footer)
    draft = draft.but(sentences=tuple(kept))
    if not footer or not draft.sentences or _spaced(footer) in _spaced(draft.body):
        return draft
    added = Sentence(text=footer, before="\n\n", role="footer")
    return draft.but(sentences=(*draft.sentences, added))


def with_subject(draft: Draft, request: Request, author: Author) -> Draft:
    """The author's subject, else that of the mail being answered, else the writer's."""
    if request.subject:
        return draft.but(subject=request.subject, own_subject=True)
    if not resolve_options(request.options, author).subject:
        return draft.but(subject="", own_subject=False)
    answered = _FORWARDED.sub("", _spaced(request.quoted.subject)) if request.quoted else ""
    if squash(answered) and not any(answered in left.note.text for left in request.left_out):
        prefix = "" if answered.lower().startswith("re:") else "Re: "
        prefix = "Fwd: " if _is_forward(request) else prefix
        return draft.but(subject=prefix + answered, own_subject=True)
    return draft


def _is_forward(request: Request) -> bool:
    """Whether it goes only to people who had no part in the mail that was given."""
    theirs = [p.address.lower() for p in request.quoted.offered] if request.quoted else []
    readers = [p.address.lower() for p in request.recipients if p.field == "to"]
    if not (theirs and readers and theirs[0] and all(readers)):
        return False
    domain = theirs[0].partition("@")[2]
    return not any(each in theirs or each.endswith(f"@{domain}") for each in readers)


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _in_body(sentence: Sentence) -> Sentence:
    return sentence.but(role="body") if sentence.role in SIGN_OFF else sentence


def _without_name(letter: list[Sentence], author: Author) -> tuple[list[Sentence], str | None]:
    """A writer may sign the body as well. Returns that name too."""
    name = None
    while len(letter) > 1 and not letter[-1].mark and "\n" in letter[-1].before:
        closing, _, rest = letter[-1].text.partition(", ")
        usual = any((f"{closing},", rest) == each[:2] for each in sign_offs(author))
        is_closing = usual or has_closing(f"{closing},", alone=True)
        if is_closing and signs_as_author(rest.rstrip("."), author):
            return [
                *letter[:-1],
                letter[-1].but(text=f"{closing},"),
            ], rest if usual else author.name
        if not signs_as_author(letter[-1].text, author):
            break
        name = letter[-1].text if is_name(letter[-1].text, author) else author.name
        letter = letter[:-1]
    return letter, name


def _signature(sign: str | None, request: Request, author: Author) -> tuple[str, bool]:
    """The signature, and whether the author asked for it. A writer cannot make one up."""
    is_letter, usual = FORMATS[request.format].letter, signature_of(author)
    if sign is None:
        return usual * is_letter, False
    sign, typed = sign.strip(), authors_words(request)
    names = " ".join([author.name, author.signature, *(each.name for each in sign_offs(author))])
    words = {squash(word) for word in f"{typed} {names}".split()}
    lines = sign.splitlines()
    if (
        len(lines) > _LONGEST_SIGN_OFF
        or not {squash(word) for word in sign.split()} - {""} <= words
    ):
        return usual * is_letter, False
    later = (note.text for note in request.notes if note.origin in ("reply", "answer"))
    if not sign or not signs_as_author(lines[0], author) or any(sign in text for text in later):
        return sign, True
    if len(lines) > 1 or not is_name(sign, author):
        return (usual, False) if squash(sign) == squash(usual) else (sign, True)
    return (usual if is_letter and author.signature.strip() else sign), False


def _ends_in(last: str, signature: str, *, is_sign: bool) -> bool:
    """With no comma before it, only the writer can tell that a name there is the signature."""
    before = r"(?<!\w)" if is_sign else ", "
    return bool(re.search(f"{before}{re.escape(signature.rstrip('.!'))}[.!]*$", last))


def _closes(last: Sentence) -> bool:
    if last.mark:
        return False
    if "\n" not in last.before:  # a text of one paragraph may end in "Thanks,"
        return last.text.endswith(",") and has_closing(last.text, alone=True)
    short = count_words(last.text) <= _LONGEST_CLOSING
    return (
        last.role == "closing"
        or has_closing(last.text, alone=True)
        or (short and last.text.endswith(","))
    )
