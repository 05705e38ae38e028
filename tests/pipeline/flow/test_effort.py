"""Costly work is done once, and only where it can matter. It is counted, not timed."""

from collections import Counter
from datetime import timedelta

import numpy as np

from pipeline.checks.facts import FactChecker
from pipeline.checks.local.networks import Encoded, Entailment
from pipeline.memory.team import TeamFacts
from pipeline.note import Note, Part
from pipeline.request import Request
from pipeline.text.sentences import parse_draft
from pipeline.values import find, find_values, remembering_values
from tests.pipeline.flow.conftest import MIRA


class CountingModels:
    """Finds all texts alike, and lists those that it was given."""

    ready = enabled = True

    def __init__(self):
        self.read = []

    def encode(self, text):
        self.read.append(text)
        return Encoded(np.full(384, 384**-0.5), np.ones((1, 384)), [0])

    def embed(self, texts):
        return np.array([self.encode(text).whole for text in texts])

    def entail(self, pairs):
        return [Entailment(0.1, 0.1, 0.8)]

    def is_name(self, word, opens_sentence):
        return False


def checked(said, cites):
    texts = [*(f"Crate {n} went by rail." for n in range(1, 100)), "The boiler is not insured."]
    notes = tuple(
        Note(
            id=id_,
            text=text,
            origin="file",
            speaker=f"crates.xlsx, row {id_}",
            parts=(Part(text=text, use="pasted"),),
        )
        for id_, text in enumerate(texts, 1)
    )
    draft = parse_draft(said)
    draft = draft.but(sentences=(draft.sentences[0].but(cites=cites),))
    request, models = Request(written_at=MIRA.now, typed=notes), CountingModels()
    return FactChecker(models).verify(draft, request, MIRA), models.read


def test_of_a_long_source_the_uncited_parts_are_searched_by_their_words_alone():
    report, read = checked("The boiler is insured.", cites=(7,))
    assert report.sources == ((100,),)
    assert "Crate 7 went by rail." in read and len(read) < 10


def test_a_long_source_that_is_not_cited_is_searched_by_meaning_throughout():
    assert len(checked("As you mentioned, the heater has no cover.", cites=())[1]) > 100


def test_a_changed_team_file_is_embedded_again_and_no_other(tmp_path):
    (tmp_path / "refunds.md").write_text("Refunds take 30 days.")
    (tmp_path / "hours.md").write_text("We close at five.")
    team = TeamFacts(tmp_path, models := CountingModels())
    team.find(["when"])
    models.read.clear()
    (tmp_path / "hours.md").write_text("We close at seven.")
    assert "We close at seven." in [each.text for each in team.find(["when"])]
    assert models.read == ["when", "hours We close at seven."]


async def test_a_step_searches_each_text_for_values_once(thread, monkeypatch):
    searched, search = Counter(), find._search
    monkeypatch.setattr(
        find, "_search", lambda text, author: searched.update([text]) or search(text, author)
    )
    for steps in (1, 2):  # and keeps nothing for the next
        await thread.notes("Email tomas@example.com\n3 variants\n- the total is 900 EUR")
        assert searched["the total is 900 EUR"] == steps


def test_a_remembered_value_holds_for_one_clock_and_locale():
    authors = MIRA, MIRA.but(now=MIRA.now + timedelta(days=1)), MIRA.but(locale="en-GB")
    alone = [find_values("tomorrow or 4/5/2027", author) for author in authors]
    with remembering_values():
        assert [find_values("tomorrow or 4/5/2027", author) for author in authors] == alone
    assert alone[0] not in alone[1:]
