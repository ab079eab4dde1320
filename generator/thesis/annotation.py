"""Finding entities in a sentence by their names (thesis 4.4.3)."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from generator.languages import Language
from generator.templating.naming import Lexicon, Namer
from generator.templating.realisation import GLUE
from generator.thesis.triples import Triple, type_of
from generator.wikidata.entities import Entity
from reuse_metrics.tokens import without_marks

ITEM = "<item>"
# A mark with no space around it, as in "23-an", is a token of its own kind, so that it can be written back so.
_TOKEN = re.compile(r"\d+(?:[.,]\d{3})*(?!\d)|\d+|[^\W\d]+|(?P<inner>(?<=\w)[-'’/](?=\w))|[^\w\s]")
_LONGEST_NAME = 10

Stems = tuple[str, ...]


class Found(NamedTuple):
    """An entity, or ITEM, as a sentence spells it."""

    key: str
    kind: str
    words: tuple[str, ...]


def split_words(text: str) -> list[str]:
    tokens = _TOKEN.finditer(without_marks(text).replace(GLUE, ""))
    return [GLUE + each[0] if each["inner"] else each[0] for each in tokens]


class Annotator:
    def __init__(self, language: Language) -> None:
        self._language, self._namer = language, Namer(language, Lexicon())
        self._stem = lru_cache(200_000)(language.morphology.stem_of)
        self._function_words = {self._stems(word) for word in language.words}
        self._names: dict[str, set[Stems]] = {}
        self._known: dict[Stems, tuple[str, str]] = {}

    def know(self, entities: Iterable[tuple[Entity, bool]]) -> None:
        """Entities to find even where no triple holds them, the likeliest first, each with whether it is frequent."""
        for entity, is_frequent in entities:
            label = self._namer.label(entity) or ""
            # A rare one's name may well be an everyday word, unless it has a capital or several words.
            is_distinct = label[:1].isupper() or " " in label
            if not (is_frequent or is_distinct):
                continue
            for name in self._spellings(entity) if is_frequent else [self._stems(label)]:
                if name not in self._function_words:
                    self._known.setdefault(name, (entity.id, type_of(entity)))

    def annotate(self, sentence: str, item: Entity, triples: Sequence[Triple]) -> Iterator[str | Found]:
        own = {
            name: (each.entity.id, type_of(each.entity))
            for each in reversed(triples)
            if each.entity
            for name in self._spellings(each.entity)
        }
        own |= {self._stems(name): (ITEM, ITEM) for name in self._namer.aliases(item)}
        words = split_words(sentence)
        stems, start = tuple(map(self._stem, words)), 0
        while start < len(words):
            end, entity = _longest(stems, start, own, self._known)
            yield Found(*entity, tuple(words[start:end])) if entity else words[start]
            start = end

    def _spellings(self, entity: Entity) -> set[Stems]:
        if entity.id not in self._names:
            namer = self._namer
            names = (*namer.aliases(entity), namer.demonym(entity), namer.class_noun(entity))
            self._names[entity.id] = {self._stems(name) for name in names if name} - self._function_words
        return self._names[entity.id]

    def _stems(self, text: str) -> Stems:
        return tuple(map(self._stem, split_words(text)))


def _longest(stems: Stems, start: int, *tables: Mapping[Stems, tuple[str, str]]) -> tuple[int, tuple[str, str] | None]:
    for end in range(min(start + _LONGEST_NAME, len(stems)), start, -1):
        for table in tables:
            if entity := table.get(stems[start:end]):
                return end, entity
    return start + 1, None
