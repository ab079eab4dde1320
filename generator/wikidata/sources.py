"""Where entities are looked up, and what happens when two copies of one meet."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Protocol

import msgspec
from isal import isal_zlib

from generator.wikidata.entities import Entity

_PARSED_BYTES = 48 * 2**20
_RECENT_ENTITIES = 8192


class Source(Protocol):
    def entities(self, ids: Collection[str]) -> Mapping[str, Entity]:
        """Those that it holds, by the id asked for. A merged item's id gives the item that it became."""


class MemorySource:
    """Past a small corpus's worth, entities are held compressed. Parsed, each takes thirty times the room."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self._entities: dict[str, Entity | bytes] = {}
        self._merged: dict[str, str] = {}
        self._unpacked = lru_cache(_RECENT_ENTITIES)(_unpack)
        size = 0
        for entity in entities:
            kept = reconcile(self._get(entity.id), entity)
            size += len(kept.document)
            self._entities[entity.id] = kept if size < _PARSED_BYTES else isal_zlib.compress(kept.document, 1)
            if entity.merged_from:
                self._merged[entity.merged_from] = entity.id

    def __iter__(self) -> Iterator[Entity]:
        return (_unpack(each) if isinstance(each, bytes) else each for each in self._entities.values())

    def __contains__(self, key: str) -> bool:
        return self._merged.get(key, key) in self._entities

    def entities(self, ids: Collection[str]) -> Mapping[str, Entity]:
        found = ((asked, self._get(self._merged.get(asked, asked))) for asked in ids)
        return {asked: entity for asked, entity in found if entity}

    def _get(self, key: str) -> Entity | None:
        held = self._entities.get(key)
        return self._unpacked(held) if isinstance(held, bytes) else held


def _unpack(packed: bytes) -> Entity:
    return Entity(isal_zlib.decompress(packed))


def reconcile(held: Entity | None, arriving: Entity) -> Entity:
    """The copy to keep: the later revision, else a whole entity over a corpus's fragment, else the new one.

    It gains the labels that it lacks from a copy with no revision, as corpora are imported for their labels.
    """
    if held is None:
        return arriving
    other, kept = sorted((held, arriving), key=lambda e: (e.revision, bool(e.descriptions), bool(e.properties)))
    if other.revision or other.labels.keys() <= kept.labels.keys():
        return kept
    fields: dict[str, Any] = msgspec.json.decode(kept.document, type=dict[str, msgspec.Raw])
    fields |= {"labels": other.labels | kept.labels, "aliases": other.aliases | kept.aliases}
    return Entity(msgspec.json.encode(fields))
