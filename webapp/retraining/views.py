"""The admin's pages for jobs and models. `accounts.guard` keeps everyone else out."""

from collections.abc import Iterable

import msgspec
from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from generator.errors import InputError
from generator.languages import language_codes
from generator.orders import Plan, Recipe, checked
from generator.systems import SYSTEMS
from webapp.research import charts
from webapp.retraining import wording
from webapp.retraining.comparisons import stored_comparison
from webapp.retraining.jobs import order_of
from webapp.retraining.orders import EDITS_EACH, Build, Compare, Order, Train
from webapp.retraining.trials import trial_reuse
from webapp.retraining.workshop import Workshop
from webapp.services import services
from webapp.tables import now
from webapp.translations import _

blueprint = Blueprint("retraining", __name__, url_prefix="/admin")
blueprint.context_processor(lambda: {"wording": wording})


@blueprint.get("/jobs")
def jobs(problem: str | None = None) -> str:
    defaults = {"recipe": Recipe(), "edits_each": EDITS_EACH, "systems": list(SYSTEMS), "today": now()}
    listed = [(each, order_of(each)) for each in services().jobs.latest()]
    return render_template("admin/jobs.html", jobs=listed, workshop=_workshop(), problem=problem, **defaults)


@blueprint.post("/jobs")
def submit() -> ResponseReturnValue:
    try:
        job = services().jobs.submit(_order(), _workshop().corpora)
    except InputError as error:
        return jobs(str(error)), 400
    return redirect(url_for(".job", job_id=job.id), 303)


@blueprint.get("/jobs/<int:job_id>")
def job(job_id: int) -> str:
    try:
        found = services().jobs[job_id]
    except InputError:
        raise NotFound(_("There is no such page.")) from None
    chart = charts.losses(found.epochs, _("Training"), _("Validation")) if found.epochs else None
    settings = dict(_flat(msgspec.to_builtins(order_of(found))))
    return render_template("admin/job.html", job=found, order=settings, chart=chart, workshop=_workshop())


@blueprint.post("/jobs/<int:job_id>")
def cancel_or_resume(job_id: int) -> ResponseReturnValue:
    try:
        (services().jobs.resume if request.form.get("action") == "resume" else services().jobs.cancel)(job_id)
    except InputError as error:
        flash(str(error))
    return redirect(url_for(".job", job_id=job_id), 303)


@blueprint.get("/models")
def models() -> str:
    lineups = {code: services().lineups[code] for code in language_codes()}
    return render_template(
        "admin/models.html",
        lineups=lineups,
        records={code: services().archive.records(code) for code in lineups},
        trials={code: trial_reuse(services().database, code, each) for code, each in lineups.items()},
    )


@blueprint.get("/models/<model_id>")
def model(model_id: str) -> str:
    try:
        record = services().archive.record(model_id)
    except InputError:
        raise NotFound(_("There is no such page.")) from None
    lineup = services().lineups[record.language]
    comparison = stored_comparison(services().database, model_id, lineup.live)
    corpora = _workshop().corpora_in(record.language)
    return render_template("admin/model.html", record=record, lineup=lineup, comparison=comparison, corpora=corpora)


@blueprint.post("/models")
def change_lineup() -> ResponseReturnValue:
    form, lineups = request.form, services().lineups
    model_id, language_code, force = form.get("model", ""), form.get("language", ""), "force" in form
    try:
        match form.get("action"):
            case "promote":
                lineups.promote(model_id, force=force)
            case "trial":
                lineups.start_trial(model_id, form.get("share", 0, type=int), force=force)
            case "end-trial":
                lineups.end_trial(language_code)
            case "roll-back":
                lineups.roll_back(language_code, form.get("promotion", type=int))
    except InputError as error:
        flash(str(error))
        return redirect(url_for(".model", model_id=model_id) if model_id else url_for(".models"), 303)
    return redirect(url_for(".models"), 303)


def _order() -> Order:
    """A form can name only what the worker has listed, and never a path or an address."""
    form, workshop = request.form, _workshop()
    fields = form.to_dict()
    if form.get("kind") == "build":
        dumps = {name: form.getlist(name) for name in ("articles", "entities")}
        if not {each for names in dumps.values() for each in names} <= set(workshop.dumps):
            raise InputError(_("Choose from the list."))
        plan = checked({name: form.get(name) for name in ("language", "size", "sentences")} | dumps, Plan)
        return checked(fields | {"plan": plan}, Build)
    if form.get("corpus") not in workshop.corpora:
        raise InputError(_("Choose from the list."))
    if form.get("kind") == "compare":
        return checked(fields | {"language": services().archive.record(form.get("model", "")).language}, Compare)
    language = workshop.corpora[form["corpus"]] or form.get("language")
    return checked(fields | {"language": language, "recipe": checked(fields, Recipe)}, Train)


def _workshop() -> Workshop:
    return Workshop.last_posted(services().notes, services().settings.home)


def _flat(settings: dict[str, object]) -> Iterable[tuple[str, object]]:
    for name, value in settings.items():
        yield from _flat(value) if isinstance(value, dict) else [(name, value)] * (name != "type")
