"""What is known of Wikidata, and the summaries written from it."""

from datetime import datetime

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from webapp.database.columns import PackedJson, short_text, sorted_text
from webapp.tables.base import DIGEST, ENTITY_ID, LANGUAGE, MODEL_ID, Base


class StoredEntity(Base):
    """An entity in Wikidata's own JSON, so that it is read by the same code as a file or the API."""

    __tablename__ = "entities"
    __table_args__ = (Index("ix_entities_kind", "kind", "coverage"),)

    id: Mapped[str] = mapped_column(ENTITY_ID, primary_key=True)
    # Null if Wikidata said that there is no such entity.
    document: Mapped[bytes | None] = mapped_column(PackedJson)
    # Null for a corpus's fragment, which any live copy should replace.
    fetched: Mapped[datetime | None]
    # For suggesting work: a kind, the number of sitelinks, and their sites with a space around each.
    kind: Mapped[str | None] = mapped_column(short_text(16))
    coverage: Mapped[int] = mapped_column(default=0)
    sites: Mapped[str] = mapped_column(default="")


class Merge(Base):
    __tablename__ = "merges"

    source: Mapped[str] = mapped_column(ENTITY_ID, primary_key=True)
    target: Mapped[str] = mapped_column(ENTITY_ID)


class Label(Base):
    """Kept apart, as a table of facts names hundreds of entities and needs nothing else of them."""

    __tablename__ = "labels"

    entity: Mapped[str] = mapped_column(ENTITY_ID, primary_key=True)
    language: Mapped[str] = mapped_column(LANGUAGE, primary_key=True)
    text: Mapped[str]
    search_key: Mapped[str] = mapped_column(sorted_text(100), index=True)


class Note(Base):
    """Something that all workers should know until a given time: a query's answer, or that a site wants a pause."""

    __tablename__ = "notes"

    name: Mapped[str] = mapped_column(short_text(64), primary_key=True)
    content: Mapped[bytes]
    until: Mapped[datetime]


class StoredSummary(Base):
    """A summary and the facts beside it, as shown. The id is their digest, so equal ones are stored once."""

    __tablename__ = "summaries"

    id: Mapped[str] = mapped_column(DIGEST, primary_key=True)
    item: Mapped[str] = mapped_column(ENTITY_ID)
    language: Mapped[str] = mapped_column(LANGUAGE)
    model: Mapped[str] = mapped_column(MODEL_ID)
    topic: Mapped[str] = mapped_column(short_text(16))
    # Why the generator declined, if it did.
    cause: Mapped[str | None] = mapped_column(short_text(32))
    title: Mapped[str]
    content: Mapped[bytes]
    sheet: Mapped[bytes] = mapped_column(deferred=True)
    last_shown: Mapped[datetime] = mapped_column(index=True)
