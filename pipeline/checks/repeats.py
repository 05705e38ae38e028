"""One fault often shows in several checks. The author should read of it once."""

from collections import defaultdict

from pipeline.findings import Finding

_MOST_COMPARED = 20


def each_once(findings: list[Finding]) -> list[Finding]:
    """The surest findings come first, and speak for the rest."""
    kept: dict[Finding, None] = {}
    nearby: dict[object, list[Finding]] = defaultdict(list)
    for new in _whole_notes(findings):
        earlier = nearby[new.note_ids if new.sentence is None else new.sentence]
        if not any(_covers(old, new) for old in earlier[:_MOST_COMPARED]):
            kept[new] = None
            nearby[new.sentence].append(new)
            nearby[new.note_ids].append(new)
    return list(kept)


def _whole_notes(findings: list[Finding]) -> list[Finding]:
    """A note that is missing along with its values is one finding."""
    notes = {each.note_ids: each for each in findings if each.kind == "missing_note"}
    values = {
        each
        for each in findings
        if each.kind == "missing_value"
        and each.note_ids in notes
        and each.span in notes[each.note_ids].span
    }
    return [each for each in findings if each not in values]


def _covers(old: Finding, new: Finding) -> bool:
    if not old.blocks or (old.doubt and not new.doubt):
        return False
    if new.sentence is None:
        return (
            new.kind == "missing_note" and new.doubt and old.kind in ("reversed", "changed_value")
        )
    # An added date does not account for a reversed statement around it.
    apart = new.kind in ("reversed", "hedge_dropped") and old.kind.startswith("invented")
    return not apart and (old.span in new.span or new.span in old.span)
