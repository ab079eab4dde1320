"""An item together with what a sentence about it needs from further away."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity, Statement, Term
from generator.wikidata.sources import Source
from generator.wikidata.values import Reference, Value, value_key

# The properties whose values a sentence may name.
NAMED = (
    *(wd.INSTANCE_OF, wd.OCCUPATION, wd.TAXON_RANK, wd.PARENT_TAXON),
    *(wd.COUNTRY, wd.COUNTRY_OF_ORIGIN, wd.CITIZENSHIP, wd.CONTINENT, wd.LOCATED_IN, wd.CAPITAL),
    *(wd.BIRTH_PLACE, wd.DEATH_PLACE, wd.FAMILY_NAME),
    *(wd.DIRECTOR, wd.AUTHOR, wd.PERFORMER, wd.DEVELOPER, wd.CREATOR, wd.COMPOSER),
)
# A chain's property, what describes each link, and how far up to go. Birds lie under some forty clades.
_CHAINS = ((wd.LOCATED_IN, wd.INSTANCE_OF, 6), (wd.PARENT_TAXON, wd.TAXON_RANK, 60))
CHAIN_PROPERTIES = tuple(each for upward, described_by, _ in _CHAINS for each in (upward, described_by))
MAX_VALUES = 40


@dataclass(frozen=True)
class Facts:
    item: Entity
    related: Mapping[str, Entity]
    # Properties and values that the sentence must not say. They still decide its tense and gender.
    withheld: frozenset[tuple[str, str]] = frozenset()

    def statements(self, property_id: str) -> Sequence[Statement]:
        return self.item.statements(property_id)

    def offered(self, property_id: str) -> Sequence[Statement]:
        """The statements that are not withheld."""
        return [
            each for each in self.statements(property_id) if (property_id, self.key(each.value)) not in self.withheld
        ]

    def labelled(self, labels: Mapping[str, str], language: str) -> "Facts":
        """These facts as they would be if Wikidata had the labels, which are by entity id."""

        def named(entity: Entity) -> Entity:
            return entity.labelled(Term(language, labels[entity.id])) if entity.id in labels else entity

        unknown = {key: Entity(msgspec.json.encode({"id": key})) for key in labels}
        related = {key: named(entity) for key, entity in (unknown | dict(self.related)).items()}
        return Facts(named(self.item), related, self.withheld)

    def target(self, statement: Statement) -> Entity | None:
        """The entity that a statement leads to, if it is at hand."""
        return self.related.get(statement.value.id) if isinstance(statement.value, Reference) else None

    def key(self, value: Value) -> str:
        """How spans and tables name a value. A merged item goes by the id of the item that it became."""
        if isinstance(value, Reference) and value.id in self.related:
            return self.related[value.id].id
        return value_key(value)


def gather(source: Source, ids: Sequence[str]) -> dict[str, Facts]:
    """The facts of each item that the source holds, by the id asked for. One lookup serves each level."""
    items = source.entities(ids)
    related: dict[str, Entity] = {}
    asked: set[str] = set()

    def fetch(entities: Iterable[Entity], properties: Sequence[str]) -> None:
        wanted = set(_linked(entities, properties)) - asked
        if wanted:
            asked.update(wanted)
            related.update(source.entities(wanted))

    fetch(items.values(), NAMED)
    for upward, described_by, depth in _CHAINS:
        level, climbed = list(items.values()), set[str]()
        for _ in range(depth):
            above = set(_linked(level, [upward])) - climbed
            climbed |= above
            level = [related[link] for link in above if link in related]
            fetch(level, [upward, described_by])
    return {asked_for: Facts(item, related) for asked_for, item in items.items()}


def _linked(entities: Iterable[Entity], properties: Sequence[str]) -> Iterable[str]:
    return (link for entity in entities for each in properties for link in entity.linked(each)[:MAX_VALUES])
