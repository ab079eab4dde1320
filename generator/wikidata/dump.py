"""Entities from files: a dump or JSON Lines, or one JSON document. Any of them may be compressed."""

import codecs
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import msgspec
from xopen import xopen

from generator.errors import InputError
from generator.wikidata.entities import Entity

# Wikibase refuses entities above 3 MB, so this holds any line and any answer of the API.
MAX_DOCUMENT_BYTES = 256 * 2**20


class _Envelope(msgspec.Struct):
    """Tells an answer of the API or Special:EntityData, and a deleted item, from a plain entity."""

    entities: dict[str, msgspec.Raw] | list[msgspec.Raw] | None = None
    missing: str | bool | msgspec.UnsetType = msgspec.UNSET


_decode_envelope = msgspec.json.Decoder(_Envelope | list[msgspec.Raw]).decode


def read_entities(path: Path) -> Iterator[Entity]:
    """Stream a file's entities. A dump takes constant memory."""
    where, found = "", False
    try:
        with xopen(path, "rb", threads=0) as file:
            for line, document in _documents(file):
                where = f", line {line}" if line else ""
                for entity in parse_entities(document):
                    found = True
                    yield entity
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}{where}: not Wikidata entity JSON in UTF-8 ({error}).") from error
    except Exception as error:
        # Each decompressor that xopen may pick has exceptions of its own, with no common base.
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error}).") from error
    if not found:
        raise InputError(f"{path}: holds no entities.")


def parse_entities(document: bytes) -> Iterator[Entity]:
    """The entities in one JSON document: an entity, a list of them, or an answer of the API."""
    envelope = _decode_envelope(document)
    members = envelope if isinstance(envelope, list) else envelope.entities
    if members is not None:
        for member in members.values() if isinstance(members, dict) else members:
            yield from parse_entities(bytes(member))
    elif isinstance(envelope, _Envelope) and envelope.missing is msgspec.UNSET:
        yield Entity(document)


def _documents(file: IO[bytes]) -> Iterator[tuple[int | None, bytes]]:
    """Each line with its number if the file has an entity a line, else the whole file."""
    lines = enumerate(iter(lambda: _within_limit(file.readline(MAX_DOCUMENT_BYTES + 1)), b""), start=1)
    head = []
    for number, line in lines:
        head.append((number, line.removeprefix(codecs.BOM_UTF8)))
        if first := _content(head[-1][1]):
            break
    else:
        return
    if first.startswith(b"{") and first.endswith(b"}"):
        yield from ((number, content) for number, line in chain(head, lines) if (content := _content(line)))
    else:
        yield None, b"".join(line for _, line in head) + _within_limit(file.read(MAX_DOCUMENT_BYTES + 1))


def _content(line: bytes) -> bytes:
    content = line.strip().removesuffix(b",")
    return b"" if content in (b"[", b"]") else content


def _within_limit(document: bytes) -> bytes:
    if len(document) > MAX_DOCUMENT_BYTES:
        raise OSError(f"a JSON document is over {MAX_DOCUMENT_BYTES >> 20} MB; give one entity a line")
    return document
