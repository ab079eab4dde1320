"""The queue of jobs. A running job is one worker's for as long as that worker keeps saying so."""

import secrets
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import Any, cast

import msgspec
from sqlalchemy import ColumnElement, CursorResult, and_, func, select, update

from generator.errors import InputError
from generator.languages import load_language
from generator.systems import system_named
from webapp.database import Database
from webapp.retraining.orders import Build, Order, Train
from webapp.tables import Job, now
from webapp.translations import _

SILENCE = timedelta(seconds=20)
MAX_DEATHS = 3
_LISTED = 50


class State(StrEnum):
    QUEUED = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


def order_of(job: Job) -> Order:
    order: Order = msgspec.json.decode(job.order, type=Order)
    return order


def logged(log: str, line: str) -> str:
    """Only the end is kept, as the whole is written again with each heartbeat."""
    return f"{log}{now():%Y-%m-%d %H:%M:%S}  {line}\n"[-15_000:]


@dataclass(frozen=True)
class Jobs:
    database: Database

    def submit(self, order: Order, corpora: Container[str]) -> Job:
        """An order that is waiting or running already is not queued twice."""
        load_language(order.language)
        if isinstance(order, Train) and not system_named(order.recipe.system).faithful and order.edits:
            raise InputError(f"{order.recipe.system} could repeat editors' own words, so it cannot learn from edits.")
        job = Job(kind=order.kind, language=order.language, order=msgspec.json.encode(order), state=State.QUEUED)
        with self.database.begin() as session:
            pending = session.scalars(select(Job).where(Job.state.in_([State.QUEUED, State.RUNNING]))).all()
            if same := next((each for each in pending if each.order == job.order), None):
                return same
            building = {each.name for each in map(order_of, pending) if isinstance(each, Build)}
            if isinstance(order, Build) and (order.name in corpora or order.name in building):
                raise InputError(_("A corpus has this name already. Choose another."))
            session.add(job)
        return job

    def latest(self) -> Sequence[Job]:
        self._recover_silent()
        with self.database() as session:
            return session.scalars(select(Job).order_by(Job.id.desc()).limit(_LISTED)).all()

    def __getitem__(self, job_id: int) -> Job:
        self._recover_silent()
        with self.database() as session:
            if 0 < job_id < 2**31 and (job := session.get(Job, job_id)):
                return job
        raise InputError(f"There is no job {job_id}. `germo jobs list` shows them.")

    def cancel(self, job_id: int) -> None:
        job = self[job_id]
        is_pending = Job.state.in_([State.QUEUED, State.RUNNING])
        if not self._change(job, is_pending, state=State.CANCELLED, lease=None, log=logged(job.log, "Cancelled.")):
            raise InputError(f"Job {job_id} cannot be cancelled, as it is {job.state}.")

    def resume(self, job_id: int) -> None:
        job = self[job_id]
        is_stopped = Job.state.in_([State.FAILED, State.CANCELLED])
        if not self._change(job, is_stopped, state=State.QUEUED, deaths=0, problem=None):
            raise InputError(f"Job {job_id} cannot be resumed, as it is {job.state}.")

    def claim(self) -> Job | None:
        self._recover_silent()
        with self.database() as session:
            job = session.scalar(select(Job).filter_by(state=State.QUEUED).order_by(Job.id).limit(1))
        if not job:
            return None
        job.lease = secrets.token_hex(16)
        is_won = self._change(
            job, Job.state == State.QUEUED, state=State.RUNNING, lease=job.lease, heartbeat=self._clock()
        )
        return job if is_won else None

    def report(self, job: Job, *conditions: ColumnElement[bool], **changes: Any) -> bool:
        """Writes the job's progress. False if it is no longer this worker's: cancelled, or given up for dead."""
        progress = {name: getattr(job, name) for name in ("stage", "done", "total", "epochs", "log")}
        return self._change(
            job, and_(Job.lease == job.lease, *conditions), **progress | {"heartbeat": self._clock()} | changes
        )

    def died(self, job: Job, how: str, *conditions: ColumnElement[bool]) -> None:
        if job.deaths + 1 < MAX_DEATHS:
            outcome: dict[str, Any] = {"state": State.QUEUED, "log": logged(job.log, f"{how} It will resume.")}
        else:
            problem = f"{how} It has died {MAX_DEATHS} times. If memory ran out, use a smaller corpus or batch."
            outcome = {"state": State.FAILED, "problem": problem, "log": logged(job.log, problem)}
        self.report(job, *conditions, lease=None, deaths=job.deaths + 1, **outcome)

    def _recover_silent(self) -> None:
        """Whoever looks at the queue does this, so a job does not stand as running even if no worker is left."""
        is_silent = and_(Job.state == State.RUNNING, Job.heartbeat <= self._clock() - SILENCE)
        with self.database() as session:
            silent = session.scalars(select(Job).where(is_silent)).all()
        for job in silent:
            self.died(job, "Its worker stopped answering.", is_silent)

    def _clock(self) -> datetime:
        """The database's, as the worker's machine and the site's may disagree."""
        with self.database() as session:
            return session.scalars(select(func.current_timestamp())).one().replace(tzinfo=None)

    def _change(self, job: Job, condition: ColumnElement[bool], **values: Any) -> bool:
        with self.database.begin() as session:
            result = session.execute(update(Job).where(Job.id == job.id, condition).values(**values))
        return bool(cast("CursorResult[Any]", result).rowcount)
