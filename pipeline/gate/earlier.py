"""What the gate rules on stored facts and earlier mail, and how code carries that out."""

from typing import Literal

from pydantic import BaseModel

from pipeline.job import Job
from pipeline.memory import mail
from pipeline.models.bounds import items
from pipeline.notes.amend import amend, marks
from pipeline.request import EarlierMail, Question, Request
from pipeline.text.wordlists import is_a, words_of

_WHICH = "earlier:"


class Earlier(BaseModel):
    use: Literal["none", "source", "follow_up", "same_people", "status"]
    mails: list[int] = items(mail.MOST_MAILS)


def with_earlier(request: Request, ruling: Earlier) -> tuple[Request, tuple[Question, ...]]:
    if request.follows:  # the author pointed at it with a button
        return request, ()
    meant = meant_by(request, ruling)
    request = mail.only(request, meant)
    gone = [each for each in meant if each.went]
    if ruling.use not in ("follow_up", "same_people") or not gone:
        return request, ()
    if len(gone) == 1:
        return mail.following(request, gone[0], in_thread=ruling.use == "follow_up"), ()
    which = Question(
        key=_WHICH + ruling.use,
        kind="doubt",
        text="Which of your messages do you mean?",
        choices=tuple(map(_choice, gone)),
        personal=True,
    )
    answers = (each.text for each in request.answered if each.question == which)
    chosen = with_chosen_mail(request, which, next(answers, ""))  # before they edited their notes
    return (chosen, ()) if chosen else (request, (which,))


def meant_by(request: Request, ruling: Earlier) -> list[EarlierMail]:
    numbered = enumerate(request.earlier, 1) if ruling.use != "none" else ()
    return [each for at, each in numbered if at in ruling.mails]


def with_chosen_mail(request: Request, question: Question, text: str) -> Request | None:
    """None unless the text picks one of the messages that the question offered."""
    if not question.key.startswith(_WHICH):
        return None
    said = {word for word in words_of(text) if not is_a("function_word", word)} - {"one"}
    offered = [each for each in request.earlier if each.went]
    fitting = [each for each in offered if _choice(each) == text] or [
        each
        for at, each in enumerate(offered, 1)
        if said and (said == {str(at)} or said <= set(words_of(_choice(each))))
    ]
    if len(fitting) != 1:
        return None
    in_thread = question.key.endswith("follow_up")
    return mail.following(mail.only(request, fitting), fitting[0], in_thread=in_thread)


async def without_secrets(job: Job, request: Request) -> Request:
    """What was looked up may repeat a private note, and would carry it to the writer."""
    recalled = [note for note in request.typed if note.is_recalled and note.words("pasted")]
    if not recalled or not any(left.reason == "private" for left in request.left_out):
        return request
    typed = tuple(note for note in request.typed if note not in recalled)
    for note in recalled:
        if await job.leaks(note.text, request.but(typed=typed)):
            request = amend(request, *marks(note, "", "command"))
    return request


def reveals_recalled(text: str, request: Request) -> bool:
    """Whether the text has a word or number that only something looked up holds."""
    own, recalled = (
        {word for n in request.notes if n.is_recalled == which for word in words_of(n.text)}
        for which in (False, True)
    )
    return any(not is_a("function_word", word) for word in (recalled - own) & {*words_of(text)})


def _choice(each: EarlierMail) -> str:
    return f"{each.at.day} {each.at:%B}: {mail.label_of(each)}"
