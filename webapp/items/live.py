"""Asking Wikidata politely, and never for longer than a visitor will wait."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from generator.wikidata.api import RefusedError, UnavailableError
from generator.wikidata.client import Wikidata
from webapp.notes import Notes

_Question = TypeVar("_Question")
_Answer = TypeVar("_Answer")
_PAUSE = "wikidata pause"
# Wikimedia asks for no more than three requests at once.
_CONCURRENCY = 3
PATIENCE_SECONDS = 8.0


class LiveWikidata:
    def __init__(self, wikidata: Wikidata, notes: Notes) -> None:
        self._wikidata, self._notes = wikidata, notes
        # Its threads start on first use, and so after a server has forked.
        self._pool = ThreadPoolExecutor(_CONCURRENCY, "wikidata")

    def ask(
        self, question: Callable[[Wikidata, _Question], _Answer], batches: Sequence[_Question], deadline: float
    ) -> list[_Answer]:
        """One request a batch, by a `time.monotonic` deadline. Raises UnavailableError."""
        if self._notes.read(_PAUSE)[1]:
            raise UnavailableError("it asked for a pause")
        try:
            wait = deadline - time.monotonic()
            return list(self._pool.map(lambda batch: question(self._wikidata, batch), batches, timeout=wait))
        except (UnavailableError, RefusedError, TimeoutError) as error:
            cause = str(error) or "no answer in time"
            logging.getLogger(__name__).warning("Wikidata is unavailable: %s", cause)
            if pause := getattr(error, "pause", 0):
                self._notes.write(_PAUSE, b"", pause)
            raise UnavailableError(cause) from error
