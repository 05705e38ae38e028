import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from aiohttp import ClientSession
from typer import Typer
from typer.testing import CliRunner

from adapters.web.pages import examples
from bot.cli.commands import trace
from tests.drivers.web import WebThread
from tests.fakes.bot import start_bot
from tests.fakes.smtp import FakeSmtp

NOTES = "Email ana@example.com a payment reminder\n- invoice 1042 for $900 is still open"
APPROVE = 'data-action="approve|'


@pytest.fixture
async def http():
    async with ClientSession() as session:
        yield session


@pytest.fixture
def smtp():
    with FakeSmtp() as server:
        yield server


@pytest.fixture
async def app(smtp):
    running = await start_bot(smtp.env | {"DRAFTGATE_UNDO_SECONDS": "0"})
    yield running
    await running.stop()


async def test_a_link_preview_changes_nothing_and_a_click_sends_once(app, http, smtp):
    thread = WebThread(http, app.url)
    await thread.say(f"{NOTES}\nattach this", files={"invoice.pdf": b"%PDF-1.7\0"})
    await app.idle()
    before = await thread.wait_for(APPROVE)
    query = {"action": thread.action("Approve"), "text": "yes"}
    own = [thread.url + path for path in ("", "/live", "/trace", "/clicks", "/messages")]
    for url in (*own, *(app.url + path for path in ("/", "/dialog", "/home", "/check"))):
        for method in ("GET", "HEAD"):
            async with http.request(method, url, params=query) as response:
                assert response.status in (200, 405)
    await app.idle(timers=True)
    assert (await thread.wait_for(APPROVE), smtp.mails) == (before, [])

    await asyncio.gather(thread.click("Approve"), thread.click("Approve"))
    await app.idle(timers=True)
    [mail] = smtp.mails
    assert [part.get_content() for part in mail.message.iter_attachments()] == [b"%PDF-1.7\0"]


async def test_forget_me_empties_the_page(app, http):
    thread = WebThread(http, app.url)
    await thread.say(NOTES)
    await thread.say("forget me")
    await thread.wait_for("Erase")
    await app.idle()
    await thread.click("Erase")
    await app.idle()
    page = await thread.wait_for("card notice")
    assert "1042" not in page and "ana@" not in page


async def test_each_example_shows_what_it_says(app, http):
    expected = [
        "card draft",
        "card question",
        "card question",
        "Private",
        "not followed",
        "card question",
    ]
    for example, markup in zip(examples(), expected, strict=True):
        thread = WebThread(http, app.url)
        await thread.say(example["notes"])
        await app.idle()
        assert markup in await thread.wait_for("card "), example["title"]


async def test_threads_and_traces_outlive_a_restart(http, tmp_path):
    async with running_bot() as app:
        thread = WebThread(http, app.url, "first")
        await thread.say(f"{NOTES}\n- see <script>alert(1)</script>")
        await thread.wait_for(APPROVE)

    command = Typer()
    trace.register(command)
    request, _, _, channel = CliRunner().invoke(command).stdout.split()[:4]
    printed = CliRunner().invoke(command, [request[:6]]).stdout
    CliRunner().invoke(command, [request, "--html", "trace.html"])
    written = (tmp_path / "trace.html").read_text()
    assert channel == "web" and "Write · code" in printed and "invoice 1042" in printed
    assert "invoice 1042" in written and "<script>alert" not in written
    assert not re.search(r"\b(src|href)=", written)

    async with running_bot() as app, http.get(app.url) as first_page:
        assert 'href="/t/first"' in await first_page.text()
        thread = WebThread(http, app.url, "first")
        await thread.wait_for(APPROVE)
        await thread.click("Approve")
        assert "mailto:ana@example.com" in await thread.wait_for("card outcome")


@asynccontextmanager
async def running_bot():
    app = await start_bot({})
    try:
        yield app
    finally:
        await app.stop()


async def test_old_requests_are_found_by_paging_and_by_search(app, http, monkeypatch):
    monkeypatch.setattr("adapters.web.site.PAGE_ROWS", 2)
    for name, fact in [("ana", "100% is paid"), ("bob", "kiwis shipped"), ("cy", "plums shipped")]:
        thread = WebThread(http, app.url, name)
        await thread.say(f"Email {name}@example.com about the order\n- {fact}")
        await thread.wait_for(APPROVE)
    await thread.click("Approve")
    await thread.wait_for(">Sent<")

    async def found(**query):
        page = await (await http.get(f"{app.url}/requests", params=query)).text()
        return re.findall(r">To (\w+)@example.com<", page), ">Older<" in page

    assert await found() == await found(page="x") == (["cy", "bob"], True)
    assert await found(page=2) == (["ana"], False)
    assert await found(open=1) == (["bob", "ana"], False)
    assert await found(q="KIWIS bob@") == (["bob"], False)
    assert await found(q="%") == (["ana"], False)


@pytest.mark.parametrize(
    ("notes", "reply", "secret"),
    [
        (f"{NOTES}\nprivate: our floor is $640", "", "floor"),
        (f"{NOTES}\nbcc: auditor@example.com", "", "auditor"),
        (NOTES.replace("reminder", "reminder, bcc auditor@example.com"), "", "auditor"),
        (f"{NOTES}\n- the onboarding is late", "remove the onboarding is late", "onboarding"),
    ],
)
async def test_an_exported_trace_has_private_words_only_if_asked(
    http, tmp_path, notes, reply, secret
):
    async with running_bot() as app:
        thread = WebThread(http, app.url)
        await thread.say(notes)
        await thread.wait_for(APPROVE)
        if reply:
            await thread.say(reply)
            assert "Removed by you" in await thread.wait_for("Draft 2")
        await app.idle()
    command = Typer()
    trace.register(command)
    request = CliRunner().invoke(command).stdout.split()[0]

    CliRunner().invoke(command, [request, "--html", "shared.html"])
    CliRunner().invoke(command, [request, "--html", "whole.html", "--include-private"])

    shared, whole = ((tmp_path / name).read_text() for name in ("shared.html", "whole.html"))
    assert (secret in shared.lower(), secret in whole) == (False, True)
    assert all(words in shared for words in ("Sent the notes", "Write", "invoice 1042"))


async def test_save_to_drafts_is_a_download(app, http, smtp):
    thread = WebThread(http, app.url)
    await thread.say(NOTES)
    await thread.wait_for(APPROVE)
    await thread.click("Save to Drafts")
    link = re.search(r'href="(/unsent[^"]+)"', await thread.wait_for("Download the mail"))[1]
    async with http.get(app.url + link) as response:
        assert response.headers["Content-Disposition"].startswith("attachment")
        assert b"X-Unsent: 1" in await response.read()
        assert b"1042" in await response.read()
    async with http.get(app.url + link.replace("%7C1%7C", "%7C9%7C")) as response:
        assert (response.status, smtp.mails) == (400, [])


async def test_several_formats_each_get_a_card_and_a_text_its_link(app, http):
    thread = WebThread(http, app.url)
    await thread.say(f"{NOTES}\nas an email and a text")
    assert (await thread.wait_for("· text message")).count(APPROVE) == 2
    await thread.click("Approve")
    assert "1042" in re.search(r'href="sms:[^"]+', await thread.wait_for("Open in Messages"))[0]


async def test_a_pasted_mail_is_folded_and_a_left_out_note_is_listed_once(app, http):
    mail = "From: Ana <ana@example.com>\nTo: sam@example.com\nSubject: Chairs\n\nAny chairs left?"
    thread = WebThread(http, app.url)
    await thread.say(f"Reply to her\n- 40 chairs are in stock\nprivate: she pays late\n\n{mail}")
    card = (await thread.wait_for(APPROVE)).partition("<article")[2]
    assert card.count("data-note=") == 2 and card.count("she pays late") == 1
    assert "Any chairs left?" in card.partition('<details class="background">')[2]
    await thread.click("Put back")
    await thread.wait_for("She pays late")


@pytest.mark.parametrize("text", [NOTES, ""])
async def test_a_message_lists_its_files(app, http, text):
    thread = WebThread(http, app.url)
    await thread.say(text, files={"Q&A.pdf": b"%PDF-1.7\0", "b.pdf": b"%PDF-1.6\0"})
    await app.idle()
    async with http.get(thread.url) as response:
        page = await response.text()
    assert ">b.pdf</li>" in page and "A.pdf</li>" in page and "Q&A.pdf" not in page
