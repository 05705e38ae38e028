"""Checks a draft against its notes: values, names, support, coverage and leaks."""

import re
from typing import Literal

from pipeline.author import Author
from pipeline.checks.attachment import check_attachment
from pipeline.checks.comparison import Comparison
from pipeline.checks.coverage import carriers_of, uncited
from pipeline.checks.currencies import assumed_currencies
from pipeline.checks.leaks import find_leaks
from pipeline.checks.local.models import LocalModels
from pipeline.checks.meaning import check_meaning
from pipeline.checks.names import check_names
from pipeline.checks.outcomes import as_passed, overrule, support_check, with_outcomes
from pipeline.checks.pairing import Pairing
from pipeline.checks.recalled import without_pointers
from pipeline.checks.repeats import each_once
from pipeline.checks.samples import with_sample_leaks
from pipeline.checks.texts import Sources, Texts
from pipeline.checks.value_check import check_values, notes_by_value
from pipeline.checks.working import Worked
from pipeline.draft import Draft
from pipeline.errors import UserError
from pipeline.findings import FactReport, Finding
from pipeline.limits import MAX_CHARACTERS
from pipeline.request import Request
from pipeline.text.quotes import contains

__all__ = ["FactChecker", "overrule"]


class FactChecker:
    """Keeps nothing between calls, so threads may share it."""

    def __init__(self, models: LocalModels) -> None:
        self.models = models

    def verify(
        self,
        draft: Draft,
        request: Request,
        author: Author,
        *,
        coverage: bool = True,
        meaning: bool = True,
    ) -> FactReport:
        """`meaning=False` is for a draft that code put together from the author's own words."""
        texts = Texts(draft, Sources(request, author, draft))
        models = self.models if self.models.ready and meaning else None
        findings = find_leaks(texts.written, texts.sources)
        about_values, worked = check_values(texts, coverage=coverage)
        findings += about_values
        paired = Pairing(texts, Comparison(models))
        if texts.english and meaning:
            findings += [*check_names(texts, models), *check_attachment(texts)]
            findings += check_meaning(paired, coverage=coverage)
        elif coverage:
            findings += uncited(texts)
        findings = without_pointers(findings, texts)
        findings = with_sample_leaks(findings, texts) if meaning else findings
        findings = [
            _unless_own(_unless_quoted(each, texts), draft, paired) for each in each_once(findings)
        ]
        checks = as_passed(texts, coverage=coverage)
        if meaning:
            checks.append(support_check(texts, self.models, ran=models is not None))
        return FactReport(
            findings=tuple(findings),
            checks=with_outcomes(checks, findings),
            sources=_sources(paired, worked, findings),
            faithfulness=paired.faithfulness() if models and texts.english else None,
            worked_out=tuple(worked.lines),
            assumed=assumed_currencies(texts),
            unchecked=self._unchecked(texts, models) if meaning and texts.statements else "",
        )

    def _unchecked(
        self, texts: Texts, ran: LocalModels | None
    ) -> Literal["", "language", "models"]:
        if not texts.english:
            return "language"
        return "models" if self.models.enabled and not ran else ""

    def leaks(self, text: str, request: Request, author: Author) -> list[Finding]:
        sources = Sources(request, author)
        return find_leaks(sources.read([text]), sources)


def refuse_unfit(source: str, text: str) -> None:
    for subject, words in (("The notes are", source), ("The draft is", text)):
        if not words.strip():
            raise UserError(f"{subject} empty.")
        if re.search("[\0\ud800-\udfff]", words):
            raise UserError(f"{subject} not plain text.")
        if len(words) > MAX_CHARACTERS:
            raise UserError(f"{subject} over the limit of {MAX_CHARACTERS:,} characters.")


def _unless_quoted(found: Finding, texts: Texts) -> Finding:
    """A value from the mail being answered may be in its place, or may be their claim."""
    theirs = (each.text for each in texts.sources.context)
    is_value = found.kind in ("invented_value", "changed_value")
    return (
        found.but(doubt=True)
        if is_value and any(contains(t, found.span) for t in theirs)
        else found
    )


def _sources(
    paired: Pairing, worked: Worked, findings: list[Finding]
) -> tuple[tuple[int, ...], ...]:
    """The notes of each sentence. Where the writer cites none, no covered note is left without a
    sentence, or its words would stay when the author takes it out."""
    texts, by_value = paired.texts, notes_by_value(paired.texts, worked)
    places = range(len(texts.draft.sentences))
    found = [{*paired.notes_behind(at), *by_value.get(at, ())} for at in places]
    if texts.english and not texts.draft.cited:
        missing = (each.note_ids for each in findings if each.sentence is None)
        for at, note in carriers_of(paired, set[int]().union(*found, *missing)):
            found[at].add(note)
    return tuple(tuple(sorted(notes)) for notes in found)


def _unless_own(found: Finding, draft: Draft, paired: Pairing) -> Finding:
    """What the author typed is pointed out, never overruled."""
    if found.sentence is not None:
        own = draft.is_own(found.sentence)
    else:
        own = any(
            sentence.own and set(found.note_ids) & {*sentence.cites, *paired.notes_behind(index)}
            for index, sentence in enumerate(draft.sentences)
        )
    return found.but(blocks=False) if own else found
