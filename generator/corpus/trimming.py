"""Cutting an entity down to what training reads, so that a sentence about it comes out the same."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import msgspec

from generator.templating.tense import SIGNS_OF_TODAY
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity
from generator.wikidata.facts import CHAIN_PROPERTIES, MAX_VALUES, NAMED

# All that is ever asked of a value.
_OF_VALUES = frozenset(
    {*CHAIN_PROPERTIES, wd.SUBCLASS_OF, wd.COUNTRY, wd.TAXON_NAME, wd.FEMALE_FORM, wd.DEMONYM}
    | {wd.DISSOLVED, wd.CLOSED, wd.POPULATION}
)
# No sentence says these. That an item has such a property still helps to rank its occupations.
_UNSAID = frozenset({"external-id", "commonsMedia", "url", "geo-shape", "tabular-data"})
_RANKED_BY_SOURCES = (wd.INSTANCE_OF, wd.OCCUPATION)


class Detail(IntEnum):
    """Each holds all of the one before."""

    LABEL = 1  # a value that the default generator never names
    VALUE = 2  # Its labels stay in every language, to be sought in an item's descriptions.
    ITEM = 3


class Trimmed(NamedTuple):
    id: str
    merged_from: str | None
    revision: int
    detail: Detail
    document: bytes
    # The entities that must come with it.
    needs: dict[str, Detail]
    classes: list[str]
    has_statements: bool


def trim(entity: Entity, detail: Detail, languages: Sequence[str]) -> Trimmed:
    asked = {Detail.ITEM: entity.properties, Detail.VALUE: _OF_VALUES, Detail.LABEL: {wd.INSTANCE_OF}}[detail]
    claims = {each: _statements(entity, each) for each in entity.properties if each in asked}
    codes = languages if detail is Detail.LABEL else entity.labels.keys() | entity.aliases.keys()
    document = {
        "type": "item" if entity.id[0] == "Q" else "property",
        "id": entity.id,
        "lastrevid": entity.revision,
        "labels": {code: term for code, term in entity.labels.items() if code in codes},
        "aliases": {code: terms for code, terms in entity.aliases.items() if code in codes},
        "descriptions": entity.descriptions if detail is Detail.ITEM else {},
        "claims": claims,
    } | ({"redirects": {"from": entity.merged_from, "to": entity.id}} if entity.merged_from else {})
    return Trimmed(
        entity.id,
        entity.merged_from,
        entity.revision,
        detail,
        msgspec.json.encode(document),
        needs=_needs(entity, detail),
        classes=entity.linked(wd.INSTANCE_OF),
        has_statements=any(claims.values()),
    )


def _is_said(entity: Entity, property_id: str) -> bool:
    return any(each.datatype not in _UNSAID for each in entity.statements(property_id))


def _statements(entity: Entity, property_id: str) -> list[object]:
    statements = (
        entity.statements(property_id) if _is_said(entity, property_id) or property_id in SIGNS_OF_TODAY else ()
    )
    return [each.unsourced(counted=property_id in _RANKED_BY_SOURCES) for each in statements]


def _needs(entity: Entity, detail: Detail) -> dict[str, Detail]:
    named = {Detail.ITEM: NAMED, Detail.VALUE: CHAIN_PROPERTIES, Detail.LABEL: ()}[detail]
    said = [each for each in entity.properties if detail is Detail.ITEM and _is_said(entity, each)]
    needs = {key: Detail.LABEL for each in said for key in (each, *entity.linked(each)) if key[0] in "PQ"}
    return needs | {link: Detail.VALUE for each in named for link in entity.linked(each)[:MAX_VALUES]}
