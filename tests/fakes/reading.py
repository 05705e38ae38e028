"""The turns that a model's reading of a reply can end in, for tests of what the bot does next."""

from pipeline.steps import Reply
from pipeline.work import Command, Exchange, Turn


def read_as(work, step, *, answer="", private=False, command="", argument="", unchanged=""):
    """None where nothing is scripted, or the step is no reply."""
    if not (isinstance(step, Reply) and work and (answer or command or unchanged)):
        return None
    work = work.but(talk=(*work.talk, Exchange(said=step.text, answer=answer)))
    if command:
        return Turn(status="command", work=work, command=Command(name=command, argument=argument))
    status = "answered" if answer else "unchanged"
    return Turn(status=status, work=work, message=answer or unchanged, private=private)
