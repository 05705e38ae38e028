"""Whether a table means one message each: by its fields, by the model, or by asking."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from pipeline.job import Job
from pipeline.models.bounds import items, letters
from pipeline.notes.table import address_columns, address_in
from pipeline.prompts import load_prompt
from pipeline.request import Question
from pipeline.table import FIELD, Table
from pipeline.text.plural import count
from pipeline.text.quotes import contains
from pipeline.text.wordlists import has, is_a, words_of

EACH, ONE = "One message each", "Just one message"
KEY = "table:"
Use = Literal["each", "one", "unclear"]


class TableUse(BaseModel):
    use: Use
    words: str = letters(200)
    private: list[str] = items(20)
    only_some: bool = False


class Ruling(NamedTuple):
    use: Use
    private: tuple[int, ...]  # columns
    only_some: bool  # of the rows


def has_fields(table: Table, said: str) -> bool:
    return any(table.column(name) is not None for name in FIELD.findall(said))


def may_be_readers(table: Table, said: str) -> bool:
    """Most tables are only content, and cost no call and no question."""
    has_readers = len(table.headers) > 1 and bool(address_columns(table))
    return has_readers or has_fields(table, said) or has("one_each", said)


async def ruling(job: Job, table: Table, said: str) -> Ruling:
    """Only the author's own words can ask to write to a table."""
    use: Use = "unclear"
    private: tuple[int, ...] = ()
    only_some = False
    if job.models:
        columns = {header: table.examples(at) for at, header in enumerate(table.headers)}
        given = {"author_words": said, "rows": len(table.rows), "table": columns}
        reply = await job.caller.ask(
            "read", "gate", load_prompt("table"), given, TableUse, lambda r: f"Table: {r.use}."
        )
        is_quoted = reply.words.strip() and contains(said, reply.words)
        use = reply.use if reply.use == "one" or is_quoted else "unclear"
        named = (table.column(name.strip("{}")) for name in reply.private)
        typed = {table.column(name) for name in FIELD.findall(said)}
        private = tuple(at for at in named if at is not None and at not in typed)
        only_some = reply.only_some
    use = "each" if use == "unclear" and has_fields(table, said) else use
    return Ruling(use, private, only_some)


def ask_use(table: Table) -> Question:
    rows = count(len(table.rows), "row")
    text = f"Should each row of the table ({rows}) get a message of its own, or is it for just one?"
    return Question(key=f"{KEY}use", kind="doubt", text=text, choices=(EACH, ONE))


def ask_column(table: Table) -> Question:
    choices = tuple(table.headers[at] for at in address_columns(table))
    if choices:
        text = "Which column has the addresses to write to?"
        return Question(key=f"{KEY}column", kind="doubt", text=text, choices=choices)
    has_some = any(address_in(cell) for row in table.rows for cell in row)
    lacks = "Too few rows of the table have an" if has_some else "No column of the table has an"
    text = f"{lacks} email address. Can you send the table again with one in each row?"
    return Question(key=f"{KEY}address", kind="doubt", text=text, choices=(ONE,))


def choice_in(question: Question, text: str) -> str:
    """The choice that a short answer makes, or nothing."""
    words = set(words_of(text))
    if question.key == f"{KEY}column":
        named = [choice for choice in question.choices if set(words_of(choice)) <= words]
        is_plain = named and len(words) <= 6 and "not" not in words
        best = max(named, key=len, default="")
        is_sole = all(set(words_of(other)) <= set(words_of(best)) for other in named)
        return best if is_plain and is_sole else ""
    telling = [word for word in words if not is_a("answer_filler", word)]
    if telling and all(is_a("answers_each", word) for word in telling):
        return EACH if EACH in question.choices else ""
    is_one = all(is_a("answers_one", word) for word in telling) and (telling or "one" in words)
    return ONE if is_one and telling != ["all"] else ""
