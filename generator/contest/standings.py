"""The entrants' figures."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from generator.contest.entrants import Entrant
from generator.corpus import Article
from generator.evaluation import coco
from generator.evaluation.report import Judge, Judgement, Report, report
from generator.evaluation.significance import paired_bootstrap
from generator.thesis.triples import triples_of
from generator.wikidata import vocabulary as wd

_Key = TypeVar("_Key", bound=Hashable)
_SMALLEST_GROUP = 5
_TRIPLE_BANDS = (1, 3, 5, 7, 10, 15, 25)
COLUMNS = (
    *("System", "Items", "Perplexity", "BLEU 1", "BLEU 2", "BLEU 3", "BLEU 4", "p", "ROUGE-L", "METEOR", "chrF"),
    *("Written", "Hole", "Unsupported", "WD", "Minutes"),
)


@dataclass(frozen=True)
class Standing:
    entrant: Entrant
    # Of the test items that it has an output for, by item.
    judgements: dict[str, Judgement]
    meteor: float | None

    @cached_property
    def figures(self) -> Report:
        return report(list(self.judgements.values()))

    def bleu_by(self, groups: dict[_Key, list[str]]) -> dict[_Key, float | None]:
        """None for a group with too few items to say anything."""
        scores: dict[_Key, float | None] = {}
        for key, items in groups.items():
            counts = [self.judgements[item].counts for item in items if item in self.judgements]
            scores[key] = round(coco.bleu(np.sum(counts, 0)), 2) if len(counts) >= _SMALLEST_GROUP else None
        return scores

    def row(self, first: "Standing") -> list[str]:
        figures, entrant = self.figures, self.entrant
        shared = [item for item in self.judgements if item in first.judgements]
        own, other = (np.array([each.judgements[item].counts for item in shared]) for each in (self, first))
        p = paired_bootstrap(own, other, coco.bleu) if self is not first and shared else None
        bleus = (figures.bleu_1, figures.bleu_2, figures.bleu_3, figures.bleu_4)
        shares = (figures.written, figures.with_hole, figures.unsupported, figures.wd)
        return [
            entrant.name,
            str(figures.items),
            *_written(2, entrant.perplexity, *bleus),
            *_written(3, p),
            *_written(2, figures.rouge_l, self.meteor, figures.chrf),
            *_written(1, *shares, entrant.seconds and entrant.seconds / 60),
        ]


def standing(
    entrant: Entrant,
    articles: Sequence[Article],
    judge: Judge,
    meteor: Callable[[list[coco.Tokens], list[coco.Tokens]], float] | None,
) -> Standing:
    own = [each for each in articles if each.facts.item.id in entrant.texts]
    judgements = judge(own, [entrant.texts[each.facts.item.id] for each in own])
    score = meteor([each.tokens for each in judgements], [each.wanted for each in judgements]) if meteor else None
    return Standing(entrant, {each.facts.item.id: judged for each, judged in zip(own, judgements, strict=True)}, score)


def by_number_of_triples(articles: Iterable[Article]) -> dict[str, list[str]]:
    """In bands, as a test split has too few items of any one number."""
    ends = [*(each - 1 for each in _TRIPLE_BANDS[1:]), None]
    bands = {low: f"{low}–{high}" if high else f"{low}+" for low, high in zip(_TRIPLE_BANDS, ends, strict=True)}
    groups: dict[str, list[str]] = {name: [] for name in bands.values()}
    for article in articles:
        count = max(1, sum(1 for _ in triples_of(article.facts)))
        groups[bands[max(low for low in bands if low <= count)]].append(article.facts.item.id)
    return groups


def by_class(articles: Iterable[Article]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for article in articles:
        for kind in article.facts.item.linked(wd.INSTANCE_OF)[:1]:
            groups[kind].append(article.facts.item.id)
    return groups


def _written(places: int, *figures: float | None) -> list[str]:
    return ["–" if each is None else f"{each:.{places}f}" for each in figures]
