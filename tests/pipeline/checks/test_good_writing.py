"""What a good writer does with rough notes is no fault. Today is Tuesday 9 March 2027."""

import time

import pytest

from bench.fact_cases import SAM
from pipeline.checks.facts import FactChecker
from pipeline.checks.local.models import LocalModels
from pipeline.flow.outside import check_locally


def check(notes, text):
    return check_locally(FactChecker(LocalModels()), f"- {notes}", text, SAM)


@pytest.mark.parametrize(
    ("notes", "text"),
    [
        ("bring a pen, and sign in", "Please (1) bring a pen, and (2) sign in."),
        ("Jan has the keys", "Hi April,\nThe keys are with Jan."),
        ("yesterdays order was short", "The order yesterday was short."),
        ("shut christmas eve", "We are shut on December 24."),
        ("pay by end of month", "Please pay by 31 March."),
        ("interviews 30th", "The interviews are on Tuesday 30 March."),
        ("free june 15 and 16", "I am free on June 15 or June 16."),
        ("ask in #lab -80 freezer is full", "Ask in #lab: the -80 freezer is full."),
        ("the -80 freezer is full", "-80 freezer is full."),
        ("train is at 8.52", "The train is at 08:52."),
        ("move in mar 19, pay the day before", "You move in on 19 March, so pay on 18 March."),
        ("file attached", "The file is attached.\nKim Lee\nBuyer\n555-0142"),
        ("on 41k, want 47", "I am on £41,000 and want £47,000."),
        ("code is five eight zero three", "The code is 5803."),
        ("start at eight thirty", "We start at 8:30am."),
        ("in next week, monday and thursday", "I am in on Monday 15 and Thursday 18 March."),
        ("parts are late\n- do NOT promise a date", "The parts are late."),
        ("supplies\n  - parts are late", "The parts are late."),
        ("parts are late\n- under 100 words", "The parts are late."),
        ("parts are late\n- goes to Bo bo@example.com", "Hi Bo,\nThe parts are late."),
    ],
)
def test_it_is_no_fault(notes, text):
    assert check(notes, text).findings == ()


@pytest.mark.parametrize(
    ("notes", "text", "right", "wrong"),
    [
        ("60 seats, $105 a seat", "The seats come to {}.", "$6,300", "$6,200"),
        ("fee $200 plus 20% tax", "The fee is $200 plus 20% tax: {}.", "$240", "$250"),
        ("held 1150, less 90 and 35", "We held £1,150, less £90 and £35: {}.", "£1,025", "£1,035"),
        ("280 of 412 agreed", "Of 412, 280 agreed ({}).", "68%", "66%"),
        ("sent mar 4, due in 14 days", "It was sent on 4 March, due {}.", "18 March", "19 March"),
    ],
)
def test_a_value_without_working_is_found_by_search(notes, text, right, wrong):
    report = check(notes, text.format(right))
    assert (report.ok, report.worked_out[0].startswith(f"{right} = ")) == (True, True)
    assert wrong in [finding.span for finding in check(notes, text.format(wrong)).findings]


def test_a_product_does_not_stand_in_for_a_price():
    assert not check("2 seats at $50", "There are 2 seats at $100.").ok


@pytest.mark.parametrize(
    ("notes", "text", "doubt"),
    [
        ("rent is £900", "The rent is £950.", False),
        ("rent is due", "The rent is due: £950.", False),
        ("rent is due apr 2", "The rent is due on 3 April.", False),
        ("rent is £900", "The rent is due.", True),
        ("lunch is at 1230", "Lunch is at 12:30.", True),
        ("rent is due 12/3", "The rent is due on 12 March.", True),
        ("rent is due fri", "The rent is due on 19 March.", True),
        ("rent is due in half a month", "The rent is due in two weeks.", True),
    ],
)
def test_only_a_figure_that_plainly_differs_is_certain(notes, text, doubt):
    assert {finding.doubt for finding in check(notes, text).findings} == {doubt}


@pytest.mark.parametrize(
    ("notes", "right", "wrong"),
    [
        (
            "email Jo\n- ask her to send a purchase order by Friday",
            "Could you send me a purchase order by Friday?",
            "I will send you the contract by Friday.",
        ),
        (
            "she needs to empty the cupboards",
            "We will need you to empty the cupboards.",
            "We will empty the cupboards for you.",
        ),
        ("I'll book the room", "I am going to book the room.", "Can you book the room?"),
    ],
)
def test_a_task_stays_with_whoever_the_notes_gave_it_to(notes, right, wrong):
    assert check(notes, right).ok
    assert "reversed" in [finding.kind for finding in check(notes, wrong).findings]


@pytest.mark.parametrize("filler", ["- ", "— ", '"', "TBD ", "a\n", "Box {} is due 3/5. "])
@pytest.mark.usefixtures("uncollected")
def test_ten_times_the_text_costs_about_ten_times_the_time(filler):
    def seconds(characters):
        run = "".join(map(filler.format, range(characters)))[:characters]
        start = time.process_time()
        check(f"pay {run}", f"Send {run.replace('is', 'was not')}")
        return time.process_time() - start

    assert seconds(6000) < 25 * max(seconds(600), 0.01)  # a quadratic cost would be 100 times


@pytest.mark.parametrize(
    ("notes", "text"),
    [
        ("have you nicked the adaptor?", "You haven't nicked the adaptor, have you?"),
        ("for Cllr Abara, the survey is in", "Dear Councillor Abara,\nThe survey is in."),
    ],
)
def test_it_is_a_doubt_at_most(notes, text):
    assert all(each.doubt for each in check(notes, text).findings)
