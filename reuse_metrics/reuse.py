"""The reuse score, its three categories, and the tiles marked in the texts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from reuse_metrics.tiling import Tile, tile
from reuse_metrics.tokens import composed, locate, shown_text, tokenize

# Raise this whenever the same two texts would score differently: it is stored with each score.
METHOD_VERSION = 1


class Category(StrEnum):
    WHOLLY_DERIVED = "WD"
    PARTIALLY_DERIVED = "PD"
    NON_DERIVED = "ND"


@dataclass(frozen=True, slots=True)
class Reuse:
    """`score` is the share of the generated sentence's tokens that lie in `tiles`."""

    score: float
    category: Category
    tiles: tuple[Tile, ...]


class Passage(NamedTuple):
    """A stretch of a text, with the index of its tile, or None where nothing was reused."""

    text: str
    tile: int | None


def categorise(score: float, wholly: float = 0.66, partially: float = 0.33) -> Category:
    if score >= wholly:
        return Category.WHOLLY_DERIVED
    return Category.PARTIALLY_DERIVED if score >= partially else Category.NON_DERIVED


def measure(generated: str, edited: str, minimum_match: int = 3) -> Reuse:
    """Score plain `generated` text against `edited`, which may hold wiki markup.

    Tiles come in the order of the generated sentence. Raises ValueError if that has no token.
    """
    sentence = tokenize(generated)
    if not sentence:
        raise ValueError("The generated text is empty, so there is nothing to reuse.")
    # A sentence shorter than the minimum match can still be kept whole.
    tiles = tile(sentence, tokenize(_as_read(edited, generated)), min(minimum_match, len(sentence)))
    score = sum(each.length for each in tiles) / len(sentence)
    return Reuse(score, categorise(score), tuple(sorted(tiles, key=lambda each: each.generated)))


def mark(generated: str, edited: str, reuse: Reuse) -> tuple[list[Passage], list[Passage]]:
    """Both texts as they were compared, cut at the edges of the tiles."""
    numbered = list(enumerate(reuse.tiles))
    return (
        _cut(composed(generated), ((t.generated, t.length, n) for n, t in numbered)),
        _cut(_as_read(edited, generated), ((t.edited, t.length, n) for n, t in numbered)),
    )


def _as_read(edited: str, generated: str) -> str:
    # A name may look like markup ("*NSYNC"). Where the sentence stands untouched, it is not markup.
    before, sentence, after = edited.partition(generated)
    if sentence and shown_text(sentence) != sentence:
        return f"{shown_text(before)} {composed(sentence)} {shown_text(after)}".strip()
    return shown_text(edited)


def _cut(text: str, runs: Iterable[tuple[int, int, int]]) -> list[Passage]:
    places = locate(text)
    passages, done = [], 0
    for first, length, number in sorted(runs):
        start, end = places[first][0], places[first + length - 1][1]
        passages += [Passage(text[done:start], None), Passage(text[start:end], number)]
        done = end
    passages.append(Passage(text[done:], None))
    return [passage for passage in passages if passage.text]
