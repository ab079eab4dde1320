"""The process that takes jobs from the queue, one at a time."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from generator.progress import Epoch, Step
from webapp.outage import OutageError
from webapp.retraining.jobs import State, logged, order_of
from webapp.retraining.work import Outcome, carry_out
from webapp.retraining.workshop import Workshop
from webapp.services import Services
from webapp.tables import Job

_TICK_SECONDS, _POSTING_SECONDS, _GRACE_SECONDS = 0.5, 5, 5
_log = logging.getLogger(__name__)


class Worker:
    """The work itself is done by a child, so that it can be stopped, or killed for memory, and be reported."""

    def __init__(self, services: Services) -> None:
        self._services, self._jobs = services, services.jobs
        self._posted = -float("inf")
        self.stopping = threading.Event()

    def run(self, *, until_idle: bool = False) -> None:
        while not self.stopping.is_set():
            try:
                self._post()
                if job := self._jobs.claim():
                    self._supervise(job)
                    continue
                if until_idle:
                    break
            except OutageError as error:
                _log.warning("The database does not answer (%s).", error)
            self.stopping.wait(_TICK_SECONDS)
        with suppress(OutageError):
            Workshop.at(self._services.settings.home).post(self._services.notes, is_leaving=True)

    def stop_on_signals(self) -> None:
        for each in (signal.SIGTERM, signal.SIGINT):
            signal.signal(each, lambda *_: threading.Thread(target=self.stopping.set).start())

    def _supervise(self, job: Job) -> None:
        context = multiprocessing.get_context("spawn")
        events, childs_end = context.Pipe(duplex=False)
        arguments = (job.id, order_of(job), self._services.settings, os.getpid(), childs_end)
        (child := context.Process(target=carry_out, args=arguments)).start()
        childs_end.close()
        job.epochs, job.log = [], logged(job.log, "Started.")
        try:
            outcome = self._follow(job, events)
        except EOFError:
            child.join()
            self._jobs.died(job, f"Its process was killed (exit code {child.exitcode}).")
            return
        finally:
            child.terminate()
            child.join(_GRACE_SECONDS)
            child.kill()
            child.join()
        ending: dict[str, object] = {"state": State.QUEUED, "log": logged(job.log, "Its worker was shut down.")}
        if outcome:
            state, log = State.FAILED if outcome.problem else State.DONE, logged(job.log, outcome.problem or "Done.")
            ending = {"state": state, "log": log, **outcome._asdict()}
        while True:
            with suppress(OutageError):
                self._post(at_once=True)
                self._jobs.report(job, lease=None, **ending)
                return
            if self.stopping.wait(_TICK_SECONDS):
                return

    def _follow(self, job: Job, events: "Connection") -> Outcome | None:
        """None if the job was taken away, or this worker is to stop."""
        while not self.stopping.is_set():
            # Hours of work are not thrown away for a database that is restarting.
            with suppress(OutageError):
                self._post()
                if not self._jobs.report(job):
                    break
            deadline = time.monotonic() + _TICK_SECONDS
            while (left := deadline - time.monotonic()) > 0 and events.poll(left):
                if isinstance(event := events.recv(), Outcome):
                    return event
                _note(event, job)
        return None

    def _post(self, *, at_once: bool = False) -> None:
        if at_once or time.monotonic() > self._posted + _POSTING_SECONDS:
            Workshop.at(self._services.settings.home).post(self._services.notes)
            self._posted = time.monotonic()


def _note(event: Step | Epoch | str, job: Job) -> None:
    if isinstance(event, Step):
        job.log = job.log if event.stage.name == job.stage else logged(job.log, event.stage)
        job.stage, job.done, job.total = event.stage.name, event.done, event.total
    else:
        job.log = logged(job.log, str(event))
        job.epochs = [*job.epochs, list(event)] if isinstance(event, Epoch) else job.epochs
