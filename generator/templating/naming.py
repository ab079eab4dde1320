"""The names, nouns and adjectives by which entities can appear in a sentence. None means: it cannot."""

import re
from dataclasses import dataclass
from functools import cached_property

import msgspec

from generator.languages import Language
from generator.languages.nations import nation_of, present_state
from generator.templating.english import has_common_word, head_noun, is_capitalised
from generator.templating.tense import is_bygone
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity
from generator.wikidata.values import Text
from reuse_metrics.tokens import without_marks

MAX_NAME_LENGTH = 120
_DISAMBIGUATOR = re.compile(r"\s+\([^()]*\)$")
_UNFIT = re.compile(r"[\x00-\x1f()\[\]{}<>|]")


class Lexicon(msgspec.Struct, frozen=True):
    """What the corpus taught about particular values, by their ids."""

    demonyms: dict[str, str] = {}
    nouns: dict[str, str] = {}
    titles: dict[str, str] = {}
    # The weights of `salience`.
    salience: dict[str, float] = {}


@dataclass(frozen=True)
class Namer:
    language: Language
    lexicon: Lexicon

    def label(self, entity: Entity) -> str | None:
        """The label in the language itself."""
        term = entity.label([self.language.code])
        return self._fit(term.value) if term else None

    def proper_name(self, entity: Entity, *, is_title: bool = False) -> str | None:
        """The label, or a fallback that reads as a name. A work's title may be in any words."""
        label, english = self.label(entity), entity.label(["en"])
        # Bots copy English labels into other languages.
        if label and (not english or label != tidy(english.value) or self.language.code == "en"):
            return label
        if code := present_state(entity.id):
            return label or self._fit(self.language.locale.territories.get(code, ""))
        is_person = wd.HUMAN in entity.linked(wd.INSTANCE_OF)
        for code in self.language.chain:
            if (term := entity.label([code])) and (name := self._fit(term.value)):
                is_english = has_common_word(name, is_person=is_person)
                if is_title or (not is_english and (code != "en" or is_capitalised(name))):
                    return name
        return None

    def place_name(self, entity: Entity) -> str | None:
        name = self.proper_name(entity)
        return re.split("[,،] ", name)[0] if name else None

    def noun(self, entity: Entity) -> str | None:
        """The singular noun for an occupation, rank or class."""
        label = self.language.nouns.get(entity.id) or self.label(entity)
        # Labels misspell even the commonest nouns: أقليم for إقليم.
        label = self._unit_spellings.get(self.language.morphology.fold(label or ""), label)
        if label and not re.search(r"[/,،:\d]", label) and self.language.morphology.is_singular(label):
            return label[0].lower() + label[1:] if label[1:].islower() else label
        return self.lexicon.nouns.get(entity.id)

    def class_noun(self, entity: Entity) -> str | None:
        """The noun less the place that many classes are named for: "komunumo" for "komunumo de Italio"."""
        english = entity.label(["en"])
        head = head_noun(english.value) if english else None
        gloss = (self.language.units.get(head) or self.language.kinds.get(head)) if head else None
        if noun := self.noun(entity):
            words = noun.split()
            for cut in range(1, len(words)):
                if self._names_place(words[:cut], words[cut:]):
                    head = " ".join(words[:cut])
                    return self._unit_spellings.get(self.language.morphology.fold(head), head)
            noun = " ".join(word for word in words if word not in self._adjectives) or noun
        # "Municipality with town privileges" is more than a first sentence needs.
        return gloss if not noun or (gloss in self.language.unit_nouns and len(noun.split()) > 2) else noun

    def feminine_noun(self, entity: Entity, noun: str) -> str | None:
        given = (self._fit(text) for text in self._in_language(entity, wd.FEMALE_FORM))
        return (
            self.language.female_forms.get(entity.id)
            or next(filter(None, given), None)
            or self.language.morphology.feminine_noun(noun)
        )

    def demonym(self, country: Entity, nation: str | None = None) -> str | None:
        """The adjective of `nation`, which is by default the country's own."""
        own = nation_of(country.id)
        if nation and nation != own:
            return self.language.demonyms.get(nation)
        if not own and is_bygone(country):
            return None
        given = filter(None, map(self._fit, self._in_language(country, wd.DEMONYM)))
        # Wikidata's words for an earlier state name its regime, not its people.
        wikidata = self.language.morphology.demonym(given) if present_state(country.id) or not own else None
        return wikidata or self.language.demonyms.get(own or "") or self.lexicon.demonyms.get(country.id)

    def aliases(self, entity: Entity) -> tuple[str, ...]:
        terms = [*entity.aliases.get(self.language.code, ()), entity.label(self.language.chain)]
        return tuple(_DISAMBIGUATOR.sub("", term.value) for term in terms if term)

    def _in_language(self, entity: Entity, property_id: str) -> list[str]:
        return [each.text for each in entity.values(property_id, Text) if each.language == self.language.code]

    def _fit(self, text: str) -> str | None:
        name = tidy(text)
        return name if name and self.language.is_in_script(name) else None

    def _names_place(self, head: list[str], rest: list[str]) -> bool:
        word = self.language.words.get(rest[0])
        if word and word.kind == "preposition":
            is_unit = self.language.morphology.head(" ".join(head)) in self.language.unit_nouns
            return is_unit or " ".join(rest[1:]) in self._countries
        return " ".join(rest) in self._countries

    @cached_property
    def _unit_spellings(self) -> dict[str, str]:
        return {self.language.morphology.fold(noun): noun for noun in self.language.unit_nouns}

    @cached_property
    def _countries(self) -> frozenset[str]:
        return frozenset(self.language.locale.territories.values())

    @cached_property
    def _adjectives(self) -> frozenset[str]:
        demonyms = self.language.demonyms.values()
        return frozenset([*demonyms, *map(self.language.morphology.feminine_adjective, demonyms)])


def tidy(text: str) -> str | None:
    """The text as a name: one line, with no disambiguator, brackets or invisible marks."""
    name = _DISAMBIGUATOR.sub("", " ".join(without_marks(text).split()))
    fits = len(name) <= MAX_NAME_LENGTH and re.search(r"\w", name) and not _UNFIT.search(name)
    return name if fits else None
