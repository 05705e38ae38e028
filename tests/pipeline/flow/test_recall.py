"""Stored facts, the team's documents, earlier mail and voice samples, as a draft gets them."""

import json
import os
import time
from datetime import date, timedelta

import pytest

from pipeline.author import Fact, Sample, Voice
from pipeline.checks.local.models import LocalModels
from pipeline.errors import UserError
from pipeline.memory.team import TeamFacts
from pipeline.request import EarlierMail, Recipient
from pipeline.steps import Answer, SetNotes
from pipeline.work import History
from tests.fakes.model import gate, letter, quotes, withhold
from tests.pipeline.flow.conftest import MIRA

DESK = "Email tomas@example.com\n- the desk is ready"
IVAN = Recipient(name="Ivan Petrov", address="ivan@example.com")
INVOICE = EarlierMail(
    id="a",
    at=MIRA.now - timedelta(days=7),
    subject="Invoice 1042",
    body="Hi Ivan,\n\nInvoice 1042 for $900 is due on Friday.\n\nBest,\nMira",
    recipients=(IVAN, Recipient(address="boss@example.com", field="bcc")),
    message_id="<a@example.com>",
)
UPDATE = EarlierMail(
    id="b",
    at=MIRA.now - timedelta(days=6),
    subject="Weekly update",
    body="Hi all,\n\n**Done**\n- 14 tickets closed",
    recipients=(IVAN, Recipient(name="Ana", address="ana@example.com", field="cc")),
    message_id="<b@example.com>",
)
MAIL = History(mail=(INVOICE, UPDATE))
SAMPLE = (
    "Hey Lena,\n\nYour 12 lamps left Rotterdam. Our warehouse closes for refurbishment soon. "
    "Give me a shout if not!\n\nCheers, M"
)
VOICE = Voice(samples=(Sample(text=SAMPLE), Sample(text="Hey,\n\nGive me a shout if not!")))


def seen(model, role=None):
    calls = (call.given for call in model.calls if role in (None, call.role))
    return json.dumps(list(calls), ensure_ascii=False)


def meaning(use, *mails):
    return gate(earlier={"use": use, "mails": mails}, context=quotes(1), recipients=[])


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "facts").mkdir()
    (path / "refunds.md").write_text("Refunds take 30 days.\nprivate: or 60 if they push")
    (path / "hours.txt").write_text("The shop opens at 9 and closes at 17 on weekdays.")
    return path


async def test_a_request_with_no_match_gets_the_prompts_of_a_bot_with_no_memory(
    start, model, folder
):
    await start().notes(DESK)
    without = sorted((call.system, json.dumps([call.given, call.schema])) for call in model.calls)
    model.calls.clear()
    await start(DRAFTGATE_FACTS=str(folder)).step(SetNotes(text=DESK), history=MAIL)
    assert without == sorted((c.system, json.dumps([c.given, c.schema])) for c in model.calls)


async def test_a_passage_is_offered_need_not_be_used_and_is_checked(start, model, folder):
    thread, notes = start(DRAFTGATE_FACTS=str(folder)), f"{DESK}\n- ask about a refund"
    assert (await thread.notes(notes)).status == "draft" and "30" not in thread.body
    assert "take 30 days" in seen(model, "gate") and "they push" not in seen(model)
    body = "Hi,\n\nThe desk is ready.[n2] Ask about a refund.[n3] Refunds take {} days.[n4]"
    for days, status in ((30, "draft"), (45, "blocked")):
        model.script("write", letter(body.format(days)))
        thread.work = None
        assert (await thread.notes(notes)).status == status


@pytest.mark.parametrize("cites", ["[n2,3]", "[n2]"])
async def test_a_note_that_points_at_a_fact_is_met_by_it_with_a_receipt(thread, model, cites):
    thread.author = MIRA.but(facts=(Fact(text="book me at https://cal.example.com/mira"),))
    model.script("write", letter(f"Hi,\n\nBook me at https://cal.example.com/mira.{cites}"))
    turn = await thread.notes("Email tomas@example.com\n- send him my link")
    assert turn.status == "draft" and thread.checked.draft.sentences[1].cites == (2, 3)


async def test_a_stored_value_in_the_place_of_another_is_found(thread, model):
    prices = Fact(text="Team plan: $29 per seat per month. Onboarding is $600 once.")
    thread.author = MIRA.but(facts=(prices,))
    model.script("write", letter("Hi,\n\nThe Team plan is $600 per seat per month.[n2,3]"))
    await thread.notes("Email tomas@example.com\n- what the Team plan costs")
    assert [each.kind for each in thread.checked.findings if each.blocks] == ["swapped"]


async def test_a_guest_gets_nothing_of_the_teams(start, model, folder):
    thread = start(DRAFTGATE_FACTS=str(folder))
    thread.author = MIRA.but(is_guest=True)
    await thread.notes("Email tomas@example.com\n- the usual refund terms")
    assert "30 days" not in seen(model)


def test_the_folder_is_read_again_and_a_bad_file_is_named(folder):
    team = TeamFacts(folder, LocalModels())
    assert [each.text for each in team.find(["refund terms"])] == ["Refunds take 30 days."]
    (folder / "refunds.md").write_text("Refunds take 14 days.")
    os.utime(folder / "refunds.md", (1.8e9, 1.8e9))
    (folder / "prices.pdf").write_bytes(b"%PDF-1.4 broken")
    assert team.find(["refund terms"]) == [
        ("Refunds take 14 days.", "refunds.md, line 1", date(2027, 1, 15))
    ]
    [problem] = team.survey()[1]
    assert "prices.pdf" in problem
    (folder / "refunds.md").unlink()
    assert team.find(["refund terms"]) == []
    with pytest.raises(UserError, match="DRAFTGATE_FACTS"):
        TeamFacts(folder / "nowhere", LocalModels())


@pytest.mark.usefixtures("uncollected")
def test_five_thousand_passages_are_searched_in_under_a_tenth_of_a_second(folder):
    words = ["price", "delivery", "order", "invoice", "plan", "seat", "support", "region"]
    for file in range(51):
        rows = (
            " ".join(f"{words[(row * n + file) % 8]} {file * 100 + row}" for n in range(40)) + "."
            for row in range(100)
        )
        (folder / f"{file}.txt").write_text("\n".join(rows))
    team = TeamFacts(folder, LocalModels())
    assert team.survey()[0] >= 5000
    lines = ["the usual refund terms", *(f"the {word} price for her order" for word in words[:5])]
    team.find(lines)
    began = time.process_time()
    found = team.find(lines)
    assert time.process_time() - began < 0.1
    assert "Refunds take 30 days." in [each.text for each in found]


@pytest.mark.local_models
def test_a_passage_is_found_with_no_word_in_common(folder):
    (models := LocalModels()).load()
    [found] = TeamFacts(folder, models).find(["tell her how to get her money back"])
    assert found.text == "Refunds take 30 days."


async def test_a_fact_that_repeats_a_private_note_never_reaches_the_writer(thread, model):
    thread.author = MIRA.but(facts=(Fact(text="my floor price is $3,800"),))
    model.script("gate", gate(withhold=[withhold(3)]))
    await thread.notes(f"{DESK}\n- we could go down to $3,800")
    assert "3,800" not in json.dumps([c.given for c in model.calls if c.role == "write"][-1])
    assert thread.left_out == [("we could go down to $3,800", "private")]


async def test_a_reply_gets_a_fact_as_it_is_now(thread, model):
    thread.author = MIRA.but(facts=(Fact(text="my room is 4A"),))
    await thread.notes(DESK)
    thread.author = MIRA.but(facts=(Fact(text="my room is 7C"),))
    await thread.reply("add that she is welcome in my room")
    known = [note.text for note in thread.work.request.notes if note.is_recalled]
    assert known == ["my room is 7C"]


async def test_a_day_in_an_earlier_mail_counts_from_when_it_was_sent(thread, model):
    model.script("gate", meaning("follow_up", 1))
    body = "Hi Ivan,\n\nI wrote on 2 March.[n2] Invoice 1042 for $900 was due on 5 March.[n4]"
    model.script("write", letter(body))
    turn = await thread.step(SetNotes(text="chase Ivan about the invoice"), history=MAIL)
    assert turn.status == "draft" and thread.checked.draft.subject == "Re: Invoice 1042"
    assert thread.work.request.recipients == (IVAN,) and "boss@" not in seen(model)
    assert sorted(call.role for call in model.calls) == ["fact_review", "gate", "write", "write"]


async def test_the_same_people_get_a_new_thread(thread, model):
    model.script("gate", meaning("same_people", 1))
    text = "same people and format as last week's update\n- 9 tickets closed"
    await thread.step(SetNotes(text=text), history=MAIL)
    assert thread.work.request.recipients == UPDATE.recipients and not thread.work.request.quoted
    assert "**Done**" in seen(model, "write") and "1042" not in seen(model)


async def test_a_fact_of_a_mail_that_was_not_meant_is_an_invention(thread, model):
    model.script("write", letter("Hi Ivan,\n\nThe desk is ready.[n2] It costs $900.[n9]"))
    turn = await thread.step(SetNotes(text="Email Ivan\n- the desk is ready"), history=MAIL)
    assert "$900" in seen(model, "gate") and turn.status == "blocked"


async def test_two_mails_that_fit_are_a_question(thread, model):
    model.script("gate", meaning("follow_up", 1, 2))
    await thread.step(SetNotes(text="chase Ivan about what I sent"), history=MAIL)
    [which] = thread.work.questions
    await thread.step(Answer(answers={which.key: "the invoice one"}))
    assert thread.work.request.quoted.message_id == "<a@example.com>"


async def test_asking_whether_it_went_brings_the_status_and_no_draft(thread, model):
    model.script("gate", meaning("status", 1))
    failed = History(mail=(INVOICE.but(went=False, status="Not sent."),))
    turn = await thread.step(SetNotes(text="Ivan's thing, is it out?"), history=failed)
    assert (turn.status, turn.work) == ("answered", None) and turn.message.endswith("Not sent.")
    assert "$900" not in seen(model)


async def test_with_no_model_a_bare_chase_repeats_the_message(plain):
    history = History(mail=(INVOICE,))
    turn = await plain.step(SetNotes(text="chase Ivan about what I sent"), history=history)
    assert turn.status == "draft" and plain.work.request.recipients == (IVAN,)
    assert "2 March" in plain.body and "$900" in plain.body and plain.body.count("Hi Ivan") == 1


@pytest.mark.parametrize(
    ("ending", "sign", "status"),
    [
        ("Give me a shout if not!\n\nCheers,", "M", "draft"),
        ("\n\nCheers, M", None, "draft"),
        ("\n\nCheers, M", "M", "draft"),
        ("So are 12 lamps.\n\nCheers,", "M", "blocked"),
        ("It is in Rotterdam.\n\nCheers,", "M", "blocked"),
        ("Our warehouse closes for refurbishment.\n\nCheers,", "M", "blocked"),
    ],
)
async def test_a_sample_gives_its_manner_and_no_fact(thread, model, ending, sign, status):
    thread.author = MIRA.but(voice=VOICE)
    model.script("write", letter(f"Hey,\n\nThe desk is ready.[n2] {ending}", sign=sign))
    turn = await thread.notes(DESK)
    assert turn.status == status, thread.checked.findings
    assert thread.body.endswith("\n\nCheers, M")


async def test_a_greeting_and_closing_of_the_authors_own_are_no_faults(thread, model):
    text = "Ey up Helen,\n\nBuns are by the sink. ta, M"
    thread.author = MIRA.but(voice=Voice(samples=(Sample(text=text),)))
    model.script("write", letter("Ey up Tomas,\n\nThe desk is ready.[n2] ta,", sign="M"))
    turn = await thread.notes("Email Tomas Berg\n- the desk is ready")
    assert (turn.status, thread.body) == ("draft", "Ey up Tomas,\n\nThe desk is ready.\n\nta, M")
    assert not model.calls_to("revise")


async def test_mail_to_the_same_reader_is_shown_with_no_cue(thread, model):
    notes = "Ivan still has not paid and we close our books on Friday, so put in the number and sum"
    await thread.step(SetNotes(text=notes), history=History(mail=(INVOICE,)))
    assert "$900" in seen(model, "gate")


async def test_a_sample_that_holds_a_private_note_is_not_shown(thread, model):
    thread.author = MIRA.but(voice=VOICE)
    await thread.notes(f"{DESK}\nprivate: the lamps are stuck in Rotterdam")
    assert "Rotterdam" not in seen(model) and "shout" in seen(model, "write")


async def test_with_no_model_a_sample_gives_greeting_and_sign_off(plain):
    plain.author = MIRA.but(voice=VOICE)
    await plain.notes("Email Tomas Berg <tomas@example.com>\n- the desk is ready")
    assert plain.body == "Hey Tomas,\n\nThe desk is ready.\n\nCheers, M"
