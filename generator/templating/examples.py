"""Real sentences turned into what the network learns from."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from generator.summary import DeclinedError
from generator.templating.grammar import Grammar
from generator.templating.mentions import Aligner, Alignment
from generator.templating.naming import Namer
from generator.templating.phrasebook import Link, Phrasebook, attested_links
from generator.templating.pruning import Pruner, unpruned
from generator.templating.selection import select
from generator.templating.slots import PREDICATES, Brief, Placeholder, Role, Template, Use
from generator.wikidata.facts import Facts

Aligned = list[tuple[Alignment, Brief]]

_FACT_DROPOUT = 0.25
_MIN_WORD_COUNT = 10


class Example(NamedTuple):
    brief: Brief
    template: Template
    links: tuple[Link, ...] = ()
    shortened: bool = False
    # Slots that the network is not shown, and that the template does not use.
    hidden: frozenset[int] = frozenset()

    @property
    def placeholders(self) -> set[Placeholder]:
        uses = (part for part in self.template if isinstance(part, Use))
        return {Placeholder(self.brief.slots[use.slot].role, use.form) for use in uses}


def align_all(articles: Iterable[tuple[Facts, str]], namer: Namer) -> Aligned:
    """Items that the generator would decline teach it nothing, and are left out."""
    aligner, aligned = Aligner(namer.language), []
    for facts, sentence in articles:
        with suppress(DeclinedError):
            brief = select(facts, namer)
            aligned.append((aligner.align(sentence, brief), brief))
    return aligned


class PrunedExamples:
    """Sentences cut down to their facts, by the links that `training` attests."""

    def __init__(self, training: Aligned, namer: Namer) -> None:
        grammar = Grammar(namer.language)
        self._pruner = Pruner(grammar, Phrasebook(grammar, (attested_links(grammar, *each) for each in training)))

    def __call__(self, aligned: Aligned, dropout: random.Random | None = None) -> Iterator[Example]:
        """With `dropout`, each sentence comes a second time with some facts hidden, as a poorer item would give it."""
        for alignment, brief in aligned:
            variants = {frozenset[int]()}
            if dropout:
                optional = (
                    at for at, slot in enumerate(brief.slots) if slot.role not in PREDICATES | {Role.NAME} or slot.rank
                )
                variants.add(frozenset(at for at in optional if dropout.random() < _FACT_DROPOUT))
            for hidden in sorted(variants, key=len):
                if pruned := self._pruner.prune(alignment, brief, hidden):
                    yield Example(brief, *pruned, hidden)


class WholeExamples:
    """Sentences as they stand, with gaps for the words that are rare in `training`."""

    def __init__(self, training: Aligned, namer: Namer) -> None:
        counts = Counter(token for alignment, _ in training for token in alignment.tokens)
        self._common = {token for token, count in counts.items() if count >= _MIN_WORD_COUNT}

    def __call__(self, aligned: Aligned, dropout: random.Random | None = None) -> Iterator[Example]:
        return (Example(brief, unpruned(alignment, self._common)) for alignment, brief in aligned)
