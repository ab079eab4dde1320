"""A corpus in figures, as in the thesis's Tables 4.5, 4.6 and 4.10, and how much of its text aligns."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import fmean, pstdev

import msgspec

from generator.corpus.folder import SPLITS, Article, Corpus
from generator.languages import Language
from generator.progress import Stage, Watcher, counted, unwatched
from generator.summary import DeclinedError
from generator.templating.mentions import Aligner, tokenize
from generator.templating.naming import Lexicon, Namer
from generator.templating.phrasebook import disjoint
from generator.templating.selection import select
from generator.wikidata.values import Precision, Reference, Time

_COMMONEST = 10


class Spread(msgspec.Struct):
    mean: float
    deviation: float
    most: int


class Share(msgspec.Struct):
    id: str
    label: str
    percent: float


class Statistics(msgspec.Struct):
    """docs/admins.md defines each."""

    articles: int
    splits: dict[str, int]
    entities: int
    predicates: int
    triples: Spread
    tokens: Spread
    words: int
    entities_in_summaries: int
    aligned_articles: float
    aligned_tokens: float
    common_predicates: list[Share]
    common_entities: list[Share]
    common_in_summaries: list[Share]
    skipped: dict[str, int]


@dataclass
class _Counts:
    namer: Namer
    aligner: Aligner
    triples: list[int] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    predicates: Counter[str] = field(default_factory=Counter)
    entities: Counter[str] = field(default_factory=Counter)
    mentioned: Counter[str] = field(default_factory=Counter)
    aligned_articles: int = 0
    aligned_tokens: int = 0

    def add(self, article: Article) -> None:
        item, triples = article.facts.item, 0
        for statement in (each for key in item.properties for each in item.statements(key)):
            if statement.datatype != "external-id":
                # The thesis encodes a date as a year and, if it is known, a month (4.3).
                has_month = isinstance(statement.value, Time) and statement.value.precision >= Precision.MONTH
                count = 2 if has_month else 1
                triples += count
                self.predicates[statement.property] += count
                self.entities[item.id] += count
                if isinstance(statement.value, Reference):
                    self.entities[statement.value.id] += 1
        self.triples.append(triples)
        self.tokens.append(self._align(article))
        self.words.update(tokenize(article.sentence))

    def _align(self, article: Article) -> int:
        """Gives the number of tokens, which counts a particle apart from the word that it is written onto."""
        try:
            brief = select(article.facts, self.namer)
        except DeclinedError:
            return len(tokenize(article.sentence))
        alignment = self.aligner.align(article.sentence, brief)
        mentions = [readings[0] for readings in disjoint(alignment.mentions)]
        slots = [brief.slots[each.use.slot] for each in mentions]
        self.mentioned.update(slot.value.id for slot in slots if isinstance(slot.value, Reference))
        self.aligned_articles += any(slot.property for slot in slots)
        self.aligned_tokens += sum(each.end - each.start for each in mentions)
        return len(alignment.tokens)


def describe(corpus: Corpus, language: Language, watcher: Watcher = unwatched) -> Statistics:
    counts = _Counts(Namer(language, Lexicon()), Aligner(language))
    splits = {name: corpus.split(name, may_be_empty=True) for name in SPLITS}
    for articles in splits.values():
        for article in counted(articles, Stage.ALIGNING, watcher):
            counts.add(article)

    def commonest(counter: Counter[str]) -> Iterator[Share]:
        for key, count in counter.most_common(_COMMONEST):
            entity = corpus.source.entities([key]).get(key)
            label = entity.label(language.chain) if entity else None
            yield Share(key, label.value if label else "", round(100 * count / counter.total(), 2))

    return Statistics(
        articles=len(counts.triples),
        splits={name: len(articles) for name, articles in splits.items()},
        entities=len(counts.entities),
        predicates=len(counts.predicates),
        triples=_spread(counts.triples),
        tokens=_spread(counts.tokens),
        words=len(counts.words),
        entities_in_summaries=len(counts.mentioned),
        aligned_articles=round(100 * counts.aligned_articles / len(counts.triples), 1),
        aligned_tokens=round(100 * counts.aligned_tokens / max(sum(counts.tokens), 1), 1),
        common_predicates=list(commonest(counts.predicates)),
        common_entities=list(commonest(counts.entities)),
        common_in_summaries=list(commonest(counts.mentioned)),
        skipped=corpus.origin.skipped if corpus.origin else {},
    )


def _spread(numbers: Iterable[int]) -> Spread:
    numbers = list(numbers)
    return Spread(round(fmean(numbers), 2), round(pstdev(numbers), 2), max(numbers))
