"""Whatever can be stored must draw, since a page that fails once fails for good."""

import html
from dataclasses import replace
from itertools import product
from typing import get_args

import pytest

from adapters.ports import Post, Transcript
from adapters.web.pages import render
from adapters.web.thread import Thread
from adapters.web.workbench import LeftOut, receipts
from pipeline.findings import SUBJECT, FactReport, Finding
from tests.bot.conversation.test_transitions import STORED_PHASES, world_in


def values_of(model, field):
    return get_args(model.model_fields[field].annotation)


def drawn(findings=(), **changes):
    conversation = world_in("review").conversation
    shown = receipts(conversation.request, conversation.checked.draft, findings)
    report = FactReport(findings=findings)
    return render("checked.html", report=report, receipts=replace(shown, **changes))


@pytest.mark.parametrize("phase", STORED_PHASES)
def test_every_phase(phase):
    world = world_in(phase)
    conversation = world.conversation
    posts = [Post(id=key, at=world.now, card=card) for key, card in world.cards.items()]
    transcript = Transcript(versions=conversation.versions, work=conversation.work)

    page = render("live.html", thread=Thread("web:a", transcript, posts, [], []))

    assert f'class="card {world.card.kind}' in page
    assert all(it.action.pack() in page for it in world.card.buttons if not it.needs_inputs)


def test_every_reason_for_leaving_a_note_out_has_its_own_words():
    note = world_in("review").conversation.request.notes[0]
    pages = {
        drawn(left_out=(LeftOut(note=note, reason=reason),))
        for reason in values_of(LeftOut, "reason")
    }
    assert len(pages) == len(values_of(LeftOut, "reason")) > 1


def test_every_kind_and_place_of_finding():
    places, spans = (None, SUBJECT, 1, 99), ("", "40", "not <there>")
    findings = tuple(
        Finding(
            kind="any",
            about=about,
            span=span,
            reason=f"Why {number}.",
            sentence=place,
            note_ids=(2, 99),
            blocks=blocks,
        )
        for number, (about, place, span, blocks) in enumerate(
            product(values_of(Finding, "about"), places, spans, (True, False))
        )
    )
    page = drawn(findings)
    assert all(finding.reason in html.unescape(page) for finding in findings)
    assert "<there>" not in page
