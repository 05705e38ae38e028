"""Which two drafts can fairly be set side by side, and how those comparisons came out."""

from collections import Counter
from collections.abc import Sequence

from pipeline.evaluation.records import STRATEGIES, Outcome, PreferenceCount


def why_not_comparable(baseline: Outcome, gated: Outcome) -> str:
    if "failed" in (baseline.status, gated.status):
        return "the model failed"
    if not baseline.draft and not gated.draft:
        return "neither wrote a draft"
    if not gated.draft:
        return "draftgate wrote no draft"
    if not baseline.draft:
        return "the plain prompt wrote no draft"
    # The side that was told more would win on that, and not on its writing.
    return "only one side asked and got the answer" if baseline.replies != gated.replies else ""


def count_preferences(outcomes: Sequence[Outcome]) -> PreferenceCount:
    rivals = {(o.case, o.repeat): o for o in outcomes if o.strategy == "baseline"}
    results, skipped, order_decided = Counter[str](), Counter[str](), 0
    for outcome in (o for o in outcomes if o.strategy == "gated"):
        if (comparison := outcome.comparison) and comparison.result:
            results[comparison.result] += 1
            order_decided += {vote.prefers for vote in comparison.votes} == set(STRATEGIES)
        else:
            why = why_not_comparable(rivals[outcome.case, outcome.repeat], outcome)
            skipped[why or "the judge failed"] += 1
    return PreferenceCount(
        wins=results["clear_win"] + results["slight_win"],
        losses=results["clear_loss"] + results["slight_loss"],
        ties=results["tie"],
        clear_wins=results["clear_win"],
        clear_losses=results["clear_loss"],
        order_decided=order_decided,
        not_compared=dict(skipped.most_common()),
    )
