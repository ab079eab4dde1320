"""The researcher's dashboard and exports. `accounts.guard` keeps everyone else out."""

from typing import cast, get_args

import msgspec
from flask import Blueprint, Response, render_template, request, session
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import joinedload
from werkzeug.exceptions import BadRequest, NotFound

import reuse_metrics
from generator.errors import InputError
from webapp.accounts.roles import issue_api_token
from webapp.items.placeholder import new_catalogue
from webapp.openapi import operation
from webapp.research import charts, codebook
from webapp.research.export import MEDIA_TYPES, Content, Format, export
from webapp.research.figures import decline_causes, figures, mention_fates
from webapp.research.selection import EVERYDAY, Selection
from webapp.research.terms import term
from webapp.services import services
from webapp.tables import FinishedEdit, Study
from webapp.translations import _, interface_language

blueprint = Blueprint("research", __name__)
_PAGE_SIZE = 20
_LAST_ID = 2**31 - 1
_EXPORT_OPTIONS = {"content": Content, "format": Format} | {
    each.name: each.type for each in msgspec.structs.fields(Selection)
}


@blueprint.get("/research/")
def dashboard() -> ResponseReturnValue:
    selection, before = _selection().as_stored(), min(request.args.get("before", _LAST_ID, type=int), _LAST_ID)
    latest = (
        select(FinishedEdit)
        .where(*selection.conditions, FinishedEdit.id < max(before, 0))
        .order_by(FinishedEdit.id.desc())
    )
    with services().database() as database:
        found, fates = figures(database, selection), mention_fates(database, selection)
        causes = decline_causes(database, selection)
        edits = database.scalars(latest.options(joinedload(FinishedEdit.texts)).limit(_PAGE_SIZE)).all()
        studies = {EVERYDAY: term(EVERYDAY)} | {each.id: each.title for each in database.scalars(select(Study))}
    names = {group: studies.get(group) or term(group) for group in found.groups}
    labels = new_catalogue().labels(list(fates), [interface_language(), "en"])
    return render_template(
        "research/dashboard.html",
        selection=selection,
        query=msgspec.to_builtins(selection),
        figures=found,
        charts=[charts.shares(found, names), charts.spread(found), charts.trend(found)] if found.overall.scored else [],
        fates=fates,
        properties={key: label.value for key, (__, label) in labels.items() if label},
        causes=causes,
        studies=studies,
        names=names,
        edits=edits,
        older=edits[-1].id if len(edits) == _PAGE_SIZE else None,
    )


@blueprint.get("/research/edits/<key>")
def edit(key: str) -> ResponseReturnValue:
    with services().database() as database:
        found = database.scalar(
            select(FinishedEdit).filter_by(key=key, withdrawn=False).options(joinedload(FinishedEdit.texts))
        )
    if not found:
        raise NotFound(_("There is no such page."))
    generated, edited = found.texts.generated, found.texts.edited
    marked = reuse_metrics.mark(generated, edited, reuse_metrics.measure(generated, edited)) if generated else None
    return render_template("research/edit.html", edit=found, marked=marked)


@blueprint.get("/research/export")
@blueprint.get("/api/v1/research/export")
@operation(tuple(MEDIA_TYPES.values()), query=_EXPORT_OPTIONS, needs_role=True)
def download() -> Response:
    """Export finished edits with their reuse, their table, or a study's answers."""
    content, file_format = request.args.get("content", "edits"), request.args.get("format", "csv")
    if content not in get_args(Content) or file_format not in get_args(Format):
        raise BadRequest("content is edits, table or answers, and format is csv, jsonl or latex.")
    try:
        stream = export(services().database, _selection(), cast("Content", content), cast("Format", file_format))
    except InputError as error:
        raise BadRequest(str(error)) from error
    name = f"germo-{content}.{'tex' if file_format == 'latex' else file_format}"
    return Response(
        stream, mimetype=MEDIA_TYPES[file_format], headers={"Content-Disposition": f"attachment; filename={name}"}
    )


@blueprint.route("/research/codebook", methods=["GET", "POST"])
def codebook_page() -> ResponseReturnValue:
    token = issue_api_token(services().database, session["account"]) if request.method == "POST" else None
    tables = {"edits": codebook.EDITS, "table": codebook.TABLE, "answers": codebook.ANSWERS}
    return render_template("research/codebook.html", tables=tables, api_token=token)


def _selection() -> Selection:
    try:
        return Selection.read(request.args)
    except InputError as error:
        raise BadRequest(str(error)) from error
