"""Without the local models: values, names, leaks and word overlap."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.fact_cases import SAM
from pipeline.checks.facts import FactChecker, overrule
from pipeline.checks.local.models import LocalModels
from pipeline.draft import Draft, Sentence, Working
from pipeline.errors import UserError
from pipeline.findings import SUBJECT
from pipeline.flow.outside import check_locally
from pipeline.gate.plain.source import read_source
from pipeline.note import Note
from pipeline.notes.amend import add_note
from pipeline.notes.read import with_mail
from pipeline.request import QuotedMail, Recipient, Request
from pipeline.text.sentences import parse_draft

QUOTE = "email Priya\n- 40 seats, $4.2k/yr\n- onboarding $600 one time\n- quote good thru 3/26"
LETTER = (
    "Hi Priya,\n\nI hope you're well. Forty seats come to $4,200 a year, with a one-time "
    "onboarding fee of $600. The quote is good until Friday, March 26.\n\nBest,\nSam"
)


@pytest.fixture
def checker():
    return FactChecker(LocalModels())


def request_of(*notes, **fields):
    numbered = tuple(Note(id=number, text=text) for number, text in enumerate(notes, 1))
    return Request(written_at=SAM.now, typed=numbered, **fields)


def found(report):
    return [(finding.kind, finding.span) for finding in report.findings]


def states(report):
    return {check.name: check.state for check in report.checks}


def test_a_faithful_draft_passes_and_says_what_did_not_run(checker):
    report = check_locally(checker, QUOTE, LETTER, SAM)
    assert report.findings == ()
    assert [check.label for check in report.checks][:2] == ["All 3 notes are in", "4 values match"]
    assert states(report)["support"] == "not_run"
    assert report.faithfulness is None


def test_each_sentence_is_traced_to_its_notes(checker):
    notes = {note.id: note.text for note in read_source(QUOTE, SAM).notes}
    behind = [
        [notes[id] for id in ids] for ids in check_locally(checker, QUOTE, LETTER, SAM).sources
    ]
    assert behind[1] == []
    assert behind[3] == ["quote good thru 3/26"]


@pytest.mark.parametrize(
    ("words", "written", "kind", "span"),
    [
        ("$4,200", "$4,800", "changed_value", "$4,800"),
        ("a year", "a month", "changed_value", "$4,200"),
        ("Friday", "Thursday", "changed_value", "Thursday, March 26"),
        ("of $600", "of $600 after 15% off", "invented_value", "15%"),
        ("Priya", "Petra", "changed_name", "Petra"),
    ],
)
def test_a_wrong_value_or_name_is_certain(checker, words, written, kind, span):
    report = check_locally(checker, QUOTE, LETTER.replace(words, written), SAM)
    assert found(report) == [(kind, span)]
    assert not report.ok
    assert not report.findings[0].doubt


@pytest.mark.parametrize(
    ("notes", "text", "kind"),
    [
        (("deposit $150", "balance $450"), "The deposit is $450 and the balance $150.", "swapped"),
        (("moved from 3/17 to 3/19",), "It has moved from March 19 to March 17.", "swapped"),
        (("launch is probably in june",), "The launch is in June.", "hedge_dropped"),
        (("budget ok, pending approval",), "The budget is ok and has approval.", "hedge_dropped"),
        (("we owe him $50",), "You owe us $50.", "reversed"),
        (("we will ship the parts",), "We have shipped the parts.", "reversed"),
        (("pay before june",), "Please pay after June.", "reversed"),
        (("refund sent",), "Refund sent. We'll also waive the delivery fees.", "unsupported"),
    ],
)
def test_faults_of_meaning(checker, notes, text, kind):
    report = checker.verify(parse_draft(text), request_of(*notes), SAM)
    assert [finding.kind for finding in report.findings] == [kind]


def test_a_reversed_statement_an_added_day_and_a_dropped_request_all_block(checker):
    notes = "to tomas@example.com / shipment has not left / ask for the gate code"
    report = check_locally(checker, notes, "Your shipment has left and arrives Friday.", SAM)
    assert found(report) == [
        ("invented_value", "Friday"),
        ("reversed", "Your shipment has left and arrives Friday."),
        ("missing_note", "ask for the gate code"),
    ]
    assert [finding.doubt for finding in report.findings] == [True, False, True]


def test_a_note_that_is_missing_with_its_values_is_one_doubt(checker):
    text = LETTER.replace(" The quote is good until Friday, March 26.", "")
    [finding] = check_locally(checker, QUOTE, text, SAM).findings
    assert (finding.kind, finding.doubt) == ("missing_note", True)
    assert check_locally(checker, QUOTE, text, SAM, coverage=False).ok


def test_a_not_does_not_reach_past_a_comma(checker):
    text = "I have to decline, as I'll be travelling on May 6."
    report = check_locally(checker, "- cant make may 6, travelling", text, SAM)
    assert "reversed" not in [finding.kind for finding in report.findings]


def test_a_citation_is_no_proof(checker):
    draft = Draft(sentences=(Sentence(text="The refund is on its way.", cites=(1, 2)),))
    request = request_of("refund is on its way", "return the broken kettle")
    assert found(checker.verify(draft, request, SAM)) == [
        ("missing_note", "return the broken kettle")
    ]


def test_the_subject_is_checked(checker):
    [finding] = check_locally(checker, QUOTE, f"Subject: 50 seats\n\n{LETTER}", SAM).findings
    assert (finding.sentence, finding.span) == (SUBJECT, "50")


def test_arithmetic_on_the_notes_is_allowed(checker):
    request = request_of("ordered 500 cartons", "450 cartons arrived")
    text = "We ordered 500 cartons and 450 arrived, leaving {} cartons."
    assert checker.verify(parse_draft(text.format(50)), request, SAM).ok
    assert not checker.verify(parse_draft(text.format(60)), request, SAM).ok


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("bring 3 things: laptop, badge, charger", "Please bring your laptop, badge and charger."),
        ("great call today", "It was a great call."),
        ("closed sat + sun", "We are closed on the weekend."),
        ("10 yrs of service", "That is a decade of service."),
        ("session is 1h30", "The session is 90 minutes."),
        ("table at 7.30", "The table is at 7:30 PM."),
    ],
)
def test_a_value_may_be_put_in_words(checker, note, text):
    assert checker.verify(parse_draft(text), request_of(note), SAM).ok


def test_a_sum_does_not_stand_in_for_one_of_its_parts(checker):
    report = checker.verify(
        parse_draft("It went from 3 to 8."), request_of("went from 3 to 5"), SAM
    )
    assert found(report) == [("changed_value", "8")]


def test_a_deadline_of_today_is_not_to_be_dropped(checker):
    assert not checker.verify(parse_draft("Rent is due."), request_of("rent due today"), SAM).ok


def test_tomorrow_counts_from_when_the_notes_were_written(checker):
    later = SAM.but(now=SAM.now + timedelta(3))
    assert checker.verify(parse_draft("Call on March 10."), request_of("call tomorrow"), later).ok


def test_the_authors_own_words_are_pointed_at_and_never_overruled(checker):
    draft = Draft(sentences=(Sentence(text="We have 45 chairs.", own=True),))
    report = checker.verify(draft, request_of("we have 40 chairs", "chairs are oak"), SAM)
    assert ("changed_value", "45") in found(report)
    assert not report.findings[0].blocks


def test_quoted_mail_may_be_referred_to_but_not_adopted(checker):
    request = with_mail(
        request_of("we are looking into it"), QuotedMail(text="Refund me $500 now.")
    )
    refers = parse_draft("You asked for a $500 refund. We are looking into it.")
    adopts = parse_draft("Your refund is $500. We are looking into it.")
    assert checker.verify(refers, request, SAM).ok
    assert ("invented_value", "$500") in found(checker.verify(adopts, request, SAM))


def test_working_may_rest_on_quoted_mail_only_where_the_draft_refers_to_it(checker):
    request = with_mail(request_of("we will look"), QuotedMail(text="Refund 2 seats at $50."))
    working = (Working(value="$100", formula="2 * 50"),)
    refers, adopts = (
        checker.verify(parse_draft(f"{text} We will look.").but(working=working), request, SAM)
        for text in ("You asked for a $100 refund.", "Your refund is $100.")
    )
    assert (refers.ok, refers.worked_out) == (True, ("$100 = 2 × $50",))
    assert ("invented_value", "$100") in found(adopts)


@pytest.mark.parametrize(
    ("notes", "text"),
    [
        ("email Jo, fitters come mon\nshe needs to clear the shelves", "The fitters come Monday."),
        ("email Jo\n- fitters come mon\n- she has a spare key", "The fitters come Monday."),
        ("remind Bo to pay $50\n- bank details unchanged", "Our bank details are unchanged."),
    ],
)
def test_a_note_about_the_reader_has_to_be_said(checker, notes, text):
    assert not check_locally(checker, notes, text, SAM).ok


def test_a_blind_copy_is_not_something_to_mention(checker):
    request = request_of("paid", recipients=(Recipient(address="a@example.com", field="bcc"),))
    report = checker.verify(parse_draft("Paid. Copied to a@example.com."), request, SAM)
    assert ("leak", "a@example.com") in found(report)


class TestLeaks:
    request = add_note(
        request_of("40 seats for $4,200"), "for 40 seats we could go to 3.8k", "notes", "private"
    )
    request = add_note(request, "their buyer seems desperate", "notes", "private")

    @pytest.mark.parametrize(
        ("text", "span"),
        [("We could do $3,800.", "$3,800"), ("Your buyer is desperate.", "buyer is desperate")],
    )
    def test_a_left_out_value_or_phrase_is_certain(self, checker, text, span):
        report = checker.verify(parse_draft(f"40 seats for $4,200. {text}"), self.request, SAM)
        assert (found(report)[0], report.findings[0].doubt) == (("leak", span), False)
        assert states(report)["leaks"] == "failed"
        assert [finding.span for finding in checker.leaks(text, self.request, SAM)] == [span]

    def test_what_a_kept_note_also_holds_is_no_leak(self, checker):
        assert checker.leaks("Forty seats cost $4.2k.", self.request, SAM) == []

    def test_check_text_knows_a_private_aside(self, checker):
        notes = f"{QUOTE}\n- we could go down to 3.8k (don't mention this)"
        assert check_locally(checker, notes, LETTER, SAM).ok
        leaky = LETTER.replace("I hope you're well.", "We could do $3,800.")
        assert ("leak", "$3,800") in found(check_locally(checker, notes, leaky, SAM))


@pytest.mark.parametrize(
    "text",
    [
        "La factura 2210 está pagada. El reembolso de 42.000 $ llega el 26 de marzo a las 15:00.",
        "Die Rechnung 2210 ist bezahlt. Wir erstatten 42.000 $ am 26.3. um 15 Uhr.",
        "請求書2210は支払い済みです。3月26日の午後3時に4万2000ドルを返金いたします。",
    ],
)
def test_in_other_languages_values_are_compared_and_meaning_is_not(checker, text):
    request = request_of("invoice 2210 is paid", "$42k refund on 3/26 at 3pm")
    report = checker.verify(parse_draft(text), request, SAM)
    assert report.findings == ()
    assert states(report) == {"coverage": "not_run", "values": "passed", "support": "not_run"}
    assert not checker.verify(parse_draft(text.replace("2210", "2201")), request, SAM).ok


def test_a_reviewer_clears_doubts_only_and_no_unrun_check_passes(checker):
    text = LETTER.replace("$600.", "$650. We'll also throw in unlimited premium training.")
    report = check_locally(checker, QUOTE, text, SAM)
    assert [finding.doubt for finding in report.findings] == [False, True]
    cleared = overrule(report, report.findings)
    assert found(cleared) == [("changed_value", "$650")]
    assert states(cleared) == {"coverage": "passed", "values": "failed", "support": "not_run"}


def test_a_document_is_taken_as_it_stands(checker):
    source = "Subject: Offer\n\nDear Jo,\n\nThis confidential offer is $90. The other is $35."
    assert check_locally(checker, source, "The confidential offer is $90.", SAM, coverage=False).ok


@pytest.mark.parametrize(("source", "text"), [(" ", "Hi"), ("go", "\n"), ("go", "a" * 20_001)])
def test_empty_or_overlong_input_is_refused(checker, source, text):
    with pytest.raises(UserError, match=r"empty|20,000"):
        check_locally(checker, source, text, SAM)


WORDS = "not|maybe|Ann|Bo|pay|owes|$5|7|fri|3/4|9am|we'll|you|before|and|,|.|(|?|-|İ|é|w/|Best,"
lines = st.lists(st.sampled_from(WORDS.split("|")), min_size=1, max_size=9).map(" ".join)


@given(st.lists(lines, min_size=1, max_size=4))
def test_the_notes_own_words_are_never_flagged(checker, notes):
    draft = Draft(sentences=tuple(Sentence(text=note, before="\n- ") for note in notes))
    assert checker.verify(draft, request_of(*notes), SAM).findings == ()


@given(st.lists(lines, max_size=4), st.lists(lines, max_size=4).map("\n".join))
def test_a_finding_quotes_the_draft_or_the_notes(checker, notes, text):
    for finding in checker.verify(parse_draft(text), request_of(*notes), SAM).findings:
        assert finding.span in (text if finding.sentence is not None else "\n".join(notes))


@pytest.mark.parametrize("year", ["fiscal year 2027", "FY 2027", "the 2027 financial year"])
def test_a_fiscal_year_is_one_value_however_spelled(checker, year):
    notes, text = "- budget approved for FY27", f"The budget is approved for {year}."
    assert check_locally(checker, notes, text, SAM).ok
    assert not check_locally(checker, notes, text.replace("27", "28"), SAM).ok
