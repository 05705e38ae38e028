import random

import pytest

from pipeline.errors import UserError
from pipeline.evaluation.preferences import CRITERIA, fit_weights
from pipeline.style.scores import load_weights


def size_over_tone(count):
    """Someone who takes the right size every time, even at a cost in tone."""
    draw = random.Random(1).uniform
    leads = ({"size": draw(0.3, 0.5), "tone": -draw(0.3, 0.5)} for _ in range(count))
    return {f"notes {n}": [[lead.get(c, 0) for c in CRITERIA]] for n, lead in enumerate(leads)}


def test_a_taste_is_learned_and_tested_on_notes_that_were_held_out():
    fit = fit_weights(size_over_tone(30), load_weights())
    assert (fit.fitted_on, fit.after.cases) == (20, 10)
    assert (fit.before.value, fit.after.value) == (0, 1)
    assert fit.weights.size > fit.weights.tone >= 0
    assert fit.weights.faithfulness > fit.weights.intent > fit.weights.closing


def test_too_few_notes_are_refused():
    with pytest.raises(UserError, match="at least 6"):
        fit_weights(size_over_tone(5), load_weights())
