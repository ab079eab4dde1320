"""Generated items of a chosen size, shaped like live ones."""

import json
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

Document = dict[str, Any]
_PROPERTIES, _VALUES = 120, 400


def _snak(datatype: str, value: object) -> Document:
    return {"snaktype": "value", "datatype": datatype, "datavalue": {"value": value}}


def _link(item: str) -> Document:
    return _snak("wikibase-item", {"id": item})


def _date(year: int) -> Document:
    return _snak("time", {"time": f"+{year}-03-{1 + year % 28:02d}T00:00:00Z", "precision": 11})


def _labelled(entity_id: str, number: int) -> Document:
    texts = {"eo": f"Nomo{'abcdefghij'[number % 10]} Bo", "ar": "سلمى نور", "en": f"Name {number}"}
    return {"id": entity_id, "labels": {code: {"language": code, "value": text} for code, text in texts.items()}}


def person(number: int, statements: int) -> Document:
    """Of her further statements a third are identifiers, a third have a qualifier and half have a reference."""
    main = {"P31": "Q5", "P21": "Q6581072", "P27": "Q79", "P106": "Q49757", "P19": "Q85", "P20": "Q84"}
    claims = {key: [{"mainsnak": _link(value)}] for key, value in main.items()}
    claims |= {key: [{"mainsnak": _date(year + number % 40)}] for key, year in (("P569", 1880), ("P570", 1960))}
    for index, statement in enumerate(islice(_further(), max(statements - len(claims), 0))):
        claims.setdefault(f"P{20000 + index % _PROPERTIES}", []).append(statement)
    return _labelled(f"Q{800_000_000 + number}", number) | {"claims": claims, "lastrevid": 1}


def _further() -> Iterator[Document]:
    for index in count():
        value = _link(f"Q{900_000_000 + index % _VALUES}")
        source = {
            "snaks": {"P248": [value], "P813": [_date(2020)], "P854": [_snak("url", f"https://example.org/{index}")]}
        }
        yield {
            "mainsnak": _snak("external-id", str(index)) if index % 3 == 0 else value,
            "qualifiers": {"P585": [_date(1900 + index % 99)]} if index % 3 == 1 else {},
            "references": [source] if index % 2 else [],
        }


def as_lines(people: list[Document]) -> str:
    """The people, and the labels of all that they name."""
    named = [f"P{20000 + each}" for each in range(_PROPERTIES)] + [f"Q{900_000_000 + each}" for each in range(_VALUES)]
    return "\n".join(map(json.dumps, [*people, *(_labelled(key, number) for number, key in enumerate(named))]))
