"""Finding holes, and names, numbers, countries and occupations that an item's facts do not hold."""

import re

from generator.evaluation.evidence import Evidence, Phrase, Reader
from generator.wikidata import vocabulary as wd
from generator.wikidata.sources import MemorySource

# The thesis's <rare> and <year>, an unfilled [[P17]], and the 0 that it puts for any number.
RAW_HOLE = re.compile(r"<\w+>|\[\[P\d+\]\]")
_ZERO = re.compile(r"(?<![\w.,:/-])0(?![\w:/]|[.,]\d)")
_CLAIMED = (wd.OCCUPATION, wd.LOCATED_IN, wd.BIRTH_PLACE)


class Checker:
    def __init__(self, reader: Reader, source: MemorySource) -> None:
        """`source` gives the names of places and occupations, which a script without capitals does not show."""
        self._reader = reader
        language = reader.language
        claimable = {each for entity in source for key in _CLAIMED for each in entity.linked(key)}
        labels = (entity.label([language.code]) for key in claimable for entity in source.entities([key]).values())
        countries = (name for code, name in language.locale.territories.items() if code in language.demonyms)
        months = language.months.values()
        names = [*(label.value for label in labels if label), *countries, *language.demonyms.values(), *months]
        plain = [
            *(form for name, word in language.words.items() for form in (name, word.past, word.feminine) if form),
            *(*language.unit_nouns, *language.plurals.values(), *language.dates.fillers, *language.population_words),
            *(*language.former_words, language.dates.before_common_era, *language.pronouns.values()),
            *(form for word in language.words.values() for form in word.before),
        ]
        self.holes = re.compile("|".join([RAW_HOLE.pattern, *map(re.escape, language.gaps.values())]))
        self._plain = {word for text in plain for word in reader.phrase(text)}
        self._claims: set[Phrase] = set(map(reader.phrase, names))

    def has_hole(self, text: str) -> bool:
        return bool(self.holes.search(text) or _ZERO.search(text))

    def unsupported(self, text: str, evidence: Evidence) -> set[str]:
        """The stems of the offending words."""
        reader, text = self._reader, _ZERO.sub("", RAW_HOLE.sub("", text))
        known = evidence.words | self._plain
        found = list(reader.phrases_in(text))
        # A word that is supported as written is not read again as a particle and something else.
        settled = {start for start, phrase in found if len(phrase) == 1 and phrase[0] in known}
        claimed = (
            (start + offset, word)
            for start, phrase in found
            if phrase in self._claims
            for offset, word in enumerate(phrase)
        )
        offending = {word for place, word in claimed if place not in settled}
        for word in reader.words(text):
            if word.isdecimal() or word[0].isupper() or not reader.language.is_in_script(word):
                offending |= set(reader.phrase(word)) - known
        return offending
