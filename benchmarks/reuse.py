"""Greedy String-Tiling, through the library and the command."""

import csv
import random
from itertools import accumulate
from pathlib import Path

from benchmarks.timing import Bench, germo, seconds, show_rate, show_time
from reuse_metrics import measure, tile

Pair = tuple[list[str], list[str]]
_WORDS = [f"w{rank}" for rank in range(5000)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def _pair(dice: random.Random, generated: int, edited: int) -> Pair:
    """The editor keeps most words, changes some and writes on."""
    sentence = dice.choices(_WORDS, cum_weights=_ZIPF, k=generated)
    kept = [dice.choice(_WORDS) if dice.random() < 0.15 else word for word in sentence]
    return sentence, kept + dice.choices(_WORDS, cum_weights=_ZIPF, k=edited - generated)


def time_reuse(bench: Bench, home: Path) -> None:
    dice = random.Random(1)
    short, long = [_pair(dice, 20, 80) for _ in range(2000)], _pair(dice, 2000, 2000)
    texts = [(" ".join(one), " ".join(other)) for one, other in short]
    peer = bench.peer("tile", short, 2)
    # The peer is handed tokens, so the first row is the like one.
    taken = min(seconds(lambda pairs: [tile(*each) for each in pairs], [short] * 3))
    show_rate("Tiling, a sentence against a paragraph", "pairs", len(short) / taken, peer and len(short) / peer)
    show_rate(
        "The same from text, by `measure`", "pairs", len(texts) / sum(seconds(lambda each: measure(*each), texts))
    )
    show_time(
        "Tiling, 2,000 by 2,000 tokens", seconds(lambda pair: tile(*pair), [long] * 5), bench.peer("tile", [long], 1)
    )
    show_time("The same, all tokens alike", seconds(lambda same: tile(same, same), [["a"] * 2000] * 5))

    show_time("`germo --help`", seconds(germo, ["--help"] * 5))
    for rows in (texts[:50], texts * 10):
        with (path := home / "pairs.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("generated", "edited"), *rows])
        show_time(f"`germo reuse`, {len(rows):,} rows", seconds(lambda each: germo("reuse", each), [path] * 3))
