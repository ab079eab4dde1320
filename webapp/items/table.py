"""An item's statements in words, for the page and the API."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

import msgspec

from generator.languages import Language
from generator.languages.dates import write_date, write_number
from generator.wikidata.entities import Entity, Snaks, Statement
from generator.wikidata.values import Absent, Coordinate, Quantity, Reference, Text, Time, Value, value_key
from webapp.items.store import Labels

_LABELLED = re.compile(r"[QP][1-9][0-9]{0,17}")
# What a reader looks for first: what it is, then who, when and where. The rest keep Wikidata's order.
_FIRST = (
    "P31 P279 P225 P105 P171 P21 P27 P106 P569 P19 P570 P20 P17 P131 P30 P36 P1082 "
    "P495 P577 P57 P50 P175 P178 P170 P86 P571 P576"
).split()


class Detail(msgspec.Struct, frozen=True, gc=False):
    """A property and a value. A language is given where a text may be in another than the page's."""

    property: str
    property_label: str
    property_language: str | None
    value: str
    text: str
    language: str | None
    datatype: str | None = None


class Fact(Detail, frozen=True, gc=False):
    qualifiers: tuple[Detail, ...] = ()
    references: tuple[tuple[Detail, ...], ...] = ()


def statements_of(item: Entity) -> list[Statement]:
    return [statement for each in dict.fromkeys([*_FIRST, *item.properties]) for statement in item.statements(each)]


def named_in(statements: Sequence[Statement]) -> list[str]:
    """The entities whose labels the table needs, the most visible first."""
    visible = sorted(statements, key=lambda each: each.datatype == "external-id")
    pairs = chain(
        ((each.property, each.value) for each in visible),
        (pair for each in visible for snaks in (each.qualifiers, *each.sources) for pair in _pairs(snaks)),
    )
    named = []
    for property_id, value in pairs:
        named.append(property_id)
        if isinstance(value, Reference):
            named.append(value.id)
        elif isinstance(value, Quantity) and value.unit:
            named.append(value.unit)
    # Lexemes have no labels, and a malformed id would fail its whole batch.
    return [each for each in dict.fromkeys(named) if _LABELLED.fullmatch(each)]


class Table:
    def __init__(self, language: Language, labels: Labels) -> None:
        self.language, self.labels = language, labels
        # An item's references repeat the same few works and dates.
        self._detail = cache(lambda property_id, value: Detail(*self._fields(property_id, value)))

    def fact(self, statement: Statement) -> Fact:
        return Fact(
            *self._fields(statement.property, statement.value),
            statement.datatype,
            self._details(statement.qualifiers),
            tuple(filter(None, map(self._details, statement.sources))),
        )

    def _details(self, snaks: Snaks) -> tuple[Detail, ...]:
        return tuple([self._detail(property_id, value) for property_id, values in snaks.items() for value in values])

    def _fields(self, property_id: str, value: Value) -> tuple[str, str, str | None, str, str, str | None]:
        key = self.labels.get(value.id, (value.id,))[0] if isinstance(value, Reference) else value_key(value)
        return property_id, *self._label(property_id), key, *self._written(value)

    def _label(self, entity_id: str) -> tuple[str, str | None]:
        current, term = self.labels.get(entity_id, (entity_id, None))
        return (term.value, term.language) if term else (current, None)

    def _written(self, value: Value) -> tuple[str, str | None]:
        language = self.language
        match value:
            case Reference():
                return self._label(value.id)
            case Text():
                return value.text, value.language
            case Time():
                date = write_date(value, language)
                return language.dates.julian.format(date) if value.julian and value.day else date, language.code
            case Quantity():
                unit = f" {self._label(value.unit)[0]}" if value.unit else ""
                return write_number(value.amount, language) + unit, language.code
            case Coordinate():
                return f"{value.latitude:.5f}, {value.longitude:.5f}", None
            case Absent():
                return language.absent[value.value], language.code


def _pairs(snaks: Snaks) -> Iterator[tuple[str, Value]]:
    return ((property_id, value) for property_id, values in snaks.items() for value in values)
