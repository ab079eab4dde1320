"""Answering several threads' questions to one model in one batch."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future

from generator.summary import Generator, Summary
from generator.wikidata.facts import Facts


class Batching:
    """Nobody waits for company: whoever finds the model free takes along all who came while it was busy."""

    def __init__(self, model: Generator) -> None:
        self.id, self._model = model.id, model
        self._turn, self._queueing = threading.Lock(), threading.Lock()
        self._waiting: list[tuple[Sequence[Facts], Future[list[Summary]]]] = []

    def summarise(self, items: Sequence[Facts]) -> list[Summary]:
        own = Future[list[Summary]]()
        with self._queueing:
            self._waiting.append((items, own))
        with self._turn:
            if not own.done():
                with self._queueing:
                    batch, self._waiting = self._waiting, []
                self._answer(batch)
        return own.result()

    def _answer(self, batch: Sequence[tuple[Sequence[Facts], Future[list[Summary]]]]) -> None:
        try:
            summaries = iter(self._model.summarise([facts for items, _ in batch for facts in items]))
        except Exception as error:
            # One item's fault must not be the others'.
            if len(batch) == 1:
                batch[0][1].set_exception(error)
            for each in batch if len(batch) > 1 else ():
                self._answer([each])
            return
        for items, answer in batch:
            answer.set_result([next(summaries) for _ in items])
