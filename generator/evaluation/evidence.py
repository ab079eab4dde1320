"""What an item's facts support, as plain spellings that can be sought in any text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from generator.languages import Language
from generator.languages.nations import nation_of, nations, present_state
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity, Statement
from generator.wikidata.sources import Source
from generator.wikidata.values import Quantity, Reference, Text, Time, Value
from reuse_metrics import tokenize

Phrase = tuple[str, ...]

_GROUPED_DIGITS = re.compile(r"(?<=\d)[.,\s٬](?=\d{3}\b)")
_WORD = re.compile(r"\d+|[^\W\d]+")
_CHAINS = (wd.LOCATED_IN, wd.PARENT_TAXON)
_MAX_ANCESTORS = 80


@dataclass(frozen=True)
class Reader:
    """Reduces text to stems, so that inflected and prefixed forms compare equal."""

    language: Language

    def words(self, text: str) -> list[str]:
        return _WORD.findall(_GROUPED_DIGITS.sub("", text))

    def phrase(self, text: str) -> Phrase:
        stem_of = self.language.morphology.stem_of
        return tuple(str(int(word[:18])) if word.isdecimal() else stem_of(word) for word in self._tokens(text))

    def phrases_in(self, text: str, longest: int = 8) -> Iterator[tuple[int, Phrase]]:
        """Every run of words with its start, also as it would be without a particle written onto it."""
        stems, words = self.phrase(text), self._tokens(text)
        prefixes = [name for name, word in self.language.words.items() if word.attached]
        for start, word in enumerate(words):
            bare = (self.phrase(word[len(prefix) :]) for prefix in prefixes if word.startswith(prefix))
            for first in {stems[start : start + 1], *filter(None, bare)}:
                yield from (
                    (start, first + stems[start + 1 : end])
                    for end in range(start + 1, min(start + longest, len(stems)) + 1)
                )

    def _tokens(self, text: str) -> list[str]:
        return self.words(" ".join(tokenize(_GROUPED_DIGITS.sub("", text))))


@dataclass(frozen=True)
class Evidence:
    # For each fact, the ways of stating it.
    facts: list[frozenset[Phrase]]
    # The words of each fact's value, and of the item's name: PARENT's table.
    table: list[Phrase]
    # Every word that a true sentence may draw from the facts, in any language.
    words: frozenset[str]


def collect_evidence(item: Entity, source: Source, reader: Reader) -> Evidence:
    language = reader.language
    statements = [statement for each in item.properties for statement in item.statements(each)]
    values = source.entities({each.value.id for each in statements if isinstance(each.value, Reference)})
    ancestors = _ancestors(item, source)
    kinds = source.entities(
        {kind for each in ancestors for p in (wd.INSTANCE_OF, wd.TAXON_RANK) for kind in each.linked(p)}
    )

    named = {entity.id: entity for entity in (*values.values(), *ancestors) if entity.id != item.id}
    spelled = [_entity_spellings(entity, language) for entity in named.values()]
    spelled += [
        _literal_spellings(each.value)
        for each in statements
        if each.datatype != "external-id" and each.property != "P373"
    ]
    facts = {frozenset(filter(None, map(reader.phrase, spellings))) for spellings in spelled}

    texts = [text for spellings in spelled for text in spellings]
    for entity in (item, *named.values(), *kinds.values()):
        texts += [term.value for term in entity.labels.values()] + _entity_spellings(entity, language)
        texts += [
            language.demonyms.get(key, "") for key, nation in nations().items() if entity.id in nation.if_described
        ]
    texts += [text for statement in statements for text in _details(statement, language)]
    texts += [language.locale.languages.get(code, "") for code in item.labels]
    name = item.label(language.chain)
    table = [reader.phrase(each[0]) for each in ([name.value] if name else [], *spelled) if each]
    words = frozenset(word for text in texts for word in reader.phrase(text))
    return Evidence([fact for fact in facts if fact], [row for row in table if row], words)


def _ancestors(item: Entity, source: Source) -> list[Entity]:
    found: dict[str, Entity] = {}
    level: Iterable[Entity] = [item]
    while len(found) < _MAX_ANCESTORS and (
        above := {up for each in level for p in _CHAINS for up in each.linked(p)} - found.keys()
    ):
        level = source.entities(above).values()
        # The item stands in for those that the source lacks, so that they are not asked for again.
        found |= dict.fromkeys(above, item) | {each.id: each for each in level}
    return [each for each in found.values() if each is not item]


def _entity_spellings(entity: Entity, language: Language) -> list[str]:
    """The label first."""
    label = entity.label(language.chain)
    name = re.sub(r"\s*\(.*\)$", "", label.value).strip() if label else ""
    forms = (text for each in (wd.FEMALE_FORM, wd.DEMONYM, wd.TAXON_NAME) for text in entity.values(each, Text))
    spellings = [
        name,
        *(alias.value for alias in entity.aliases.get(language.code, ())),
        *(text.text for text in forms if text.language in (language.code, None)),
        *(table.get(entity.id, "") for table in (language.nouns, language.female_forms, language.taxon_groups)),
        language.demonyms.get(nation_of(entity.id) or "", ""),
        language.locale.territories.get(present_state(entity.id) or "", ""),
    ]
    if english := entity.label(["en"]):
        glossary = language.units | language.kinds
        spellings += [glossary.get(word, "") for word in english.value.split()]
    words = name.split()
    units = [word for word in words if word.lower() in language.unit_nouns]
    if units and len(words) > 1:
        # "komunumo" states the class "komunumo de Italio", and "Trevizo" the place "Provinco Trevizo".
        is_place = entity.statements(wd.LOCATED_IN) or entity.statements(wd.COUNTRY) or name[0].isupper()
        rest = [word for word in words if word not in units and word not in language.words]
        spellings.append(" ".join(rest) if is_place else units[0])
    return [each for each in spellings if each]


def _literal_spellings(value: Value) -> list[str]:
    match value:
        case Time():
            return [str(abs(value.year))]
        case Quantity():
            return [f"{abs(value.amount):f}"]
        case Text():
            return [value.text]
    return []


def _details(statement: Statement, language: Language) -> Iterator[str]:
    """What else a statement supports: days, centuries, qualifiers and the language of a name."""
    for value in (statement.value, *(each for values in statement.qualifiers.values() for each in values)):
        yield from _literal_spellings(value)
        if isinstance(value, Time):
            year = abs(value.year)
            yield from map(str, (value.day or year, year // 10 * 10, (year + 99) // 100, (year + 999) // 1000))
            yield language.months.get(value.month, "")
        elif isinstance(value, Text) and value.language:
            yield language.locale.languages.get(value.language, "")
