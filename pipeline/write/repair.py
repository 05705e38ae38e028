"""Repair: the writer mends the sentences with findings. Code sees that no other changes."""

from itertools import product

from pydantic import BaseModel

from pipeline.author import Author
from pipeline.draft import SIGN_OFF, Draft, Sentence, Working
from pipeline.findings import SUBJECT, Finding
from pipeline.job import Job
from pipeline.models.bounds import items, letters
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.text.plural import count
from pipeline.values import find_values, same_value
from pipeline.work import Checked, Plan
from pipeline.write.citations import mark, read_cited
from pipeline.write.writer import Sum, as_working, writer_view

_WITHHELD = "(withheld)"
_CURED_BY_REMOVAL = ("banned_word", "unverified_superlative", "unmade_promise", "invented_value")


class Rewrite(BaseModel):
    sentence: int
    text: str = letters(400)


class Addition(BaseModel):
    after: int
    text: str = letters(400)


class Repairs(BaseModel):
    rewrites: list[Rewrite] = items(8)
    additions: list[Addition] = items(4)
    working: list[Sum] = items(6)


def repairable(checked: Checked) -> list[Finding]:
    return [
        finding
        for finding in checked.findings
        if (finding.blocks or finding.about == "style")
        and not checked.draft.is_own(finding.sentence)
    ]


async def repair(job: Job, request: Request, plan: Plan, checked: Checked) -> Draft:
    """The subject is sentence 0, so each number is one more than the sentence's index."""
    draft, findings = checked.draft, repairable(checked)
    leaks = {finding.sentence for finding in checked.findings if finding.kind == "leak"}
    subject = Sentence(text=draft.subject)
    given = writer_view(job, request, plan) | {
        "sentences": {
            index + 1: (_WITHHELD if index in leaks else sentence.text) + mark(sentence)
            for index, sentence in enumerate((subject, *draft.sentences), SUBJECT)
            if sentence.text and sentence.role not in ("signature", "footer")
        },
        "problems": [
            {"sentence": None if each.sentence is None else each.sentence + 1}
            | ({} if each.sentence in leaks else {"words": each.span, "reason": each.reason})
            for each in findings
        ],
    }
    repairs = await job.caller.ask(
        "revise", "writer", load_prompt("repair"), given, Repairs, _decision
    )
    working = _reworked(draft.working, as_working(repairs.working), findings, job.author)
    return _apply(repairs, draft.but(working=working), findings, request)


def _reworked(
    old: tuple[Working, ...], new: tuple[Working, ...], findings: list[Finding], author: Author
) -> tuple[Working, ...]:
    """A new line takes the place of the old one for its value, since later lines build on it."""

    def alike(a: str, b: str) -> bool:
        pairs = product(*(find_values(each, author, loose=True) for each in (a, b)))
        return a == b or any(same_value(*pair) for pair in pairs)

    faulted = [each.span for each in findings if each.kind in ("changed_value", "invented_value")]
    lines: list[Working] = []
    for line in old:
        at = next((at for at, each in enumerate(new) if alike(each.value, line.value)), None)
        if at is not None:
            lines += new[: at + 1]  # with the new lines that it may build on
        elif not any(alike(span, line.value) for span in faulted):
            lines.append(line)
    return tuple(dict.fromkeys((*lines, *new)))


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
    if finding.kind == "leak":
        return "Words like a left-out note removed"
    if finding.kind in _CURED_BY_REMOVAL:
        return f'"{finding.span}" removed ({finding.kind.replace("_", " ")})'
    return f'"{finding.span}" {"corrected" if finding.about == "fact" else "reworded"}'


def _apply(repairs: Repairs, draft: Draft, findings: list[Finding], request: Request) -> Draft:
    named = {index for finding in findings for index in _reach(finding, draft)}
    rewrites = {r.sentence - 1: r.text for r in repairs.rewrites}
    rewrites = {index: text for index, text in rewrites.items() if index in named}
    if SUBJECT in rewrites:
        draft = draft.but(subject=read_cited("", rewrites.pop(SUBJECT), request).subject)
    may_add = any(f.sentence is None or f.kind.startswith("missing") for f in findings)
    additions = [(new.after - 1, new.text) for new in repairs.additions if may_add]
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
        if not sentence.own and sentence.role not in SIGN_OFF
        if not finding.note_ids
        or set(finding.note_ids) & set(sentence.cites)
        or (sentence.role == "body" and not sentence.cites)
    ]


def _sentences(text: str, request: Request) -> list[Sentence]:
    sentences = read_cited(text.replace(_WITHHELD, ""), "", request).sentences
    return [sentence.but(role="body") for sentence in sentences]


def _decision(repairs: Repairs) -> str:
    rewritten, added = count(len(repairs.rewrites), "sentence"), len(repairs.additions)
    return f"Rewrote {rewritten} and added {added or 'none'}."
