"""Finding an item from whatever was typed or pasted."""

import re
from contextlib import suppress
from itertools import chain, zip_longest
from urllib.parse import parse_qs, unquote, urlsplit

from generator.errors import InputError
from generator.languages import Language
from generator.wikidata.client import Match
from generator.wikidata.entities import Entity, item_id
from webapp.items.catalogue import Catalogue
from webapp.limits import Allowance

MAX_QUERY_LENGTH = 1000
_MAX_RESULTS = 12
_WIKIPEDIA = re.compile(r"([a-z-]+)\.(?:m\.)?wikipedia\.org")
_ITEM_PAGE = re.compile(r"(?:Special:EntityData/|Special:EntityPage/|Item:)?(Q\d+)(?:\.\w+)?")


def match_of(entity: Entity, language: Language) -> Match:
    terms = entity.label(language.chain), entity.description(language.chain)
    return Match(entity.id, *(term.value if term else "" for term in terms))


def identify(typed: str, catalogue: Catalogue) -> str | None:
    """The item that an id, or a link to Wikidata or a Wikipedia, stands for. The link itself is never opened."""
    title = typed
    if "/" in typed:
        try:
            url = urlsplit(typed if "://" in typed else f"//{typed}")
        except ValueError:
            return None
        title = parse_qs(url.query).get("title", [re.sub(r"^/\w+/", "", unquote(url.path))])[0]
        if wikipedia := _WIKIPEDIA.fullmatch(url.hostname or ""):
            site = f"{wikipedia[1].replace('-', '_')}wiki"
            found = catalogue.ask(lambda wikidata, page: wikidata.item_of_page(site, page), [title.replace("_", " ")])
            return next(iter(found), None)
        title = page[1] if (page := _ITEM_PAGE.fullmatch(title)) else ""
    with suppress(InputError):
        return item_id(title)
    return None


def find(typed: str, language: Language, catalogue: Catalogue, allowance: Allowance) -> list[Match]:
    """By name. "Cxevalo" is also tried as "ĉevalo", and "Linux" as typed as well."""
    if not typed:
        return []
    respelled = typed.lower()
    for stand_in, letter in language.stand_ins.items():
        respelled = respelled.replace(stand_in, letter)
    spellings = [respelled, typed] if respelled != typed.lower() else [typed]
    lists = catalogue.ask(
        lambda wikidata, text: wikidata.search(text, language.code, _MAX_RESULTS), spellings, allowance
    )
    if not lists:
        lists = [
            [match_of(each, language) for each in catalogue.search(text, language.chain, _MAX_RESULTS)]
            for text in spellings
        ]
    interleaved = filter(None, chain.from_iterable(zip_longest(*lists)))
    return list({match.id: match for match in interleaved}.values())[:_MAX_RESULTS]
