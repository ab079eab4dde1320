"""Carrying out one job, in a process of its own that tells the worker how it goes."""

import os
import signal
import sys
import time
import traceback
from multiprocessing.connection import Connection
from typing import NamedTuple

import msgspec

from generator.corpus import Corpus
from generator.corpus.build import build_corpus
from generator.errors import InputError
from generator.folders import writing
from generator.model_folder import ModelFiles
from generator.models import train_model
from generator.processes import cores, end_with_parent
from generator.progress import Epoch, Stage, Step, Watcher
from webapp.database.dialects import first_line
from webapp.outage import OutageError
from webapp.retraining.comparisons import compare_and_keep
from webapp.retraining.corrections import editors_sentences
from webapp.retraining.orders import Build, Compare, Order, Train
from webapp.retraining.workshop import CHECKPOINTS, CORPORA, DUMPS
from webapp.services import Services
from webapp.settings import Settings

_STEP_SECONDS = 0.2


class Outcome(NamedTuple):
    """The corpus's name or the model's id, or else what went wrong."""

    product: str | None = None
    problem: str | None = None


def carry_out(job_id: int, order: Order, settings: Settings, worker: int, pipe: "Connection") -> None:
    # An exit, unlike the default death, clears away a half-written folder.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent(worker)
    # The site may share these cores, and its editors come first.
    os.nice(10)
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, cores() - 1)))
    last: tuple[float, Stage | None] = (0, None)

    def tell(event: Step | Epoch | str) -> None:
        nonlocal last
        if isinstance(event, Step):
            if event.stage is last[1] and time.monotonic() < last[0] + _STEP_SECONDS:
                return
            last = time.monotonic(), event.stage
        pipe.send(event)

    outcome = _outcome(settings, job_id, order, tell)
    # The worker ends this process as soon as it has the outcome, and there is nothing left to clear away.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    pipe.send(outcome)


def _outcome(settings: Settings, job_id: int, order: Order, tell: Watcher) -> Outcome:
    try:
        return Outcome(_run(Services.open(settings), job_id, order, tell))
    except InputError as error:
        return Outcome(problem=str(error))
    except OutageError as error:
        return Outcome(problem=f"The database did not answer ({error}). Resume the job once it does.")
    except MemoryError:
        return Outcome(problem="The worker ran out of memory. Use a smaller corpus or batch.")
    except Exception as error:
        tell(traceback.format_exc())
        return Outcome(problem=f"An unforeseen error: {first_line(error)}. The log has its trace.")


def _run(services: Services, job_id: int, order: Order, tell: Watcher) -> str:
    home = services.settings.home
    match order:
        case Build(name, plan):
            files = {
                key: tuple(str(home / DUMPS / each) for each in getattr(plan, key)) for key in ("articles", "entities")
            }
            plan = msgspec.structs.replace(plan, **files)
            tell(str(build_corpus(plan, home / CORPORA / name, lambda: services.settings.wikis(order.language), tell)))
            return name
        case Train():
            return _train(services, job_id, order, tell)
        case Compare(_, corpus, model):
            _compare(services, services.archive.files(model), Corpus(home / CORPORA / corpus), tell)
            return model


def _train(services: Services, job_id: int, order: Train, tell: Watcher) -> str:
    corpus = Corpus(services.settings.home / CORPORA / order.corpus)
    language, checkpoint = corpus.language(order.language), services.settings.home / CHECKPOINTS / f"job-{job_id}"
    with writing(checkpoint):
        checkpoint.parent.mkdir(exist_ok=True)
    # Later edits would make each restart a new run, with no use for the checkpoint.
    queued = services.jobs[job_id].created
    edits = list(editors_sentences(services, language, corpus, order.edits_each, queued)) if order.edits else []
    model = train_model(corpus, language, order.recipe, edits=edits, checkpoint=checkpoint, watcher=tell)
    services.archive.add(model)
    tell(f"Trained {model.manifest.id}: {model.account}")
    try:
        _compare(services, model, corpus, tell, order.recipe.device)
    except InputError as error:
        tell(f"It could not be compared with the live model. {error}")
    checkpoint.unlink(missing_ok=True)
    return model.manifest.id


def _compare(services: Services, model: ModelFiles, corpus: Corpus, tell: Watcher, device: str = "auto") -> None:
    tell(Step(Stage.COMPARING))
    live = services.lineups.live_files(model.manifest.language)
    tell(compare_and_keep(services.database, model, live, corpus, device).verdict)
