"""Entities from files: a dump or JSON Lines, or one JSON document. Any of them may be compressed."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

import indexed_bzip2
import msgspec
from xopen import xopen

from generator.errors import InputError
from generator.wikidata.entities import Entity

# Wikibase refuses entities above 3 MB, so this holds any line and any answer of the API.
MAX_DOCUMENT_BYTES = 256 * 2**20
# What a document that is no entity can raise.
NOT_AN_ENTITY = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_BUFFER_BYTES = 2**20


class _Envelope(msgspec.Struct):
    """Tells an answer of the API or Special:EntityData, and a deleted item, from a plain entity."""

    entities: dict[str, msgspec.Raw] | list[msgspec.Raw] | None = None
    missing: str | bool | msgspec.UnsetType = msgspec.UNSET


_decode_envelope = msgspec.json.Decoder(_Envelope | list[msgspec.Raw]).decode


def read_entities(path: Path) -> Iterator[Entity]:
    """Stream a file's entities. A dump takes constant memory."""
    found = False
    for line, document in read_documents(path):
        try:
            for entity in parse_entities(document):
                found = True
                yield entity
        except NOT_AN_ENTITY as error:
            where = f", line {line}" if line else ""
            raise InputError(f"{path}{where}: not Wikidata entity JSON in UTF-8 ({error}).") from error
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


def read_documents(
    path: Path, threads: int = 1, on_position: Callable[[int], None] = lambda _: None
) -> Iterator[tuple[int | None, bytes]]:
    """Each line with its number if the file has a document a line, else the whole file.

    `on_position` hears now and then how many of the file's own bytes have been read.
    """
    try:
        with _decompressed(path, threads) as (file, position):
            for number, document in _documents(file):
                if number and not number % 256:
                    on_position(position())
                yield number, document
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror or error}). Check the path and the file.") from error
    except Exception as error:
        # Each decompressor has exceptions of its own, with no common base.
        raise InputError(f"{path}: cannot be read, as it is cut short or damaged ({error}). Fetch it again.") from error


@contextmanager
def _decompressed(path: Path, threads: int) -> Iterator[tuple[IO[bytes], Callable[[], int]]]:
    with path.open("rb") as raw:
        if path.suffix == ".bz2" and raw.seekable() and raw.peek(3).startswith(b"BZh"):
            # Several times the standard library's speed on one core, and it can use them all.
            with indexed_bzip2.open(str(path), parallelization=threads) as blocks:
                yield io.BufferedReader(blocks, _BUFFER_BYTES), lambda: int(blocks.tell_compressed()) // 8
        else:
            # One gzip stream can use only one core, but that need not be the reader's.
            with xopen(raw, "rb", threads=int(threads > 1 and path.suffix == ".gz")) as file:
                yield io.BufferedReader(file, _BUFFER_BYTES), raw.tell if raw.seekable() else int  # type: ignore[type-var]


def _documents(file: IO[bytes]) -> Iterator[tuple[int | None, bytes]]:
    lines = enumerate(iter(lambda: _within_limit(file.readline(MAX_DOCUMENT_BYTES + 1)), b""), start=1)
    head, contents = [], []
    # Two lines decide, so that one damaged line does not make a dump look like a single document.
    for number, line in lines:
        head.append((number, line.removeprefix(codecs.BOM_UTF8)))
        if content := _content(head[-1][1]):
            contents.append(content)
        if len(contents) == 2:
            break
    if any(each.startswith(b"{") and each.endswith(b"}") for each in contents) and not contents[0].endswith(
        (b"[", b"{")
    ):
        for number, line in chain(head, lines):
            if content := _content(line):
                if not line.endswith(b"\n") and not content.endswith(b"}"):
                    raise EOFError(f"it ends within line {number}")
                yield number, content
    elif contents:
        yield None, b"".join(line for _, line in head) + _within_limit(file.read(MAX_DOCUMENT_BYTES + 1))


def _content(line: bytes) -> bytes:
    content = line.strip(b", \t\r\n")
    return b"" if content in (b"[", b"]") else content


def _within_limit(document: bytes) -> bytes:
    if len(document) > MAX_DOCUMENT_BYTES:
        raise OSError(f"a JSON document is over {MAX_DOCUMENT_BYTES >> 20} MB; give one entity a line")
    return document
