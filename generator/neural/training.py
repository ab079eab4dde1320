"""From a corpus's articles to a model of Germo's own notation."""

import random
from collections.abc import Sequence
from pathlib import Path

from generator.corpus import Article
from generator.languages import Language
from generator.neural.constraints import learn_edges
from generator.neural.engine import Engine
from generator.neural.model import Model
from generator.neural.tuning import tune_rewards
from generator.neural.vocabulary import Vocabulary
from generator.orders import Recipe
from generator.progress import Stage, Step, Watcher, counted, unwatched
from generator.templating.examples import PrunedExamples, WholeExamples, align_all, cap_patterns
from generator.templating.lexicon import learn_lexicon
from generator.templating.naming import Namer
from generator.trained import MAX_VALIDATION, Trained, require_enough, weighed

# The lexicon reads its articles five times, so they are held in memory. More would add little to it.
_LEXICON_ARTICLES = 30_000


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
    system, dice = recipe.chosen_system, random.Random(recipe.seed)
    watcher(Step(Stage.ALIGNING))
    lexicon = learn_lexicon(training[:_LEXICON_ARTICLES], language)
    validation = validation[:MAX_VALIDATION]
    namer = Namer(language, lexicon)
    aligned = align_all(counted(training, Stage.ALIGNING, watcher), namer)
    before = len(aligned)
    aligned = cap_patterns(aligned, recipe.pattern_cap / 100, random.Random(recipe.seed))
    if before > len(aligned):
        watcher(f"Left out {before - len(aligned):,} sentences that repeat a pattern too often.")
    edited = align_all(edits, namer)
    make_examples = (PrunedExamples if system.prunes else WholeExamples)(aligned + edited, namer)
    examples = list(make_examples(counted(aligned, Stage.PRUNING, watcher), dice))
    sentences = require_enough(sum(not each.hidden for each in examples), len(training), language)
    corrections = list(make_examples(edited, dice))
    vocabulary = Vocabulary.learn(examples + corrections, system, language.words)
    edges = []
    if system.faithful:
        linked = examples + corrections if system.prunes else PrunedExamples(aligned, namer)(aligned + edited)
        edges = learn_edges(linked, language, vocabulary)
    del aligned

    held_out = list(make_examples(align_all(validation, namer)))
    fitted = Engine.fit(
        weighed(examples, corrections), held_out, vocabulary, system, recipe, checkpoint, watcher, edges
    )
    model = Model("unsaved", language, lexicon, fitted.engine)
    watcher(Step(Stage.TUNING))
    model = tune_rewards(model, validation) if system.faithful or system.prunes else model

    def perplexity_on(articles: Sequence[Article]) -> float | None:
        return fitted.engine.perplexity(list(make_examples(align_all(articles, namer))))

    return Trained(model, model.pack(), sentences, fitted.best_epoch, fitted.perplexity, perplexity_on)
