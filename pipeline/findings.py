"""What the checks found, and which of them ran."""

from collections.abc import Sequence
from typing import Literal

from pipeline.frozen import Frozen

SUBJECT = -1


class Finding(Frozen):
    kind: str  # "changed_value", "missing_note", "banned_word", a rubric's name
    about: Literal["fact", "style", "readiness"]
    span: str  # the offending words; for something missing, the note's words
    reason: str  # one plain sentence for the author
    sentence: int | None = None  # an index into the draft, SUBJECT, or None for the whole
    note_ids: tuple[int, ...] = ()
    blocks: bool = True
    doubt: bool = False  # a local model's opinion, on which the fact reviewer may rule
    courtesy: bool = False  # worded as a promise, but more likely politeness: "We'll miss you"


class Check(Frozen):
    name: str  # "coverage", "values", "support", "leaks", "style", "readiness", "fact_review"
    state: Literal["passed", "failed", "not_run"]
    label: str  # as the card shows it: "All 3 notes are in", "Meaning not checked: not English"


class FactReport(Frozen):
    findings: tuple[Finding, ...] = ()
    checks: tuple[Check, ...] = ()
    sources: tuple[tuple[int, ...], ...] = ()  # for each sentence, the notes that bear it out
    faithfulness: float | None = None  # 0 to 1; None where the models did not run
    worked_out: tuple[str, ...] = ()  # recomputed, and worded for the card: "$6,300 = 60 × $105"
    assumed: tuple[str, ...] = ()  # worded for the card: "£ (your notes name no currency)"
    unchecked: Literal["", "language", "models"] = ""  # what kept meaning from being checked here

    @property
    def broken(self) -> bool:
        """Whether a check that is switched on could not run: no models, or no reviewer's answer."""
        review = (check for check in self.checks if check.name == "fact_review")
        return self.unchecked == "models" or any(check.state == "not_run" for check in review)

    @property
    def complete(self) -> bool:
        """A reviewer reads any language, so it makes up for the local models there."""
        return not self.broken and (not self.unchecked or _reviewed(self.checks))

    @property
    def ok(self) -> bool:
        return not any(finding.blocks for finding in self.findings)


def summary(checks: Sequence[Check], against: str) -> list[Check]:
    """One line for all that passed, and one for each check that failed or did not run."""
    others = [check for check in checks if check.state != "passed"]
    facts = [check for check in checks if check.name != "style"]
    if any(c.state == "failed" for c in facts) or not any(c.state == "passed" for c in facts):
        return [
            check
            for check in others
            if check.name != "fact_review" or len(others) == 1 or check.state != "failed"
        ]
    what = (
        "Values checked"
        if any(c.state == "not_run" and c.name == "support" for c in facts) and not _reviewed(facts)
        else "Checked"
    )
    return [Check(name="all", state="passed", label=f"{what} against {against}"), *others]


def _reviewed(checks: Sequence[Check]) -> bool:
    return any(check.name == "fact_review" and check.state == "passed" for check in checks)
