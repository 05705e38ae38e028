import io
import re
import sys

import pytest
from rich.console import Console

from adapters.cards import Action, Button, Card, Item, Letter
from adapters.terminal.channel import TerminalChannel
from adapters.terminal.keyboard import Piped
from adapters.terminal.screen import Screen
from pipeline.errors import UserError
from tests.drivers.terminal import ENTER, TerminalDriver
from tests.fakes.bot import start_bot
from tests.fakes.smtp import FakeSmtp

NOTES = "Email ana@example.com a payment reminder\n- invoice 1042 for $900 is still open\n"


@pytest.fixture
def smtp():
    with FakeSmtp() as server:
        yield server


async def piped(script, environment, encoding="utf-8"):
    output = io.StringIO()
    parts = {
        "keyboard": Piped(io.BytesIO(script.encode(encoding))),
        "screen": Screen(Console(file=output, color_system=None)),
    }
    app = await start_bot(
        environment,
        serve=False,
        channels=lambda app: [TerminalChannel(app.inbox, app.view, **parts)],
    )
    try:
        await app.services.channels["terminal"].run(app.idle)
    finally:
        await app.stop()
    return output.getvalue()


async def test_a_script_waits_for_each_reply_and_for_the_undo_time(smtp, tmp_path):
    (tmp_path / "invoice.pdf").write_bytes(b"%PDF\0")
    edit = '/edit\n\n"""\nHi Ana,\n\n/approve\n\n$950 is open.\n"""\n'
    script = f"/attach invoice.pdf\n{NOTES}attach this\n\n"
    script += f"/revise change $900 to $950\n{edit}/approve"
    output = await piped(script, smtp.env | {"DRAFTGATE_UNDO_SECONDS": "1"})
    [mail] = smtp.mails
    assert mail.text == "Hi Ana,\n\n/approve\n\n$950 is open." and mail.subject
    assert [part.get_filename() for part in mail.message.iter_attachments()] == ["invoice.pdf"]
    assert "── Sent" in output


async def test_no_text_approves_and_the_draft_waits_for_the_next_run(smtp):
    environment = smtp.env | {"DRAFTGATE_UNDO_SECONDS": "0"}
    script = f"{NOTES}\napprove\n\n1\n\nyes\n/approve\n\n/approve of this idea\n/bogus\n"
    assert "There is no /bogus" in await piped(script, environment, "utf-16")
    assert smtp.mails == []
    assert "still open" in await piped("/approve\n", environment)
    assert len(smtp.mails) == 1


async def test_a_scheduled_mail_is_pointed_out_at_exit_and_can_be_undone_later(smtp):
    assert "still waiting" in await piped(f"{NOTES}\nsend Monday 9am\n\n/approve\n", smtp.env)
    later = await piped("/undo\n", smtp.env)
    assert "/approve" in later and "still waiting" not in later
    assert smtp.mails == []


async def test_input_that_is_not_text_is_refused():
    with pytest.raises(UserError, match="not a text file"):
        await Piped(io.BytesIO(b"\x89PNG\0\0\0\rIHDR\0\0")).entry(list)


async def test_edit_opens_the_editor(monkeypatch, tmp_path):
    (tmp_path / "editor.py").write_text("import sys; open(sys.argv[1], 'w').write('All paid.')")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {tmp_path / 'editor.py'}")
    driver = TerminalDriver()
    await driver.start({})
    try:
        said = await driver.say(NOTES)
        await driver.app.idle()
        await driver.command("/edit")
        await driver.press(ENTER)
        await driver.press("")
        await driver.app.idle()
        assert "\nAll paid.\n" in driver.cards(said)[-1].text
    finally:
        await driver.close()


def screen_with(*cards):
    screen = Screen(Console(file=io.StringIO(), force_terminal=False))
    for number, card in enumerate(cards):
        screen.show(card, None, str(number))
    return screen


def test_markup_and_control_characters_stay_text():
    text = "[bold]a[/bold] :smile: \x1b[2J\r\x9b\u202e" + "word " * 40
    card = Card(
        kind="draft", title=text, blocks=(Letter(text=text), Item(text="a", quotes=(text,)))
    )
    printed = screen_with(card).console.file.getvalue()
    assert printed.count("[bold]a[/bold] :smile: �[2J���" + "word " * 40) == 3


def test_a_card_that_could_not_be_printed_cannot_be_approved():
    screen = Screen(Console(file=io.TextIOWrapper(io.BytesIO(), encoding="ascii")))
    approve = Button(label="Approve", action=Action(verb="approve"))
    with pytest.raises(UnicodeError):
        screen.show(Card(kind="draft", buttons=(approve,)), None, "1")
    assert screen.commands() == {}


def test_a_command_never_reaches_back_to_an_older_request():
    approve = Button(label="Approve and send", action=Action(verb="approve"))
    draft = Card(kind="draft", buttons=(approve,))
    assert screen_with(draft, Card(kind="notice")).find("approve", "")[1] == approve
    later = screen_with(draft, Card(kind="blocked"))
    with pytest.raises(UserError, match="no /approve"):
        later.find("approve", "")
    assert later.find("approve", "#1")[1] == approve


async def test_cards_are_numbered_in_turn_and_a_test_mail_is_not_called_send(smtp):
    settings = smtp.env | {"DRAFTGATE_ADDRESS": "sam@example.com"}
    output = await piped(f"{NOTES}\n/revise change $900 to $950\n", settings)
    assert re.findall(r"─ #(\d+)", output) == ["1", "2"]
    assert "/send-me Send me a test" in output
