"""Coverage: every kept note is in the outline, or the notes go back to the author."""

from pipeline.gate.model import Ruling, ask_gate
from pipeline.job import Job
from pipeline.request import Note
from pipeline.text.plural import count


async def cover(job: Job, ruling: Ruling) -> tuple[Ruling, list[Note]]:
    """Asks the gate once more if need be. Returns its last ruling, and the notes still missing."""
    missing = missing_notes(job, ruling)
    if missing:
        missed = tuple(note.id for note in missing)
        ruling = await ask_gate(job, ruling.request, ruling.plan, missed=missed)
        missing = missing_notes(job, ruling)
    return ruling, missing


def missing_notes(job: Job, ruling: Ruling) -> list[Note]:
    with job.tracer.span("coverage", ruling.plan.outline) as span:
        placed = {id_ for paragraph in ruling.plan.outline for id_ in paragraph}
        missing = [note for note in ruling.request.notes if note.id not in placed]
        span.output = [note.id for note in missing]
        span.decision = f"The outline misses {count(len(missing), 'note')}."
    return missing


def handed_back(missing: list[Note]) -> str:
    notes = "\n".join(f"• {note.text}" for note in missing)
    return (
        f"I could not find a place for {count(len(missing), 'note')}, and I will not drop any "
        f"in silence:\n{notes}\nReply to reword or remove what does not belong, or try again."
    )
