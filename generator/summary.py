"""What a generator answers: a sentence whose stretches are tied to facts, or the reason for none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Protocol, TypeVar

import msgspec

from generator.wikidata.facts import Facts

NO_MODEL = "none"
_Outcome = TypeVar("_Outcome")


class Span(msgspec.Struct, frozen=True, omit_defaults=True):
    """Offsets count code points. For a link higher up a chain, `via` is the item's own value that leads to it."""

    start: int
    end: int
    kind: Literal["item", "fact", "gap"]
    property: str | None = None
    value: str | None = None
    via: str | None = None


class Wording(msgspec.Struct, frozen=True):
    text: str
    spans: tuple[Span, ...]


class Cause(StrEnum):
    """Why there is no sentence, for programs and for translating the reason."""

    NO_NAME = "no-name"
    NOT_A_TOPIC = "not-a-topic"
    NO_CLASS = "no-class"
    NO_CLASS_LABEL = "no-class-label"
    NO_OCCUPATION = "no-occupation"
    NO_OCCUPATION_LABEL = "no-occupation-label"
    NO_GENDER = "no-gender"
    NO_DATES = "no-dates"
    NO_ARTICLE = "no-article"
    TOO_THIN = "too-thin"
    UNSURE = "unsure"
    NO_MODEL = "no-model"


REASONS = {
    Cause.NO_NAME: "The item has no label that can stand in this language. Give it one.",
    Cause.NOT_A_TOPIC: "The item is a Wikimedia page, such as a list or category, and not a topic.",
    Cause.NO_CLASS: "Nothing says what the item is. Add instance of (P31), or taxon rank (P105) for a taxon.",
    Cause.NO_CLASS_LABEL: "The item's class has no label that is a singular noun in this language. Give it one.",
    Cause.NO_OCCUPATION: "Nothing says what the person does. Add occupation (P106).",
    Cause.NO_OCCUPATION_LABEL: "The person's occupation has no usable label in this language. Give it one.",
    Cause.NO_GENDER: "Every wording here is masculine or feminine, and sex or gender (P21) does not say which.",
    Cause.NO_DATES: "Nothing says whether the person lives. Add date of birth (P569) or of death (P570).",
    Cause.NO_ARTICLE: "It is unclear where the item's label takes the definite article. Give it with the article.",
    Cause.TOO_THIN: "Only the item's class is known. Add a fact such as its country (P17), place (P131) or date.",
    Cause.UNSURE: "The model has learned no wording for facts like these.",
    Cause.NO_MODEL: "No model is at work in this language now.",
}


class DeclinedError(Exception):
    def __init__(self, cause: Cause) -> None:
        super().__init__(REASONS[cause])
        self.cause = cause


class Summary(msgspec.Struct, frozen=True):
    item: str
    language: str
    model: str
    text: str | None = None
    reason: str | None = None
    spans: tuple[Span, ...] = ()
    cause: Cause | None = None
    alternatives: tuple[Wording, ...] = ()
    # Whether it comes from a system that can say what no fact does.
    may_invent: bool = False

    @property
    def wordings(self) -> tuple[Wording, ...]:
        """The sentence, then its alternatives."""
        return (Wording(self.text, self.spans), *self.alternatives) if self.text else ()


def outcome_or_cause(attempt: Callable[[Facts], _Outcome], facts: Facts) -> _Outcome | Cause:
    try:
        return attempt(facts)
    except DeclinedError as declined:
        return declined.cause


def summary_of(
    facts: Facts, language: str, model: str, outcome: Sequence[Wording] | Cause, *, may_invent: bool = False
) -> Summary:
    """No wording at all means that the model was unsure."""
    about = (facts.item.id, language, model)
    if isinstance(outcome, Cause) or not outcome:
        cause = outcome if isinstance(outcome, Cause) else Cause.UNSURE
        return Summary(*about, reason=REASONS[cause], cause=cause)
    best, *others = outcome
    return Summary(*about, best.text, spans=best.spans, alternatives=tuple(others), may_invent=may_invent)


class Generator(Protocol):
    @property
    def id(self) -> str: ...

    def summarise(self, items: Sequence[Facts]) -> list[Summary]:
        """One summary for each item, in order. Safe to call from several threads."""


@dataclass(frozen=True)
class NoModel:
    """Stands in where a language has no model, so that its editors still get their facts and can write."""

    language: str
    id: str = NO_MODEL

    def summarise(self, items: Sequence[Facts]) -> list[Summary]:
        return [summary_of(facts, self.language, self.id, Cause.NO_MODEL) for facts in items]
