"""The generator, trained on WebNLG."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from generator.errors import InputError
from generator.model_folder import LEXICON, ModelFiles
from generator.neural.engine import Engine
from generator.neural.vocabulary import Vocabulary
from generator.orders import Recipe
from generator.progress import Stage, Step, Watcher, counted
from generator.systems import WEBNLG
from generator.templating.examples import Example
from generator.templating.slots import Brief
from generator.trained import MIN_EXAMPLES
from generator.webnlg import protocol
from generator.webnlg.data import Entry
from generator.webnlg.names import Words
from generator.webnlg.notation import Graph, Mention, Spellings, read_text, stranger, unnamed, without_rare_words

# No likelihood outweighs leaving a triple out.
_TRIPLE_REWARD = 60.0
# Left alone, the search prefers texts shorter than people write.
_WORD_REWARDS = (0.0, 0.3, 0.6, 0.9)


@dataclass(frozen=True, repr=False)
class WebNlgModel:
    spellings: Spellings
    engine: Engine

    @classmethod
    def unpack(cls, stored: ModelFiles, device: str) -> Self:
        if stored.manifest.system.notation != "plan":
            raise InputError(
                f"{stored.place}: this is a model of Wikidata's items. Give one from `germo webnlg train`."
            )
        return cls(stored.decoded(LEXICON, Spellings), Engine.unpack(stored, device))

    def write(self, entries: Sequence[Entry]) -> list[str]:
        graphs, known = [Graph(entry.triples) for entry in entries], set(self.engine.vocabulary.inventory.symbols)
        slots = (graph.brief().slots for graph in graphs)
        briefs = [Brief(tuple(each if each.symbols[0] in known else stranger(each) for each in own)) for own in slots]
        return [
            graph.realise(found[0].template, self.spellings) if found else ""
            for graph, found in zip(graphs, self.engine.write(briefs), strict=True)
        ]


def train(
    training: Sequence[Entry], dev: Sequence[Entry], recipe: Recipe, checkpoint: Path | None, watcher: Watcher
) -> ModelFiles:
    """Categories of `dev` that `training` lacks stand in for the test set's unseen half."""
    texts = [(entry, text) for entry in training for text in entry.references]
    read = [(entry, *read_text(entry, text)) for entry, text in counted(texts, Stage.ALIGNING, watcher)]
    examples, seen = _examples(read), {entry.category for entry in training}
    if len(examples) < MIN_EXAMPLES:
        raise InputError(f"Only {len(examples)} texts say all their triples' objects. Use more training data.")
    usable, counts = len(examples), Counter[object](part for each in examples for part in each.template)
    examples = list(without_rare_words([*examples, *filter(None, map(unnamed, examples))], counts))
    held_out = _examples(
        [(each, *read_text(each, text)) for each in dev if each.category in seen for text in each.references]
    )
    system = recipe.sized(WEBNLG)
    vocabulary = Vocabulary.learn(examples, system)
    engine, best_epoch, perplexity = Engine.fit(
        examples, list(without_rare_words(held_out, counts)), vocabulary, system, recipe, checkpoint, watcher
    )

    watcher(Step(Stage.TUNING))
    spellings = Spellings.learn((words, mentions) for _, words, mentions in read)
    models = [WebNlgModel(spellings, engine.rewarding(essential=_TRIPLE_REWARD, word=each)) for each in _WORD_REWARDS]
    tried = [protocol.scores(model.write(dev), dev, seen) for model in models]
    watcher(
        "\n".join(f"Reward {each} a word: BLEU on dev {own}" for each, own in zip(_WORD_REWARDS, tried, strict=True))
    )
    model, scores = max(zip(models, tried, strict=True), key=lambda pair: pair[1]["all"])
    record = msgspec.to_builtins(recipe) | {"system": "webnlg", "categories": sorted(seen), "articles": len(texts)}
    record |= {"sentences": usable, "edits": 0, "best_epoch": best_epoch}
    files = ModelFiles.of(model.engine.pack() | {LEXICON: msgspec.json.encode(spellings)}, "en", system, record, ())
    return files.scored({"perplexity": round(perplexity, 3), "dev": scores})


def _examples(read: Sequence[tuple[Entry, Words, Sequence[Mention]]]) -> list[Example]:
    templates = ((entry, Graph(entry.triples).template(words, mentions)) for entry, words, mentions in read)
    return [Example(Graph(entry.triples).brief(), template) for entry, template in templates if template]
