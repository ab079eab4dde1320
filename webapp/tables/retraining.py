"""Models, which of them serve, and the jobs that make them."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from webapp.database.columns import short_text
from webapp.tables.base import DIGEST, LANGUAGE, MODEL_ID, Base, now


class StoredModel(Base):
    __tablename__ = "models"

    id: Mapped[str] = mapped_column(MODEL_ID, primary_key=True)
    language: Mapped[str] = mapped_column(LANGUAGE)
    added: Mapped[datetime] = mapped_column(default=now)
    # Copies of what its files say, for lists.
    settings: Mapped[dict[str, Any]] = mapped_column(JSON)
    scores: Mapped[dict[str, Any]] = mapped_column(JSON)


class ModelPart(Base):
    """A stretch of one of a model's files."""

    __tablename__ = "model_parts"

    model: Mapped[str] = mapped_column(ForeignKey("models.id"), primary_key=True)
    name: Mapped[str] = mapped_column(short_text(64), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    data: Mapped[bytes]


class StoredComparison(Base):
    """The latest one of two models."""

    __tablename__ = "comparisons"

    candidate: Mapped[str] = mapped_column(MODEL_ID, primary_key=True)
    live: Mapped[str] = mapped_column(MODEL_ID, primary_key=True)
    corpus: Mapped[str]
    made: Mapped[datetime]
    content: Mapped[bytes]


class Promotion(Base):
    """A language's live model is that of its last promotion that has not been undone."""

    __tablename__ = "promotions"

    id: Mapped[int] = mapped_column(primary_key=True)
    language: Mapped[str] = mapped_column(LANGUAGE)
    model: Mapped[str] = mapped_column(ForeignKey("models.id"))
    made: Mapped[datetime] = mapped_column(default=now)
    forced: Mapped[bool]
    undone: Mapped[datetime | None]


class Trial(Base):
    __tablename__ = "trials"

    language: Mapped[str] = mapped_column(LANGUAGE, primary_key=True)
    model: Mapped[str] = mapped_column(ForeignKey("models.id"))
    # In per cent of editors.
    share: Mapped[int]
    since: Mapped[datetime]


class Job(Base):
    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(short_text(16))
    language: Mapped[str] = mapped_column(LANGUAGE)
    order: Mapped[bytes]
    created: Mapped[datetime] = mapped_column(default=now)
    state: Mapped[str] = mapped_column(short_text(16), index=True)
    # Drawn by the worker that takes the job. Only a write that names it counts.
    lease: Mapped[str | None] = mapped_column(DIGEST)
    heartbeat: Mapped[datetime | None]
    deaths: Mapped[int] = mapped_column(default=0)
    stage: Mapped[str | None] = mapped_column(short_text(16))
    done: Mapped[int] = mapped_column(BigInteger, default=0)
    total: Mapped[int | None] = mapped_column(BigInteger)
    # Each epoch's number, and its loss on training and on validation.
    epochs: Mapped[list[list[float]]] = mapped_column(JSON, default=list)
    log: Mapped[str] = mapped_column(default="")
    # The name of the corpus or the id of the model that it made.
    product: Mapped[str | None] = mapped_column(short_text(64))
    problem: Mapped[str | None]
