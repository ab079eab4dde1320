"""Saving and reading drafts as JSON."""

from typing import Annotated

import msgspec
from flask import Blueprint, Response, request

from reuse_metrics import Reuse
from webapp.drafts.desk import Edit, current_desk, reuse_of
from webapp.drafts.form import MAX_REVISION
from webapp.openapi import operation
from webapp.responses import as_json, json_body
from webapp.tables import Revision

blueprint = Blueprint("drafts_api", __name__, url_prefix="/api/v1/drafts")


class NewDraft(msgspec.Struct):
    summary: str
    text: str
    finished: bool = False
    wording: int | None = None


class NewRevision(msgspec.Struct):
    text: str
    base_revision: Annotated[int, msgspec.Meta(ge=0, le=MAX_REVISION)]
    finished: bool = False
    summary: str | None = None
    wording: int | None = None


class Receipt(msgspec.Struct):
    id: str
    revision: int
    reuse: Reuse | None


class SavedDraft(Receipt):
    summary: str
    wording: int | None
    text: str
    finished: bool


@blueprint.post("")
@operation(Receipt, status=201, body=NewDraft)
def create_draft() -> Response:
    """Make a new draft."""
    return as_json(Receipt(*_receipt(current_desk().create(_edit(json_body(NewDraft))))), 201)


@blueprint.put("/<draft_id>")
@operation(Receipt, body=NewRevision)
def revise_draft(draft_id: str) -> Response:
    """Add a revision to a draft. A stale base gives 409."""
    body = json_body(NewRevision)
    return as_json(Receipt(*_receipt(current_desk().revise(draft_id, body.base_revision, _edit(body)))))


@blueprint.get("/<draft_id>")
@operation(SavedDraft)
def read_draft(draft_id: str) -> Response:
    """Read a draft's last revision."""
    last = current_desk().open(draft_id)
    return as_json(SavedDraft(*_receipt(last), last.summary_id, last.wording, last.text, last.finished))


def _edit(body: NewDraft | NewRevision) -> Edit:
    return Edit(body.text, body.finished, body.summary, body.wording, request.headers.get("Idempotency-Key"))


def _receipt(revision: Revision) -> tuple[str, int, Reuse | None]:
    return revision.draft_id, revision.number, reuse_of(revision)
