"""The corpus folder: entities, and a first sentence for each item of each split."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from generator.errors import InputError
from generator.wikidata.dump import read_entities
from generator.wikidata.facts import Facts, gather
from generator.wikidata.sources import MemorySource

_Row = TypeVar("_Row")


class _Line(msgspec.Struct):
    item: str
    sentence: str


class Article(NamedTuple):
    """An item's facts, and the sentence with which its article really opens."""

    facts: Facts
    sentence: str


@dataclass(frozen=True)
class Corpus:
    folder: Path

    @cached_property
    def source(self) -> MemorySource:
        return MemorySource(read_entities(self.folder / "entities.json.gz"))

    def split(self, name: str) -> list[Article]:
        path = self.folder / f"{name}.jsonl"
        lines = list(read_lines(path, _Line))
        if not lines:
            raise InputError(f"{path}: holds no sentences.")
        facts = gather(self.source, [line.item for line in lines])
        if absent := next((line.item for line in lines if line.item not in facts), None):
            raise InputError(f"{path}: {absent[:40]} is not in entities.json.gz.")
        return [Article(facts[line.item], line.sentence) for line in lines]


def read_lines(path: Path, row_type: type[_Row]) -> Iterator[_Row]:
    """The rows of a JSON Lines file."""
    try:
        lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    decode = msgspec.json.Decoder(row_type).decode
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path}, line {number}: {error}.") from error
