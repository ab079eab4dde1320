"""A draft's pages. All of them work without JavaScript."""

from contextlib import suppress

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

import reuse_metrics
from generator.languages import load_language
from webapp.accounts.identity import digest
from webapp.drafts.desk import PAGE_SIZE, Edit, current_desk, reuse_of, sentence_of
from webapp.drafts.form import MAX_REVISION, EditorForm
from webapp.items.placeholder import Placeholder
from webapp.items.summaries import sheet_of, summary_in
from webapp.limits import spend_on_reading
from webapp.services import services

blueprint = Blueprint("drafts", __name__, url_prefix="/drafts")


@blueprint.post("")
def save() -> ResponseReturnValue:
    desk, form = current_desk(), EditorForm.read(request.form)
    finished = request.form.get("action") != "save"
    # The same form sent twice with the same content is a double click.
    key = digest(request.form.get("form_id", ""), form.draft, str(form.base_revision), form.text, str(finished))
    edit = Edit(form.text, finished, form.taken or request.form.get("summary"), form.wording, key)
    revision = None
    # A draft that is out of reach belongs to a session that ended. The text goes into a new one.
    with suppress(NotFound):
        revision = desk.revise(form.draft, form.base_revision, edit) if form.draft else None
    return redirect(url_for(".page", draft_id=(revision or desk.create(edit)).draft_id), 303)


@blueprint.get("/<draft_id>")
def page(draft_id: str) -> ResponseReturnValue:
    revision = current_desk().open(draft_id)
    spend_on_reading(revision.text)
    stored = revision.summary
    g.content_language = stored.language
    reuse, generated = reuse_of(revision), sentence_of(stored, revision.wording)
    return render_template(
        "draft.html",
        language=load_language(stored.language),
        placeholder=Placeholder(stored, summary_in(stored), sheet_of(services().database, stored.id)),
        form=EditorForm.of(revision),
        revision=revision,
        reuse=reuse,
        marked=reuse_metrics.mark(generated, revision.text, reuse) if generated and reuse else None,
    )


@blueprint.get("/<draft_id>/history")
def history(draft_id: str) -> ResponseReturnValue:
    before = min(max(request.args.get("before", MAX_REVISION, type=int), 2), MAX_REVISION)
    revisions = current_desk().history(draft_id, before)
    spend_on_reading(revisions[0].text)
    g.content_language = revisions[0].summary.language
    older = revisions[-1].number if len(revisions) == PAGE_SIZE and revisions[-1].number > 1 else None
    return render_template("history.html", language=load_language(g.content_language), revisions=revisions, older=older)


@blueprint.post("/<draft_id>/history/<int(max=2147483647):number>")
def restore(draft_id: str, number: int) -> ResponseReturnValue:
    current_desk().restore(draft_id, number)
    return redirect(url_for(".page", draft_id=draft_id), 303)
