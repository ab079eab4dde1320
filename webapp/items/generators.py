"""Each language's active model, loaded once in the process that serves it."""

import threading
from pathlib import Path

from generator.cli import BUNDLED_MODELS
from generator.summary import Generator


class Generators:
    """Nothing is loaded, nor torch imported, until it is asked for: CUDA cannot cross a fork."""

    def __init__(self, own_models: Path) -> None:
        self._own_models = own_models
        self._lock = threading.Lock()
        self._loaded: dict[tuple[Path, str], Generator] = {}

    def __getitem__(self, language_code: str) -> Generator:
        return self.load(BUNDLED_MODELS / language_code, language_code)

    def folders(self) -> dict[str, Path]:
        """The operator's own models, by name."""
        return {each.parent.name: each.parent for each in sorted(self._own_models.glob("*/model.json"))}

    def load(self, folder: Path, language_code: str) -> Generator:
        with self._lock:
            if (folder, language_code) not in self._loaded:
                from generator.neural.device import use_one_thread
                from generator.neural.folder import load_model

                use_one_thread()
                self._loaded[folder, language_code] = load_model(folder, language_code)
            return self._loaded[folder, language_code]
