"""Reading wikis for hours, within Wikimedia's limits, in a way that can be broken off."""

import gzip
import hashlib
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from generator.corpus.trimming import Detail, Trimmed, trim
from generator.errors import InputError
from generator.folders import replacing
from generator.progress import Stage, Step, Watcher
from generator.wikidata.api import Api, RefusedError, UnavailableError
from generator.wikidata.client import BATCH_SIZE, Wikidata

# Wikimedia allows an agent 200 a minute over all its wikis. The rest are left for the site's editors.
REQUESTS_A_MINUTE = 180
# Seconds before each further try, where the wiki does not say how long to wait.
BACKING_OFF = (1, 2, 5, 15, 30)
# Wikidata may lag for many minutes, and says so.
_TRIES_WHEN_ASKED_TO_WAIT = 60
_WORTH_SAYING_SECONDS = 5


@dataclass(frozen=True)
class Crawl:
    """Every answer is kept in `answers`. A build that is run again asks the same questions, and so resumes."""

    answers: Path
    watcher: Watcher
    _sent: deque[float] = field(default_factory=lambda: deque(maxlen=REQUESTS_A_MINUTE))

    def wait_for_turn(self) -> None:
        if len(self._sent) == self._sent.maxlen:
            time.sleep(max(0, self._sent[0] + 60 - time.monotonic()))
        self._sent.append(time.monotonic())


class PatientApi(Api):
    read_timeout = 60

    def __init__(self, url: str, contact: str, crawl: Crawl) -> None:
        super().__init__(url, contact)
        self._crawl, self._has_answered = crawl, False

    def read(self, **parameters: str | int) -> bytes:
        kept = self._crawl.answers / hashlib.sha256(f"{self.url} {parameters}".encode()).hexdigest()[:32]
        if kept.exists():
            return gzip.decompress(kept.read_bytes())
        answer = self._insist(parameters | {"maxlag": 5})
        self._has_answered = True
        self._crawl.answers.mkdir(exist_ok=True)
        with replacing(kept) as new:
            new.write_bytes(gzip.compress(answer, 1))
        return answer

    def _insist(self, parameters: Mapping[str, str | int]) -> bytes:
        # A wiki that has never answered most likely has a wrong address.
        pauses, cause = iter(BACKING_OFF if self._has_answered else BACKING_OFF[:2]), ""
        for _ in range(_TRIES_WHEN_ASKED_TO_WAIT):
            self._crawl.wait_for_turn()
            try:
                return self._call("GET", parameters)
            except RefusedError as error:
                if error.code == "no-such-entity":
                    raise
                raise InputError(f"{self.url} refused a request ({error}). Check that it is the right wiki.") from error
            except UnavailableError as error:
                cause = str(error)
                if (pause := error.pause or next(pauses, None)) is None:
                    break
                if pause >= _WORTH_SAYING_SECONDS:
                    self._crawl.watcher(f"{self.url} is not answering ({cause}). Waiting {pause:.0f} s.")
                time.sleep(pause)
        raise InputError(f"{self.url} is not answering ({cause}). Check the address, then run this again to resume.")


@dataclass(frozen=True)
class ApiSupply:
    wikidata: Wikidata
    languages: Sequence[str]

    def fetch(self, wanted: Mapping[str, Detail], stage: Stage, watcher: Watcher) -> Iterator[Trimmed]:
        ids = sorted(wanted)
        for start in range(0, len(ids), BATCH_SIZE):
            watcher(Step(stage, start, len(ids)))
            try:
                found = self.wikidata.entities(ids[start : start + BATCH_SIZE])
            except UnavailableError as error:
                raise InputError(f"{self.wikidata.api.url} gave {error}. Check GERMO_WIKIDATA_URL.") from error
            yield from (trim(entity, wanted[asked], self.languages) for asked, entity in found.items())
