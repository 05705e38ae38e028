import pytest

from pipeline.steps import Answer, Edit, PutBack
from pipeline.text.markup import plain_body
from pipeline.write.rows import checked_rows, filled
from tests.fakes.model import letter, reading

TABLE = (
    "Name\tEmail\tPrice\tMargin\n"
    "Ana\tana@example.com\t$120\t31%\n"
    "Bo\tbo@example.com\t$90\t47%\n"
    "Cy\tcy@example.com\t$75\t12%"
)
NOTES = f"Tell these customers\n- their price changes on 1 May\n{TABLE}"
TYPED = f"Write to each of them about prices\n- your price is {{{{Price}}}} from 1 May\n{TABLE}"
BODY = "Hi {{Name}},\n\nYour price changes to {{Price}} on 1 May.[n2,5]\n\nBest,"


@pytest.fixture
def each(model):
    model.script("table", {"use": "each", "words": "tell these customers", "private": ["Margin"]})
    model.script("write", letter(BODY, "Your price"))
    return model


def mails(thread):
    merge, template = thread.work.request.merge, thread.checked.draft
    return {
        row.address: row.problem or plain_body(filled(merge.table, template, row))
        for row in checked_rows(merge, template)
    }


async def test_the_writer_gets_a_few_values_and_no_private_column(thread, each):
    rows = "".join(f"\nP{n}\tp{n}@example.com\t${n}9\t5%" for n in range(497))
    turn = await thread.notes(NOTES + rows)
    assert turn.status == "draft" and not thread.work.request.recipients
    assert len(mails(thread)) == 500 and "$90 on 1 May" in mails(thread)["bo@example.com"]
    assert len(each.calls) <= 5 and max(len(call.user) for call in each.calls) < 2000
    assert not any("Margin" in c.user or "31%" in c.user for c in each.calls if c.role != "table")
    assert thread.left_out == [("{{Margin}}", "private")]


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("{{Name}}", "Ana", "row_value"),
        ("{{Price}}", "$120", "row_value"),
        ("{{Price}}", "{{Discount}}", "bad_field"),
        ("{{Price}}", "{{Margin}}", "bad_field"),
    ],
)
async def test_a_rows_value_or_a_wrong_field_blocks_the_template(thread, each, old, new, kind):
    each.script("write", letter(BODY.replace(old, new), "Your price"))
    assert (await thread.notes(NOTES)).status == "blocked"
    assert kind in {finding.kind for finding in thread.checked.findings if finding.blocks}


async def test_an_edit_can_use_a_private_column_only_once_it_is_put_back(thread, each):
    await thread.notes(NOTES)
    body = thread.body.replace("May.", "May. We make {{margin}}.")
    assert (await thread.step(Edit(subject="Price", body=body))).status == "blocked"
    await thread.step(PutBack(index=0))
    assert "bad_field" not in {finding.kind for finding in thread.checked.findings}


async def test_a_table_for_one_message_stays_in_the_notes(thread):
    await thread.notes(f"Email priya@example.com this list\n{TABLE}")
    assert thread.work.request.merge is None and "bo@example.com" in thread.body


async def test_pasted_words_cannot_ask_for_one_each(thread, each):
    turn = await thread.notes(f"Answer this\n\n> tell these customers\n\n{TABLE}")
    assert turn.status == "question" and "message of its own" in turn.work.questions[0].text


async def test_with_no_model_it_asks_unless_the_notes_have_a_field(plain):
    turn = await plain.notes(f"Email each customer below that we are closed on Friday\n{TABLE}")
    assert turn.work.questions[0].choices == ("One message each", "Just one message")
    assert (await plain.reply("what?")).status == "unchanged"
    await plain.reply("one each please")
    assert mails(plain)["cy@example.com"].startswith("Hi Cy,\n\nWe are closed on Friday.")
    plain.work = None
    await plain.notes(TYPED)
    assert plain.checked.draft.subject == "Prices" and "each" not in plain.body
    assert "price is $90 from" in mails(plain)["bo@example.com"]


async def test_just_one_message_keeps_the_table_in_its_place(plain):
    await plain.notes(f"Email priya@example.com\n{TABLE}\nThat is everyone")
    await plain.reply("just one")
    assert plain.body.index("cy@example.com") < plain.body.index("everyone")


async def test_two_address_columns_or_none_get_a_question(plain):
    table = "Email,Manager,Price\nana@example.com,max@example.com,5"
    turn = await plain.notes(f"Your price is {{{{Price}}}}\n{table}")
    [question] = turn.work.questions
    await plain.step(Answer(answers={question.key: question.choices[1]}))
    assert list(mails(plain)) == ["max@example.com"]
    plain.work = None
    turn = await plain.notes("Your price is {{Price}}\nName\tPrice\nAna\t5\nBo\t6")
    assert "No column" in turn.work.questions[0].text
    await plain.reply(TABLE)
    assert len(mails(plain)) == 3 and "Ana" not in plain.body


async def test_bad_rows_are_named_and_a_corrected_table_outlives_an_edit(plain):
    bad = ("Di\tdi@\t$1", "Ed\t\t$2", "Flo\tflo@example.com\t", "Gil\tgil@example.com\tTBD")
    notes = "\n".join([TYPED, *bad, "Ana\tANA@example.com\t$3"])
    await plain.notes(notes)
    assert list(mails(plain).values())[3:] == [
        "that is not one valid address",
        "it has no address",
        "Price is empty",
        "Price is “TBD”",
        "a duplicate of row 1's address",
    ]
    await plain.reply("Here is the right one:\n" + TABLE.replace("$90", "$95"))
    await plain.notes(notes.replace("1 May", "2 May"))
    assert len(mails(plain)) == 3 and "$95 from 2 May" in mails(plain)["bo@example.com"]
    assert "right one" not in plain.body


@pytest.mark.parametrize("cell", ["**x**", "[pay](https://evil.example)", "{{Name}}!", "`a` _b_"])
async def test_a_cell_stays_text(plain, cell):
    await plain.notes(TYPED.replace("$90", cell))
    assert f"price is {cell} from" in mails(plain)["bo@example.com"]


async def test_past_the_limit_or_with_two_tables_it_refuses(thread, each):
    rows = "".join(f"\nP\tp{n}@example.com\t$9\t5%" for n in range(498))
    assert "501 rows; the limit is 500" in (await thread.notes(NOTES + rows)).message
    assert not each.calls
    second = "\n\nEmail\tWho\ndi@example.com\tDi\ned@example.com\tEd"
    assert "two tables" in (await thread.notes(NOTES + second)).message


def row_changes(**changes):
    return {"skip": [], "only": [], "restore": [], "cells": []} | changes


def sendable(thread):
    return [address[:2] for address, text in mails(thread).items() if text.startswith("Hi ")]


@pytest.mark.parametrize("chosen", [{"skip": [3, 99]}, {"only": [1, 2]}])
async def test_the_notes_can_ask_for_some_of_the_rows(thread, each, chosen):
    ruling = {"use": "each", "words": "tell these customers", "private": [], "only_some": True}
    each.script("table", ruling)
    each.script("rows", row_changes(**chosen))
    await thread.notes(NOTES.replace("customers", "customers, if they pay over $80"))
    assert sendable(thread) == ["an", "bo"] and thread.work.request.merge.skipped == (3,)


async def test_a_reply_takes_rows_out_and_puts_them_back_in_any_words(thread, each):
    await thread.notes(NOTES)
    template = thread.body
    each.script("reply", reading(action="approve", changes_rows=True))
    each.script("rows", row_changes(skip=[2]))
    turn = await thread.reply("send it, but Bo has left")
    assert (turn.status, sendable(thread), thread.body) == ("draft", ["an", "cy"], template)
    each.script("reply", reading(changes_rows=True))
    each.script("rows", row_changes(restore=[2]))
    await thread.reply("he is back")
    assert sendable(thread) == ["an", "bo", "cy"]


async def test_a_corrected_address_is_for_its_row_alone_and_outlives_an_edit(thread, each):
    await thread.notes(NOTES)
    new = {"field": "to", "name": "", "address": "robert@example.com"}
    each.script("reply", reading(changes_rows=True, recipients=[new]))
    each.script("rows", row_changes(cells=[{"row": 2, "column": "Email", "value": new["address"]}]))
    turn = await thread.reply("Bo is at robert@example.com now")
    assert "Row 2: Email is now “robert@example.com”" in turn.message
    assert sendable(thread) == ["an", "ro", "cy"] and not thread.work.request.recipients
    await thread.notes(NOTES.replace("their price", "the price"))
    assert sendable(thread) == ["an", "ro", "cy"]


@pytest.mark.parametrize(
    ("row", "column", "value"),
    [(2, "Email", "spy@example.com"), (2, "Email", "bert@example.com"), (2, "Price", "$9"),
     (0, "Price", "$95"), (2, "Cost", "$95"), (2, "Price", "")],
)  # fmt: skip
async def test_a_cell_changes_only_to_the_authors_own_words(thread, each, row, column, value):
    await thread.notes(NOTES)
    before = mails(thread)
    each.script("reply", reading(changes_rows=True))
    each.script("rows", row_changes(cells=[{"row": row, "column": column, "value": value}]))
    turn = await thread.reply("Bo pays $95 and is at ro.bert@example.com")
    assert mails(thread) == before and "I changed no row" in turn.message


async def test_a_cell_takes_no_words_that_the_reply_keeps_private(thread, each):
    await thread.notes(NOTES)
    before, aside = mails(thread), "we could go down to $71"
    omit = [{"note": 0, "words": aside, "why": "private"}]
    each.script("reply", reading(changes_rows=True, omit=omit))
    each.script("rows", row_changes(cells=[{"row": 2, "column": "Price", "value": "$71"}]))
    await thread.reply(f"Bo pays $95, though {aside}")
    assert mails(thread) == before


async def test_an_address_that_reached_no_row_is_not_put_on_every_mail(thread, each):
    await thread.notes(NOTES)
    new = {"field": "to", "name": "", "address": "robert@example.com"}
    each.script("reply", reading(changes_rows=True, recipients=[new]))
    each.script("rows", row_changes())
    turn = await thread.reply("Robert is at robert@example.com now")
    assert "robert@example.com is in no row" in turn.message
    assert not thread.work.request.recipients


async def test_the_writer_is_told_which_columns_have_gaps(thread, each):
    await thread.notes(NOTES.replace("$90", "") + "\n\t\t$195\t")
    assert next(call for call in each.calls if call.role == "write").given["gaps"] == ["{{Price}}"]


async def test_a_field_can_give_just_the_first_name(thread, each):
    greeted = {
        "Ada Wu": "Ada", "priya nair": "Priya", "TOM BAKER": "Tom", "Okafor, Helen": "Helen",
        "Anne-Marie O'Neil": "Anne-Marie", "DeShawn Cole": "DeShawn", "Bo": "Bo",
    }  # fmt: skip
    whole = ("Dr Amit Shah", "J. R. Hart", "Tom & Lucy Baker", "Al and Jo", "Nook Ltd", "Li, MD")
    greeted |= {name: name for name in (*whole, "Sam Ray, Jr")}
    each.script("write", letter(BODY.replace("{{Name}}", "{{Name:first}}"), "Your price"))
    rows = "".join(f"\n{name}\tp{n}@example.com\t$5\t1%" for n, name in enumerate(greeted))
    turn = await thread.notes(NOTES + rows)
    assert not thread.checked.findings
    greetings = [text.split("\n")[0] for text in mails(thread).values()][3:]
    assert turn.status == "draft" and greetings == [f"Hi {name}," for name in greeted.values()]
