"""The corpus folder: entities, and a first sentence for each item of each split."""

import codecs
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar, overload

import msgspec

from generator.errors import UNDECODABLE, InputError
from generator.languages import Language, language_codes, load_language
from generator.wikidata.dump import read_entities
from generator.wikidata.facts import Facts, gather
from generator.wikidata.sources import MemorySource

ENTITIES, ORIGIN = "entities.json.gz", "corpus.json"
SPLITS = ("train", "valid", "test")
FILES = frozenset({ENTITIES, ORIGIN, *(f"{name}.jsonl" for name in SPLITS)})
_GATHERED_AT_ONCE = 512
_Row = TypeVar("_Row")


class Line(msgspec.Struct, frozen=True, gc=False):
    item: str
    sentence: str


class Origin(msgspec.Struct, frozen=True):
    """How a corpus came about. One that was made by other means need not say."""

    language: str
    sentences: int
    splits: dict[str, int]
    entities: int
    skipped: dict[str, int]

    def __str__(self) -> str:
        splits, skipped = (
            ", ".join(f"{n:,} {name}" for name, n in each.items()) for each in (self.splits, self.skipped)
        )
        articles = sum(self.splits.values())
        return f"{articles:,} articles ({splits}) and {self.entities:,} entities. Skipped: {skipped or 'none'}."


class Article(NamedTuple):
    """An item's facts, and the sentence with which its article really opens."""

    facts: Facts
    sentence: str


def split_of(item: str) -> str:
    """85, 10 and 5 per cent, by the id alone, so that an item is on the same side in every corpus."""
    percentile = int.from_bytes(hashlib.sha256(item.encode()).digest()[:8]) % 100
    return "train" if percentile < 85 else "valid" if percentile < 95 else "test"


@dataclass(frozen=True)
class Articles(Sequence[Article]):
    """Facts are gathered as they are read, since those of a whole wiki would not fit in memory."""

    lines: Sequence[Line]
    source: MemorySource

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Article]:
        for start in range(0, len(self), _GATHERED_AT_ONCE):
            yield from self[start : start + _GATHERED_AT_ONCE]

    @overload
    def __getitem__(self, index: int) -> Article: ...
    @overload
    def __getitem__(self, index: slice) -> list[Article]: ...
    def __getitem__(self, index: int | slice) -> Article | list[Article]:
        lines = self.lines[index] if isinstance(index, slice) else [self.lines[index]]
        facts = gather(self.source, [line.item for line in lines])
        articles = [Article(facts[line.item], line.sentence) for line in lines]
        return articles if isinstance(index, slice) else articles[0]

    @property
    def items(self) -> set[str]:
        return {line.item for line in self.lines}

    def without(self, items: set[str]) -> "Articles":
        return Articles([line for line in self.lines if line.item not in items], self.source)


@dataclass(frozen=True)
class Corpus:
    folder: Path

    @cached_property
    def source(self) -> MemorySource:
        return MemorySource(read_entities(self.folder / ENTITIES))

    @cached_property
    def origin(self) -> Origin | None:
        path = self.folder / ORIGIN
        return next(read_lines(path, Origin), None) if path.exists() else None

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for name in sorted(FILES - {ORIGIN}):
            if (self.folder / name).exists():
                with (self.folder / name).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]

    def lines(self, split: str) -> list[Line]:
        return list(read_lines(self.folder / f"{split}.jsonl", Line))

    def split(self, name: str, *, may_be_empty: bool = False) -> Articles:
        path = self.folder / f"{name}.jsonl"
        lines = [] if may_be_empty and not path.exists() else self.lines(name)
        if not (lines or may_be_empty):
            raise InputError(f"{path}: holds no sentences, so the corpus is too small. Build a larger one.")
        if absent := next((line.item for line in lines if line.item not in self.source), None):
            raise InputError(f"{path}: {absent[:40]} is not in {ENTITIES}.")
        return Articles(lines, self.source)

    def language(self, code: str | None = None) -> Language:
        """The one asked for, else the one that the corpus names, or that its folder is named after."""
        own = self.origin.language if self.origin else None
        if code and own and own != code:
            raise InputError(f"{self.folder}: the corpus is in {own!r}, not {code!r}. Check --lang.")
        if not (code or own or self.folder.resolve().name in language_codes()):
            raise InputError(f"{self.folder}: the corpus does not name its language. Give --lang.")
        return load_language(code or own or self.folder.resolve().name)


def read_lines(path: Path, row_type: type[_Row]) -> Iterator[_Row]:
    """The rows of a JSON Lines file."""
    try:
        lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    decode = msgspec.json.Decoder(row_type).decode
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield decode(line)
        except UNDECODABLE as error:
            raise InputError(f"{path}, line {number}: {error}.") from error
