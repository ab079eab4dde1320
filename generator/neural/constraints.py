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
from generator.templating.slots import OBJECT_TOKENS, Gap, Placeholder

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
    # never begins "born in" for an item that has no birthplace. Between links it is 1 for END.
    leads_to: Tensor
    # (V, N), 1 where the token can still come, however much later.
    ahead: Tensor

    @classmethod
    def free(cls, vocabulary: Vocabulary, device: torch.device) -> Self:
        """Any sentence but the empty one."""
        following = torch.full((3, vocabulary.size), FIRST + 1)
        following[DEAD] = following[FIRST, END] = following[:, [UNKNOWN, START]] = DEAD
        return cls._open(following.to(device))

    @classmethod
    def planned(cls, vocabulary: Vocabulary, device: torch.device) -> Self:
        """A triple is taken up, and its object must be said before the next one is, or the text ends."""
        owing, paid = FIRST + 1, FIRST + 2
        following = torch.tensor([DEAD, DEAD, owing, paid]).unsqueeze(1).repeat(1, vocabulary.size)
        objects = [token for word in OBJECT_TOKENS for token in vocabulary.encode_word(word)]
        following[owing, objects], following[paid, objects] = paid, DEAD
        following[owing, END] = following[owing, vocabulary.first_placeholder :] = DEAD
        following[[FIRST, paid], vocabulary.first_placeholder :] = owing
        following[:, [UNKNOWN, START, *vocabulary.encode_word(Gap.WORD, is_gap=True)]] = DEAD
        return cls._open(following.to(device))

    @classmethod
    def _open(cls, following: Tensor) -> Self:
        """Anything may still come, in any state that is alive."""
        alive = (following != DEAD).any(1).float().repeat(following.size(1), 1)
        return cls(following, alive, alive)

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
        leads_to[END, [edge.target for edge in edges]] = 1
        # What can come in a state can still come in those that lead to it, so it spreads until nothing changes.
        ahead, known = (following != DEAD).T.float(), torch.zeros_like(leads_to)
        step = torch.zeros(count, count).scatter_(1, following, 1).T
        while not torch.equal(ahead, known):
            ahead, known = (ahead + ahead @ step).clamp(max=1), ahead
        return cls(following.to(device), leads_to.to(device), ahead.to(device))
