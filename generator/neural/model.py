"""A trained generator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from generator.languages import Language
from generator.neural.constraints import Automaton, Edge
from generator.neural.network import Network
from generator.neural.search import Candidate, Rewards, Search
from generator.neural.vocabulary import Vocabulary
from generator.summary import REASONS, Cause, DeclinedError, Summary, Wording
from generator.systems import System
from generator.templating.naming import Lexicon, Namer
from generator.templating.realisation import realise
from generator.templating.selection import select
from generator.templating.slots import Brief, Need, Role, Use
from generator.wikidata.facts import Facts

BEAM = 8
MAX_WORDINGS = 3
# Beyond this many nats for each word or fact, the network is guessing.
_MAX_SURPRISE = 2.0
_MAX_LIKENESS = 0.65
_PLACES_OF_LIFE = {Role.BIRTHPLACE, Role.DEATHPLACE}
_BATCH_SIZE = 64


@dataclass(frozen=True, repr=False)
class Model:
    id: str
    language: Language
    system: System
    lexicon: Lexicon
    vocabulary: Vocabulary
    edges: Sequence[Edge]
    network: Network
    rewards: Rewards

    def summarise(self, items: Sequence[Facts]) -> list[Summary]:
        briefs = [self.brief(facts) for facts in items]
        written = iter(self.write([brief for brief in briefs if isinstance(brief, Brief)]))
        outcomes = [(next(written) or Cause.UNSURE) if isinstance(brief, Brief) else brief for brief in briefs]
        return [self._summary(facts, outcome) for facts, outcome in zip(items, outcomes, strict=True)]

    def brief(self, facts: Facts) -> Brief | Cause:
        try:
            return select(facts, self._namer)
        except DeclinedError as declined:
            return declined.cause

    def write(self, briefs: Sequence[Brief]) -> list[list[Wording]]:
        """Each brief's wordings, best first."""
        wordings: dict[int, list[Wording]] = {}
        # Items with as many facts take about as many steps.
        order = sorted(range(len(briefs)), key=lambda index: len(briefs[index].slots))
        for start in range(0, len(order), _BATCH_SIZE):
            batch = order[start : start + _BATCH_SIZE]
            for index, candidates in zip(
                batch, self._search([briefs[each] for each in batch], BEAM, self.rewards), strict=True
            ):
                chosen = _distinct(candidates, briefs[index], self.language)
                wordings[index] = [realise(each.template, briefs[index], self.language) for each in chosen]
        return [wordings[index] for index in range(len(briefs))]

    def _summary(self, facts: Facts, outcome: list[Wording] | Cause) -> Summary:
        about = (facts.item.id, self.language.code, self.id)
        if isinstance(outcome, Cause):
            return Summary(*about, reason=REASONS[outcome], cause=outcome)
        return Summary(*about, outcome[0].text, spans=outcome[0].spans, alternatives=tuple(outcome[1:]))

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self.language, self.lexicon)

    @cached_property
    def _search(self) -> Search:
        device = self.network.output.weight.device
        if self.system.faithful:
            return Search(self.network, self.vocabulary, Automaton.compile(self.edges, self.vocabulary, device))
        return Search(self.network, self.vocabulary, Automaton.free(self.vocabulary, device))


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
