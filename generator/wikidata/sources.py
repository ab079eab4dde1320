"""Where entities are looked up, and what happens when two copies of one meet."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Protocol

import msgspec

from generator.wikidata.entities import Entity


class Source(Protocol):
    def entities(self, ids: Collection[str]) -> Mapping[str, Entity]:
        """Those that it holds, by the id asked for. A merged item's id gives the item that it became."""


class MemorySource:
    def __init__(self, entities: Iterable[Entity]) -> None:
        self._entities: dict[str, Entity] = {}
        self._merged: dict[str, str] = {}
        for entity in entities:
            self._entities[entity.id] = reconcile(self._entities.get(entity.id), entity)
            if entity.merged_from:
                self._merged[entity.merged_from] = entity.id

    def __iter__(self) -> Iterator[Entity]:
        return iter(self._entities.values())

    def entities(self, ids: Collection[str]) -> Mapping[str, Entity]:
        found = ((asked, self._entities.get(self._merged.get(asked, asked))) for asked in ids)
        return {asked: entity for asked, entity in found if entity}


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
