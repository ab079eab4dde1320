"""Content selection (Perez-Beltrachini et al. 2016): the most coherent subtrees of an entity's graph."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import dok_array

from generator.errors import InputError
from generator.webnlg.data import Triple

# The weight of sibling bigrams against chain bigrams.
MODELS = {"sibling": 1.0, "chain": 0.0, "mixed": 0.5}
MAX_TRIPLES = 150
_SECONDS_A_SOLUTION = 20


class Subtree(NamedTuple):
    score: float
    triples: list[Triple]
    # False if the solver ran out of time, and a better one may exist.
    is_optimal: bool


class Bigrams:
    """Two properties are siblings if they share a subject, and a chain if one's object is the other's subject."""

    def __init__(self, graphs: Iterable[Sequence[Triple]], sibling_weight: float) -> None:
        self._weights = sibling_weight, 1 - sibling_weight
        self._siblings, self._chains = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for graph in graphs:
            properties: dict[str, set[str]] = defaultdict(set)
            for each in graph:
                properties[each.subject].add(each.property)
            self._siblings.update({pair for own in properties.values() for pair in combinations(sorted(own), 2)})
            self._chains.update({(each.property, name) for each in graph for name in properties.get(each.object, ())})
        self._totals = self._siblings.total() or 1, self._chains.total() or 1

    def weight(self, one: Triple, other: Triple) -> float:
        """The probability of the pair's bigram, or 0 if the two do not touch."""
        first, second = sorted((one.property, other.property))
        sibling = self._siblings[first, second] if one.subject == other.subject else 0
        chain = sum(
            self._chains[a.property, b.property] for a, b in ((one, other), (other, one)) if a.object == b.subject
        )
        return self._weights[0] * sibling / self._totals[0] + self._weights[1] * chain / self._totals[1]


def entity_graph(root: str, outgoing: Mapping[str, Iterable[Triple]], depth: int = 2) -> list[Triple]:
    triples: dict[Triple, None] = {}
    level = [root]
    for _ in range(depth):
        found = [each for node in level for each in outgoing.get(node, ()) if each not in triples]
        triples |= dict.fromkeys(each for each in found if each.object not in (root, each.subject))
        level = list(dict.fromkeys(each.object for each in found))
    return list(triples)


def best_subtrees(root: str, graph: Sequence[Triple], bigrams: Bigrams, size: int) -> Iterator[Subtree]:
    """Best first. Each is barred once it is found, and the program solved again."""
    graph = _within_limit(root, graph, bigrams)
    if not graph:
        raise InputError(f"{root} is the subject of no triple here. Check its spelling.")
    pairs = {
        pair: w for pair in combinations(range(len(graph)), 2) if (w := bigrams.weight(*(graph[at] for at in pair)))
    }
    program = _Program(root, graph, list(pairs), size)
    # Scaled, as the solver's tolerance is absolute.
    gains = np.zeros(program.width)
    gains[len(graph) : len(graph) + len(pairs)] = np.array(list(pairs.values())) * 1000 / max(pairs.values(), default=1)
    while (result := program.solve(gains)).x is not None:
        chosen = [at for at in range(len(graph)) if result.x[at] > 0.5]
        score = sum(pairs.get((one, other), 0) for one, other in combinations(chosen, 2))
        yield Subtree(score, [graph[at] for at in chosen], bool(result.success))
        program.at_most(size - 1, dict.fromkeys(chosen, 1))


class _Program:
    """Its variables: x for each triple that is kept, y for each pair that is, and each node's depth."""

    def __init__(self, root: str, graph: Sequence[Triple], pairs: Sequence[tuple[int, int]], size: int) -> None:
        nodes = dict.fromkeys(node for each in graph for node in (each.subject, each.object))
        depth = {node: len(graph) + len(pairs) + at for at, node in enumerate(nodes)}
        self.width = len(graph) + len(pairs) + len(nodes)
        self._rows: list[tuple[float, Mapping[int, float]]] = []
        self._integrality = np.arange(self.width) < len(graph)
        self._bounds = Bounds(0, np.where(np.arange(self.width) < len(graph) + len(pairs), 1, size))
        # Exactly `size` triples: at most that many, and at least.
        for sign in (1, -1):
            self.at_most(sign * size, dict.fromkeys(range(len(graph)), sign))
        into = {node: [at for at, each in enumerate(graph) if each.object == node] for node in nodes}
        # A pair counts only if both its triples are kept. As no gain is negative, the converse comes by itself.
        pairs_of: dict[int, dict[int, float]] = defaultdict(dict)
        for y, pair in enumerate(pairs, start=len(graph)):
            for x in pair:
                self.at_most(0, {y: 1, x: -1})
                pairs_of[x][y] = 1
        for x, triple in enumerate(graph):
            # Redundant, but without it the relaxation keeps a little of everything and the search is slow.
            self.at_most(0, pairs_of[x] | {x: 1 - size})
            if triple.subject != root:
                self.at_most(0, {x: 1.0} | dict.fromkeys(into[triple.subject], -1))
            # An object lies deeper than its subject. The talk's constraints alone admit a cycle apart from the root.
            self.at_most(size, {depth[triple.subject]: 1, depth[triple.object]: -1, x: size + 1})
        for own in into.values():
            self.at_most(1, dict.fromkeys(own, 1))

    def at_most(self, limit: float, terms: Mapping[int, float]) -> None:
        self._rows.append((limit, terms))

    def solve(self, gains: NDArray[np.float64]) -> Any:
        matrix = dok_array((len(self._rows), self.width))
        for row, (_, terms) in enumerate(self._rows):
            for column, factor in terms.items():
                matrix[row, column] = factor
        limits = LinearConstraint(matrix.tocsr(), ub=[limit for limit, _ in self._rows])
        options = {"time_limit": _SECONDS_A_SOLUTION, "mip_rel_gap": 0}
        return milp(-gains, constraints=limits, integrality=self._integrality, bounds=self._bounds, options=options)


def _within_limit(root: str, graph: Sequence[Triple], bigrams: Bigrams) -> list[Triple]:
    """Of a larger graph, the triples whose best partner is the likeliest, and only those still tied to the root."""
    graph = [each for each in dict.fromkeys(graph) if each.object not in (root, each.subject)]
    if len(graph) <= MAX_TRIPLES:
        return graph
    touching: dict[str, dict[tuple[str, bool], Triple]] = defaultdict(dict)
    for each in graph:
        touching[each.subject][each.property, True] = touching[each.object][each.property, False] = each

    def promise(triple: Triple) -> float:
        partners = (*touching[triple.subject].values(), *touching[triple.object].values())
        return max(bigrams.weight(triple, other) for other in partners)

    outgoing = defaultdict(list)
    for each in sorted(graph, key=promise, reverse=True)[:MAX_TRIPLES]:
        outgoing[each.subject].append(each)
    return entity_graph(root, outgoing, MAX_TRIPLES)
