from tests.conversations.chat import NOTES, words

BODY = "Hi,\n\nThe **40 chairs** are ready. See [the order](https://example.com/o).\n\nMira"


async def test_markdown_typed_in_edit_is_rendered_on_the_card_and_in_the_mail(chat):
    await chat.start()
    notes = await chat.say(NOTES)
    await chat.fill(chat.last(notes), "Edit", {"Message": BODY})
    card = words(chat.last(notes))
    assert "The 40 chairs are ready" in card and "https://example.com/o" in card
    await chat.approve(notes)
    [mail] = chat.mails
    assert "The 40 chairs are ready. See the order (https://example.com/o)." in mail.text
    assert "<strong>40 chairs</strong>" in mail.message.get_body(("html",)).get_content()
