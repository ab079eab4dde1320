"""Items as JSON."""

import msgspec
from flask import Blueprint, Response, request

from generator.wikidata.client import Match
from webapp.items.placeholder import item_named, language_named, new_catalogue, open_placeholder
from webapp.items.search import MAX_QUERY_LENGTH, find, identify
from webapp.items.sheet import Choices
from webapp.responses import as_json

blueprint = Blueprint("items_api", __name__, url_prefix="/api/v1/<code>")


@blueprint.get("/items/<typed>")
def item(code: str, typed: str) -> Response:
    language, choices = language_named(code), Choices.read(request.args)
    placeholder = open_placeholder(
        language, item_named(typed), choices, "labels" if "labels" in request.args else "usual"
    )
    summary = {"id": placeholder.stored.id, **msgspec.structs.asdict(placeholder.summary)}
    state = {"outdated": placeholder.is_outdated, "lacks_labels": placeholder.lacks_labels}
    return as_json({"facts": placeholder.sheet.facts, "summary": summary, "article": placeholder.sheet.article} | state)


@blueprint.get("/search")
def search(code: str) -> Response:
    language, catalogue = language_named(code), new_catalogue()
    typed = request.args.get("q", "").strip()[:MAX_QUERY_LENGTH]
    item = identify(typed, catalogue)
    return as_json({"items": [Match(item)] if item else find(typed, language, catalogue) if typed else []})
