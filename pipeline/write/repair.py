"""Revise: the writer repairs the sentences with findings. Code sees that no other changes."""

from pydantic import BaseModel, Field

from pipeline.checks.review import problem_view
from pipeline.checks.verify import is_leak, is_own
from pipeline.draft import ADDED_BY_CODE, Draft, Sentence
from pipeline.findings import SUBJECT, Finding
from pipeline.job import Job
from pipeline.notes.view import index_of, number, numbered, screened
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.text.plural import count
from pipeline.work import Checked, Plan
from pipeline.write.citations import mark, read_cited
from pipeline.write.writer import finished, writer_view

_WITHHELD = "(withheld)"
_CURED_BY_REMOVAL = ("banned_word", "unverified_superlative", "unmade_promise", "invented_value")


class Rewrite(BaseModel):
    sentence: int = Field(description="The number of a sentence that has a problem.")
    text: str = Field(description="Its replacement, with a mark such as [n1]; empty deletes it.")


class Addition(BaseModel):
    after: int = Field(description="The number of the sentence that it follows.")
    text: str = Field(description="A new sentence, with a mark such as [n1].")


class Repairs(BaseModel):
    rewrites: list[Rewrite]
    additions: list[Addition] = Field(description="Only for something that is missing.")


def repairable(checked: Checked) -> list[Finding]:
    return [
        finding
        for finding in checked.findings
        if (finding.blocks or finding.about == "style") and not is_own(finding, checked.draft)
    ]


async def revise(job: Job, request: Request, plan: Plan, checked: Checked) -> Draft:
    draft, findings = checked.draft, repairable(checked)
    leaks = {finding.sentence for finding in checked.findings if is_leak(finding)}
    marks = {number(index): mark(sentence) for index, sentence in enumerate(draft.sentences)}
    given = writer_view(job, request, plan) | {
        "sentences": {
            at: (_WITHHELD if index_of(at) in leaks else screened(text, request))
            + marks.get(at, "")
            for at, text in numbered(draft).items()
        },
        "problems": [
            problem_view(
                f.but(span="", reason=_WITHHELD) if is_leak(f) or f.sentence in leaks else f
            )
            for f in findings
        ],
    }
    prompt = load_prompt("revise", "writing")
    repairs = await job.ask("revise", "writer", prompt, given, Repairs, _decision)
    return finished(job, request, plan, _apply(repairs, draft, findings, request), draft)


def taken_out(findings: list[Finding], before: Draft, after: Draft) -> tuple[str, ...]:
    """What an automatic revision did to the offending words, one line a sentence."""
    was, is_now = ("\n".join(draft.text) for draft in (before, after))
    cured = (
        f for f in findings if f.sentence is not None and f.span in was and f.span not in is_now
    )
    lines: dict[int | None, str] = {}
    for finding in cured:
        lines.setdefault(finding.sentence, _change(finding))
    return tuple(dict.fromkeys(lines.values()))


def _change(finding: Finding) -> str:
    if is_leak(finding):
        return "Words like a left-out note removed"
    if finding.kind in _CURED_BY_REMOVAL:
        return f'"{finding.span}" removed ({finding.kind.replace("_", " ")})'
    return f'"{finding.span}" {"corrected" if finding.about == "fact" else "reworded"}'


def _apply(repairs: Repairs, draft: Draft, findings: list[Finding], request: Request) -> Draft:
    named = {index for finding in findings for index in _reach(finding, draft)}
    rewrites = {index_of(r.sentence): r.text for r in repairs.rewrites}
    rewrites = {index: text for index, text in rewrites.items() if index in named}
    if SUBJECT in rewrites:
        draft = draft.but(subject=read_cited("", rewrites.pop(SUBJECT), request).subject)
    may_add = any(f.sentence is None or f.kind.startswith("missing") for f in findings)
    additions = [(index_of(new.after), new.text) for new in repairs.additions if may_add]
    # From the end backwards, so that the numbers still hold.
    for index in sorted({*rewrites, *(after for after, _ in additions)}, reverse=True):
        added = " ".join(text for after, text in additions if after == index)
        draft = draft.adding(index, *_sentences(added, request))
        if index in rewrites:
            role = draft.sentences[index].role
            new = (s.but(role=role) for s in _sentences(rewrites[index], request))
            draft = draft.replacing(index, *new)
    return draft


def _reach(finding: Finding, draft: Draft) -> list[int]:
    """The sentences that a finding lets the writer touch."""
    if finding.sentence is not None:
        return [finding.sentence]
    return [
        index
        for index, sentence in enumerate(draft.sentences)
        if not sentence.own and sentence.role not in ADDED_BY_CODE
        if not finding.note_ids or set(finding.note_ids) & set(sentence.cites)
    ]


def _sentences(text: str, request: Request) -> list[Sentence]:
    sentences = read_cited(text.replace(_WITHHELD, ""), "", request).sentences
    return [sentence.but(role="body") for sentence in sentences]


def _decision(repairs: Repairs) -> str:
    rewritten, added = count(len(repairs.rewrites), "sentence"), len(repairs.additions)
    return f"Rewrote {rewritten} and added {added or 'none'}."
