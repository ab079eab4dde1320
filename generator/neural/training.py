"""From a corpus's articles to a model."""

import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from generator.corpus import Article
from generator.errors import InputError
from generator.languages import Language
from generator.neural.batches import encode_examples
from generator.neural.constraints import learn_edges
from generator.neural.device import choose_device
from generator.neural.fitting import Fitting
from generator.neural.model import Model
from generator.neural.network import Network
from generator.neural.search import Rewards
from generator.neural.tuning import tune_rewards
from generator.neural.vocabulary import Vocabulary
from generator.orders import Recipe
from generator.progress import Stage, Step, Watcher, counted, unwatched
from generator.templating.examples import PrunedExamples, WholeExamples, align_all, cap_patterns
from generator.templating.lexicon import learn_lexicon
from generator.templating.naming import Namer

MIN_EXAMPLES = 10
_MAX_VALIDATION = 5000
# Editors' sentences are few beside a corpus, and show what the wiki wants today. They are repeated until they
# weigh this share of it, but so seldom that a handful cannot outvote it.
_EDITS_SHARE, _MOST_REPEATS = 0.5, 25


class Trained(NamedTuple):
    model: Model
    examples: int
    epochs: int
    perplexity: float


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
    """The same seed gives the same model on the same machine, however often the run is resumed."""
    device, system, dice = choose_device(recipe.device), recipe.chosen_system, random.Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    watcher(Step(Stage.ALIGNING))
    lexicon, validation = learn_lexicon(training, language), validation[:_MAX_VALIDATION]
    namer = Namer(language, lexicon)
    aligned = align_all(counted(training, Stage.ALIGNING, watcher), namer)
    before, aligned = len(aligned), cap_patterns(aligned, recipe.pattern_cap / 100, random.Random(recipe.seed))
    if before > len(aligned):
        watcher(f"Left out {before - len(aligned):,} sentences that repeat a pattern too often.")
    edited = align_all(edits, namer)
    make_examples = (PrunedExamples if system.faithful else WholeExamples)(aligned + edited, namer)
    examples = list(make_examples(counted(aligned, Stage.PRUNING, watcher), dice))
    sentences = sum(not example.hidden for example in examples)
    del aligned
    if sentences < MIN_EXAMPLES:
        raise InputError(
            f"Only {sentences} of {len(training)} training sentences match their items' facts in "
            f"{language.code!r}, and {MIN_EXAMPLES} are needed. Check --lang, or use a larger corpus."
        )
    corrections = list(make_examples(edited, dice))
    repeats = max(1, min(_MOST_REPEATS, int(_EDITS_SHARE * len(examples) / max(len(corrections), 1))))
    vocabulary = Vocabulary.learn(examples + corrections, language.words, system.pieces)
    known = vocabulary.placeholders.keys()
    held_out = [each for each in make_examples(align_all(validation, namer)) if each.placeholders <= known]
    if not held_out:
        raise InputError("No validation sentence matches its item's facts to judge training by. Use a larger corpus.")
    edges = learn_edges(examples + corrections, language, vocabulary) if system.faithful else []

    try:
        network = Network(system, vocabulary).to(device)
        batches = [encode_examples(each, vocabulary, device) for each in (examples + corrections * repeats, held_out)]
        del examples
        fitting = Fitting(network, batches[0], batches[1], recipe)
        fitting.run(checkpoint, watcher)
    except torch.OutOfMemoryError as error:
        mend = "Lower --batch-size or --hidden-size, free the GPU, or use --device cpu."
        raise InputError(f"The GPU has too little free memory for this run. {mend}") from error
    model = Model("unsaved", language, system, lexicon, vocabulary, edges, network.eval(), Rewards())
    watcher(Step(Stage.TUNING))
    model = tune_rewards(model, validation) if system.faithful else model
    return Trained(model, sentences, fitting.best.number, math.exp(fitting.best.validation_loss))
