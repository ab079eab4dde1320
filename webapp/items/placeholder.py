"""An item as an editor meets it: its facts, and the sentence written from them."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from werkzeug.exceptions import BadRequest, NotFound, ServiceUnavailable

from generator.errors import InputError
from generator.languages import Language, language_codes, load_language
from generator.summary import Summary
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import item_id
from generator.wikidata.facts import MAX_VALUES, NAMED, Facts, gather
from generator.wikidata.topics import topic_of
from generator.wikidata.values import Reference, Text
from webapp.accounts.identity import current_editor
from webapp.items.catalogue import Catalogue, is_sample
from webapp.items.sheet import Choices, Sheet
from webapp.items.summaries import keep
from webapp.items.table import Fact, Table, named_in, statements_of
from webapp.limits import REQUESTS, spend
from webapp.services import services
from webapp.tables import StoredSummary
from webapp.translations import _

# A first visit waits on no more requests than this, if labels are all that is missing.
_REQUESTS_BEFORE_THE_SENTENCE = 6
_REQUESTS_FOR_LABELS = 30
_STATEMENTS_A_REQUEST = 200
_IMAGE = "P18"

# "labels" fetches those that the table still lacks; "refresh" reads everything again.
Effort = Literal["usual", "labels", "refresh"]


@dataclass(frozen=True)
class Placeholder:
    stored: StoredSummary
    summary: Summary
    sheet: Sheet
    fetched: datetime | None = None
    is_outdated: bool = False
    lacks_labels: bool = False

    @cached_property
    def tickable(self) -> set[str]:
        """The facts that some wording says, and those that the editor has left out."""
        spans = (span for wording in self.summary.wordings for span in wording.spans if span.kind == "fact")
        return {f"{span.property}|{span.via or span.value}" for span in spans} | set(self.sheet.choices.without)


def new_catalogue(*, refresh: bool = False) -> Catalogue:
    return Catalogue(services().store, services().live, refresh=refresh)


def language_named(code: str) -> Language:
    if code not in language_codes():
        codes = ", ".join(language_codes())
        raise NotFound(_("Germo does not write in “%(code)s”. It has: %(codes)s.", code=code[:20], codes=codes))
    return load_language(code)


def item_named(typed: str) -> str:
    try:
        return item_id(typed)
    except InputError:
        message = _("“%(text)s” is not an item id. An id is Q and a number, such as Q42.", text=typed[:40])
        raise BadRequest(message) from None


def open_placeholder(language: Language, item: str, choices: Choices, effort: Effort = "usual") -> Placeholder:
    # A newcomer who is refused below has a cookie, and so an allowance of their own, when they try again.
    editor, catalogue = current_editor(), new_catalogue(refresh=effort == "refresh")
    facts = _gathered(catalogue, item)
    statements = statements_of(facts.item)
    spend(REQUESTS, len(statements) / _STATEMENTS_A_REQUEST)
    named = replace(facts.labelled(choices.names, language.code), withheld=choices.withheld)
    summary = services().generators.summary(named, language.code, editor)

    wanted = named_in(statements)
    # A revisit makes no request. The page asks for the remaining labels by itself.
    spare = _REQUESTS_BEFORE_THE_SENTENCE - catalogue.requests if catalogue.requests else 0
    is_outdated = bool(catalogue.failure)
    requests = spare if effort == "usual" else _REQUESTS_FOR_LABELS
    labels = catalogue.labels(wanted, language.chain, requests=requests, refresh=effort == "refresh")
    sheet = _sheet(facts, summary, list(map(Table(language, labels).fact, statements)), language, choices)

    title = choices.names.get(facts.item.id) or (sheet.label.value if sheet.label else facts.item.id)
    may_ask_again = services().live and (catalogue.excess or not catalogue.failure)
    lacks_labels = bool(may_ask_again) and len(labels) < len(wanted)
    stored = keep(services().database, summary, title, sheet)
    return Placeholder(stored, summary, sheet, catalogue.fetched.get(facts.item.id), is_outdated, lacks_labels)


def _gathered(catalogue: Catalogue, item: str) -> Facts:
    if facts := gather(catalogue, [item]).get(item):
        return facts
    if catalogue.excess:
        raise catalogue.excess
    if catalogue.failure:
        message = _("Wikidata is not answering, and Germo has no copy of this item. Try again in a minute.")
        raise ServiceUnavailable(message, retry_after=60)
    if services().live:
        raise NotFound(_("Wikidata has no item %(item)s.", item=item))
    raise NotFound(_("%(item)s is not among the items that this Germo holds.", item=item))


def _sheet(facts: Facts, summary: Summary, rows: list[Fact], language: Language, choices: Choices) -> Sheet:
    item, (unnamed, unnamed_above) = facts.item, _unnamed(facts, language)
    said = {span.value for wording in summary.wordings for span in wording.spans}
    titles = (
        (entity.id, entity.sitelinks.get(language.wiki)) for entity in facts.related.values() if entity.id in said
    )
    return Sheet(
        label=item.label(language.chain),
        description=item.description(language.chain),
        topic=topic_of(item),
        image=next((each.text for each in item.values(_IMAGE, Text)), None),
        article=item.sitelinks.get(language.wiki),
        sitelinks=len(item.sitelinks),
        is_sample=is_sample(item),
        facts=rows,
        choices=choices,
        unnamed=unnamed,
        unnamed_above=unnamed_above,
        links={key: title for key, title in sorted(titles) if title},
    )


def _unnamed(facts: Facts, language: Language) -> tuple[dict[str, str], dict[str, str]]:
    def lacks_label(key: str) -> bool:
        return key != wd.HUMAN and (key not in facts.related or not facts.related[key].label([language.code]))

    properties = [each for each in reversed(NAMED) if each != wd.FAMILY_NAME]
    direct = {key: each for each in properties for key in facts.item.linked(each)[:MAX_VALUES] if lacks_label(key)}
    above, units = {}, facts.item.linked(wd.LOCATED_IN)[:1]
    for unit in units:
        if entity := facts.related.get(unit):
            units += [each for each in entity.linked(wd.LOCATED_IN)[:1] if each not in units]
            if lacks_label(unit) and unit not in direct:
                above[entity.id] = term.value if (term := entity.label(language.chain)) else entity.id
    return {facts.key(Reference(key)): each for key, each in direct.items()}, above
