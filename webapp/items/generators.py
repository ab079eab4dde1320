"""Each language's active model, loaded once in the process that serves it."""

import threading

from generator.cli import BUNDLED_MODELS
from generator.summary import Generator


class Generators:
    """Nothing is loaded, nor torch imported, until it is asked for: CUDA cannot cross a fork."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loaded: dict[str, Generator] = {}

    def __getitem__(self, language_code: str) -> Generator:
        with self._lock:
            if language_code not in self._loaded:
                from generator.neural.device import use_one_thread
                from generator.neural.folder import load_model

                use_one_thread()
                self._loaded[language_code] = load_model(BUNDLED_MODELS / language_code, language_code)
            return self._loaded[language_code]
