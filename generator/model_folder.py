"""What every model folder has, whatever its system. docs/formats.md describes the files; none is a pickle."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import msgspec

from generator.errors import InputError
from generator.folders import check_replaceable, staged
from generator.systems import System

FORMAT = 1
BUNDLED_MODELS = Path(__file__).parent / "pretrained"
_MANIFEST, _SCORES, _TRAINED_ON = "model.json", "scores.json", "trained-on.txt"
# The files that decide what a model writes. Their digest is its id, and so also its checksum.
PARTS = ("weights.safetensors", "pieces.model", "vocabulary.json", "lexicon.json", "search.json")
_FILES = frozenset({_MANIFEST, _SCORES, _TRAINED_ON, *PARTS})


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    id: str
    language: str
    system: System
    training: dict[str, Any]


@dataclass(frozen=True)
class ModelFiles:
    """A model as it is stored, in a folder or elsewhere. `place` names it in messages."""

    place: str
    files: Mapping[str, bytes]

    @classmethod
    def of(
        cls,
        parts: Iterable[bytes],
        language_code: str,
        system: System,
        training: Mapping[str, Any],
        items: Iterable[str],
    ) -> Self:
        files = dict(zip(PARTS, parts, strict=True))
        manifest = Manifest(FORMAT, _identity(language_code, files), language_code, system, dict(training))
        files |= {_MANIFEST: _pretty(manifest), _TRAINED_ON: "".join(f"{item}\n" for item in sorted(items)).encode()}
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
        try:
            settings = self._file(_MANIFEST)
            if (version := msgspec.json.decode(settings, type=_Versioned).format) != FORMAT:
                raise InputError(f"{self.place}: the model has format {version}, and this Germo reads format {FORMAT}.")
            manifest = msgspec.json.decode(settings, type=Manifest)
        except msgspec.DecodeError as error:
            raise self.damaged(error) from error
        if _identity(manifest.language, {name: self._file(name) for name in PARTS}) != manifest.id:
            raise self.damaged("its files do not match its id")
        return manifest

    @property
    def scores(self) -> dict[str, Any]:
        try:
            return msgspec.json.decode(self._file(_SCORES), type=dict[str, Any])
        except msgspec.DecodeError as error:
            raise self.damaged(error) from error

    @property
    def trained_on(self) -> set[str]:
        return set(self._file(_TRAINED_ON).decode(errors="replace").split())

    @property
    def account(self) -> str:
        """How its training went."""
        record = self.manifest.training
        edits = f" and {record['edits']:,} editors' sentences" if record["edits"] else ""
        return (
            f"{record['sentences']:,} of {record['articles']:,} sentences{edits} used, "
            f"validation perplexity {self.scores['perplexity']:.2f} at epoch {record['best_epoch']}."
        )

    def damaged(self, cause: object) -> InputError:
        reason = str(cause).splitlines()[0]
        return InputError(f"{self.place}: the model is damaged ({reason}). Copy or train it again.")

    def _file(self, name: str) -> bytes:
        if name not in self.files:
            raise InputError(f"{self.place}: not a model folder, as it lacks {name}. Copy or train it again.")
        return self.files[name]


def bundled_model(language_code: str) -> ModelFiles | None:
    is_bundled = language_code in (each.name for each in BUNDLED_MODELS.iterdir() if each.is_dir())
    return ModelFiles.read(BUNDLED_MODELS / language_code) if is_bundled else None


def check_destination(folder: Path) -> None:
    check_replaceable(folder, _FILES, "model")


def _identity(language_code: str, files: Mapping[str, bytes]) -> str:
    return f"{language_code}-{hashlib.sha256(b''.join(files[name] for name in PARTS)).hexdigest()[:8]}"


def _pretty(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content)) + b"\n"
