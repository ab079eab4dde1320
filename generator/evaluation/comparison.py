"""A candidate beside the model that it would replace, on items that neither has seen."""

from collections.abc import Callable, Sequence
from enum import StrEnum

import msgspec
import numpy as np
from sacrebleu.metrics.chrf import CHRF

from generator.corpus import Article
from generator.evaluation.report import Judge, Judgement, Report, report
from generator.evaluation.significance import paired_bootstrap
from generator.summary import Generator

MIN_ITEMS = 10
# In points of 100. A drop of the first size counts if it is significant, and one of the second in any case:
# a small test set must not wave a poor model through.
_NOTICEABLE, _LARGE, _SIGNIFICANT = 1.0, 3.0, 0.05
_SHOWN = 60
_CHRF = CHRF()
# What an item scores. One that is declined scores 0.
_MEASURES: dict[str, Callable[[Judgement], float]] = {
    "chrF": lambda each: float(_CHRF.sentence_score(each.text, [each.reference]).score),
    "PARENT": lambda each: 100 * each.parent,
    "reuse": lambda each: 100 * each.reuse_score,
}


class Objection(StrEnum):
    TOO_FEW = f"fewer than {MIN_ITEMS} test items are new to both models"
    INVENTS = "it invents facts or leaves holes in more sentences"
    WORSE = "it scores clearly worse"


class Difference(msgspec.Struct, frozen=True):
    live: float
    candidate: float
    p: float

    @property
    def is_clearly_worse(self) -> bool:
        return self.live - self.candidate >= (_NOTICEABLE if self.p < _SIGNIFICANT else _LARGE)


class Sample(msgspec.Struct, frozen=True):
    item: str
    reference: str
    live: str
    candidate: str
    invents: bool


class Comparison(msgspec.Struct, frozen=True):
    live: Report
    candidate: Report
    differences: dict[str, Difference]
    # How many sentences of the live model, and of the candidate, hold a hole or something unsupported.
    inventions: tuple[int, int]
    differing: int
    samples: list[Sample]

    @property
    def objections(self) -> list[Objection]:
        raised = {
            Objection.TOO_FEW: self.live.items < MIN_ITEMS,
            Objection.INVENTS: self.inventions[1] > self.inventions[0],
            Objection.WORSE: any(each.is_clearly_worse for each in self.differences.values()),
        }
        return [objection for objection, holds in raised.items() if holds]

    @property
    def verdict(self) -> str:
        if self.objections:
            return f"Promotion would be refused: {'; '.join(self.objections)}."
        return "It may be promoted: it invents no more than the live model, and does not score clearly worse."


def compare(live: Generator, candidate: Generator, articles: Sequence[Article], judge: Judge) -> Comparison:
    items = [article.facts for article in articles]
    old, new = (judge(articles, [each.text for each in model.summarise(items)]) for model in (live, candidate))
    differences = {}
    for name, measure in _MEASURES.items():
        before, after = (np.array([measure(each) for each in own]) for own in (old, new))
        p = round(paired_bootstrap(before, after), 3)
        differences[name] = Difference(round(float(before.mean()), 2), round(float(after.mean()), 2), p)
    samples = [
        Sample(facts.item.id, one.reference, one.text, other.text, other.invents)
        for facts, one, other in zip(items, old, new, strict=True)
    ]
    samples.sort(key=lambda each: (each.live == each.candidate, not each.invents))
    inventions = sum(each.invents for each in old), sum(each.invents for each in new)
    differing = sum(each.live != each.candidate for each in samples)
    return Comparison(report(old), report(new), differences, inventions, differing, samples[:_SHOWN])
