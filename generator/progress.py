"""What long work tells whoever is watching, be it a terminal or the admin's page."""

from collections.abc import Callable, Collection, Iterator
from enum import StrEnum
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")


class Stage(StrEnum):
    ARTICLES = "Reading articles"
    ITEMS = "Reading items"
    VALUES = "Reading their values"
    WRITING = "Writing the corpus"
    LOADING = "Loading the corpus"
    ALIGNING = "Aligning sentences with their facts"
    PRUNING = "Making examples"
    TRAINING = "Training"
    TUNING = "Tuning how much to say"
    SCORING = "Scoring"
    COMPARING = "Comparing with the live model"


class Step(NamedTuple):
    stage: Stage
    done: int = 0
    total: int | None = None


class Epoch(NamedTuple):
    """Losses are nats for each token."""

    number: int
    training_loss: float
    validation_loss: float

    def __str__(self) -> str:
        return f"Epoch {self.number}: loss {self.training_loss:.4f}, on validation {self.validation_loss:.4f}"


# A string is a line for the log.
Watcher = Callable[[Step | Epoch | str], None]


def unwatched(event: Step | Epoch | str) -> None:
    pass


def counted(things: Collection[_T], stage: Stage, watcher: Watcher) -> Iterator[_T]:
    for done, thing in enumerate(things):
        if not done % 256:
            watcher(Step(stage, done, len(things)))
        yield thing
