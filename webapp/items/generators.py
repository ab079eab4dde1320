"""The models that serve in this process, kept in step with the database."""

import logging
import threading
import time
from pathlib import Path
from typing import NamedTuple

from generator.batching import Batching
from generator.languages import language_codes
from generator.model_folder import BUNDLED_LANGUAGES, ModelFiles
from generator.models import load_model
from generator.summary import NO_MODEL, Generator, NoModel, Summary
from generator.wikidata.facts import Facts
from webapp.accounts.identity import digest
from webapp.logs import described
from webapp.retraining.lineup import Lineups

# How long a promotion may go unnoticed, and how long a model that would not load is left alone.
RECHECK_SECONDS, _RETRY_SECONDS = 1.0, 3.0
_log = logging.getLogger(__name__)


class _Loaded(NamedTuple):
    live: Generator
    trial: Generator | None = None
    share: int = 0
    until: float = 0
    has_failed: bool = False


class Generators:
    """Nothing is loaded, nor torch imported, until it is asked for: CUDA cannot cross a fork."""

    def __init__(self, lineups: Lineups, own_models: Path, device: str) -> None:
        self._lineups, self._own_models, self._device = lineups, own_models, device
        self._lock = threading.Lock()
        self._loaded: dict[str, _Loaded] = {}

    def __getitem__(self, language_code: str) -> Generator:
        return self._current(language_code).live

    def summary(self, facts: Facts, language_code: str, editor: str) -> Summary:
        """An editor keeps their model throughout a trial, and is drawn afresh for the next."""
        live, trial, share, *_ = self._current(language_code)
        model = trial if trial and int(digest(trial.id, editor), 16) % 100 < share else live
        try:
            return model.summarise([facts])[0]
        except Exception as error:
            # Whatever ails a model, the editor can still read the facts and write.
            _log.error("%s failed on %s: %s", model.id, facts.item.id, described(error))
            return NoModel(language_code).summarise([facts])[0]

    def is_broken(self, language_code: str) -> bool:
        """Whether the language should have a model and has none."""
        loaded = self._current(language_code)
        return isinstance(loaded.live, NoModel) and (loaded.has_failed or language_code in BUNDLED_LANGUAGES)

    def others(self) -> list[str]:
        """The names of the models that a study can set beside the live one: the home's folders, and those on record."""
        folders = [each.parent.name for each in sorted(self._own_models.glob("*/model.json"))]
        live = {code: self._lineups[code].live for code in language_codes()}
        records = (each for code in live for each in self._lineups.archive.records(code))
        return folders + [each.id for each in records if each.id != live[each.language]]

    def other(self, name: str, language_code: str) -> Generator:
        folder = self._own_models / name
        files = ModelFiles.read(folder) if folder.is_dir() else self._lineups.archive.files(name)
        return self._load(files, language_code)

    def _current(self, language_code: str) -> _Loaded:
        held = self._loaded.get(language_code)
        # While one thread loads a new model, the others go on with the old.
        if (not held or held.until < time.monotonic()) and self._lock.acquire(blocking=not held):
            try:
                self._loaded[language_code] = self._refreshed(language_code)
            finally:
                self._lock.release()
        return self._loaded[language_code]

    def _refreshed(self, language_code: str) -> _Loaded:
        held = self._loaded.get(language_code) or _Loaded(NoModel(language_code))
        at_hand = {each.id: each for each in (held.live, held.trial) if each} | {NO_MODEL: NoModel(language_code)}

        def model(model_id: str) -> Generator:
            return at_hand.get(model_id) or self._load(self._lineups.archive.files(model_id), language_code)

        try:
            lineup = self._lineups[language_code]
            held = _Loaded(model(lineup.live))
            trial = model(lineup.trial) if lineup.trial else None
        except Exception as error:
            _log.error("%s goes on serving %s: %s", held.live.id, language_code, described(error))
            return held._replace(until=time.monotonic() + _RETRY_SECONDS, has_failed=True)
        return _Loaded(held.live, trial, lineup.share, time.monotonic() + RECHECK_SECONDS)

    def _load(self, files: ModelFiles, language_code: str) -> Generator:
        from generator.neural.device import use_threads

        # A sentence's tensors are too small to share out, and the server's workers already fill the cores.
        use_threads(1)
        return Batching(load_model(files, language_code, self._device))
