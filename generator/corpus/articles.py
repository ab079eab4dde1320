"""A wiki's articles, from CirrusSearch shards or from its API, and the sentences that they give."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

import msgspec

from generator.corpus.folder import Line
from generator.corpus.sentences import first_sentences
from generator.corpus.shards import Shards
from generator.errors import UNDECODABLE, InputError
from generator.languages import Language
from generator.progress import Stage, Step, Watcher
from generator.wikidata.api import Api

# TextExtracts gives no more openings than this in one answer.
_PAGES_A_REQUEST = 20
_ITEM = re.compile(r"Q[1-9][0-9]{0,17}")


class Skip(StrEnum):
    """Why something is not in a corpus."""

    DAMAGED = "damaged line"
    NOT_AN_ARTICLE = "not an article"
    NO_ITEM = "no Wikidata item"
    LIST = "list"
    DISAMBIGUATION = "disambiguation page"
    NO_SENTENCE = "no first sentence"
    REPEATED = "item seen already"
    NO_ENTITY = "item not among the entities"
    WIKIMEDIA_PAGE = "item is a list or another Wikimedia page"
    NO_FACTS = "item has no statements"


class Page(msgspec.Struct, gc=False):
    """In CirrusSearch's own fields. A line with `index` only announces the next one."""

    title: str | None = None
    namespace: int = 0
    wikibase_item: str | None = None
    opening_text: str | None = None
    text: str | None = None
    template: list[str] | None = None
    index: msgspec.Raw = msgspec.Raw()
    disambiguates: bool = False


_decode_page = msgspec.json.Decoder(Page).decode


def pages_in(files: Sequence[Path], threads: int, skipped: Counter[Skip], watcher: Watcher) -> Iterator[Page]:
    def parse(line: bytes) -> Page | None:
        try:
            page = _decode_page(line)
        except UNDECODABLE:
            return None
        return page if page.index or (page.title and (page.text, page.opening_text) != (None, None)) else None

    shards = Shards(files, "a CirrusSearch content shard, such as eowiki_content-20270101-00000.json.bz2", threads)
    for page in shards.read(parse, Stage.ARTICLES, watcher):
        if not page.index:
            yield page
    skipped[Skip.DAMAGED] += shards.damaged


def pages_of(wiki: Api, size: int | None, watcher: Watcher) -> Iterator[Page]:
    """With a size they come in random order, which visits each page once before it ends."""
    statistics = wiki.query(meta="siteinfo", siprop="statistics").get("statistics", {})
    listing: dict[str, str | int] = (
        {"generator": "random", "grnnamespace": 0, "grnlimit": _PAGES_A_REQUEST}
        if size
        else {
            "generator": "allpages",
            "gapnamespace": 0,
            "gapfilterredir": "nonredirects",
            "gaplimit": _PAGES_A_REQUEST,
        }
    )
    listing |= {"prop": "extracts|pageprops", "exintro": 1, "explaintext": 1, "exlimit": _PAGES_A_REQUEST}
    for done, page in enumerate(_listed(wiki, listing | {"ppprop": "wikibase_item|disambiguation"}), start=1):
        watcher(Step(Stage.ARTICLES, done, max(done, size or statistics.get("articles", 0))))
        properties = page.get("pageprops", {})
        item, text = properties.get("wikibase_item"), page.get("extract")
        yield Page(page["title"], page.get("ns", 0), item, text, disambiguates="disambiguation" in properties)


def _listed(wiki: Api, query: dict[str, str | int]) -> Iterator[dict[str, Any]]:
    cursor: dict[str, str | int] = {}
    batch: dict[str, dict[str, Any]] = {}
    while True:
        answer = msgspec.json.decode(wiki.read(action="query", formatversion=2, **query, **cursor))
        pages = answer.get("query", {}).get("pages", [])
        if "extracts" in str(answer.get("warnings", {}).get("query", "")):
            raise InputError(f"{wiki.url} lacks the TextExtracts extension. Give dumps with --articles.")
        # A slow wiki gives a batch's extracts over several answers.
        batch |= {page["title"]: batch.get(page["title"], {}) | page for page in pages}
        cursor = answer.get("continue", {})
        if not cursor.keys() & {"excontinue", "ppcontinue"}:
            yield from batch.values()
            batch = {}
        if not cursor:
            return


def lines_of(pages: Iterable[Page], language: Language, sentences: int, skipped: Counter[Skip]) -> Iterator[Line]:
    seen: set[str] = set()
    for page in pages:
        outcome = _line(page, language, sentences)
        if isinstance(outcome, Skip) or outcome.item in seen:
            skipped[outcome if isinstance(outcome, Skip) else Skip.REPEATED] += 1
        else:
            seen.add(outcome.item)
            yield outcome


def _line(page: Page, language: Language, sentences: int) -> Line | Skip:
    # A stub has no heading, and so no opening text.
    text, conventions = page.opening_text or page.text or "", language.articles
    if page.namespace:
        return Skip.NOT_AN_ARTICLE
    if not _ITEM.fullmatch(page.wikibase_item or ""):
        return Skip.NO_ITEM
    if conventions.is_list(page.title or ""):
        return Skip.LIST
    if page.disambiguates or conventions.disambiguates(page.title or "", page.template or (), text):
        return Skip.DISAMBIGUATION
    sentence = first_sentences(text, language, sentences)
    return Line(page.wikibase_item or "", sentence) if sentence else Skip.NO_SENTENCE
