"""Finished edits and studies."""

from datetime import datetime

from sqlalchemy import JSON, Double, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.database.columns import short_text
from webapp.tables.base import DIGEST, ENTITY_ID, LANGUAGE, MODEL_ID, Base, now

MAX_FATES_LENGTH = 400
TALLIED_BY = ("month", "language", "model", "topic", "study", "category", "band")


class FinishedEdit(Base):
    """What research counts: a draft's last finished revision, a study's answer or an uploaded pair.

    The texts lie apart, so that filtering reads short rows.
    """

    __tablename__ = "edits"
    # Each holds all that one of the dashboard's queries reads, in the order of its groups, so nothing is sorted.
    __table_args__ = (
        Index("ix_edits_tallies", *TALLIED_BY, "withdrawn", "uploaded", "finished", "score", "unmodified"),
        Index("ix_edits_fates", "fates", "withdrawn", "uploaded", "language", "model", "topic", "study", "finished"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    # The draft's id, or a random one where there is no draft.
    key: Mapped[str] = mapped_column(DIGEST, unique=True)
    editor: Mapped[str] = mapped_column(DIGEST, index=True)
    withdrawn: Mapped[bool]
    finished: Mapped[datetime]
    month: Mapped[str] = mapped_column(short_text(7))
    language: Mapped[str] = mapped_column(LANGUAGE)
    item: Mapped[str] = mapped_column(ENTITY_ID)
    topic: Mapped[str] = mapped_column(short_text(16))
    # Empty where a study showed no sentence.
    model: Mapped[str] = mapped_column(MODEL_ID)
    study: Mapped[str | None] = mapped_column(ForeignKey("studies.id"), index=True)
    uploaded: Mapped[bool]
    score: Mapped[float | None] = mapped_column(Double)
    category: Mapped[str | None] = mapped_column(short_text(2))
    # The score in tenths, from 0 to 9.
    band: Mapped[int | None]
    unmodified: Mapped[float | None] = mapped_column(Double)
    # What became of each fact's mention, as "P17:kept P31:changed".
    fates: Mapped[str] = mapped_column(short_text(MAX_FATES_LENGTH))

    texts: Mapped["EditTexts"] = relationship(cascade="all, delete-orphan", passive_deletes=True)


class EditTexts(Base):
    __tablename__ = "edit_texts"

    id: Mapped[int] = mapped_column(ForeignKey("edits.id", ondelete="CASCADE"), primary_key=True)
    generated: Mapped[str | None]
    edited: Mapped[str]
    method: Mapped[int]
    wording: Mapped[int | None]
    revision: Mapped[int | None]
    seconds: Mapped[float | None] = mapped_column(Double)


class Study(Base):
    __tablename__ = "studies"

    # Random, as it is also the link by which people join.
    id: Mapped[str] = mapped_column(DIGEST, primary_key=True)
    title: Mapped[str]
    kind: Mapped[str] = mapped_column(short_text(16))
    # Null for an upload, whose rows give their own.
    language: Mapped[str | None] = mapped_column(LANGUAGE)
    created: Mapped[datetime] = mapped_column(default=now)
    is_open: Mapped[bool]
    instructions: Mapped[str] = mapped_column(default="")
    seed: Mapped[int] = mapped_column(default=0)
    tasks_each: Mapped[int] = mapped_column(default=0)
    lowest: Mapped[int] = mapped_column(default=0)
    highest: Mapped[int] = mapped_column(default=0)


class Task(Base):
    """One sentence, or one item with none, frozen as participants see it."""

    __tablename__ = "tasks"

    id: Mapped[int] = mapped_column(primary_key=True)
    study: Mapped[str] = mapped_column(ForeignKey("studies.id"), index=True)
    # Tasks of one unit are the same item under different conditions. Nobody gets two of them.
    unit: Mapped[int]
    language: Mapped[str] = mapped_column(LANGUAGE)
    condition: Mapped[str] = mapped_column(short_text(64))
    content: Mapped[bytes]


class Participant(Base):
    __tablename__ = "participants"
    __table_args__ = (UniqueConstraint("study", "number"), UniqueConstraint("editor", "study"))

    id: Mapped[int] = mapped_column(primary_key=True)
    study: Mapped[str] = mapped_column(ForeignKey("studies.id"))
    number: Mapped[int]
    editor: Mapped[str] = mapped_column(DIGEST)
    consented: Mapped[datetime] = mapped_column(default=now)
    experience: Mapped[str] = mapped_column(short_text(16))


class Assignment(Base):
    __tablename__ = "assignments"

    participant_id: Mapped[int] = mapped_column(ForeignKey("participants.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"))
    shown: Mapped[datetime | None]
    seconds: Mapped[float | None] = mapped_column(Double)
    # By criterion. Null until it is answered.
    answers: Mapped[dict[str, float] | None] = mapped_column(JSON(none_as_null=True))

    participant: Mapped[Participant] = relationship()
    task: Mapped[Task] = relationship()
