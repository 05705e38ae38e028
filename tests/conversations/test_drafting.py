from tests.conversations.chat import NOTES, offers, words
from tests.fakes.model import Fault, gate, letter, question, reading


async def test_notes_question_answer_draft_revision_approval_one_mail(chat):
    chat.model.script("gate", gate(questions=[question("Which room?")]), times=1)
    await chat.start(model=True)
    notes = await chat.say(NOTES)
    assert "Which room?" in words(chat.last(notes))
    assert not offers(chat.last(notes), "Approve")

    assert "Juniper" in words(await chat.reply(notes, "the Juniper room"))
    await chat.fill(chat.last(notes), "Revise", {"What should change?": "change 900 to 950"})
    assert "Draft 2" in words(chat.last(notes))
    assert not chat.mails

    assert "Sent" in words(await chat.approve(notes))
    [mail] = chat.mails
    assert mail.recipients == ["tomas@example.com"]
    assert "950" in mail.text and "900" not in mail.text and "Juniper" in mail.text
    assert all(line.strip("- ") in words(chat.last(notes)) for line in mail.text.splitlines())
    assert "Mira Voss" in mail.message["From"]
    assert "mira@example.com" in mail.message["Reply-To"]


async def test_without_a_model_the_card_says_so_and_names_what_it_cannot_do(chat):
    await chat.start()
    notes = await chat.say(
        "Email ana@example.com a payment reminder\n• invoice 1042 for $900 is still open"
    )
    assert "own words" in words(chat.last(notes))
    card = await chat.reply(notes, "make it sound like a pirate")
    assert "model" in words(card) and "Draft 1" in words(chat.with_button(notes, "Approve"))


async def test_a_partial_answer_leaves_the_rest_open_and_not_sure_answers_nothing(chat):
    await chat.start()
    notes = await chat.say(
        "Email tomas@example.com about invoice 77\n- amount: TBD\n- due date: TBD"
    )
    assert "2 questions" in words(chat.last(notes))
    assert "One question" in words(await chat.reply(notes, "480 EUR"))
    card = await chat.reply(notes, "not sure")
    assert "One question" in words(card) and "due date" in words(card)
    await chat.click(card, "Draft without it")
    await chat.approve(notes)
    assert "480" in chat.mails[0].text and "TBD" not in chat.mails[0].text


async def test_a_contradiction_offers_its_values_as_buttons(chat):
    await chat.start()
    notes = await chat.say(
        "Email tomas@example.com about the visit\n- it is on Friday 11 March 2032"
    )
    card = chat.last(notes)
    await chat.click(card, next(label for label in card.buttons if "Thursday" in label))
    await chat.approve(notes)
    assert "Thursday" in chat.mails[0].text and "Friday" not in chat.mails[0].text


async def test_an_edit_is_sent_exactly_and_its_differences_are_only_pointed_out(chat):
    await chat.start()
    notes = await chat.say(NOTES)
    mine = "Tomas,\n\n**41** chairs & <b>one</b> table are reserved, for 900 EUR.\n\nM."
    await chat.fill(chat.last(notes), "Edit", {"Subject": "Chairs", "Message": mine})
    assert offers(chat.last(notes), "Approve")
    await chat.approve(notes)
    assert chat.mails[0].subject == "Chairs"
    assert chat.mails[0].text.replace("\r\n", "\n").strip() == mine.replace("**", "")


async def test_an_earlier_version_can_be_restored(chat):
    await chat.start()
    notes = await chat.say(NOTES)
    await chat.reply(notes, "change 900 to 950")
    assert "Draft 3" in words(await chat.reply(notes, "restore draft 1"))
    await chat.approve(notes)
    assert "900" in chat.mails[0].text


async def test_a_message_that_arrives_while_writing_is_applied(chat):
    chat.model.latency = lambda call: 0.3 if call.role == "gate" else 0
    await chat.start(model=True)
    notes = await chat.driver.say(NOTES)
    await chat.reply(notes, "cc ines@example.com")
    assert sum(offers(card, "Approve") for card in chat.driver.cards(notes)) == 1
    await chat.approve(notes)
    assert chat.mails[0].recipients == ["tomas@example.com", "ines@example.com"]


async def test_a_model_fault_keeps_the_notes_and_offers_retry_or_own_words(chat):
    chat.model.script("gate", Fault("refusal"))
    await chat.start(model=True)
    notes = await chat.say(NOTES)
    await chat.click(chat.last(notes), "Retry")
    assert not offers(chat.last(notes), "Approve")
    await chat.click(chat.last(notes), "Use my own words")
    assert "own words" in words(chat.last(notes))
    await chat.approve(notes)
    assert "40 chairs" in chat.mails[0].text


async def test_an_invented_value_blocks_until_the_author_confirms_it(chat):
    true = "Hi Tomas,\n\n40 chairs are reserved. [n1] The total is 900 EUR. [n2]"
    chat.model.script("write", letter(f"{true} Delivery costs 35 EUR. [n2]"))
    await chat.start(model=True)
    notes = await chat.say(NOTES)
    card = chat.last(notes)
    assert "35 EUR" in words(card) and not offers(card, "Approve")
    await chat.click(card, "Confirm")
    await chat.approve(notes)
    assert "35 EUR" in chat.mails[0].text


async def test_a_revision_that_changes_nothing_says_so(chat):
    same = letter("Hi Tomas,\n\n40 chairs are reserved. [n1] The total is 900 EUR. [n2]")
    chat.model.script("write", same)
    chat.model.script("rework", same)
    chat.model.script("reply", reading(wish=["warmer"]))
    await chat.start(model=True)
    notes = await chat.say(NOTES)
    card = await chat.reply(notes, "put it more vividly")
    assert "nothing changed" in words(card).lower() and "Draft 2" not in words(card)


async def test_sources_show_each_sentence_beside_its_note(chat):
    await chat.start()
    notes = await chat.say(f"{NOTES}\n- don't tell him our floor is 700 EUR")
    sources = words(await chat.click(chat.last(notes), "Sources"))
    assert sources.count("40 chairs are reserved") == 2
    assert "700" in sources and "private" in sources


async def test_notes_can_be_attached_and_other_files_alone_are_named_as_the_cause(chat):
    await chat.start()
    picture = await chat.say("", files={"board.png": b"\x89PNG\r\n\x1a\n\0\0"})
    assert "board.png is not a text file" in words(chat.last(picture))
    notes = await chat.say("", files={"notes.txt": NOTES.replace("\n", "\r\n").encode("utf-16")})
    assert "40 chairs" in words(chat.last(notes))


async def test_input_past_a_limit_is_refused_by_name(chat):
    await chat.start()
    many = await chat.say(
        "Email tomas@example.com\n" + "\n".join(f"- item {n} is in" for n in range(101))
    )
    assert "100" in words(chat.last(many)) and not offers(chat.last(many), "Approve")


async def test_a_long_draft_is_shown_whole_before_it_can_be_approved(chat):
    lines = [f"- crate {n} holds " + "nuts & bolts & " * 12 + "washers" for n in range(60)]
    await chat.start()
    notes = await chat.say("Email tomas@example.com the packing list\n" + "\n".join(lines))
    assert all(f"rate {n} holds" in chat.thread_text(notes) for n in range(60))
    assert offers(chat.last(notes), "Approve")
    await chat.approve(notes)
    assert chat.mails[0].text.count("washers") == 60


async def test_a_discarded_draft_cannot_be_approved(chat):
    await chat.start()
    notes = await chat.say(NOTES)
    card = chat.last(notes)
    await chat.click(card, "Discard")
    await chat.click(card, "Approve")
    assert not chat.mails and "discarded" in chat.thread_text(notes).lower()


async def test_editing_the_notes_redrafts_and_after_sending_only_explains(workspace):
    await workspace.start()
    notes = await workspace.say(NOTES)
    first = workspace.last(notes)
    await workspace.edit(notes, NOTES)
    assert len(workspace.driver.cards(notes)) == 1
    await workspace.edit(notes, NOTES.replace("40", "14"))
    await workspace.click(first, "Approve")
    assert not workspace.mails
    await workspace.approve(notes)
    assert "already been sent" in words(await workspace.edit(notes, NOTES.replace("40", "4")))
    assert ["14 chairs" in mail.text for mail in workspace.mails] == [True]


async def test_a_redraft_keeps_earlier_answers(workspace):
    await workspace.start()
    notes = await workspace.say(f"{NOTES}\n- delivery is in week TBD")
    await workspace.reply(notes, "32")
    await workspace.edit(notes, f"{NOTES.replace('40', '14')}\n- delivery is in week TBD")
    await workspace.approve(notes)
    assert "14 chairs" in workspace.mails[0].text and "week 32" in workspace.mails[0].text


async def test_the_card_names_a_currency_that_the_writer_guessed(chat):
    chat.model.script("write", letter("Hello,\n\nYour refund is £1,025.[n2]\n\nBest,"))
    await chat.start(model=True)
    notes = await chat.say("Email ana@example.com\n- your refund is 1025")
    card = chat.with_button(notes, "Approve")
    assert "Assumed: £ (your notes name no currency)" in words(card)
