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

from generator.errors import UNDECODABLE, InputError
from generator.wikidata.entities import Entity

# Wikibase refuses entities above 3 MB, so this holds any line and any answer of the API.
MAX_DOCUMENT_BYTES, MAX_VALUES = 256 * 2**20, 12_000_000
MAX_ENTITY_BYTES, MAX_STATEMENTS = 32 * 2**20, 20_000
_MAX_BLANK_BYTES = 2**20
_BUFFER_BYTES = 2**20


class _TooLargeError(msgspec.ValidationError):
    pass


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
        except UNDECODABLE as error:
            where = f", line {line}" if line else ""
            cause = error if isinstance(error, _TooLargeError) else f"not Wikidata entity JSON in UTF-8 ({error})"
            raise InputError(f"{path}{where}: {cause}.") from error
    if not found:
        raise InputError(f"{path}: holds no entities.")


def parse_entities(document: bytes, depth: int = 2) -> Iterator[Entity]:
    """The entities in one JSON document: an entity, a list of them, or an answer of the API."""
    envelope = _decode_envelope(document)
    members = envelope if isinstance(envelope, list) else envelope.entities
    if members is not None:
        if not depth:
            raise msgspec.ValidationError("its lists are nested too deeply")
        for member in members.values() if isinstance(members, dict) else members:
            yield from parse_entities(bytes(member), depth - 1)
    elif isinstance(envelope, _Envelope) and envelope.missing is msgspec.UNSET:
        yield parse_entity(document)


def parse_entity(document: bytes) -> Entity:
    """One that comes from outside, and so is checked."""
    if len(document) > MAX_ENTITY_BYTES:
        raise _TooLargeError(f"an entity is over the limit of {MAX_ENTITY_BYTES >> 20} MB")
    # Statements are read only on first use, and one with a stray byte would then be passed over unnoticed.
    document.decode()
    if (entity := Entity(document)).statement_count > MAX_STATEMENTS:
        raise _TooLargeError(f"{entity.id} is over the limit of {MAX_STATEMENTS:,} statements")
    return entity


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
    lines, head = _lines(file), []
    # Two lines decide, so that one damaged line does not make a dump look like a single document.
    contents: list[bytes] = []
    for number, line, content in lines:
        head.append((number, line, content))
        if content:
            contents.append(content)
        if len(contents) == 2:
            break
    is_whole = any(each.startswith(b"{") and each.endswith(b"}") for each in contents)
    if is_whole and not contents[0].endswith((b"[", b"{")):
        for number, line, content in chain(head, lines):
            if content:
                if not line.endswith(b"\n") and not content.endswith(b"}"):
                    raise EOFError(f"it ends within line {number}")
                yield number, content
    elif contents:
        yield None, b"".join(line for _, line, _ in head) + _within_limit(file.read(MAX_DOCUMENT_BYTES + 1))


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes, bytes]]:
    """Each with its number, and with what it holds beside a dump's brackets and commas."""
    blank = 0
    for number, line in enumerate(iter(lambda: _within_limit(file.readline(MAX_DOCUMENT_BYTES + 1)), b""), start=1):
        line = line.removeprefix(codecs.BOM_UTF8) if number == 1 else line
        content = line.strip(b", \t\r\n")
        content = b"" if content in (b"[", b"]") else content
        # A few kilobytes can decompress to gigabytes of nothing.
        if (blank := 0 if content else blank + len(line)) > _MAX_BLANK_BYTES:
            raise OSError(f"over {_MAX_BLANK_BYTES >> 20} MB of blank lines end at line {number}")
        yield number, line, content


def _within_limit(document: bytes) -> bytes:
    if len(document) > MAX_DOCUMENT_BYTES:
        raise OSError(f"a JSON document is over {MAX_DOCUMENT_BYTES >> 20} MB; give one entity a line")
    # A value of two bytes takes sixty when it is read.
    if len(document) > MAX_VALUES and document.count(b",") > MAX_VALUES:
        raise OSError(f"a JSON document has over {MAX_VALUES:,} values; give one entity a line")
    return document
