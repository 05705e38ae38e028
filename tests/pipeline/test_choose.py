import pytest

from pipeline.errors import UserError
from pipeline.findings import Check, FactReport, Finding
from pipeline.style.scores import load_weights, score_variant
from tests.pipeline.style.making import draft, request

ASKED = request("the delivery of samples is on Friday")
GOOD = draft("The delivery of your samples is on Friday.")
CLEAN = FactReport()


def score(written=GOOD, report=CLEAN, failed="", asked=ASKED, findings=()):
    checklist = [Check(name=failed, state="failed", label="")]
    return score_variant(written, report, checklist, asked, load_weights(), findings)


def finding(**fields):
    return Finding(**{"kind": "x", "about": "fact", "span": "", "reason": ""} | fields)


def test_the_default_weights():
    assert list(load_weights().model_dump().values()) == [
        1.5,
        1.4,
        1.2,
        1.1,
        0.9,
        0.8,
        0.6,
        0.5,
        0.4,
    ]


def test_the_score_is_the_weighted_mean():
    assert score().score == 1
    assert score(failed="next_step").score == pytest.approx(1 - 0.9 / 8.4, abs=1e-4)


@pytest.mark.parametrize(
    ("criterion", "change"),
    [
        ("faithfulness", {"report": FactReport(faithfulness=0.5)}),
        ("no_invention", {"report": FactReport(findings=(finding(sentence=0, blocks=False),))}),
        ("intent", {"written": draft("It all comes to you on Friday, then.", subject="Friday")}),
        ("tone", {"findings": [finding(about="style", blocks=False)]}),
        ("next_step", {"failed": "next_step"}),
        ("subject", {"written": GOOD.but(subject="Good news")}),
        ("size", {"asked": ASKED.but(options=ASKED.options.but(size="small"))}),
        ("closing", {"failed": "closing"}),
        ("minimum_length", {"written": draft("Samples Friday.")}),
    ],
)
def test_each_criterion_answers_to_its_own_fault(criterion, change):
    assert [name for name, value in score(**change).scores.items() if value < 1] == [criterion]


def test_a_blocked_variant_does_not_pass_whatever_its_score():
    blocked, poor = score(findings=[finding(about="readiness")]), score(failed="next_step")
    assert blocked.score > poor.score
    assert poor.passed and not blocked.passed


def test_a_file_replaces_the_weights(tmp_path, monkeypatch):
    path = tmp_path / "weights.toml"
    monkeypatch.setenv("DRAFTGATE_WEIGHTS", str(path))
    path.write_text("next_step = 0")
    assert score(failed="next_step").score == 1
    path.write_text("tone = -1")
    with pytest.raises(UserError, match="`tone`"):
        load_weights()
