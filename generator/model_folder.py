"""What every model folder has, whatever its system. docs/formats.md describes the files; none is a pickle."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from generator.errors import UNDECODABLE, InputError
from generator.folders import check_replaceable, staged
from generator.systems import System

# Format 2 added settings and files for further systems. A folder of format 1 is a valid one of format 2.
FORMAT = 2
BUNDLED_MODELS, BUNDLED_LANGUAGES = Path(__file__).parent / "pretrained", ("ar", "eo")
_MANIFEST, _SCORES, _TRAINED_ON = "model.json", "scores.json", "trained-on.txt"
# The files that decide what a model writes. Their digest is its id, and so also its checksum.
WEIGHTS, PIECES, VOCABULARY, LEXICON, SEARCH = _OF_A_NETWORK = (
    "weights.safetensors",
    "pieces.model",
    "vocabulary.json",
    "lexicon.json",
    "search.json",
)
SENTENCES = "sentences.json"
_FILES = frozenset({_MANIFEST, _SCORES, _TRAINED_ON, SENTENCES, *_OF_A_NETWORK})
_Content = TypeVar("_Content")


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    id: str
    language: str
    system: System
    training: dict[str, Any]
    # Format 1 does not count them.
    trained_on: int | None = None


@dataclass(frozen=True)
class ModelFiles:
    """A model as it is stored, in a folder or elsewhere. `place` names it in messages."""

    place: str
    files: Mapping[str, bytes]

    @classmethod
    def of(
        cls,
        parts: Mapping[str, bytes],
        language_code: str,
        system: System,
        training: Mapping[str, Any],
        items: Iterable[str],
    ) -> Self:
        files, items = dict(parts), sorted(items)
        manifest = Manifest(
            FORMAT,
            _identity(map(files.__getitem__, _deciding(system)), language_code),
            language_code,
            system,
            dict(training),
            len(items),
        )
        files |= {_MANIFEST: _pretty(manifest), _TRAINED_ON: "".join(f"{item}\n" for item in items).encode()}
        return cls(manifest.id, files)

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            names = [_MANIFEST, *(name for name in _FILES if (folder / name).exists())]
            return cls(str(folder), {name: (folder / name).read_bytes() for name in names})
        except OSError as error:
            cause = f"{error.strerror}: {Path(error.filename).name}"
            raise InputError(f"{folder}: not a model folder ({cause}). Give one that `germo train` wrote.") from error

    def write(self, folder: Path) -> None:
        with staged(folder, _FILES, "model") as new:
            for name, data in self.files.items():
                (new / name).write_bytes(data)

    def scored(self, scores: object) -> Self:
        return type(self)(self.place, {**self.files, _SCORES: _pretty(scores)})

    @cached_property
    def manifest(self) -> Manifest:
        """Reading it checks the whole."""
        if (version := self.decoded(_MANIFEST, _Versioned).format) not in range(1, FORMAT + 1):
            raise InputError(f"{self.place}: the model has format {version}, and this Germo reads up to {FORMAT}.")
        manifest = self.decoded(_MANIFEST, Manifest)
        if _identity(map(self._file, _deciding(manifest.system)), manifest.language) != manifest.id:
            raise self.damaged("its files do not match its id")
        return manifest

    @property
    def scores(self) -> dict[str, Any]:
        return self.decoded(_SCORES, dict[str, Any])

    @property
    def trained_on(self) -> set[str]:
        items = set(self._file(_TRAINED_ON).decode(errors="replace").split())
        if len(items) != (self.manifest.trained_on or len(items)) or not items:
            raise self.damaged(f"{_TRAINED_ON} does not name all the items that it was trained on")
        return items

    @property
    def account(self) -> str:
        """How its training went."""
        record = self.manifest.training
        edits = f" and {record['edits']:,} editors' sentences" if record["edits"] else ""
        used = f"{record['sentences']:,} of {record['articles']:,} sentences{edits} used"
        if not record["best_epoch"]:
            return f"{used}."
        return f"{used}, validation perplexity {self.scores['perplexity']:.2f} at epoch {record['best_epoch']}."

    def decoded(self, name: str, kind: type[_Content]) -> _Content:
        try:
            return msgspec.json.decode(self._file(name), type=kind)
        except UNDECODABLE as error:
            raise self.damaged(error) from error

    def damaged(self, cause: object) -> InputError:
        reason = str(cause).splitlines()[0]
        return InputError(f"{self.place}: the model is damaged ({reason}). Copy or train it again.")

    def _file(self, name: str) -> bytes:
        if name not in self.files:
            raise InputError(f"{self.place}: not a model folder, as it lacks {name}. Copy or train it again.")
        return self.files[name]


def bundled_model(language_code: str) -> ModelFiles | None:
    is_bundled = language_code in BUNDLED_LANGUAGES and (BUNDLED_MODELS / language_code).exists()
    return ModelFiles.read(BUNDLED_MODELS / language_code) if is_bundled else None


def check_destination(folder: Path) -> None:
    check_replaceable(folder, _FILES, "model")


def _deciding(system: System) -> tuple[str, ...]:
    return _OF_A_NETWORK if system.method == "network" else (WEIGHTS, LEXICON, SENTENCES)


def _identity(contents: Iterable[bytes], language_code: str) -> str:
    return f"{language_code}-{hashlib.sha256(b''.join(contents)).hexdigest()[:8]}"


def _pretty(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content)) + b"\n"
