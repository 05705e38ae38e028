import json

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.commands import draft
from tests.fakes.model import FakeModel, Fault, letter

CLEAR = "Email ana@example.com a payment reminder\n• invoice 1042 for $900 is still open"
GAP = "Email ana@example.com the offer\n- the base salary is $XX,XXX"


@pytest.fixture
def run():
    app = typer.Typer()
    draft.register(app)

    def run(*arguments, given, env=None):
        env = {"DRAFTGATE_MODEL": "none", "DRAFTGATE_LOCAL_MODELS": "off"} | (env or {})
        dated = ["--today", "2027-03-09", "--sender", "Sam", *arguments]
        return CliRunner().invoke(app, dated, input=given, env=env, catch_exceptions=False)

    return run


def batch(run, *rows, env=None):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    result = run("--jsonl", "-", given="\n".join(lines), env=env)
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_standard_output_holds_only_the_draft(run):
    result = run("-", given=CLEAR)

    assert result.stdout.startswith("Subject: ")
    assert result.stdout.endswith("\nSam\n")
    assert "ana@example.com" in result.stderr


def test_each_answer_is_the_next_reply(run):
    assert json.loads(run("-", "--json", given=GAP).stdout)["status"] == "question"

    answers = ["--answer", "$94,500", "--answer", "change $94,500 to $95,000"]
    row = json.loads(run("-", "--json", *answers, given=GAP).stdout)

    assert (row["status"], row["questions"], len(row["asked"])) == ("draft", [], 1)
    assert "$95,000" in row["draft"]["body"]


def test_flags_set_the_options(run):
    row = json.loads(run("-", "--json", "--format", "whatsapp", given="- the van is here").stdout)

    assert (row["format"], row["draft"]["subject"]) == ("whatsapp", "")


def test_a_refusal_names_its_cause_and_fails(run):
    result = run("-", given="word " * 5000)

    assert (result.exit_code, result.stdout) == (2, "")
    assert "20,000" in result.stderr


def test_a_batch_keeps_its_order_and_outlives_bad_rows(run):
    rows = batch(
        run,
        {"id": "a", "notes": CLEAR, "answers": ["looks lovely"]},
        "not json",
        {"id": 3},
        {"id": "d", "notes": GAP, "expect": "ask"},
        {"id": "e", "notes": "word " * 5000},
    )

    assert [(row["id"], row["status"], bool(row["draft"])) for row in rows] == [
        ("a", "draft", True),
        (None, "error", False),
        (3, "error", False),
        ("d", "question", False),
        ("e", "refused", False),
    ]
    assert "salary" in rows[3]["questions"][0]


def test_a_blocked_row_carries_its_draft_and_a_failed_model_gives_an_error_row(run):
    with FakeModel() as model:
        model.script("write", letter("Invoice 1042 for $990 is still open. [n1]"))
        (blocked,) = batch(run, {"id": 1, "notes": CLEAR}, env=model.env)
        model.script("gate", Fault("refusal"))
        (failed,) = batch(run, {"id": 1, "notes": CLEAR}, env=model.env)

    assert blocked["status"] == "blocked"
    assert "$990" in blocked["draft"]["body"]
    assert (failed["status"], failed["error"]) == ("error", "The model declined this request.")


def test_a_file_is_a_source_and_one_that_cannot_be_read_is_named(run, tmp_path):
    (tmp_path / "prices.csv").write_text("Item,Price\nOak desk,$410\nLamp,$35\n")
    (tmp_path / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    notes = "Email ana@example.com the price of the lamp"
    with FakeModel() as model:
        model.script("write", letter("Hello,\n\nThe lamp is $35. [n3]\n\nBest,", "The lamp"))
        env = {"DRAFTGATE_MODEL": None} | model.env
        result = run("-", "--file", str(tmp_path / "prices.csv"), given=notes, env=env)
    assert "The lamp is $35." in result.stdout and "Source: prices.csv, row 3" in result.stderr
    unread = run("-", "--file", str(tmp_path / "old.doc"), given=notes)
    assert "old.doc: it is in an old Office format" in unread.stdout


def test_a_batch_draws_on_the_teams_documents(run, tmp_path):
    (folder := tmp_path / "facts").mkdir()
    (folder / "refunds.md").write_text("Refunds take 30 days.")
    with FakeModel() as model:
        model.script("write", letter("Hi,\n\nRefunds take 30 days.[n2,3]"))
        env = {"DRAFTGATE_MODEL": ""} | model.env | {"DRAFTGATE_FACTS": str(folder)}
        [row] = batch(run, {"id": 1, "notes": "Email ana@example.com\n- the refund terms"}, env=env)
    assert row["status"] == "draft" and row["notes"][2]["source"].startswith("refunds.md")


def test_one_message_each_shows_every_row(run):
    notes = "Write to each of them\n- you owe {{Sum}}\nEmail,Sum\nana@example.com,$5\nbo@,$6"
    [row] = batch(run, {"id": "a", "notes": notes})
    ana, bo = row["rows"]

    assert "{{Sum}}" in row["draft"]["body"] and row["address_column"] == "Email"
    assert ana["address"] == "ana@example.com" and "owe $5" in ana["draft"]["body"]
    assert bo["draft"] is None and "valid address" in bo["problem"]
    assert "owe $5" in run("-", given=notes).stdout


def test_a_question_names_its_choices_and_one_of_them_answers_it(run):
    notes = "Tell each of them that we close on Friday\n\nName,Email\nAna,a@x.org\nBo,b@x.org"
    assert '--answer "One message each" or' in run("-", given=notes).stderr
    assert "Row 2, to b@x.org" in run("-", "--answer", "One message each", given=notes).stdout


def test_an_option_that_needs_a_model_is_not_dropped_in_silence(run):
    assert "Not applied without a model: tone" in run("-", "--tone", "firm", given=CLEAR).stderr
