"""Which of several classes, occupations or countries matter. An item's descriptions know best."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from generator.languages.nations import nation_of, nations, present_state
from generator.templating.salience import features, salience
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity, Statement
from generator.wikidata.values import Text

# English descriptions are written with the most care; many in other languages are a bot's.
_ENGLISH_VOTES = 4.0
_STEM = 7
_NOT_A_NATIONALITY = re.compile(r"\w+-(?:born|language|speaking)|\bof \w+ (?:descent|origin)")
_NOT_A_WORD = re.compile(r"\W+")


class Candidate(NamedTuple):
    statement: Statement
    entity: Entity


class Ranked(NamedTuple):
    candidate: Candidate
    described: bool
    salience: float


def rank(item: Entity, candidates: Sequence[Candidate], weights: Mapping[str, float]) -> list[Ranked]:
    """Best first: those that the descriptions name, then by the corpus's habit, sources and order."""
    descriptions = {code: _padded(term.value) for code, term in item.descriptions.items()}
    votes = [_votes(candidate.entity, descriptions) for candidate in candidates]
    enough = max(max(votes, default=0) / 2, 0.5)
    # On a whole item, editors put the main value first. A corpus's fragments have lost that order.
    weight_of_order = 0.5 if descriptions else 0.0
    habits = [salience(row, weights) for row in features(item, [each.entity for each in candidates])]

    def merit(index: int) -> tuple[float, float]:
        evidence = (
            habits[index] + 0.05 * min(len(candidates[index].statement.sources), 4) + weight_of_order / (1 + index)
        )
        return votes[index] if votes[index] >= enough else 0, evidence

    order = sorted(range(len(candidates)), key=merit, reverse=True)
    return [Ranked(candidates[index], votes[index] >= enough, habits[index]) for index in order]


def main_country(
    item: Entity, candidates: Sequence[Candidate], tie_break: Sequence[str] = ()
) -> tuple[Candidate, str | None] | None:
    """The one country to call the item after, and its nation. None where any choice could mislead."""
    if described := _described_nations(item):
        for key in described:
            if held := next((c for state in nations()[key].states for c in candidates if c.entity.id == state), None):
                return held, key
        return None
    present = [each for each in candidates if present_state(each.entity.id)]
    citizenships = {each.entity.id for each in candidates}
    # A citizen of Prussia and then of Germany is German. One of Russia's empire and then of Mexico is no Mexican.
    for candidate in (*present, *candidates):
        own = nation_of(candidate.entity.id)
        if citizenships <= {candidate.entity.id, *(nations()[own].states if own else ())}:
            return candidate, own
    native = [each for each in candidates if each.entity.id in tie_break and present_state(each.entity.id)]
    return (native[0], nation_of(native[0].entity.id)) if len(native) == 1 else None


def _described_nations(item: Entity) -> list[str]:
    """The nations that the English description names, in its order."""
    term = item.description(["en"])
    text = _NOT_A_WORD.sub(" ", f" {_NOT_A_NATIONALITY.sub('', term.value)} ") if term else ""
    found = [
        (text.index(f" {adjective} "), key)
        for key, nation in nations().items()
        for adjective in nation.english
        if f" {adjective} " in text
    ]
    return [key for _, key in sorted(found)]


def _votes(value: Entity, descriptions: Mapping[str, str]) -> float:
    female_forms = {text.language: text.text for text in value.values(wd.FEMALE_FORM, Text)}
    votes = 0.0
    for code in descriptions.keys() & value.labels.keys():
        description, weight = descriptions[code], _ENGLISH_VOTES if code == "en" else 1.0
        names = filter(None, (value.labels[code].value, female_forms.get(code)))
        places = [place for name in names if (place := description.find(_padded(name))) >= 0]
        if places:
            # What a description names first is what the item is best known as.
            votes += weight * (1 - 0.3 * min(places) / len(description))
        elif any(_padded(alias.value) in description for alias in value.aliases.get(code, ())):
            votes += weight * 0.6
        elif code == "en" and len(head := value.labels[code].value.rpartition(" ")[2]) > _STEM:
            # "Political activist" for a politician, "philosophical writer" for a philosopher
            votes += 0.6 if f" {head[:_STEM]}" in description else 0
    return votes


def _padded(text: str) -> str:
    return _NOT_A_WORD.sub(" ", f" {text.casefold()} ")
