from datetime import timedelta

import pytest

from pipeline.request import Attachment, Options, Recipient
from pipeline.steps import Edit, Polish, Restyle, SetAttachments, SetRecipients
from tests.fakes.model import Fault, faithful, gate, letter, quotes, reading, withhold

RENEWAL = """Email Fenwick <fenwick@example.com> about the renewal
- the contract ends April 30
- the price is $8,800 a year
- there is a 12% discount for early signing"""
MINE = "It was a pleasure to meet your team."


@pytest.fixture(params=["thread", "plain"])
def either(request):
    return request.getfixturevalue(request.param)


def edited(thread, old, new):
    assert old in thread.body
    return Edit(subject=thread.checked.draft.subject, body=thread.body.replace(old, new))


async def test_a_revision_that_changes_nothing_says_so(thread, model):
    await thread.notes(RENEWAL)
    before, same = thread.work, faithful(model.calls_to("write")[0])
    model.script("write", same)
    model.script("rework", same)

    for instruction in ["make it sing"]:
        turn = await thread.reply(instruction)
        assert (turn.status, turn.work) == ("unchanged", before)
        assert "Nothing changed" in turn.message


async def test_a_removed_note_is_left_out_rather_than_missed(either, model):
    await either.notes(RENEWAL)
    model.script("reply", reading(omit=[withhold(4, why="removed")]))

    turn = await either.reply("remove the discount")

    assert turn.status == "draft"
    assert "12%" not in either.body
    assert any("12%" in text for text, _ in either.left_out)


async def test_what_only_the_model_understands_is_left_out_before_any_writer_goes_on(thread, model):
    await thread.notes(RENEWAL)
    model.script("reply", reading(omit=[withhold(4, why="removed")]))
    model.script(
        "rework", lambda call: letter("Tainted.") if "12%" in call.user else faithful(call)
    )

    assert (await thread.reply("on reflection they deserve no sweetener")).status == "draft"
    assert "Tainted" not in thread.body
    assert "12%" not in model.calls_to("rework")[-1].user


async def test_a_fact_given_in_an_instruction_is_not_called_invented(thread, model):
    await thread.notes(RENEWAL)
    model.script("reply", reading(add=["support costs $300"]))

    turn = await thread.reply("they should know support costs $300")

    assert turn.status == "draft"
    assert "$300" in thread.body

    model.script("reply", reading(add=["we pay for lunch"]))  # the model's own idea
    await thread.reply("training is included")
    assert ("lunch" in thread.body, "Training" in thread.body) == (False, True)


async def test_a_corrected_value_replaces_the_old_one(either):
    await either.notes(RENEWAL)

    assert (await either.reply("change $8,800 to $8,950")).status == "draft"
    assert "$8,950" in either.body
    assert "$8,800" not in either.body


async def test_an_edited_reply_corrects_what_it_had_said(either):
    await either.notes("Email ana@example.com the offer\n- the base salary is $XX,XXX")
    await either.reply("$94,500")

    await either.reply("$95,400", replaces="$94,500")

    assert "$95,400" in either.body
    assert "$94,500" not in either.body


async def test_without_a_model_a_free_instruction_says_what_does_work(plain):
    await plain.notes(RENEWAL)

    for turn in [await plain.reply("make it sing"), await plain.step(Polish())]:
        assert turn.status in ("answered", "unchanged")
        assert "model" in turn.message
        assert "change " in turn.message


async def test_a_failed_revision_keeps_the_draft(thread, model):
    await thread.notes(RENEWAL)
    before = thread.work
    model.script("rework", Fault("truncated"))

    turn = await thread.reply("make it sing")

    assert (turn.status, turn.work) == ("failed", before)


async def test_a_polish_is_checked_like_any_draft(thread, model):
    await thread.notes(RENEWAL)
    written = faithful(model.calls_to("write")[0])
    model.script("rework", written | {"body": written["body"].replace("8,800", "8,080")})

    assert (await thread.step(Polish())).status == "blocked"


async def test_an_edit_is_taken_exactly_and_differences_never_block(either):
    await either.notes(RENEWAL)
    edit = edited(either, "$8,800", "$7,000")

    turn = await either.step(edit)

    assert (turn.status, either.body) == ("draft", edit.body)
    assert "$7,000" in [finding.span for finding in either.checked.findings]
    body = [(s.cites, s.own) for s in either.checked.draft.sentences if s.role == "body"]
    assert body == [((2,), False), ((), True), ((4,), False)]


async def test_an_edit_still_gets_the_required_footer_and_obeys_required_rules(start):
    thread = start(style='footer = "Acme Ltd, Leeds"\nbanned = ["cheap"]\nrequired = ["banned"]')
    await thread.notes(RENEWAL)

    turn = await thread.step(Edit(subject="Renewal", body="Hi,\n\nIt is cheap."))

    assert turn.status == "blocked"
    assert thread.body == "Hi,\n\nIt is cheap.\n\nAcme Ltd, Leeds"


async def test_the_authors_sentences_outlive_revisions_and_redrafts(either):
    await either.notes(RENEWAL)
    await either.step(edited(either, "Hi Fenwick,", f"Dear Fenwick,\n\n{MINE}"))
    await either.step(edited(either, "price is $8,800 a year", "yearly fee comes to $8,800"))

    await either.reply("add that training is included")
    turn = await either.notes(RENEWAL.replace("April 30", "May 31"))

    assert turn.status == "draft"
    assert either.body.startswith(f"Dear Fenwick,\n\n{MINE}")
    assert "May 31" in either.body
    assert either.body.count("$8,800") == either.body.count("yearly fee comes to") == 1


async def test_an_untouched_signature_and_footer_are_not_part_of_an_edit(start):
    thread = start(style='footer = "Acme Ltd is registered in Leeds. Its number is 4471."')
    thread.author = thread.author.but(signature="Mira Voss\nHead of sales at Acme Ltd.")
    await thread.notes(RENEWAL)

    await thread.step(edited(thread, "The price is", "It costs"))
    assert thread.checked.findings == ()
    assert [s.text for s in thread.checked.draft.sentences if s.own] == ["It costs $8,800 a year."]

    await thread.reply("lay it out differently")
    assert (thread.body.count("Mira Voss"), thread.body.count("4471")) == (1, 1)


async def test_a_later_correction_reaches_an_edited_sentence(either):
    await either.notes(RENEWAL)
    await either.step(edited(either, "price is $8,800 a year", "yearly fee comes to $8,800"))

    await either.reply("change $8,800 to $8,950")

    assert "yearly fee comes to $8,950" in either.body
    assert "$8,800" not in either.body


async def test_a_sentence_deleted_by_hand_does_not_come_back(either):
    await either.notes(RENEWAL)
    (last,) = (s for s in either.checked.draft.sentences if "12%" in s.text)
    assert (await either.step(edited(either, last.before + last.text, ""))).status == "draft"

    assert (await either.reply("add that training is included")).status == "draft"
    assert "12%" not in either.body


async def test_the_envelope_changes_with_no_model_call(thread, model):
    await thread.notes(RENEWAL)
    body = thread.body
    model.calls.clear()
    file = Attachment(name="terms.pdf", media_type="application/pdf", size=9, sha256="0")

    assert (await thread.reply("cc ines@example.com")).status == "draft"
    assert (await thread.step(SetAttachments(attachments=(file,)))).status == "draft"

    request = thread.work.request
    assert (len(request.recipients), request.attachments) == (2, (file,))
    assert (thread.body, model.calls, thread.state_of("fact_review")) == (body, [], "passed")


async def test_a_new_reader_gets_a_new_greeting(either):
    await either.notes(RENEWAL)

    await either.step(SetRecipients(recipients=(Recipient(name="Ines", address="i@example.com"),)))

    assert either.body.startswith("Hi Ines,")


async def test_a_change_of_format_rewrites_for_that_channel(either):
    await either.notes(RENEWAL)

    await either.step(Restyle(options=Options(format="whatsapp")))

    assert either.checked.draft.subject == ""
    assert "Best," not in either.body


async def test_every_version_has_one_closing(thread, model):
    def signing(write):
        return lambda call: (w := write(call)) | {"body": w["body"] + "\nMira", "sign": "Mira"}

    thread.author = thread.author.but(signature="Best, Mira Voss")
    model.script("write", signing(faithful))
    await thread.notes(RENEWAL)
    for between in ["\n\n", " "]:
        model.script("rework", signing(lambda call, between=between: faithful(call, between)))
        assert (await thread.reply("lay it out differently")).status == "draft"
        assert thread.body.endswith("signing.\n\nBest, Mira Voss")


async def test_the_language_that_was_asked_for_outlives_a_revision(thread, model):
    model.script(
        "write", letter("Hola:\n\nLe confirmo que la factura 2210 está pagada. [n3]", "Pago")
    )
    model.script("rework", letter("Hola:\n\nLa factura 2210 ya está pagada. [n3]", "Pago"))
    model.script(
        "gate", gate(context=quotes(2), settings=[{"name": "language", "value": "Spanish"}])
    )
    await thread.notes("to tomas@example.com / write in Spanish / invoice 2210 is paid")

    assert (await thread.reply("shorter")).status == "draft"
    assert all("Language: Spanish" in call.given["brief"] for call in model.calls_to("rework"))
    assert "2210 ya" in thread.body
    assert "Best" not in thread.body


async def test_tomorrow_counts_from_when_the_notes_were_written(thread, model):
    await thread.notes("to tomas@example.com\n- I will call tomorrow at 9am")
    thread.author = thread.author.but(now=thread.author.now + timedelta(days=3))
    model.script("rework", letter("Hello,\n\nI will call on March 10 at 9am. [n2]", "Call"))

    assert (await thread.reply("spell the day out")).status == "draft"
