"""Saving and reading drafts as JSON."""

from typing import Annotated

import msgspec
from flask import Blueprint, Response, request

from webapp.drafts.desk import Edit, current_desk, reuse_of
from webapp.drafts.form import MAX_REVISION
from webapp.responses import as_json, json_body
from webapp.tables import Revision

blueprint = Blueprint("drafts_api", __name__, url_prefix="/api/v1/drafts")


class _NewDraft(msgspec.Struct):
    summary: str
    text: str
    finished: bool = False
    wording: int | None = None


class _NewRevision(msgspec.Struct):
    text: str
    base_revision: Annotated[int, msgspec.Meta(ge=0, le=MAX_REVISION)]
    finished: bool = False
    summary: str | None = None
    wording: int | None = None


@blueprint.post("")
def create() -> Response:
    return as_json(_receipt(current_desk().create(_edit(json_body(_NewDraft)))), 201)


@blueprint.put("/<draft_id>")
def revise(draft_id: str) -> Response:
    body = json_body(_NewRevision)
    return as_json(_receipt(current_desk().revise(draft_id, body.base_revision, _edit(body))))


@blueprint.get("/<draft_id>")
def read(draft_id: str) -> Response:
    revision = current_desk().open(draft_id)
    content = {"summary": revision.summary_id, "wording": revision.wording}
    return as_json(_receipt(revision) | content | {"text": revision.text, "finished": revision.finished})


def _edit(body: _NewDraft | _NewRevision) -> Edit:
    return Edit(body.text, body.finished, body.summary, body.wording, request.headers.get("Idempotency-Key"))


def _receipt(revision: Revision) -> dict[str, object]:
    return {"id": revision.draft_id, "revision": revision.number, "reuse": reuse_of(revision)}
