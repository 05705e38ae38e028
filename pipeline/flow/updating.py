"""Brings a draft in line with the house style and the author's profile as they are now."""

from pipeline.author import Author
from pipeline.draft import Draft
from pipeline.findings import Finding
from pipeline.flow.checking import recheck
from pipeline.flow.drafting import drafted
from pipeline.flow.revising import unchanged
from pipeline.job import Job
from pipeline.request import Recipient, Request
from pipeline.style.finish import finish_edit, footer_for
from pipeline.style.signoff import signature_of
from pipeline.work import Checked, Turn, Work


async def update(job: Job, work: Work, shown: Checked, former_bcc: tuple[str, ...]) -> Turn:
    request = _with_standing_bcc(work.request, job.author, former_bcc)
    footer = footer_for(request, job.style, work.plan.message_type)
    draft = _signed(shown.draft, signature_of(job.author), footer)
    draft = finish_edit(draft, request, job.style, work.plan.message_type)
    checked = await recheck(job, request, work.plan, shown.but(draft=draft), shown.findings)
    is_same = request == work.request and draft.text == shown.draft.text
    if is_same and _broken_rules(checked.findings) <= _broken_rules(shown.findings):
        return unchanged("")
    return drafted(work.but(request=request), checked.but(variants=()))


def _with_standing_bcc(request: Request, author: Author, former: tuple[str, ...]) -> Request:
    dropped = {address.lower() for address in former if address not in author.standing_bcc}
    kept = [r for r in request.recipients if r.field != "bcc" or r.address.lower() not in dropped]
    known = {address.lower() for address in (*former, *(each.address for each in kept))}
    added = (
        Recipient(address=address, field="bcc")
        for address in author.standing_bcc
        if address.lower() not in known and request.format == "email"
    )
    return request.but(recipients=(*kept, *added))


def _signed(draft: Draft, signature: str, footer: str) -> Draft:
    """Without a footer that no longer applies. A sign-off that the author typed stays."""
    kept = [s for s in draft.sentences if s.own or s.role != "footer" or s.text == footer]
    signed = [s for s in kept if s.role == "signature"]
    if signature and len(signed) == 1 and not any(s.own for s in kept[kept.index(signed[0]) :]):
        kept[kept.index(signed[0])] = signed[0].but(text=signature)
    return draft.but(sentences=tuple(kept))


def _broken_rules(findings: tuple[Finding, ...]) -> set[tuple[str, str]]:
    return {(each.kind, each.span) for each in findings if each.blocks and each.about == "style"}
