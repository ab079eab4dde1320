"""Training, storing and running a system of the thesis's notation, be it a network or a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from generator.baselines.memory import Memory
from generator.corpus import Article
from generator.languages import Language, load_language
from generator.model_folder import LEXICON, ModelFiles
from generator.neural.engine import Engine
from generator.neural.vocabulary import Vocabulary
from generator.orders import Recipe
from generator.progress import Stage, Watcher, counted, unwatched
from generator.summary import Summary, outcome_or_cause
from generator.templating.realisation import summaries_of
from generator.templating.slots import Brief, Template
from generator.thesis.examples import Scribe
from generator.thesis.notation import Glossary, Notation
from generator.trained import MAX_VALIDATION, Trained, require_enough, weighed
from generator.wikidata.facts import Facts


@dataclass(frozen=True, repr=False)
class ThesisModel:
    id: str
    notation: Notation
    engine: Engine | Memory

    @classmethod
    def unpack(cls, stored: ModelFiles, device: str) -> Self:
        manifest = stored.manifest
        notation = Notation(manifest.system, load_language(manifest.language), stored.decoded(LEXICON, Glossary))
        is_neural = manifest.system.method == "network"
        return cls(manifest.id, notation, Engine.unpack(stored, device) if is_neural else Memory.unpack(stored))

    def summarise(self, items: Sequence[Facts]) -> list[Summary]:
        briefs = [outcome_or_cause(self.notation.brief, facts) for facts in items]
        usable = [(each.item.id, own) for each, own in zip(items, briefs, strict=True) if isinstance(own, Brief)]
        written = (
            [self.notation.realise(template, brief, item)] if template else []
            for (item, brief), template in zip(usable, self._templates(usable), strict=True)
        )
        return summaries_of(items, briefs, written, self.notation.language, self.id, may_invent=True)

    def _templates(self, briefs: Sequence[tuple[str, Brief]]) -> list[Template]:
        if isinstance(self.engine, Memory):
            return [self.engine.recall(item, brief) for item, brief in briefs]
        return [found[0].template if found else () for found in self.engine.write([brief for _, brief in briefs])]


def train(
    training: Sequence[Article],
    validation: Sequence[Article],
    language: Language,
    recipe: Recipe,
    *,
    edits: Sequence[Article] = (),
    checkpoint: Path | None = None,
    watcher: Watcher = unwatched,
) -> Trained:
    system = recipe.chosen_system
    scribe = Scribe(training, system, language, watcher)
    examples = scribe.training_examples(counted(training, Stage.PRUNING, watcher))
    sentences = require_enough(len(examples), len(training), language)
    examples = weighed(examples, scribe.training_examples(edits))
    parts = {LEXICON: msgspec.json.encode(scribe.notation.glossary, order="deterministic")}
    if system.method != "network":
        memory = Memory.learn(examples, system, recipe.seed)
        return Trained(ThesisModel("unsaved", scribe.notation, memory), parts | memory.pack(), sentences)
    vocabulary = Vocabulary.learn(examples, system, most_slots=scribe.notation.glossary.dictionary.most + 1)
    held_out = list(scribe(validation[:MAX_VALIDATION]))
    engine, epoch, perplexity = Engine.fit(examples, held_out, vocabulary, system, recipe, checkpoint, watcher)
    model = ThesisModel("unsaved", scribe.notation, engine)
    return Trained(
        model, parts | engine.pack(), sentences, epoch, perplexity, lambda own: engine.perplexity(list(scribe(own)))
    )
