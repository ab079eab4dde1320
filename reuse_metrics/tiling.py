"""Greedy String-Tiling (Wise 1993).

Each distinct token becomes one character, so that the search for a shared run is `str.find`.
"""

import heapq
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

# Neither occurs in the other text, so no match crosses a laid tile or a token that only one text has.
_CLOSED_IN_GENERATED, _CLOSED_IN_EDITED = "\0", "\1"


@dataclass(frozen=True, slots=True)
class Tile:
    """A run of `length` tokens, and the token at which it starts in each text."""

    generated: int
    edited: int
    length: int


def tile(generated: Sequence[str], edited: Sequence[str], minimum_match: int = 3) -> list[Tile]:
    """Cover both texts with shared runs that do not overlap, in the order laid: longest first.

    Among equals the earliest in `generated` wins, then the earliest in `edited`.
    """
    if minimum_match < 1:
        raise ValueError("The minimum match is at least one token.")
    alphabet = {token: chr(code) for code, token in enumerate(dict.fromkeys(generated), start=2)}
    source = "".join(map(alphabet.__getitem__, generated))
    target = "".join(map(alphabet.get, edited, repeat(_CLOSED_IN_EDITED)))

    # Laying a tile can only shorten other matches, so a queued length is an upper bound.
    queue = _longest_matches(source, target, minimum_match)
    heapq.heapify(queue)
    tiles = []
    while queue:
        bound, start = heapq.heappop(queue)
        run = source[start : start - bound].partition(_CLOSED_IN_GENERATED)[0]
        if len(run) < minimum_match:
            continue
        length = _longest_prefix(run, target)
        if length == -bound:
            found = target.find(run)
            tiles.append(Tile(start, found, length))
            source = source[:start] + _CLOSED_IN_GENERATED * length + source[start + length :]
            target = target[:found] + _CLOSED_IN_EDITED * length + target[found + length :]
        elif length >= minimum_match:
            heapq.heappush(queue, (-length, start))
    return tiles


def _longest_matches(source: str, target: str, minimum: int) -> list[tuple[int, int]]:
    """(-length, start) of the longest run from each start in `source` that `target` holds."""
    matches = []
    end = 0
    for start in range(len(source) - minimum + 1):
        # What matched from the previous start still matches, less its first token.
        end = max(end, start + minimum - 1)
        while end < len(source) and source[start : end + 1] in target:
            end += 1
        if end - start >= minimum:
            matches.append((start - end, start))
    return matches


def _longest_prefix(run: str, target: str) -> int:
    if run in target:
        return len(run)
    return bisect_left(range(len(run)), True, key=lambda last: run[: last + 1] not in target)
