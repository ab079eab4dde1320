"""Items as JSON."""

import msgspec
from flask import Blueprint, Response, request

from generator.summary import Summary
from generator.wikidata.client import Match
from webapp.items.placeholder import item_named, language_named, new_catalogue, open_placeholder
from webapp.items.search import MAX_QUERY_LENGTH, find, identify
from webapp.items.sheet import Choices
from webapp.items.table import Fact
from webapp.limits import SPARE_WIKI_REQUESTS
from webapp.openapi import operation
from webapp.responses import as_json

blueprint = Blueprint("items_api", __name__, url_prefix="/api/v1/<code>")


class ShownSummary(Summary, frozen=True, kw_only=True):
    id: str


class Item(msgspec.Struct):
    facts: list[Fact]
    summary: ShownSummary
    article: str | None
    outdated: bool
    lacks_labels: bool


class Matches(msgspec.Struct):
    items: list[Match]


@blueprint.get("/items/<typed>")
@operation(Item, query={"without": list[str], "labels": str})
def item(code: str, typed: str) -> Response:
    """Read an item's facts and its sentence. A parameter such as name-Q42 stands in for a label."""
    language, choices = language_named(code), Choices.read(request.args)
    placeholder = open_placeholder(
        language, item_named(typed), choices, "labels" if "labels" in request.args else "usual"
    )
    sheet = placeholder.sheet
    summary = ShownSummary(id=placeholder.stored.id, **msgspec.structs.asdict(placeholder.summary))
    return as_json(Item(sheet.facts, summary, sheet.article, placeholder.is_outdated, placeholder.lacks_labels))


@blueprint.get("/search")
@operation(Matches, query={"q": str})
def search(code: str) -> Response:
    """Find items by a name, an id, or a link to Wikidata or a Wikipedia."""
    language, catalogue = language_named(code), new_catalogue()
    typed = request.args.get("q", "").strip()[:MAX_QUERY_LENGTH]
    item = identify(typed, catalogue)
    return as_json(Matches([Match(item)] if item else find(typed, language, catalogue, SPARE_WIKI_REQUESTS)))
