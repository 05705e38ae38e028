"""Checks a draft against its notes: values, names, support, coverage and leaks."""

from pipeline.author import Author
from pipeline.checks.attachment import check_attachment
from pipeline.checks.comparison import Comparison
from pipeline.checks.coverage import uncited
from pipeline.checks.leaks import find_leaks
from pipeline.checks.local.models import LocalModels
from pipeline.checks.meaning import check_meaning
from pipeline.checks.names import check_names
from pipeline.checks.outcomes import as_passed, overrule, support_check, with_outcomes
from pipeline.checks.pairing import Pairing
from pipeline.checks.repeats import each_once
from pipeline.checks.source import notes_in, refuse_unfit
from pipeline.checks.texts import Sources, Texts
from pipeline.checks.value_check import check_values
from pipeline.draft import Draft
from pipeline.findings import SUBJECT, FactReport, Finding
from pipeline.request import Request
from pipeline.text.sentences import parse_draft, peel_subject

__all__ = ["FactChecker", "notes_in", "overrule"]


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
        texts = Texts(draft, Sources(request, author))
        models = self.models if self.models.ready and meaning else None
        findings = find_leaks(texts.written, texts.sources)
        about_values, worked_out = check_values(texts, coverage=coverage)
        findings += about_values
        paired = Pairing(texts, Comparison(models))
        if texts.english and meaning:
            findings += [*check_names(texts, models), *check_attachment(texts)]
            findings += check_meaning(paired, coverage=coverage)
        elif coverage:
            findings += uncited(texts)
        findings = [_unless_own(each, draft, paired) for each in each_once(findings)]
        checks = as_passed(texts, coverage=coverage)
        if meaning:
            checks.append(support_check(texts, self.models, ran=models is not None))
        return FactReport(
            findings=tuple(findings),
            checks=with_outcomes(checks, findings),
            sources=tuple(paired.notes_behind(index) for index in range(len(draft.sentences))),
            faithfulness=paired.faithfulness() if models and texts.english else None,
            worked_out=worked_out,
        )

    def leaks(self, text: str, request: Request, author: Author) -> list[Finding]:
        sources = Sources(request, author)
        return find_leaks(sources.read([text]), sources)

    def check_text(
        self, source: str, text: str, author: Author, *, coverage: bool = True
    ) -> FactReport:
        """For anyone's draft. `notes_in(source, author)` has the notes that findings refer to."""
        refuse_unfit(source, text)
        subject, body = peel_subject(text)
        draft = parse_draft(body, subject)
        return self.verify(draft, notes_in(source, author), author, coverage=coverage)


def _unless_own(found: Finding, draft: Draft, paired: Pairing) -> Finding:
    """What the author typed is pointed out, never overruled."""
    if found.sentence == SUBJECT:
        own = draft.own_subject
    elif found.sentence is not None:
        own = draft.sentences[found.sentence].own
    else:
        own = any(
            sentence.own and set(found.note_ids) & {*sentence.cites, *paired.notes_behind(index)}
            for index, sentence in enumerate(draft.sentences)
        )
    return found.but(blocks=False) if own else found
