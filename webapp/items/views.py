"""The home page, the search, and the editor's page."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from generator.languages import Language, language_codes
from webapp.drafts.desk import current_desk
from webapp.drafts.form import EditorForm
from webapp.items.kinds import KINDS
from webapp.items.placeholder import Effort, item_named, language_named, new_catalogue, open_placeholder
from webapp.items.samples import sample_entities, sample_ids
from webapp.items.search import MAX_QUERY_LENGTH, find, identify, match_of
from webapp.items.sheet import Choices
from webapp.limits import WIKI_REQUESTS
from webapp.services import services
from webapp.translations import interface_language

blueprint = Blueprint("items", __name__)
_EFFORTS: dict[str, Effort] = {"refresh": "refresh", "labels": "labels"}


@blueprint.get("/")
def home() -> ResponseReturnValue:
    language = _chosen_language()
    kind = request.args.get("kind") if request.args.get("kind") in KINDS else None
    suggested, is_pending = services().suggestions.of(kind or next(iter(KINDS)), language)
    return render_template(
        "home.html",
        language=language,
        drafts=current_desk().latest(),
        kind=kind or next(iter(KINDS)),
        suggested=suggested,
        is_pending=is_pending,
        samples=[] if services().live else [match_of(sample_entities()[each], language) for each in sample_ids()],
    )


@blueprint.get("/search")
def search() -> ResponseReturnValue:
    language, catalogue = _chosen_language(), new_catalogue()
    typed = request.args.get("q", "").strip()[:MAX_QUERY_LENGTH]
    if item := identify(typed, catalogue):
        return redirect(url_for(".page", code=language.code, typed=item))
    matches = find(typed, language, catalogue, WIKI_REQUESTS)
    return render_template(
        "search.html", language=language, typed=typed, matches=matches, is_outdated=catalogue.failure
    )


@blueprint.route("/<code>/<typed>", methods=["GET", "POST"])
def page(code: str, typed: str) -> ResponseReturnValue:
    """A POST is the same page again with other choices, and with the editor's text still in it."""
    language = language_named(code)
    g.content_language = code
    effort = _EFFORTS.get(request.form.get("action", ""), "usual")
    placeholder = open_placeholder(language, item_named(typed), Choices.read(request.values), effort)
    if request.method != "POST" and placeholder.summary.item != typed:
        return redirect(url_for(".page", code=code, typed=placeholder.summary.item))
    form = EditorForm.read(request.form)
    if (number := request.form.get("use", -1, type=int)) in range(len(placeholder.summary.wordings)):
        form = form.using(placeholder.stored.id, number, placeholder.summary.wordings[number].text)
    return render_template("workbench.html", language=language, placeholder=placeholder, form=form)


def _chosen_language() -> Language:
    code = request.args.get("lang")
    if code:
        g.content_language = code
    default = interface_language() if interface_language() in language_codes() else "eo"
    return language_named(code or default)
