"""The figures of `germo evaluate`. docs/model-card.md defines each."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from generator.corpus import Article, read_lines
from generator.errors import InputError
from generator.evaluation import coco
from generator.evaluation.evidence import Reader, collect_evidence
from generator.evaluation.faithfulness import RAW_HOLE, Checker
from generator.evaluation.parent import parent
from generator.languages import Language
from generator.wikidata.sources import MemorySource
from generator.wikidata.topics import Topic, topic_of
from reuse_metrics import Category, categorise, measure, tokenize

_BARE_TOKENS = 3
# A hole such as <rare> counts as one token, which matches nothing.
_HOLE = "UNK"


class Scores(msgspec.Struct):
    """Shares are per cent of all items, declined ones included."""

    items: int
    written: float
    with_hole: float
    unsupported: float
    bare: float
    fact_recall: float
    bleu: float
    # As coco-caption has them.
    bleu_1: float
    bleu_2: float
    bleu_3: float
    bleu_4: float
    rouge_l: float
    chrf: float
    parent: float
    wd: float
    pd: float
    nd: float


class Report(Scores, omit_defaults=True):
    by_kind: dict[str, Scores]
    meteor: float | None = None


class Judgement(NamedTuple):
    topic: Topic
    reference: str
    text: str
    has_hole: bool
    unsupported: set[str]
    is_bare: bool
    facts_due: int
    facts_said: int
    parent: float
    reuse_score: float
    # The text's, each hole being one, and the reference's.
    tokens: coco.Tokens
    wanted: coco.Tokens

    @property
    def counts(self) -> NDArray[np.float64]:
        return coco.bleu_counts(self.tokens, self.wanted)

    @property
    def invents(self) -> bool:
        return self.has_hole or bool(self.unsupported)


class _Output(msgspec.Struct):
    item: str
    text: str | None


def read_outputs(path: Path, articles: Sequence[Article]) -> dict[str, str | None]:
    """The texts by item."""
    texts: dict[str, str | None] = {}
    for output in read_lines(path, _Output):
        if texts.setdefault(output.item, output.text) != output.text:
            raise InputError(f"{path}: {output.item[:40]} has two different texts.")
    if not any(article.facts.item.id in texts for article in articles):
        raise InputError(f"{path}: holds no item of this split. Check --split and the corpus.")
    return texts


class Judge:
    def __init__(self, source: MemorySource, language: Language) -> None:
        self._source, self._reader = source, Reader(language)
        self._checker = Checker(self._reader, source)

    def __call__(self, articles: Sequence[Article], texts: Sequence[str | None]) -> list[Judgement]:
        return [self._judge(article, (text or "").strip()) for article, text in zip(articles, texts, strict=True)]

    def _judge(self, article: Article, text: str) -> Judgement:
        item, reference, reader, checker = article.facts.item, article.sentence, self._reader, self._checker
        evidence = collect_evidence(item, self._source, reader)
        label = item.label(reader.language.chain)
        name = set(tokenize(label.value)) if label else set()
        tokens = tokenize(RAW_HOLE.sub(_HOLE, text))
        opening = next((at for at, token in enumerate(tokens) if token not in name), len(tokens))
        is_bare = bool(tokens) and len(tokens) - opening <= _BARE_TOKENS

        in_reference, in_text = ({phrase for _, phrase in reader.phrases_in(each)} for each in (reference, text))
        due = [fact for fact in evidence.facts if not fact.isdisjoint(in_reference)]
        is_reusable = tokens and not is_bare
        return Judgement(
            topic=topic_of(item),
            reference=reference,
            text=text,
            has_hole=checker.has_hole(text),
            unsupported=checker.unsupported(text, evidence),
            is_bare=is_bare,
            facts_due=len(due),
            facts_said=sum(not fact.isdisjoint(in_text) for fact in due),
            parent=parent(reader.phrase(text), reader.phrase(reference), evidence.table),
            reuse_score=measure(RAW_HOLE.sub(_HOLE, text), reference).score if is_reusable else 0,
            tokens=tokenize(checker.holes.sub(_HOLE, text)),
            wanted=tokenize(reference),
        )


def report(judgements: Sequence[Judgement]) -> Report:
    groups = {topic.value: [each for each in judgements if each.topic is topic] for topic in Topic}
    by_kind = {topic: _scores(group) for topic, group in groups.items() if group}
    return Report(**msgspec.structs.asdict(_scores(judgements)), by_kind=by_kind)


def _scores(judgements: Sequence[Judgement]) -> Scores:
    def share(flags: Sequence[object]) -> float:
        return round(100 * fmean(map(bool, flags)), 1)

    texts = [RAW_HOLE.sub(_HOLE, each.text) for each in judgements]
    references = [[each.reference for each in judgements]]
    counts = np.sum([each.counts for each in judgements], 0)
    due = sum(each.facts_due for each in judgements)
    wholly, partially, not_at_all = (
        share([categorise(each.reuse_score) is category for each in judgements]) for category in Category
    )
    return Scores(
        items=len(judgements),
        written=share(texts),
        with_hole=share([each.has_hole for each in judgements]),
        unsupported=share([each.unsupported for each in judgements]),
        bare=share([each.is_bare for each in judgements]),
        fact_recall=round(100 * sum(each.facts_said for each in judgements) / max(due, 1), 1),
        bleu=round(BLEU(tokenize="intl", force=True).corpus_score(texts, references).score, 2),
        **{f"bleu_{order}": round(coco.bleu(counts, order), 2) for order in coco.ORDERS},
        rouge_l=round(fmean(coco.rouge_l(each.tokens, each.wanted) for each in judgements), 2),
        chrf=round(CHRF().corpus_score(texts, references).score, 2),
        parent=round(100 * fmean(each.parent for each in judgements), 2),
        wd=wholly,
        pd=partially,
        nd=not_at_all,
    )
