"""Values that the writer worked out. Today is Tuesday 9 March 2027."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.fact_cases import SAM
from pipeline.checks.facts import FactChecker
from pipeline.checks.local.models import LocalModels
from pipeline.draft import Working
from pipeline.gate.plain.source import read_source
from pipeline.text.sentences import parse_draft


def verify(notes, text, *working):
    lines = tuple(Working(value=value, formula=formula) for value, formula in working)
    draft = parse_draft(text).but(working=lines)
    return FactChecker(LocalModels()).verify(draft, read_source(notes, SAM), SAM, meaning=False)


@pytest.mark.parametrize(
    ("notes", "value", "formula", "worded"),
    [
        ("60 seats, $105 a seat", "$6,300", "60 * 105", "60 × $105"),
        ("2 shoots at 350, 24 images at 15", "£1,060", "2*350 + 24*15", "2 × 350 + 24 × 15"),
        ("repair was 2,760, they owe a third", "£920", "2760 / 3", "2,760 ÷ 3"),
        ("$1.2k plus 20% tax", "$240", "1200 * 20%", "$1.2k × 20%"),
        ("$1.2k less 20%", "$960", "1200 * (1 - 20%)", "$1.2k × (1 − 20%)"),
        ("$100 between 3", "$33.33", "100 / 3", "$100 ÷ 3"),
        ("280 of 412 agreed", "68%", "280 / 412", "280 ÷ 412"),
        ("$99 a month", "about $1,200", "99 * 12", "$99 × 12"),
        (
            "keys back 3/4, refund in 14 days",
            "Thursday 18 March",
            "2027-03-04 + 14 days",
            "3/4 + 14 days",
        ),
        (
            "starts apr 19, review a week later",
            "26 April",
            "2027-04-19 + 1 week",
            "apr 19 + a week",
        ),
        (
            "billed jan 31, due a month on",
            "28 February",
            "2027-01-31 + 1 month",
            "jan 31 + a month",
        ),
        (
            "ships in 5 business days",
            "March 16",
            "2027-03-09 + 5 business days",
            "today + 5 business days",
        ),
        ("starts 12:30 for 30 mins", "1pm", "12:30 + 30 minutes", "12:30 + 30 mins"),
        ("was due 29 jan", "39 days", "2027-03-09 - 2027-01-29", "today − 29 jan"),
        ("lunch on the 18th", "Thursday 18 March", "2027-03-18", "18th"),
    ],
)
def test_a_recomputed_value_stands_without_its_operands(notes, value, formula, worded):
    report = verify(f"- {notes}", f"That makes it {value}.", (value, formula))
    assert report.findings == ()
    assert report.worked_out == (f"{value} = {worded}",)


def test_a_line_may_build_on_an_earlier_one_and_an_unused_one_is_not_shown():
    working = ("$6,300", "60 * 105"), ("$6,000", "6300 - 300"), ("$405", "105 + 300")
    report = verify("- 60 seats at $105, $300 paid", "You owe $6,000.", *working)
    assert report.findings == ()
    assert report.worked_out == ("$6,300 = 60 × $105", "$6,000 = $6,300 − $300")


@pytest.mark.parametrize(
    ("value", "formula", "reason"),
    [
        ("$6,400", "60 * 105", "60 × 105 gives 6,300, not $6,400."),
        ("$5,670", "60 * 105 * 90%", "the notes do not give 90%"),
        ("$117", "105 + 12", "the notes do not give 12"),
        ("$106", "105 + 1", "the notes do not give 1"),
        ("Friday 18 March", "2027-03-04 + 14 days", "gives Thursday 18 March 2027"),
        ("25 March", "2027-03-25", "the notes do not give 2027-03-25"),
        ("$7,000", "__import__('os')", "not in the notes"),
    ],
)
def test_wrong_or_unfounded_working_is_a_certain_finding(value, formula, reason):
    notes = "60 seats at $105, ordered 3/4, ready in 14 days."
    report = verify(f"- {notes}", f"{notes} That makes it {value}.", (value, formula))
    [finding] = report.findings
    assert (finding.span, finding.doubt, report.worked_out) == (value, False, ())
    assert reason in finding.reason


PIECES = "0|3|105|9999999999|2027-03-04|9999-12-31|12:30|25:99|2 years|"
PIECES += "5 business days|%|+|-|*|/|(|)|**|()"


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=7).map(" ".join))
def test_no_formula_crashes_the_check_or_founds_a_value_from_nowhere(formula):
    assert not verify("- 3 seats at $105", "3 seats at $105 are $7,919.", ("$7,919", formula)).ok


def test_one_sound_line_proves_a_value():
    working = ("47", "59 - 12"), ("47 minutes", "09:59 - 09:12")
    assert verify("- down 09:12 to 09:59", "It was down for 47 minutes.", *working).findings == ()


def test_a_digit_of_the_notes_does_not_found_thousands_in_another_language():
    notes = "wir liefern die Stühle in 5 Kisten und die Rechnung ist bezahlt"
    assert verify(notes, f"{notes}.").ok
    assert not verify(notes, f"{notes}. Die Gebühr ist £5,000.").ok
