"""One entity's JSON, as the API, Special:EntityData and the dumps all give it."""

import copy
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, TypeVar

import msgspec

from generator.errors import UNDECODABLE, InputError
from generator.wikidata.values import Absent, Reference, Value, read_value

_ITEM_ID = re.compile(r"Q[1-9][0-9]{0,17}")
_EntityId = Annotated[str, msgspec.Meta(pattern=r"^[A-Z]([0-9]{1,18}|[0-9]{1,14}-[FS][0-9]{1,6})\Z")]
_T = TypeVar("_T")

Snaks = Mapping[str, tuple[Value, ...]]


def item_id(text: str) -> str:
    """The item id in what someone typed."""
    candidate = text.strip().upper()
    if not _ITEM_ID.fullmatch(candidate):
        raise InputError(f"{text[:40]!r} is not an item id. An id is Q and a number, such as Q42.")
    return candidate


class Term(msgspec.Struct, frozen=True, gc=False):
    """A label, alias or description, with the language that it is really in."""

    language: str
    value: str


# PHP writes an empty map as [], so each map below may be a list of nothing.
_Empty = Annotated[list[None], msgspec.Meta(max_length=0)]


class _DataValue(msgspec.Struct, gc=False):
    value: Any = None
    type: str | None = None


class _Snak(msgspec.Struct, gc=False, omit_defaults=True):
    snaktype: str
    property: str | None = None
    datatype: str | None = None
    datavalue: _DataValue | None = None


class _Source(msgspec.Struct, gc=False):
    snaks: dict[str, list[_Snak]] | _Empty = {}


class _Statement(msgspec.Struct, gc=False):
    mainsnak: _Snak
    rank: str = "normal"
    qualifiers: dict[str, list[_Snak]] | _Empty = {}
    references: list[_Source] = []


class _Sitelink(msgspec.Struct, gc=False):
    title: str


class _Redirect(msgspec.Struct, gc=False):
    source: _EntityId = msgspec.field(name="from")


class _Document(msgspec.Struct, gc=False):
    id: _EntityId
    lastrevid: int = 0
    redirects: _Redirect | None = None
    labels: dict[str, Term] | _Empty = {}
    descriptions: dict[str, Term] | _Empty = {}
    aliases: dict[str, list[Term]] | _Empty = {}
    sitelinks: dict[str, _Sitelink] | _Empty = {}
    claims: dict[str, list[msgspec.Raw]] | _Empty = {}


_decode_document = msgspec.json.Decoder(_Document).decode
_decode_statement = msgspec.json.Decoder(_Statement).decode


@dataclass(frozen=True)
class Statement:
    property: str
    datatype: str | None
    value: Value
    _json: _Statement

    @cached_property
    def qualifiers(self) -> Snaks:
        return _read_snaks(self._json.qualifiers)

    @cached_property
    def sources(self) -> tuple[Snaks, ...]:
        """What Wikidata calls references."""
        return tuple(_read_snaks(source.snaks) for source in self._json.references)

    def unsourced(self, *, counted: bool) -> dict[str, object]:
        """Its JSON without references. If they are `counted`, each stays as an empty one."""
        parts = {"qualifiers": self._json.qualifiers, "references": [_Source()] * len(self._json.references) * counted}
        return {"mainsnak": self._json.mainsnak, "rank": self._json.rank} | {k: v for k, v in parts.items() if v}


class Entity:
    """An item or property. Statements are read on first use, as most of a live item's are never needed."""

    def __init__(self, document: bytes) -> None:
        """Raises msgspec.DecodeError if the document is not an entity."""
        parsed = _decode_document(document)
        self.document = document
        self.id = parsed.id
        self.revision = parsed.lastrevid
        self.merged_from = parsed.redirects.source if parsed.redirects else None
        self.labels = _map(parsed.labels)
        self.descriptions = _map(parsed.descriptions)
        self.aliases = _map(parsed.aliases)
        self.sitelinks = {site: link.title for site, link in _map(parsed.sitelinks).items()}
        self._claims = _map(parsed.claims)
        self._best: dict[str, tuple[Statement, ...]] = {}

    def __repr__(self) -> str:
        return f"<Entity {self.id}>"

    @property
    def properties(self) -> list[str]:
        return list(self._claims)

    @property
    def statement_count(self) -> int:
        return sum(map(len, self._claims.values()))

    def label(self, languages: Iterable[str]) -> Term | None:
        return first_term(self.labels, languages)

    def description(self, languages: Iterable[str]) -> Term | None:
        return first_term(self.descriptions, languages)

    def labelled(self, term: Term) -> "Entity":
        """A copy that has this label."""
        twin = copy.copy(self)
        twin.labels = self.labels | {term.language: term}
        return twin

    def statements(self, property_id: str) -> tuple[Statement, ...]:
        """The preferred statements if there are any, else the normal ones. Never a deprecated one."""
        if property_id not in self._claims:
            return ()
        if property_id not in self._best:
            self._best[property_id] = _best_rank(property_id, self._claims[property_id])
        return self._best[property_id]

    def values(self, property_id: str, kind: type[_T]) -> list[_T]:
        return [each.value for each in self.statements(property_id) if isinstance(each.value, kind)]

    def linked(self, property_id: str) -> list[str]:
        """The ids of the entities that a property leads to."""
        return [reference.id for reference in self.values(property_id, Reference)]


def first_term(terms: Mapping[str, Term], languages: Iterable[str]) -> Term | None:
    """The term in the first of `languages` that has one.

    The API's own fallback files English under the code that was asked for, so keys are not trusted.
    """
    languages = list(languages)
    found = [terms[code] for code in languages if code in terms and terms[code].value.strip()]
    return next((term for code in languages for term in found if term.language == code), None)


def _map(field: dict[str, _T] | list[None]) -> dict[str, _T]:
    return field if isinstance(field, dict) else {}


def _best_rank(property_id: str, documents: list[msgspec.Raw]) -> tuple[Statement, ...]:
    by_rank: dict[str, list[_Statement]] = {}
    for document in documents:
        try:
            statement = _decode_statement(document)
        except UNDECODABLE:
            continue
        by_rank.setdefault(statement.rank, []).append(statement)
    return tuple(
        Statement(property_id, statement.mainsnak.datatype, value, statement)
        for statement in by_rank.get("preferred") or by_rank.get("normal", [])
        if (value := _read_snak(statement.mainsnak)) is not None
    )


def _read_snak(snak: _Snak) -> Value | None:
    if snak.snaktype in ("somevalue", "novalue"):
        return Absent(snak.snaktype)
    return read_value(snak.datatype, snak.datavalue.value) if snak.datavalue else None


def _read_snaks(snaks: dict[str, list[_Snak]] | list[None]) -> Snaks:
    return {
        key: values for key, group in _map(snaks).items() if (values := tuple(filter(None, map(_read_snak, group))))
    }
