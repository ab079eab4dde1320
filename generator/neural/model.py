"""A trained generator of Germo's own notation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

import msgspec

from generator.languages import Language, load_language
from generator.model_folder import LEXICON, ModelFiles
from generator.neural.engine import Engine
from generator.neural.search import Candidate
from generator.summary import Cause, Summary, Wording, outcome_or_cause
from generator.templating.naming import Lexicon, Namer
from generator.templating.realisation import realise, summaries_of
from generator.templating.selection import select
from generator.templating.slots import Brief, Need, Role, Use
from generator.wikidata.facts import Facts

MAX_WORDINGS = 3
# Beyond this many nats for each word or fact, the network is guessing.
_MAX_SURPRISE = 2.0
_MAX_LIKENESS = 0.65
_PLACES_OF_LIFE = {Role.BIRTHPLACE, Role.DEATHPLACE}


@dataclass(frozen=True, repr=False)
class Model:
    id: str
    language: Language
    lexicon: Lexicon
    engine: Engine

    @classmethod
    def unpack(cls, stored: ModelFiles, device: str) -> Self:
        language, lexicon = load_language(stored.manifest.language), stored.decoded(LEXICON, Lexicon)
        return cls(stored.manifest.id, language, lexicon, Engine.unpack(stored, device))

    def pack(self) -> dict[str, bytes]:
        return self.engine.pack() | {LEXICON: msgspec.json.encode(self.lexicon)}

    def summarise(self, items: Sequence[Facts]) -> list[Summary]:
        briefs = [self.brief(facts) for facts in items]
        written = self.write([brief for brief in briefs if isinstance(brief, Brief)])
        may_invent = not self.engine.network.system.faithful
        return summaries_of(items, briefs, written, self.language, self.id, may_invent=may_invent)

    def brief(self, facts: Facts) -> Brief | Cause:
        return outcome_or_cause(partial(select, namer=self._namer), facts)

    def write(self, briefs: Sequence[Brief]) -> list[list[Wording]]:
        """Each brief's wordings, best first."""
        return [
            [realise(each.template, brief, self.language) for each in _distinct(candidates, brief, self.language)]
            for brief, candidates in zip(briefs, self.engine.write(briefs), strict=True)
        ]

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self.language, self.lexicon)


def _distinct(candidates: Sequence[Candidate], brief: Brief, language: Language) -> list[Candidate]:
    """The best sentence, then those that keep its essential facts and really differ, the fullest first."""
    sure = [each for each in candidates if -each.log_probability <= _MAX_SURPRISE * len(each.template)]
    sure = [each for each in sure if brief.is_fair(set(_said(each)))]
    sure = [each for each in sure if not _repeats_cue(each, brief, language)]
    if not sure:
        return []
    chosen, essential = sure[:1], {slot for slot in _said(sure[0]) if brief.slots[slot].need is Need.ESSENTIAL}
    others = [each for each in sure[1:] if essential <= set(_said(each))]
    for candidate in sorted(others, key=lambda each: -each.score - 3 * len(list(_said(each)))):
        if len(chosen) < MAX_WORDINGS and all(_likeness(candidate, each) <= _MAX_LIKENESS for each in chosen):
            chosen.append(candidate)
    return chosen


def _repeats_cue(candidate: Candidate, brief: Brief, language: Language) -> bool:
    """As "(born in Cairo) is a poet, born in 1911" does. A link cannot see that far back."""
    cued: set[str] = set()
    for part in candidate.template:
        if isinstance(part, Use) and brief.slots[part.slot].role is Role.PRONOUN:
            cued.clear()
        elif isinstance(part, str) and (word := language.words.get(part)) and word.kind == "cue":
            if cued & word.introduces:
                return True
            cued |= word.introduces & _PLACES_OF_LIFE
    return False


def _said(candidate: Candidate) -> Iterator[int]:
    return (part.slot for part in candidate.template if isinstance(part, Use))


def _likeness(one: Candidate, other: Candidate) -> float:
    """Dice's coefficient over pairs of neighbouring words and facts."""
    left, right = set(pairwise(one.template)), set(pairwise(other.template))
    return 2 * len(left & right) / max(len(left) + len(right), 1)
