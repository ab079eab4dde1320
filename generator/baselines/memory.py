"""Every baseline answers with a sentence that it holds: any one, one that its n-grams favour, or the nearest item's."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import msgspec
import safetensors.numpy
from safetensors import SafetensorError

from generator.baselines.kneser_ney import KneserNey
from generator.baselines.retrieval import Index
from generator.model_folder import SENTENCES, WEIGHTS, ModelFiles
from generator.neural.batches import steps_of
from generator.neural.ngrams import likeliest
from generator.neural.vocabulary import Vocabulary
from generator.systems import System
from generator.templating.examples import Example
from generator.templating.slots import Brief, Template


class _SentencesFile(msgspec.Struct):
    seed: int
    terms: list[str]
    sentences: list[str]


@dataclass(frozen=True)
class Memory:
    # Tokens, with a space between each.
    sentences: list[str]
    seed: int
    index: Index | None = None

    @classmethod
    def learn(cls, examples: Sequence[Example], system: System, seed: int) -> Self:
        templates = [each.template for each in examples]
        if system.method == "kneser-ney":
            # The model does not see the triples, so one search serves every item.
            vocabulary = Vocabulary.learn(examples, system)
            model = KneserNey(
                ([token for token, _ in steps_of(each, vocabulary)] for each in examples), vocabulary.size
            )
            templates = likeliest(model.distribution, model.order - 1, vocabulary, system.beam)
        index = Index.learn([each.brief for each in examples]) if system.method == "retrieval" else None
        return cls([" ".join(map(str, each)) for each in templates], seed, index)

    @classmethod
    def unpack(cls, stored: ModelFiles) -> Self:
        held = stored.decoded(SENTENCES, _SentencesFile)
        try:
            arrays = safetensors.numpy.load(stored.files[WEIGHTS])
        except SafetensorError as error:
            raise stored.damaged(error) from error
        return cls(held.sentences, held.seed, Index(held.terms, **arrays) if arrays else None)

    def pack(self) -> dict[str, bytes]:
        index = self.index
        arrays = {"weights": index.weights, "components": index.components, "vectors": index.vectors} if index else {}
        held = _SentencesFile(self.seed, list(index.terms) if index else [], self.sentences)
        return {WEIGHTS: safetensors.numpy.save(arrays), SENTENCES: msgspec.json.encode(held)}

    def recall(self, item: str, brief: Brief) -> Template:
        if self.index:
            return tuple(self.sentences[self.index.nearest(brief)].split())
        return tuple(random.Random(f"{self.seed} {item}").choice(self.sentences).split())
