"""The sample items, which let Germo work with no network."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from generator.wikidata.entities import Entity

_LANGUAGES = ("en", "eo", "ar")
_DATE = re.compile(r"(\d{4})(?:-(\d\d)-(\d\d))?")


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    labels: tuple[str, str, str]
    description: str = ""
    facts: dict[str, list[str]] = {}


class _File(msgspec.Struct):
    items: dict[str, _Entry]
    values: dict[str, _Entry]


@cache
def _file() -> _File:
    return msgspec.toml.decode((files("webapp.items") / "samples.toml").read_bytes(), type=_File)


def sample_ids() -> list[str]:
    return list(_file().items)


@cache
def sample_entities() -> dict[str, Entity]:
    """The samples and all that their facts name. They go through Wikidata's JSON like any other entity."""
    return {key: Entity(_document(key, entry)) for key, entry in (_file().values | _file().items).items()}


def _document(entity_id: str, entry: _Entry) -> bytes:
    labels = {code: {"language": code, "value": text} for code, text in zip(_LANGUAGES, entry.labels, strict=True)}
    descriptions = {"en": {"language": "en", "value": entry.description}} if entry.description else {}
    claims = {key: [{"mainsnak": _snak(value)} for value in values] for key, values in entry.facts.items()}
    return msgspec.json.encode({"id": entity_id, "labels": labels, "descriptions": descriptions, "claims": claims})


def _snak(value: str) -> dict[str, Any]:
    content: Any = value
    datatype = "string"
    if re.fullmatch(r"Q\d+", value):
        datatype, content = "wikibase-item", {"id": value}
    elif date := _DATE.fullmatch(value):
        stamp = "+{}-{}-{}T00:00:00Z".format(*date.groups("00"))
        datatype, content = "time", {"time": stamp, "precision": 11 if date[2] else 9}
    return {"snaktype": "value", "datatype": datatype, "datavalue": {"value": content}}
