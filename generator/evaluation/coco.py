"""BLEU, ROUGE-L and METEOR as the coco-caption package computes them, which the thesis used (3.1.1).

They take tokens, so no script is lost to a tokenizer that was made for English.
"""

import math
import shutil
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError
from reuse_metrics import longest_common

Tokens = Sequence[str]
ORDERS = (1, 2, 3, 4)
_BETA = 1.2
# The package's own guards against dividing by zero.
_TINY, _SMALL = 1e-15, 1e-9


def ngrams(tokens: Tokens, order: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[start : start + order]) for start in range(len(tokens) - order + 1))


def bleu_counts(text: Tokens, reference: Tokens) -> NDArray[np.float64]:
    """The two lengths, then the matched and the written n-grams of each order. They add up over a corpus."""
    written = [ngrams(text, order) for order in ORDERS]
    matched = [(own & ngrams(reference, order)).total() for order, own in zip(ORDERS, written, strict=True)]
    return np.array([len(text), len(reference), *matched, *(own.total() for own in written)], np.float64)


def bleu(counts: NDArray[np.float64], order: int = 4) -> float:
    precisions = (counts[2 : 2 + order] + _TINY) / (counts[6 : 6 + order] + _SMALL)
    ratio = (counts[0] + _TINY) / (counts[1] + _SMALL)
    return 100 * float(precisions.prod()) ** (1 / order) * math.exp(min(0, 1 - 1 / ratio))  # type: ignore[no-any-return]


def rouge_l(text: Tokens, reference: Tokens) -> float:
    if not (common := longest_common(text, reference)):
        return 0.0
    precision, recall = common / len(text), common / len(reference)
    return 100 * (1 + _BETA**2) * precision * recall / (recall + _BETA**2 * precision)


def start_meteor() -> Callable[[Sequence[Tokens], Sequence[Tokens]], float]:
    """METEOR 1.5 with the package's settings. Its Java process takes some seconds to start, and is then kept."""
    try:
        from pycocoevalcap.meteor.meteor import Meteor
    except ImportError as error:
        raise InputError("METEOR needs an extra. In Germo's folder, run: pip install '.[meteor]'") from error
    if not shutil.which("java"):
        raise InputError("METEOR needs Java. Install a runtime, such as Debian's default-jre-headless.")
    scorer, codes = Meteor(), dict[str, str]()

    def spelled(tokens: Tokens) -> list[str]:
        # Its English normaliser cuts a word of another script into letters, and nearly all of those would match.
        return [" ".join(each if _is_latin(each) else codes.setdefault(each, f"w{len(codes)}w") for each in tokens)]

    def meteor(texts: Sequence[Tokens], references: Sequence[Tokens]) -> float:
        try:
            score, _ = scorer.compute_score(*(dict(enumerate(map(spelled, own))) for own in (references, texts)))
        except (OSError, ValueError) as error:
            scorer.lock.release()
            raise InputError(
                "METEOR's Java process stopped. It needs 2 GB of memory; check `java -version`."
            ) from error
        return 100 * float(score)

    return meteor


def _is_latin(token: str) -> bool:
    return all(unicodedata.name(letter, "").startswith("LATIN") for letter in token if letter.isalpha())
