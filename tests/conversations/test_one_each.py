import io
import time

import openpyxl
import pytest

from tests.conversations.chat import NOTES, offers, words
from tests.drivers.base import OSKAR
from tests.fakes.model import letter

ASK = "Write to each of them about your price\n- from 1 May it is {{Price}}"


def table(count=3, separator=","):
    rows = [(f"Pat{n}", f"p{n}@example.org", f"${100 + n}") for n in range(1, count + 1)]
    return "\n".join(separator.join(row) for row in [("Name", "Email", "Price"), *rows])


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for line in table().split("\n"):
        book.active.append(line.split(","))
    book.save(saved)
    return saved.getvalue()


def received(chat):
    return [mail.recipients[0].partition("@")[0] for mail in chat.mails]


async def test_each_row_gets_its_own_mail_on_one_approval(chat):
    ruling = {"use": "each", "words": "let them all know", "private": []}
    body = "Hi {{Name}},\n\nYour price changes to **{{Price}}** on 1 May.[n2,5]\n\nBest,"
    chat.model.script("table", ruling)
    chat.model.script("write", letter(body, "{{Name}}, your price"))
    await chat.start(model=True)
    notes = await chat.say(f"Let them all know\n- prices change on 1 May\n{table()}\nEd,ed@,$5")
    card = chat.last(notes)
    assert all(part in words(card) for part in ("3 mails", "“Email”", "$101", "Row 4 (ed@)"))
    assert "$102" not in words(card) and not chat.mails
    await chat.click(card, "Approve")
    await chat.click(card, "Approve")
    assert [mail.recipients for mail in chat.mails] == [[f"p{n}@example.org"] for n in (1, 2, 3)]
    for n, mail in enumerate(chat.mails, 1):
        assert mail.subject == f"Pat{n}, your price" and f">$10{n}</" in mail.html
        assert not any(f"Pat{other}" in mail.raw.decode() for other in {1, 2, 3} - {n})
    assert len({mail.message["Message-ID"] for mail in chat.mails}) == 3
    assert "3 of 3" in chat.thread_text(notes)


@pytest.mark.parametrize("name", ["list.csv", "list.xlsx", "snippet.txt"])
async def test_a_file_of_rows_is_asked_about_and_never_attached(workspace, name):
    await workspace.start()
    content = workbook() if name.endswith("xlsx") else table().encode()
    notes = await workspace.say("Tell each of them that we close on Friday", files={name: content})
    await workspace.click(workspace.last(notes), "One message each")
    await workspace.approve(notes)
    assert received(workspace) == ["p1", "p2", "p3"]
    assert not any(list(mail.message.iter_attachments()) for mail in workspace.mails)


async def test_every_row_can_be_read_first(chat):
    await chat.start()
    notes = await chat.say(f"{ASK}\n{table(23)}")
    page = await chat.click(chat.last(notes), "Read every row")
    seen = words(page)
    while offers(page, "Next"):
        page = await chat.click(page, "Next")
        seen += words(page)
    assert all(f"p{n}@example.org" in seen and f"is ${100 + n}" in seen for n in range(1, 24))


async def test_retry_sends_only_what_certainly_did_not_go(chat):
    chat.smtp.refuse = {"p2@example.org": "550 No such user"}
    chat.smtp.hang_up_on = {"p3@example.org"}
    await chat.start(DRAFTGATE_DAILY_MAILS="3")
    notes = await chat.say(f"{ASK}\n{table()}")
    card = words(await chat.approve(notes))
    assert "Row 2 (p2@example.org): Not sent. Refused" in card and "No such user" in card
    assert "Row 3 (p3@example.org): Delivery unknown" in card
    chat.smtp.refuse = {}
    await chat.restart()
    await chat.click(chat.last(notes), "Retry")
    assert received(chat) == ["p1", "p3", "p2"]
    assert "2 of 3" in words(chat.last(notes)) and not offers(chat.last(notes), "Retry")


async def test_a_failing_server_is_not_tried_for_every_row(chat):
    chat.smtp.hang_up = "after_data"
    await chat.start()
    notes = await chat.say(f"{ASK}\n{table(6)}")
    assert "Not tried" in words(await chat.approve(notes)) and len(chat.mails) == 3
    chat.smtp.hang_up = None
    await chat.click(chat.last(notes), "Retry")
    assert received(chat) == [f"p{n}" for n in range(1, 7)]


async def test_it_is_a_request_of_its_own_beside_an_open_draft(chat):
    await chat.start()
    await chat.say(NOTES)
    await chat.approve(await chat.say(f"{ASK}\n{table(2)}"))
    assert [mail.recipients for mail in chat.mails] == [["p1@example.org"], ["p2@example.org"]]


async def test_undo_stops_every_row(chat):
    await chat.start(DRAFTGATE_UNDO_SECONDS="30")
    notes = await chat.say(f"{ASK}\n{table()}")
    await chat.click(await chat.approve(notes), "Undo")
    assert "Stopped" in words(chat.last(notes)) and not chat.mails


async def test_the_budget_and_the_allowed_domains_refuse_before_approval(chat):
    await chat.start(DRAFTGATE_DAILY_MAILS="4", DRAFTGATE_ALLOWED_DOMAINS="example.org")
    notes = await chat.say(f"{ASK}\n{table(5)}")
    assert "DRAFTGATE_DAILY_MAILS" in words(chat.last(notes))
    assert not offers(chat.last(notes), "Approve")
    card = await chat.reply(notes, table().replace("p3@example.org", "p3@example.net"))
    assert "p3@example.net is not in a domain" in words(card)
    await chat.approve(notes)
    assert not chat.mails
    await chat.reply(notes, table())
    await chat.approve(notes)
    again = await chat.say(f"new: {ASK}\n{table(2)}")
    assert len(chat.mails) == 3 and "1 of the day's 4 left" in words(chat.last(again))


async def test_a_second_approver_can_read_every_row(workspace):
    await workspace.start(style='[approval]\noutside = true\napprovers = ["oskar@example.com"]\n')
    notes = await workspace.say(f"{ASK}\n{table()}")
    await workspace.approve(notes)
    request = [card for card in workspace.driver.private(OSKAR) if offers(card, "Approve")][-1]
    assert "$103" in words(await workspace.click(request, "Read every row", by=OSKAR))
    assert not workspace.mails
    await workspace.click(request, "Approve", by=OSKAR)
    assert received(workspace) == ["p1", "p2", "p3"]


async def test_a_test_is_the_first_mail_and_a_follow_up_goes_to_each(workspace):
    await workspace.start()
    notes = await workspace.say(f"{ASK}\n{table(2)}")
    await workspace.click(workspace.last(notes), "Send me a test")
    assert received(workspace) == ["mira"] and "$101" in workspace.mails[0].text
    await workspace.approve(notes)
    offer = await workspace.reply(notes, "the office is closed on Friday")
    await workspace.fill(offer, offer.buttons[0], {})
    await workspace.approve(notes)
    assert received(workspace)[3:] == ["p1", "p2"] and "Friday" in workspace.mails[4].text


async def test_skipped_rows_stay_out_through_an_edit_of_the_notes(workspace):
    await workspace.start()
    notes = await workspace.say(f"{ASK}\n{table(5)}")
    assert "no row 9" in words(await workspace.reply(notes, "skip row 9"))
    await workspace.reply(notes, "skip rows 1 and 3")
    await workspace.reply(notes, "remove p4@example.org")
    await workspace.edit(notes, f"{ASK} a month\n{table(5)}")
    await workspace.approve(notes)
    assert received(workspace) == ["p2", "p5"] and "a month" in workspace.mails[0].text


async def test_long_mails_fit_a_page_and_with_no_mail_server_are_handed_back(workspace):
    await workspace.start(SMTP_URL="")
    long = "".join(f"\n- point {n} is {'ünder review and ' * 10}open" for n in range(20))
    notes = await workspace.say(f"{ASK}{long}\n{table(40)}")
    page = await workspace.click(workspace.last(notes), "Read every row")
    assert "$101" in words(page) and offers(page, "Next")
    card = await workspace.approve(notes)
    assert "p2@" not in words(card) and not workspace.mails
    assert "$101" in words(await workspace.click(card, "Send them myself"))


async def test_the_card_counts_the_mails_as_they_go(chat, monkeypatch):
    monkeypatch.setattr("bot.runtime.sending.COUNT_SECONDS", 0)
    await chat.start()
    notes = await chat.say(f"{ASK}\n{table()}")
    counts = []

    def look_at_the_card():
        wanted, deadline = f"so far: {len(chat.smtp.mails) - 1}", time.monotonic() + 5
        while len(chat.smtp.mails) > 1 and time.monotonic() < deadline:
            if wanted in chat.thread_text(notes):
                counts.append(wanted)
                break
            time.sleep(0.02)

    chat.smtp.before_reply = look_at_the_card
    await chat.approve(notes)
    assert counts == ["so far: 1", "so far: 2"]
    assert "3 of 3" in words(chat.last(notes)) and "so far" not in words(chat.last(notes))
