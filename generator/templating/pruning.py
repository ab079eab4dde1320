"""Cutting a real sentence down to what its facts say (thesis 8.2.3).

Pruning is a search: of all chains of the phrasebook's links, find the one that keeps most of the sentence's
mentions, in their order, and most of its own words. So what is left is always still a sentence.
"""

import math
from collections import Counter
from collections.abc import Container
from functools import cache
from itertools import groupby
from typing import NamedTuple

from generator.templating.grammar import OPENING, Grammar
from generator.templating.mentions import Alignment, Mention
from generator.templating.phrasebook import Link, Phrasebook, disjoint
from generator.templating.slots import PREDICATES, Brief, Gap, Placeholder, Template, Use
from generator.templating.states import State
from generator.templating.transitions import Words

_EXACT_MENTION, _LOOSE_MENTION, _KEPT_WORD, _ADDED_WORD, _FREQUENCY = 3.0, 2.0, 0.3, -0.5, 0.05
_BEAM = 24
FULL_STOP = "."


class Pruned(NamedTuple):
    template: Template
    links: tuple[Link, ...]
    # Whether a mention or the ending had to go, so that the sentence says less than its author did.
    shortened: bool


class _Path(NamedTuple):
    score: float
    end: int
    state: State
    barred: frozenset[int]
    steps: tuple[tuple[Link, Use], ...]


class Pruner:
    def __init__(self, grammar: Grammar, phrasebook: Phrasebook) -> None:
        self._grammar = grammar
        self._phrasebook = phrasebook
        self._best_link = cache(self._find_link)

    def prune(self, alignment: Alignment, brief: Brief, hidden: frozenset[int] = frozenset()) -> Pruned | None:
        """None if no sentence is left. `hidden` slots are pruned as if the item lacked them."""
        slots = brief.slots
        bars = [frozenset(at for at, other in enumerate(slots) if slot.bars(other)) for slot in slots]
        mentions = sorted(alignment.mentions + self._stand_ins(alignment, brief), key=lambda each: each.start)
        paths = [_Path(0.0, 0, OPENING, hidden, ())]
        for start, end, use, exact in mentions:
            placeholder = Placeholder(slots[use.slot].role, use.form)
            extended: dict[State, _Path] = {}
            for path in paths:
                if path.end > start or use.slot in path.barred:
                    continue
                between = tuple(filter(None, alignment.words[path.end : start]))
                for link, fit in self._best_link(path.state, between, placeholder):
                    score = path.score + fit + (_EXACT_MENTION if exact else _LOOSE_MENTION)
                    if link.after not in extended or score > extended[link.after].score:
                        steps = (*path.steps, (link, use))
                        extended[link.after] = _Path(score, end, link.after, path.barred | bars[use.slot], steps)
            paths = sorted([*paths, *extended.values()], key=lambda path: -path.score)
            paths = paths[:_BEAM] + [path for path in paths[_BEAM:] if len(path.steps) <= 1]
        best = next((path for path in paths if path.state.can_end), None)
        if not best:
            return None
        template: list[str | Use] = []
        for link, use in best.steps:
            template += [*link.words, use]
        lost = {each.use.slot for each in alignment.mentions} - {use.slot for _, use in best.steps} - hidden
        goes_on = any(token.isalnum() for token in alignment.tokens[best.end :])
        return Pruned((*template, FULL_STOP), tuple(link for link, _ in best.steps), bool(lost) or goes_on)

    def _stand_ins(self, alignment: Alignment, brief: Brief) -> list[Mention]:
        """The item's own class or occupation, offered in the place of a predicate that its facts lack."""
        kinds = self._grammar.kinds(tuple(word or "" for word in alignment.words))
        predicates = [(at, slot) for at, slot in enumerate(brief.slots) if slot.role in PREDICATES]
        if "copula" not in kinds or not predicates:
            return []
        index, slot = predicates[0]
        first = kinds.index("copula") + (2 if "indefinite" in kinds else 1)
        places = [at for at in range(first, min(first + 3, len(kinds))) if not kinds[at]]
        return [Mention(at, at + 1, Use(index, next(iter(slot.forms))), exact=False) for at in places]

    def _find_link(self, state: State, between: Words, placeholder: Placeholder) -> list[tuple[Link, float]]:
        """For each state that can be reached, the link most like the sentence's own words."""
        best: dict[State, tuple[Link, float]] = {}
        for link, count in self._phrasebook.links(state, placeholder):
            kept = (Counter(link.words) & Counter(between)).total()
            fit = kept * _KEPT_WORD + (len(link.words) - kept) * _ADDED_WORD + _FREQUENCY * math.log(count)
            if link.after not in best or fit > best[link.after][1]:
                best[link.after] = link, fit
        return list(best.values())


def unpruned(alignment: Alignment, common_words: Container[str]) -> Template:
    """The whole sentence, as in the thesis (6.2): placeholders for mentions, gaps for numbers and rare words."""
    parts: list[str | Use | Gap | None] = [
        word or (Gap.NUMBER if token.isdecimal() else token if token in common_words else Gap.WORD)
        for token, word in zip(alignment.tokens, alignment.words, strict=True)
    ]
    for readings in disjoint(alignment.mentions):
        start, end, use, _ = max(readings, key=lambda each: each.exact)
        parts[start:end] = [use, *[None] * (end - start - 1)]
    return tuple(part for part, _ in groupby(parts) if part is not None)
