"""Editors, their drafts, and what they published."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Double, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.database.columns import short_text
from webapp.tables.base import DIGEST, Base, now
from webapp.tables.items import StoredSummary


class Account(Base):
    """Someone who signed in, or was granted a role. The id stands where an anonymous editor's digest would."""

    __tablename__ = "accounts"

    id: Mapped[str] = mapped_column(DIGEST, primary_key=True)
    # Wikimedia's id for them. Until they first sign in there, or if they never will, see `roles`.
    central_id: Mapped[str] = mapped_column(short_text(300), unique=True)
    username: Mapped[str] = mapped_column(short_text(255))
    token: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    role: Mapped[str | None] = mapped_column(short_text(16))
    # The digests of a one-time link and of the token for exports.
    link: Mapped[str | None] = mapped_column(DIGEST, unique=True)
    link_expires: Mapped[datetime | None]
    api_token: Mapped[str | None] = mapped_column(DIGEST, unique=True)
    # A cookie names the count at which it signed in, and is void once that has moved on.
    sign_outs: Mapped[int] = mapped_column(default=0, server_default="0")


class OptOut(Base):
    """An editor whose text is not for research."""

    __tablename__ = "opt_outs"

    editor: Mapped[str] = mapped_column(DIGEST, primary_key=True)


class Draft(Base):
    __tablename__ = "drafts"

    id: Mapped[str] = mapped_column(DIGEST, primary_key=True)
    editor: Mapped[str] = mapped_column(DIGEST, index=True)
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
    request: Mapped[str | None] = mapped_column(DIGEST, unique=True)

    summary: Mapped[StoredSummary] = relationship(lazy="joined", innerjoin=True)


class Publication(Base):
    """The last attempt to publish a draft to one destination. Holding this row is the right to send the edit."""

    __tablename__ = "publications"

    draft_id: Mapped[str] = mapped_column(ForeignKey("drafts.id"), primary_key=True)
    destination: Mapped[str] = mapped_column(short_text(16), primary_key=True)
    attempt: Mapped[str] = mapped_column(DIGEST)
    started: Mapped[datetime]
    state: Mapped[str] = mapped_column(short_text(16))
    title: Mapped[str]
    refusal: Mapped[str | None]
    linked: Mapped[bool] = mapped_column(default=False)
