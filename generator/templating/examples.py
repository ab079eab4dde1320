"""Real sentences turned into what the network learns from."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from generator.summary import DeclinedError
from generator.templating.grammar import Grammar
from generator.templating.mentions import Aligner, Alignment
from generator.templating.naming import Namer
from generator.templating.phrasebook import Link, Phrasebook, attested_links
from generator.templating.pruning import Pruner, unpruned
from generator.templating.selection import select
from generator.templating.slots import PREDICATES, Brief, Gap, Placeholder, Role, Template, Use
from generator.wikidata.facts import Facts

Aligned = list[tuple[Alignment, Brief]]

_FACT_DROPOUT = 0.25
_MIN_WORD_COUNT = 10
# Up to this many sentences of one pattern do no harm in a corpus of any size.
_SMALLEST_CAP = 1000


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


def cap_patterns(aligned: Aligned, share: float, dice: random.Random) -> Aligned:
    """A bot may have written a tenth of a wiki in one pattern, which the model would then use for everything."""
    common, most = _common_words(aligned), max(_SMALLEST_CAP, int(share * len(aligned)))
    places: dict[int, list[int]] = defaultdict(list)
    for place, (alignment, brief) in enumerate(aligned):
        parts = (brief.slots[each.slot].role if isinstance(each, Use) else each for each in unpruned(alignment, common))
        # A name that no fact gave is no part of the pattern, however often the bot wrote it.
        pattern = (part for part, _ in groupby(Gap.WORD if part[0].isupper() else part for part in parts))
        places[hash(tuple(pattern))].append(place)
    kept = (place for own in places.values() for place in (dice.sample(own, most) if len(own) > most else own))
    return [aligned[place] for place in sorted(kept)]


def _common_words(aligned: Aligned) -> set[str]:
    counts = Counter(token for alignment, _ in aligned for token in alignment.tokens)
    return {token for token, count in counts.items() if count >= _MIN_WORD_COUNT}


class PrunedExamples:
    """Sentences cut down to their facts, by the links that `training` attests."""

    def __init__(self, training: Aligned, namer: Namer) -> None:
        grammar = Grammar(namer.language)
        self._pruner = Pruner(grammar, Phrasebook(grammar, (attested_links(grammar, *each) for each in training)))

    def __call__(
        self, aligned: Iterable[tuple[Alignment, Brief]], dropout: random.Random | None = None
    ) -> Iterator[Example]:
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
        self._common = _common_words(training)

    def __call__(
        self, aligned: Iterable[tuple[Alignment, Brief]], dropout: random.Random | None = None
    ) -> Iterator[Example]:
        return (Example(brief, unpruned(alignment, self._common)) for alignment, brief in aligned)
