"""An item as the thesis's triples (4.3), and the dictionary and bounds that fit them to a network (5.2.2)."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, pstdev
from typing import NamedTuple, Self

import msgspec

from generator.systems import System
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity
from generator.wikidata.facts import Facts
from generator.wikidata.values import Precision, Quantity, Reference, Time

YEAR, NUMBER, RESOURCE, UNTYPED = "<year>", "0", "<resource>", "<untyped>"


class Triple(NamedTuple):
    """The subject is always <item>."""

    predicate: str
    # An id, a month's number, YEAR or NUMBER.
    object: str
    property: str
    key: str
    entity: Entity | None = None
    year: int | None = None


def triples_of(facts: Facts) -> Iterator[Triple]:
    """Strings are left out, and a date becomes a month and a year."""
    for name in facts.item.properties:
        for statement in facts.offered(name):
            value, key = statement.value, facts.key(statement.value)
            match value:
                case Reference():
                    yield Triple(name, key, name, key, facts.target(statement))
                case Time() if value.precision >= Precision.YEAR:
                    if value.month:
                        yield Triple(f"{name}Month", str(value.month), name, key)
                    yield Triple(f"{name}Year", YEAR, name, key, year=value.year)
                case Quantity():
                    yield Triple(name, NUMBER, name, key)


def type_of(entity: Entity | None) -> str:
    """P31 stands for DBpedia's instance type."""
    return next((f"<{each}>" for each in entity.linked(wd.INSTANCE_OF)), UNTYPED) if entity else UNTYPED


class Dictionary(msgspec.Struct, frozen=True):
    # The frequent predicates, each with the share of its triples that training sentences mention.
    predicates: dict[str, float]
    objects: frozenset[str]
    fewest: int
    most: int

    @classmethod
    def learn(cls, items: Iterable[tuple[Sequence[Triple], set[str]]], system: System) -> Self:
        """Each item comes with the keys of the values that its sentence mentions."""
        predicates, mentioned, objects, sizes = Counter[str](), Counter[str](), Counter[str](), []
        types: dict[str, str] = {}
        for triples, said in items:
            sizes.append(len(triples))
            predicates.update(each.predicate for each in triples)
            mentioned.update(each.predicate for each in triples if each.key in said)
            objects.update(each.object for each in triples)
            types |= {each.object: type_of(each.entity) for each in triples if each.object[0] == "Q"}
        # 5.2.2 and equation 5.10; for the pointer-generator, 7.3.1 and equation 7.13.
        least, reach = (30, 2.0) if system.points else (20, 1.5)
        for key, kind in types.items():
            if objects[key] < least:
                objects[kind] += objects[key]
        deviation = pstdev(sizes)
        return cls(
            {name: round(mentioned[name] / count, 4) for name, count in sorted(predicates.items()) if count >= least},
            frozenset(name for name, count in objects.items() if count >= least),
            # Chapter 6, and so its baselines, takes only the upper bound (6.2).
            math.floor(min(sizes) + 0.25 * deviation) if system.placeholders in ("property-type", "copy") else 1,
            max(1, math.floor(fmean(sizes) + reach * deviation)),
        )

    def chosen(self, triples: Iterable[Triple]) -> list[Triple]:
        """Those of the predicates that sentences mention most come first.

        Section 6.2 puts first those that the item's own sentence mentions, which no unwritten article has.
        """
        known = sorted((each for each in triples if each.predicate in self.predicates), key=self._priority)
        if len(known) > self.most:
            known = list({(each.predicate, each.object): each for each in known}.values())
        return known[: self.most]

    def symbol(self, triple: Triple, system: System) -> str:
        if triple.object in self.objects or triple.object[0] != "Q":
            return triple.object
        # Chapter 6 has no instance types.
        kind = type_of(triple.entity) if system.placeholders in ("property-type", "copy") else RESOURCE
        return kind if kind in self.objects or kind == UNTYPED else RESOURCE

    def _priority(self, triple: Triple) -> tuple[float, str]:
        return -self.predicates[triple.predicate], triple.predicate
