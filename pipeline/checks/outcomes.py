"""The lines on a card that say which fact checks ran, and how they came out."""

from collections.abc import Collection, Sequence

from pipeline.checks.local.models import LocalModels
from pipeline.checks.texts import Texts
from pipeline.checks.value_index import placed
from pipeline.findings import Check, FactReport, Finding

_CHECK_OF = {
    "missing_note": "coverage",
    "missing_point": "coverage",
    "changed_value": "values",
    "invented_value": "values",
    "missing_value": "values",
    "swapped": "values",
    "leak": "leaks",
}
_FAILED = {
    "coverage": ("1 note is missing", "{} notes are missing"),
    "values": ("1 value differs from the notes", "{} values differ from the notes"),
    "support": (
        "1 statement is not backed by the notes",
        "{} statements are not backed by the notes",
    ),
    "leaks": ("Something left out got in", "Something left out got in"),
}
_CLEARED = {
    "coverage": "Every note is in",
    "values": "The values match",
    "support": "Says what the notes say",
}
_UNCHECKED, _ONLY_WORDS = "Meaning not checked", ", so only words were compared"
_BY_LOCAL_MODELS = " by the local models"


def as_passed(texts: Texts, *, coverage: bool) -> list[Check]:
    """The checks that apply, as they read where they find nothing."""
    request, checks = texts.sources.request, []
    if coverage and (notes := len(request.facts)):
        label = {1: "The note is in", 2: "Both notes are in"}.get(
            notes, f"All {notes} notes are in"
        )
        if texts.english or not texts.reworded_notes:
            checks.append(Check(name="coverage", state="passed", label=label))
        elif any(sentence.cites for sentence in texts.draft.sentences):
            checks.append(Check(name="coverage", state="passed", label="Every note is cited"))
        else:
            label = "Notes not counted: not English"
            checks.append(Check(name="coverage", state="not_run", label=label))
    stated = [each for each in texts.written if texts.role(each) != "signature"]
    if values := len({(value.kind, value.meaning) for value, _ in placed(stated)}):
        label = "1 value matches" if values == 1 else f"{values} values match"
        checks.append(Check(name="values", state="passed", label=label))
    if any(left.reason == "private" for left in request.left_out):
        checks.append(Check(name="leaks", state="passed", label="Nothing left out got in"))
    return checks


def support_check(texts: Texts, models: LocalModels, *, ran: bool) -> Check:
    if not texts.statements or (texts.english and ran):
        return Check(name="support", state="passed", label=_CLEARED["support"])
    if not texts.english:
        why = "not English"
    else:
        state = "could not be loaded" if models.problem else "are still loading"
        why = f"local models {state if models.enabled else 'are off'}{_ONLY_WORDS}"
    return Check(name="support", state="not_run", label=f"{_UNCHECKED}: {why}")


def beside_review(checks: Sequence[Check]) -> tuple[Check, ...]:
    """Where the local models did not run, a reviewer that answered has still read for meaning."""
    if not any(check.name == "fact_review" and check.state != "not_run" for check in checks):
        return tuple(checks)

    def reworded(check: Check) -> Check:
        why = check.label.removeprefix(_UNCHECKED).removeprefix(_BY_LOCAL_MODELS)
        return check.but(
            label=f"Meaning checked by the reviewer alone{why.removesuffix(_ONLY_WORDS)}"
        )

    return tuple(reworded(c) if c.label.startswith(_UNCHECKED) else c for c in checks)


def with_outcomes(checks: Sequence[Check], findings: Sequence[Finding]) -> tuple[Check, ...]:
    """Turns each check that found something to failed."""
    by_name = {check.name: check for check in checks}
    for name, (one, many) in _FAILED.items():
        found = [each for each in findings if _CHECK_OF.get(each.kind, "support") == name]
        count = len({each.note_ids for each in found}) if name == "coverage" else len(found)
        if found:
            label = one if count == 1 else many.format(count)
            by_name[name] = Check(name=name, state="failed", label=label)
    # Beside a wrong value, "Says what the notes say" would be untrue.
    failed = any(check.state == "failed" for check in by_name.values())
    return tuple(c for c in by_name.values() if not (failed and c.label == _CLEARED["support"]))


def overrule(
    report: FactReport, cleared: Collection[Finding], found: Sequence[Finding] = ()
) -> FactReport:
    """Without the doubts that the reviewer cleared, and with no tick beside what it `found`."""
    findings = tuple(each for each in report.findings if not (each.doubt and each in cleared))
    reset = [_cleared(check, report) for check in report.checks]
    faults = (*findings, *(each for each in found if each.about == "fact"))
    return report.but(findings=findings, checks=with_outcomes(reset, faults))


def _cleared(check: Check, report: FactReport) -> Check:
    if check.state != "failed" or check.name not in _CLEARED:
        return check
    if check.name == "support" and report.faithfulness is None:
        return check.but(state="not_run", label=_UNCHECKED + _BY_LOCAL_MODELS)
    return check.but(state="passed", label=_CLEARED[check.name])
