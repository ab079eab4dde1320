"""Column types that give back exactly what they were given, on every database."""

import re

from isal import isal_zlib
from sqlalchemy import DateTime, Dialect, LargeBinary, String, Text, TypeDecorator
from sqlalchemy.dialects import mysql
from sqlalchemy.types import TypeEngine

BYTES = LargeBinary().with_variant(mysql.MEDIUMBLOB(), "mariadb")
_PACKED_FROM_BYTES = 4096
_ESCAPES = {"\0": "\uffff0", "\uffff": "\uffff1"}
_ORIGINALS = {escape: original for original, escape in _ESCAPES.items()}
_TO_ESCAPE, _ESCAPED = re.compile("|".join(_ESCAPES)), re.compile("|".join(_ORIGINALS))


class _Escaped(TypeDecorator[str]):
    """PostgreSQL's text cannot hold a NUL, so a noncharacter and a digit stand for it. Hence no length is set."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _TO_ESCAPE.sub(lambda match: _ESCAPES[match[0]], value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _ESCAPED.sub(lambda match: _ORIGINALS[match[0]], value)


class PackedJson(TypeDecorator[bytes]):
    """Compressed unless it is short: the largest entities would not fit MariaDB's packets."""

    impl = BYTES
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return isal_zlib.compress(value, 1) if value and len(value) >= _PACKED_FROM_BYTES else value

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        # zlib's header starts with an x, which no JSON does.
        return isal_zlib.decompress(value) if value and value.startswith(b"x") else value


def short_text(length: int) -> TypeEngine[str]:
    return String(length).with_variant(_Escaped(), "postgresql")


def sorted_text(length: int) -> TypeEngine[str]:
    """In the order of code points, so that a range of it is all that has one prefix."""
    return String(length).with_variant(_Escaped(collation="C"), "postgresql")


# MariaDB's own TEXT ends at 64 KB, and its DATETIME at whole seconds.
TEXT = Text().with_variant(_Escaped(), "postgresql").with_variant(mysql.MEDIUMTEXT(), "mariadb")
MOMENT = DateTime().with_variant(mysql.DATETIME(fsp=6), "mariadb")
