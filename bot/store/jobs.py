"""Drafting, sending and timers that have not been answered yet."""

import sqlalchemy as sa

from bot.store import codec, set_aside
from bot.store.tables import jobs
from bot.store.tasks import Job


def add(connection: sa.Connection, job: Job) -> None:
    row = {"id": job.id, "owner": job.owner, "conversation": job.conversation}
    connection.execute(jobs.insert(), row | {"task": codec.JOB.encode(job)})


def start(connection: sa.Connection, job_id: str) -> tuple[Job, int] | None:
    """The job and how often it has been started, unless it was answered or erased."""
    counted = jobs.update().where(jobs.c.id == job_id).values(starts=jobs.c.starts + 1)
    row = connection.execute(counted.returning(jobs.c.task, jobs.c.starts)).first()
    return row and (set_aside.read(codec.JOB, row.task, jobs.c.task, job_id), row.starts)


def is_open(connection: sa.Connection, job_id: str) -> bool:
    held = sa.select(jobs.c.id).where(jobs.c.id == job_id).with_for_update()
    return connection.scalar(held) is not None


def close(connection: sa.Connection, job_id: str) -> bool:
    """True for the one caller who may answer the job."""
    return connection.execute(jobs.delete().where(jobs.c.id == job_id)).rowcount == 1
