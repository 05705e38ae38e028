from tests.conversations.chat import NOTES, offers, words
from tests.fakes.documents import line, pdf, word
from tests.fakes.model import file_uses, letter

QUOTE = {"quote.pdf": pdf(line("Forty chairs cost 900 EUR."))}
MAIL = b"From: Ana Diaz <ana@client.example>\nSubject: Chairs\n\nDo you have them?"


def sent_files(mail):
    return [part.get_filename() for part in mail.message.iter_attachments()]


async def test_a_source_is_cited_and_is_not_mailed(slack_chat):
    chat = slack_chat
    await chat.start(model=True)
    chat.model.script("files", file_uses("read"))
    chat.model.script("write", letter("Hello,\n\nUptime was 99.9%. [n2]\n\nBest,", "Thank you"))
    notes = await chat.say(
        "email tom@example.com a thank you, pull the result from my notes doc",
        files={"INTERNAL.docx": word("Uptime was 99.9%.", "Our margin is thin.")},
    )
    card = chat.last(notes)
    assert "INTERNAL.docx was read, and is not sent" in words(card)
    assert "Checked against INTERNAL.docx" in words(card)
    assert "INTERNAL.docx, page 1" in words(await chat.click(card, "Sources"))
    await chat.approve(notes)
    assert "99.9%" in chat.mails[0].text and sent_files(chat.mails[0]) == []


async def test_a_file_in_doubt_is_asked_about_and_one_click_changes_it(chat):
    await chat.start()
    notes = await chat.say(NOTES, files=QUOTE)
    assert not offers(chat.last(notes), "Approve")
    await chat.click(chat.last(notes), "Only read it")
    assert "Attached" not in words(chat.last(notes))
    await chat.click(chat.last(notes), "Send as attachment")
    await chat.approve(notes)
    assert sent_files(chat.mails[0]) == ["quote.pdf"]


async def test_a_follow_up_keeps_its_file(slack_chat):
    chat = slack_chat
    await chat.start()
    notes = await chat.say(NOTES)
    await chat.approve(notes)
    await chat.say("the quote is ready\nattach this", after=notes, files=QUOTE)
    closed = [card for card in chat.driver.private(notes.by) if offers(card, "Write a follow-up")]
    await chat.fill(closed[-1], "Write a follow-up", {})
    await chat.approve(notes)
    assert list(map(sent_files, chat.mails)) == [[], ["quote.pdf"]]


async def test_approve_is_no_dead_end_while_the_sender_is_on_offer(chat):
    await chat.start()
    notes = await chat.say("Reply to this\n- 40 chairs are reserved", files={"mail.eml": MAIL})
    await chat.approve(notes)
    assert not chat.mails
    await chat.click(chat.with_button(notes, "Add ana@"), "Add ana@")
    await chat.approve(notes)
    assert (chat.mails[0].recipients, sent_files(chat.mails[0])) == (["ana@client.example"], [])
