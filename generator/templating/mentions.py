"""Finding an item's facts in a real sentence, in whatever form they stand."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from generator.languages import Language
from generator.templating.slots import Brief, Form, Role, Slot, Use
from generator.wikidata.values import Quantity, Time
from reuse_metrics.tokens import without_marks

_TOKEN = re.compile(r"\d+|[^\W\d]+|[^\w\s]")
# A sentence often gives another year's count than the facts do, and it is the wording that is to be learned.
_POPULATION_TOLERANCE = 0.25


class Mention(NamedTuple):
    """Tokens `start` to `end` speak of a slot. `exact` if they are that very form, and not another."""

    start: int
    end: int
    use: Use
    exact: bool = True


@dataclass(frozen=True)
class Alignment:
    tokens: list[str]
    # For each token, the language's word that it spells, if it is one.
    words: list[str | None]
    # In order of position. They may overlap; the first are the item's name.
    mentions: list[Mention]


class Aligner:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._fold, self._stem = language.morphology.fold, language.morphology.stem_of
        self._words = {
            self._fold(spelling): name
            for name, word in language.words.items()
            for spelling in (name, word.feminine, word.past, *word.before, *word.spellings)
            if spelling
        } | {mark: mark for mark in "()"}
        self._has_pairs = any(" " in spelling for spelling in self._words)
        self._prefixes = [name for name, word in language.words.items() if word.attached]
        self._units = {self._stem(noun) for noun in language.unit_nouns}
        months = language.months.values()
        self._date_words = set(map(self._fold, [*language.dates.fillers, *months]))
        self._population_words = set(map(self._fold, language.population_words))

    def stems(self, text: str) -> tuple[str, ...]:
        return tuple(map(self._stem, tokenize(text)))

    def align(self, sentence: str, brief: Brief) -> Alignment:
        spellings = self._spellings(brief)
        tokens = [part for token in self._joined(tokenize(sentence)) for part in self._detach(token, spellings.keys())]
        words = [self._words.get(self._fold(token)) for token in tokens]
        found = list(self._named(tokens, words, brief, spellings))
        for index, slot in enumerate(brief.slots):
            for start, end in self._counted(tokens, slot):
                found += [Mention(start, end, Use(index, form)) for form in slot.forms]
        name = self._subject(words, [each for each in found if each.use.slot == 0], brief.slots[0])
        others = {each for each in found if each.use.slot and each.start >= name[0].end}
        return Alignment(tokens, words, name + sorted(others, key=lambda m: (m.start, -m.end, m.use, m.exact)))

    def _spellings(self, brief: Brief) -> dict[str, list[tuple[tuple[str, ...], int]]]:
        """Each way of naming a slot, by its first stem."""
        spellings = defaultdict(list)
        for index, slot in enumerate(brief.slots):
            if not isinstance(slot.value, Time | Quantity):
                for stems in {self.stems(text) for text in (*slot.forms.values(), *slot.aliases)} - {()}:
                    spellings[stems[0]].append((stems, index))
        return spellings

    def _joined(self, tokens: list[str]) -> list[str]:
        """A word of the language may be two, as "was born" is: its "was" is no copula."""
        joined: list[str] = []
        for token in tokens:
            if self._has_pairs and joined and self._fold(pair := f"{joined[-1]} {token}") in self._words:
                joined[-1] = pair
            else:
                joined.append(token)
        return joined

    def _detach(self, token: str, openers: Iterable[str]) -> list[str]:
        """Split off a particle written onto a word, if that leaves a known word."""

        def is_known(text: str) -> bool:
            return self._fold(text) in self._words or self._stem(text) in self._units or self._stem(text) in openers

        prefix = next((each for each in self._prefixes if token.startswith(each)), None)
        rest = token.removeprefix(prefix or "")
        return [prefix, rest] if prefix and len(rest) > 1 and not is_known(token) and is_known(rest) else [token]

    def _named(
        self,
        tokens: list[str],
        words: list[str | None],
        brief: Brief,
        spellings: dict[str, list[tuple[tuple[str, ...], int]]],
    ) -> Iterator[Mention]:
        stems = tuple(map(self._stem, tokens))
        for start, stem in enumerate(stems):
            for spelling, index in spellings.get(stem, ()):
                end, slot = start + len(spelling), brief.slots[index]
                if stems[start:end] != spelling:
                    continue
                written = list(map(self._fold, tokens[start:end]))
                for form, text in slot.forms.items():
                    is_form = written == list(map(self._fold, tokenize(text)))
                    yield Mention(start, end, Use(index, form), is_form or self._is_as_good(slot, spelling))
                if slot.role is Role.UNIT:
                    # "provinco de Trevizo" for "Provinco Trevizo". In "urbo en Trevizo" the noun is the item's.
                    title = start - 2 if start > 1 and words[start - 1] == self._language.genitive else start - 1
                    if title >= 0 and stems[title] in self._units:
                        yield from (Mention(title, end, Use(index, f), f is Form.TITLED) for f in slot.forms)

    @staticmethod
    def _is_as_good(slot: Slot, spelling: tuple[str, ...]) -> bool:
        """Whether an alias fills the same place in a sentence as the slot's only form."""
        return slot.role in (Role.ORIGINAL, Role.PARENT) and len(spelling) > 1

    def _counted(self, tokens: list[str], slot: Slot) -> Iterator[tuple[int, int]]:
        """The stretches that give the slot's date or number."""
        if isinstance(slot.value, Time):
            for at, token in enumerate(tokens):
                if token.isdecimal() and token.lstrip("0") and len(token) < 6 and int(token) == abs(slot.value.year):
                    yield self._date_around(tokens, at)
        elif isinstance(slot.value, Quantity):
            for at, token in enumerate(tokens):
                if self._fold(token) in self._population_words and (count := _number_before(tokens, at)):
                    start, amount = count
                    if abs(amount / float(slot.value.amount) - 1) <= _POPULATION_TOLERANCE:
                        dated = "".join(tokens[at + 2 : at + 3]).isdecimal()
                        yield start, at + 3 if dated else at + 1

    def _date_around(self, tokens: list[str], year: int) -> tuple[int, int]:
        def belongs(at: int) -> bool:
            token = tokens[at]
            is_day = token.isdecimal() and len(token) <= 2
            # The hyphen of "23-an" and the comma of "8 januaro, 1337", but not the dash between two dates.
            is_inner = (token == "-" and not tokens[at + 1].isdecimal() and len(tokens[at - 1]) <= 2) or (
                token in ",،" and at == year - 1 and self._fold(tokens[at - 1]) in self._date_words
            )
            # In "1901م 1980م" the first era's letter is the other date's.
            is_era = len(token) == 1 and tokens[at - 1].isdecimal()
            return is_day or is_inner or (self._fold(token) in self._date_words and not is_era)

        start, end = year, year + 1
        while start > 1 and belongs(start - 1):
            start -= 1
        while end < len(tokens) and len(tokens[end]) == 1 and self._fold(tokens[end]) in self._date_words:
            end += 1
        return start, end

    def _subject(self, words: list[str | None], found: list[Mention], name: Slot) -> list[Mention]:
        """Whatever opens the sentence is its subject, however unlike the label it is spelled."""
        kinds = [self._language.kind_of(word or "") for word in words]
        start = 1 if kinds[:1] == ["article"] else 0
        ends = [each.end for each in found if each.start <= start]
        stops = (at for at, kind in enumerate(kinds) if at > start and kind in ("(", "mark", "copula"))
        end = max(ends) if ends else min(next(stops, start + 1), start + 4)
        return [Mention(start, end, Use(0, form)) for form in name.forms]


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(without_marks(text))


def _number_before(tokens: list[str], end: int) -> tuple[int, float] | None:
    start = end
    while start > 0 and (
        tokens[start - 1].isdecimal() or (tokens[start - 1] in ".," and tokens[start - 2].isdecimal())
    ):
        start -= 1
    digits = "".join(token for token in tokens[start:end] if token.isdecimal())
    return (start, float(digits)) if digits else None
