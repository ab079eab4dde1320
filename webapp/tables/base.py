"""What all tables share."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, MetaData
from sqlalchemy.orm import DeclarativeBase

from webapp.database.columns import BYTES, MOMENT, TEXT, short_text

MAX_CODE_LENGTH = 24
ENTITY_ID, LANGUAGE, DIGEST, MODEL_ID = short_text(24), short_text(MAX_CODE_LENGTH), short_text(32), short_text(64)


def now() -> datetime:
    """UTC without its zone, which is what every database can store."""
    return datetime.now(UTC).replace(tzinfo=None)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: TEXT,
        datetime: MOMENT,
        bytes: BYTES,
        list[dict[str, int]]: JSON,
    }
