"""What the checks found, and which of them ran."""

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

    @property
    def ok(self) -> bool:
        return not any(finding.blocks for finding in self.findings)
