"""A researcher's pages for studies. `accounts.guard` keeps everyone else out."""

from collections import Counter

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select, update
from werkzeug.exceptions import NotFound

from generator.errors import InputError
from webapp.research.figures import figures
from webapp.research.selection import Selection
from webapp.services import services
from webapp.studies.design import Design, create_study
from webapp.studies.results import answered, results
from webapp.studies.uploads import upload
from webapp.tables import Study
from webapp.translations import _

blueprint = Blueprint("studies", __name__, url_prefix="/research/studies")


@blueprint.get("")
def index(problem: str | None = None) -> str:
    with services().database() as session:
        studies = session.scalars(select(Study).order_by(Study.created.desc())).all()
    return render_template(
        "studies/index.html", studies=studies, models=services().generators.others(), problem=problem
    )


@blueprint.post("")
def create() -> ResponseReturnValue:
    try:
        study, declined = create_study(services(), Design.read(request.form), *_file("sentences"))
    except InputError as error:
        return index(str(error)), 400
    if declined:
        flash(_("These items got no sentence and were left out: %(items)s", items=", ".join(declined[:50])))
    return redirect(url_for(".page", study_id=study.id), 303)


@blueprint.post("/upload")
def upload_file() -> ResponseReturnValue:
    try:
        study, __ = upload(services().database, *_file("file"))
    except InputError as error:
        return index(str(error)), 400
    return redirect(url_for(".page", study_id=study.id), 303)


@blueprint.get("/<study_id>")
def page(study_id: str) -> ResponseReturnValue:
    with services().database() as session:
        if not (study := session.get(Study, study_id)):
            raise NotFound(_("There is no such page."))
        assignments = answered(session, study_id)
        reuse = figures(session, Selection(study=study_id, by="model" if study.language else "language")).groups
    experience = Counter(each.experience for each in {each.participant for each in assignments} if each.experience)
    return render_template(
        "studies/results.html",
        study=study,
        results=results(assignments, study.tasks_each),
        reuse=reuse,
        experience=experience,
    )


@blueprint.post("/<study_id>")
def open_or_close(study_id: str) -> ResponseReturnValue:
    with services().database.begin() as session:
        session.execute(update(Study).filter_by(id=study_id).values(is_open=request.form.get("state") == "open"))
    return redirect(url_for(".page", study_id=study_id), 303)


def _file(field: str) -> tuple[bytes, str]:
    file = request.files.get(field)
    return (file.read(), file.filename or field) if file else (b"", field)
