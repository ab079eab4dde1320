"""All that the page shows of an item besides the sentence. It is stored with the summary, so a draft keeps it."""

import re
from collections.abc import Iterable
from typing import Self

import msgspec
from werkzeug.datastructures import MultiDict

from generator.templating.naming import MAX_NAME_LENGTH
from generator.wikidata.entities import Term
from generator.wikidata.topics import Topic
from webapp.items.table import Fact

_MAX_CHOICES = 60
_FEW_STATEMENTS, _FEW_SITELINKS = 4, 2
_NAME_FIELD = re.compile(r"name-(Q[1-9][0-9]{0,17})")


class Choices(msgspec.Struct, frozen=True):
    """What the editor changed: facts left out, as "P106|Q36180", and labels typed, by entity id."""

    without: tuple[str, ...] = ()
    names: dict[str, str] = {}

    @classmethod
    def read(cls, fields: MultiDict[str, str]) -> Self:
        """A form sends only its ticked boxes, so it names all of them in `offered`. A script may send `without`."""
        unticked = {*fields.getlist("offered"), *fields.getlist("without")} - set(fields.getlist("kept"))
        typed = ((_NAME_FIELD.fullmatch(name), " ".join(text.split())) for name, text in fields.items())
        names = sorted((field[1], text[: MAX_NAME_LENGTH + 1]) for field, text in typed if field and text)
        return cls(tuple(each[:300] for each in sorted(unticked)[:_MAX_CHOICES]), dict(names[:_MAX_CHOICES]))

    @property
    def withheld(self) -> frozenset[tuple[str, str]]:
        parts: Iterable[tuple[str, str, str]] = (each.partition("|") for each in self.without)
        return frozenset((property_id, value) for property_id, _, value in parts)


class Sheet(msgspec.Struct, frozen=True):
    label: Term | None
    description: Term | None
    topic: Topic
    image: str | None
    # The title of the article, if the wiki has one already.
    article: str | None
    sitelinks: int
    is_sample: bool
    facts: list[Fact]
    choices: Choices
    # Values that a sentence could name but that have no label in the language, each with its first property.
    unnamed: dict[str, str]
    # The same for the units higher up, which no statement shows, each with the label that it does have.
    unnamed_above: dict[str, str]
    # The articles, on this wiki, of the values that the sentence names.
    links: dict[str, str]

    @property
    def is_thin(self) -> bool:
        statements = sum(fact.datatype != "external-id" for fact in self.facts)
        return statements < _FEW_STATEMENTS or self.sitelinks < _FEW_SITELINKS
