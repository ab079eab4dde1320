"""How varied a set of inputs is, by the measures of Gardent's talk."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

import msgspec

from generator.webnlg.data import Entry, Triple


class Statistics(msgspec.Struct):
    inputs: int
    texts: int
    properties: int
    # An input's pattern is its properties, and its shape the tree that is left without any names.
    input_patterns: int
    patterns_an_input: float
    shapes: int
    overlap: float


def describe(entries: Sequence[Entry]) -> Statistics:
    inputs = list({frozenset(entry.triples): entry.triples for entry in entries}.values())
    patterns = {tuple(sorted(each.property for each in own)) for own in inputs}
    return Statistics(
        inputs=len(inputs),
        texts=sum(len(entry.references) for entry in entries),
        properties=len({name for pattern in patterns for name in pattern}),
        input_patterns=len(patterns),
        patterns_an_input=round(len(patterns) / len(inputs), 3),
        shapes=len(set(map(shape, inputs))),
        overlap=round(overlap(inputs), 4),
    )


def shape(triples: Sequence[Triple]) -> str:
    """(()()) for two siblings, and ((())) for a chain of two."""
    visited: set[str] = set()

    def below(node: str) -> str:
        if node in visited:
            return "()"
        visited.add(node)
        return f"({''.join(sorted(below(each.object) for each in triples if each.subject == node))})"

    objects = {each.object for each in triples}
    roots = sorted({each.subject for each in triples}, key=lambda node: (node in objects, node))
    return "".join(sorted(below(node) for node in roots if node not in visited))


def overlap(inputs: Sequence[Sequence[Triple]]) -> float:
    """Over all pairs, the mean of their common properties over their triples. Counted by size, not pair by pair."""
    holders: dict[int, Counter[str]] = defaultdict(Counter)
    for own in inputs:
        holders[len(own)].update({each.property for each in own})
    # Among inputs of one size, each is one of the holders and makes no pair with itself.
    total = sum(
        sum(count * (holders[other][name] - (one == other)) for name, count in holders[one].items()) / (one + other)
        for one, other in product(holders, repeat=2)
    )
    return total / (len(inputs) * (len(inputs) - 1)) if len(inputs) > 1 else 0
