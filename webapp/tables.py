"""The database's tables. A change here needs a migration; a test holds the two together."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from webapp.database.columns import BYTES, MOMENT, TEXT, PackedJson, short_text, sorted_text

MAX_CODE_LENGTH, MAX_FATES_LENGTH = 24, 400
_ENTITY_ID, _LANGUAGE, _DIGEST, _MODEL_ID = short_text(24), short_text(MAX_CODE_LENGTH), short_text(32), short_text(64)
TALLIED_BY = ("month", "language", "model", "topic", "study", "category", "band")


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


class StoredEntity(Base):
    """An entity in Wikidata's own JSON, so that it is read by the same code as a file or the API."""

    __tablename__ = "entities"
    __table_args__ = (Index("ix_entities_kind", "kind", "coverage"),)

    id: Mapped[str] = mapped_column(_ENTITY_ID, primary_key=True)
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

    source: Mapped[str] = mapped_column(_ENTITY_ID, primary_key=True)
    target: Mapped[str] = mapped_column(_ENTITY_ID)


class Label(Base):
    """Kept apart, as a table of facts names hundreds of entities and needs nothing else of them."""

    __tablename__ = "labels"

    entity: Mapped[str] = mapped_column(_ENTITY_ID, primary_key=True)
    language: Mapped[str] = mapped_column(_LANGUAGE, primary_key=True)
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

    id: Mapped[str] = mapped_column(_DIGEST, primary_key=True)
    item: Mapped[str] = mapped_column(_ENTITY_ID)
    language: Mapped[str] = mapped_column(_LANGUAGE)
    model: Mapped[str] = mapped_column(_MODEL_ID)
    topic: Mapped[str] = mapped_column(short_text(16))
    # Why the generator declined, if it did.
    cause: Mapped[str | None] = mapped_column(short_text(32))
    title: Mapped[str]
    content: Mapped[bytes]
    sheet: Mapped[bytes] = mapped_column(deferred=True)
    last_shown: Mapped[datetime] = mapped_column(index=True)


class Draft(Base):
    __tablename__ = "drafts"

    id: Mapped[str] = mapped_column(_DIGEST, primary_key=True)
    editor: Mapped[str] = mapped_column(_DIGEST, index=True)
    created: Mapped[datetime] = mapped_column(default=now, index=True)
    # The numbers of the last revision, and of the last finished one.
    revision: Mapped[int]
    finished_revision: Mapped[int | None]


class Revision(Base):
    __tablename__ = "revisions"

    draft_id: Mapped[str] = mapped_column(ForeignKey("drafts.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    # An editor who unticks a fact or types a name gets a new summary, so it can change within a draft.
    summary_id: Mapped[str] = mapped_column(ForeignKey("summaries.id"), index=True)
    saved: Mapped[datetime] = mapped_column(default=now)
    text: Mapped[str]
    finished: Mapped[bool]
    # Which of the summary's wordings the editor took, if any. Reuse is then measured against it, else the first.
    wording: Mapped[int | None]
    # Null when there was no sentence to reuse.
    score: Mapped[float | None] = mapped_column(Double)
    category: Mapped[str | None] = mapped_column(short_text(2))
    tiles: Mapped[list[dict[str, int]]]
    method: Mapped[int]
    # The digest of the editor and an Idempotency-Key.
    request: Mapped[str | None] = mapped_column(_DIGEST, unique=True)

    summary: Mapped[StoredSummary] = relationship(lazy="joined", innerjoin=True)


class Account(Base):
    """Someone who signed in, or was granted a role. The id stands where an anonymous editor's digest would."""

    __tablename__ = "accounts"

    id: Mapped[str] = mapped_column(_DIGEST, primary_key=True)
    # Wikimedia's id for them. Until they first sign in there, or if they never will, see `roles`.
    central_id: Mapped[str] = mapped_column(short_text(300), unique=True)
    username: Mapped[str] = mapped_column(short_text(255))
    token: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    role: Mapped[str | None] = mapped_column(short_text(16))
    # The digests of a one-time link and of the token for exports.
    link: Mapped[str | None] = mapped_column(_DIGEST, unique=True)
    link_expires: Mapped[datetime | None]
    api_token: Mapped[str | None] = mapped_column(_DIGEST, unique=True)
    # A cookie names the count at which it signed in, and is void once that has moved on.
    sign_outs: Mapped[int] = mapped_column(default=0, server_default="0")


class OptOut(Base):
    """An editor whose text is not for research."""

    __tablename__ = "opt_outs"

    editor: Mapped[str] = mapped_column(_DIGEST, primary_key=True)


class Publication(Base):
    """The last attempt to publish a draft to one destination. Holding this row is the right to send the edit."""

    __tablename__ = "publications"

    draft_id: Mapped[str] = mapped_column(ForeignKey("drafts.id"), primary_key=True)
    destination: Mapped[str] = mapped_column(short_text(16), primary_key=True)
    attempt: Mapped[str] = mapped_column(_DIGEST)
    started: Mapped[datetime]
    state: Mapped[str] = mapped_column(short_text(16))
    title: Mapped[str]
    refusal: Mapped[str | None]
    linked: Mapped[bool] = mapped_column(default=False)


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
    key: Mapped[str] = mapped_column(_DIGEST, unique=True)
    editor: Mapped[str] = mapped_column(_DIGEST, index=True)
    withdrawn: Mapped[bool]
    finished: Mapped[datetime]
    month: Mapped[str] = mapped_column(short_text(7))
    language: Mapped[str] = mapped_column(_LANGUAGE)
    item: Mapped[str] = mapped_column(_ENTITY_ID)
    topic: Mapped[str] = mapped_column(short_text(16))
    # Empty where a study showed no sentence.
    model: Mapped[str] = mapped_column(_MODEL_ID)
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
    id: Mapped[str] = mapped_column(_DIGEST, primary_key=True)
    title: Mapped[str]
    kind: Mapped[str] = mapped_column(short_text(16))
    # Null for an upload, whose rows give their own.
    language: Mapped[str | None] = mapped_column(_LANGUAGE)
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
    language: Mapped[str] = mapped_column(_LANGUAGE)
    condition: Mapped[str] = mapped_column(short_text(64))
    content: Mapped[bytes]


class Participant(Base):
    __tablename__ = "participants"
    __table_args__ = (UniqueConstraint("study", "number"), UniqueConstraint("editor", "study"))

    id: Mapped[int] = mapped_column(primary_key=True)
    study: Mapped[str] = mapped_column(ForeignKey("studies.id"))
    number: Mapped[int]
    editor: Mapped[str] = mapped_column(_DIGEST)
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


class StoredModel(Base):
    __tablename__ = "models"

    id: Mapped[str] = mapped_column(_MODEL_ID, primary_key=True)
    language: Mapped[str] = mapped_column(_LANGUAGE)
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

    candidate: Mapped[str] = mapped_column(_MODEL_ID, primary_key=True)
    live: Mapped[str] = mapped_column(_MODEL_ID, primary_key=True)
    corpus: Mapped[str]
    made: Mapped[datetime]
    content: Mapped[bytes]


class Promotion(Base):
    """A language's live model is that of its last promotion that has not been undone."""

    __tablename__ = "promotions"

    id: Mapped[int] = mapped_column(primary_key=True)
    language: Mapped[str] = mapped_column(_LANGUAGE)
    model: Mapped[str] = mapped_column(ForeignKey("models.id"))
    made: Mapped[datetime] = mapped_column(default=now)
    forced: Mapped[bool]
    undone: Mapped[datetime | None]


class Trial(Base):
    __tablename__ = "trials"

    language: Mapped[str] = mapped_column(_LANGUAGE, primary_key=True)
    model: Mapped[str] = mapped_column(ForeignKey("models.id"))
    # In per cent of editors.
    share: Mapped[int]
    since: Mapped[datetime]


class Job(Base):
    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(short_text(16))
    language: Mapped[str] = mapped_column(_LANGUAGE)
    order: Mapped[bytes]
    created: Mapped[datetime] = mapped_column(default=now)
    state: Mapped[str] = mapped_column(short_text(16), index=True)
    # Drawn by the worker that takes the job. Only a write that names it counts.
    lease: Mapped[str | None] = mapped_column(_DIGEST)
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
