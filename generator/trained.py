"""What training any system gives, and the rules that all of them follow."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from generator.corpus import Article
from generator.errors import InputError
from generator.languages import Language
from generator.summary import Generator
from generator.templating.examples import Example

MIN_EXAMPLES = 10
MAX_VALIDATION = 5000
# Editors' sentences are few beside a corpus, and show what the wiki wants today. They are repeated until they
# weigh this share of it, but so seldom that a handful cannot outvote it.
_EDITS_SHARE, _MOST_REPEATS = 0.5, 25


class Trained(NamedTuple):
    model: Generator
    # The files that decide what it writes.
    parts: dict[str, bytes]
    sentences: int
    best_epoch: int | None = None
    perplexity: float | None = None
    # Putting a sentence into a model's tokens takes what only training has at hand.
    perplexity_on: Callable[[Sequence[Article]], float | None] = lambda _: None


def require_enough(usable: int, given: int, language: Language) -> int:
    if usable < MIN_EXAMPLES:
        raise InputError(
            f"Only {usable} of {given} training sentences match their items' facts in "
            f"{language.code!r}, and {MIN_EXAMPLES} are needed. Check --lang, or use a larger corpus."
        )
    return usable


def weighed(examples: list[Example], corrections: list[Example]) -> list[Example]:
    repeats = int(_EDITS_SHARE * len(examples) / max(len(corrections), 1))
    return examples + corrections * max(1, min(_MOST_REPEATS, repeats))
