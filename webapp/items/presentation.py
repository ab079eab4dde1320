"""Summaries and facts, arranged for the templates."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby

from generator.languages import language_codes, load_language
from generator.languages.dates import write_date
from generator.summary import Cause, Span, Wording
from generator.wikidata.values import Precision, Time
from webapp.items.table import Fact
from webapp.translations import _, interface_language, ngettext

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def undirected(text: str) -> str:
    """For where markup cannot isolate a text, so that an override in it would turn round what follows."""
    return _DIRECTION_MARKS.sub("", text)


def stretches(wording: Wording) -> Iterator[tuple[str, Span | None]]:
    """The text cut at the edges of its spans."""
    done = 0
    for span in wording.spans:
        yield wording.text[done : span.start], None
        yield wording.text[span.start : span.end], span
        done = span.end
    yield wording.text[done:], None


def by_property(facts: Iterable[Fact], *, identifiers: bool) -> list[list[Fact]]:
    chosen = (fact for fact in facts if (fact.datatype == "external-id") == identifiers)
    return [list(group) for __, group in groupby(chosen, key=lambda fact: fact.property)]


def moment(when: datetime) -> str:
    code, day = interface_language(), Time(when.year, when.month, when.day, Precision.DAY)
    date = write_date(day, load_language(code)) if code in language_codes() else f"{when.day} {when:%B %Y}"
    return f"{date} ({when:%H:%M} UTC)"


def reference_counts(facts: Iterable[Fact]) -> dict[int, str]:
    """Each count that occurs, worded once and not for every statement."""
    counts = {len(fact.references) for fact in facts}
    return {count: ngettext("%(num)d reference", "%(num)d references", count) % {"num": count} for count in counts}


def kind_names() -> dict[str, str]:
    return {"women": _("Women"), "places": _("Places"), "taxa": _("Taxa"), "films": _("Films")}


def reason_for(cause: Cause) -> str:
    return {
        Cause.NO_NAME: _("The item has no name in this language and its script. Type one above."),
        Cause.NOT_A_TOPIC: _("The item is a Wikimedia page, such as a list or category, and not a topic."),
        Cause.NO_CLASS: _(
            "Nothing says what the item is. On Wikidata, add “instance of” (P31), or “taxon rank” (P105) for a taxon."
        ),
        Cause.NO_CLASS_LABEL: _(
            "The item’s class has no label that is a singular noun in this language. Type one beside it."
        ),
        Cause.NO_OCCUPATION: _("Nothing says what the person does. On Wikidata, add “occupation” (P106)."),
        Cause.NO_OCCUPATION_LABEL: _(
            "The person’s main occupation has no usable label in this language. Type one beside it."
        ),
        Cause.NO_GENDER: _(
            "Every wording here is masculine or feminine, and “sex or gender” (P21) does not say which."
        ),
        Cause.NO_DATES: _(
            "Nothing says whether the person lives. On Wikidata, add a date of birth (P569) or of death (P570)."
        ),
        Cause.NO_ARTICLE: _(
            "It is unclear where the item’s name takes the definite article. Give it with the article."
        ),
        Cause.TOO_THIN: _(
            "Only the item’s class is known. On Wikidata, add a fact such as its country (P17) or place (P131)."
        ),
        Cause.UNSURE: _("The model has learned no wording for facts like these."),
        Cause.NO_MODEL: _("No model is at work in this language now."),
    }[cause]
