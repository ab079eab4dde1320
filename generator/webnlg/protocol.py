"""BLEU as the 2017 challenge computed it."""

import re
from collections.abc import Sequence, Set
from functools import lru_cache
from pathlib import Path

from anyascii import anyascii
from sacrebleu.metrics.bleu import BLEU

from generator.errors import InputError
from generator.webnlg.data import Entry

_REFERENCES = 3


def read_texts(path: Path, count: int) -> list[str]:
    """One line for each entry, in order. A blank line is an entry with no text."""
    try:
        lines = path.read_text("utf-8-sig").removesuffix("\n").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', 'it is not UTF-8')}).") from error
    if len(lines) < count or any(line.strip() for line in lines[count:]):
        raise InputError(f"{path}: has {len(lines):,} lines for {count:,} entries. Give one line each; check --split.")
    return lines[:count]


def bleu(texts: Sequence[str], entries: Sequence[Entry]) -> float:
    """Missing references count as empty ones, which may be the closest in length and so soften the penalty."""
    padded = ([*entry.references, *[""] * _REFERENCES][:_REFERENCES] for entry in entries)
    references = [list(map(_normalised, own)) for own in zip(*padded, strict=True)]
    scorer = BLEU(tokenize="none", smooth_method="none", force=True)
    return round(float(scorer.corpus_score(list(map(_normalised, texts)), references).score), 2)


def scores(texts: Sequence[str], entries: Sequence[Entry], seen: Set[str]) -> dict[str, float]:
    """On the categories that training had, on the others, and on all."""
    pairs = list(zip(texts, entries, strict=True))
    groups = {
        "seen": [pair for pair in pairs if pair[1].category in seen],
        "unseen": [pair for pair in pairs if pair[1].category not in seen],
        "all": pairs,
    }
    return {name: bleu(*zip(*own, strict=True)) for name, own in groups.items() if own}


@lru_cache(50_000)
def _normalised(text: str) -> str:
    return " ".join(re.findall(r"\w+|[^\w\s]", anyascii(text.lower()).lower()))
