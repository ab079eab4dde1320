"""The values that a statement can have, and how a snak's JSON becomes one."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, IntEnum
from typing import Annotated, Any

import msgspec

_TIMESTAMP = re.compile(r"([+-]\d{1,16})-(0\d|1[0-2])-([0-2]\d|3[01])T")
_Id = Annotated[str, msgspec.Meta(max_length=24)]
_JULIAN = "Q1985786"


class Precision(IntEnum):
    """Wikibase's own numbers. Below these, 0 to 5 run from a billion years to ten thousand."""

    MILLENNIUM = 6
    CENTURY = 7
    DECADE = 8
    YEAR = 9
    MONTH = 10
    DAY = 11


class Absent(Enum):
    UNKNOWN = "somevalue"
    NONE = "novalue"


@dataclass(frozen=True, slots=True)
class Reference:
    """Another entity, by its id."""

    id: str


@dataclass(frozen=True, slots=True)
class Text:
    """A string of any datatype. Only monolingual text has a language."""

    text: str
    language: str | None = None


@dataclass(frozen=True, slots=True, order=True)
class Time:
    """A date in the calendar in which it was given. -44 is 44 BCE; parts finer than the precision are 0."""

    year: int
    month: int = 0
    day: int = 0
    precision: int = Precision.YEAR
    julian: bool = False

    def at_most(self, precision: int) -> "Time":
        precision = min(precision, self.precision)
        month = self.month if precision >= Precision.MONTH else 0
        day = self.day if precision >= Precision.DAY else 0
        return Time(self.year, month, day, precision, self.julian)


@dataclass(frozen=True, slots=True)
class Quantity:
    amount: Decimal
    unit: str | None = None


@dataclass(frozen=True, slots=True)
class Coordinate:
    latitude: float
    longitude: float


Value = Reference | Text | Time | Quantity | Coordinate | Absent

_ENTITY_TYPES = {f"wikibase-{kind}" for kind in ("item", "property", "lexeme", "form", "sense")}
_STRING_TYPES = {"string", "external-id", "url", "commonsMedia", "geo-shape", "tabular-data", "math"}


def read_value(datatype: str | None, content: Any) -> Value | None:
    """The value in a snak's `datavalue.value`; None if its datatype is unknown or it is malformed."""
    try:
        if datatype in _ENTITY_TYPES or datatype == "entity-schema":
            return _reference(content)
        if datatype in _STRING_TYPES:
            return Text(msgspec.convert(content, str))
        match datatype:
            case "monolingualtext":
                return Text(msgspec.convert(content["text"], str), msgspec.convert(content["language"], str))
            case "time":
                return _time(content)
            case "quantity":
                return _quantity(content)
            case "globe-coordinate":
                return Coordinate(float(content["latitude"]), float(content["longitude"]))
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError):
        return None
    return None


def value_key(value: Value) -> str:
    """A short, stable spelling of a value, by which a span points at its fact."""
    match value:
        case Reference():
            return value.id
        case Text():
            return value.text
        case Time():
            return f"{value.year:+05d}-{value.month:02d}-{value.day:02d}"
        case Quantity():
            return f"{value.amount} {value.unit}" if value.unit else str(value.amount)
        case Coordinate():
            return f"{value.latitude},{value.longitude}"
        case Absent():
            return value.value


def _reference(content: dict[str, Any]) -> Reference:
    if "id" in content:
        return Reference(msgspec.convert(content["id"], _Id))
    # Dumps before 2016 give only the number.
    prefix = {"item": "Q", "property": "P"}[content["entity-type"]]
    return Reference(f"{prefix}{int(content['numeric-id'])}")


def _time(content: dict[str, Any]) -> Time | None:
    stamp = _TIMESTAMP.match(content["time"])
    if not stamp:
        return None
    year, month, day = map(int, stamp.groups())
    known = Precision.YEAR if not month else Precision.MONTH if not day else Precision.DAY
    julian = content.get("calendarmodel", "").endswith(_JULIAN)
    return Time(year, month, day, known, julian).at_most(max(0, int(content["precision"])))


def _quantity(content: dict[str, Any]) -> Quantity | None:
    amount, unit = Decimal(content["amount"]), content.get("unit", "1")
    # Wikibase itself takes 127 digits at most.
    if not amount.is_finite() or abs(amount.adjusted()) > 127:
        return None
    return Quantity(amount, None if unit == "1" else unit.rpartition("/")[2])
