"""The links that a model may write, compiled into tables that the search can index on any device."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import msgspec
import torch
from torch import Tensor

from generator.languages import Language
from generator.neural.vocabulary import END, START, UNKNOWN, Vocabulary
from generator.templating.examples import Example
from generator.templating.grammar import OPENING, Grammar
from generator.templating.phrasebook import Phrasebook
from generator.templating.pruning import FULL_STOP
from generator.templating.slots import Placeholder

DEAD, FIRST = 0, 1


class Edge(msgspec.Struct, frozen=True, array_like=True):
    """A link between numbered states. With no placeholder, it ends the sentence."""

    source: int
    words: tuple[str, ...]
    placeholder: Placeholder | None
    target: int


def learn_edges(examples: Iterable[Example], language: Language, vocabulary: Vocabulary) -> list[Edge]:
    """The phrasebook of the pruned sentences, as a graph."""
    phrasebook = Phrasebook(Grammar(language), (example.links for example in examples if not example.hidden))
    numbers = {OPENING: FIRST}
    edges = []
    for link in phrasebook.reachable(vocabulary.placeholders):
        source, target = (numbers.setdefault(state, len(numbers) + 1) for state in (link.before, link.after))
        edges.append(Edge(source, link.words, link.placeholder, target))
    finished = len(numbers) + 1
    return edges + [Edge(number, (FULL_STOP,), None, finished) for state, number in numbers.items() if state.can_end]


class Automaton(NamedTuple):
    """N states over V tokens."""

    following: Tensor  # (N, V), DEAD where the token may not come
    # (V, N), 1 where a state leads by words alone to this placeholder or to END. With it, the search
    # never begins "born in" for an item that has no birthplace.
    leads_to: Tensor
    # (V, N), 1 where the token can still come, however much later.
    ahead: Tensor

    @classmethod
    def free(cls, vocabulary: Vocabulary, device: torch.device) -> Self:
        following = torch.full((2, vocabulary.size), FIRST)
        following[DEAD] = following[:, [UNKNOWN, START]] = DEAD
        return cls(following.to(device), *[following.T.float().to(device)] * 2)

    @classmethod
    def compile(cls, edges: Sequence[Edge], vocabulary: Vocabulary, device: torch.device) -> Self:
        count = 1 + max(max(edge.source, edge.target) for edge in edges)
        moves: dict[tuple[int, int], int] = {}
        goals = set()
        for edge in edges:
            goal = vocabulary.placeholders[edge.placeholder] if edge.placeholder else END
            state = edge.source
            for piece in (piece for word in edge.words for piece in vocabulary.encode_word(word)):
                state = moves.setdefault((state, piece), count)
                count = max(count, state + 1)
                goals.add((goal, state))
            moves[state, goal] = edge.target
        following, leads_to = torch.full((count, vocabulary.size), DEAD), torch.zeros(vocabulary.size, count)
        following[tuple(torch.tensor(list(moves)).T)] = torch.tensor(list(moves.values()))
        leads_to[tuple(torch.tensor(list(goals)).T)] = 1
        ahead, known = (following != DEAD).T.float(), torch.zeros_like(leads_to)
        step = torch.zeros(count, count).scatter_(1, following, 1).T
        while not torch.equal(ahead, known):
            ahead, known = (ahead + ahead @ step).clamp(max=1), ahead
        return cls(following.to(device), leads_to.to(device), ahead.to(device))
