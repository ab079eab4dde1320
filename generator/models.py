"""Training and loading a model of any system. torch is imported only once it is needed."""

import time
from collections.abc import Sequence
from pathlib import Path

import msgspec

from generator.corpus import Article, Corpus
from generator.errors import InputError
from generator.languages import Language
from generator.model_folder import ModelFiles
from generator.orders import Recipe
from generator.progress import Stage, Step, Watcher, unwatched
from generator.summary import Generator

# Enough to tell models apart, and quick on any corpus.
MAX_SCORED = 2000


def load_model(stored: Path | ModelFiles, language_code: str, device: str = "auto") -> Generator:
    files = ModelFiles.read(stored) if isinstance(stored, Path) else stored
    if files.manifest.system.notation == "plan":
        raise InputError(f"{files.place}: the model writes about WebNLG's triples. Use `germo webnlg generate`.")
    if files.manifest.language != language_code:
        raise InputError(f"{files.place}: the model writes {files.manifest.language!r}, not {language_code!r}.")
    if files.manifest.system.notation == "roles":
        from generator.neural.model import Model

        return Model.unpack(files, device)
    from generator.thesis.model import ThesisModel

    return ThesisModel.unpack(files, device)


def train_model(
    corpus: Corpus,
    language: Language,
    recipe: Recipe,
    *,
    edits: Sequence[Article] = (),
    checkpoint: Path | None = None,
    watcher: Watcher = unwatched,
) -> ModelFiles:
    """An editor's sentence takes the place of the corpus's own for its item."""
    from generator.evaluation.report import Judge, report
    from generator.neural import training
    from generator.neural.device import choose_device
    from generator.thesis import model as thesis

    system, edited = recipe.chosen_system, {article.facts.item.id for article in edits}
    choose_device(recipe.device)
    started = time.monotonic()
    watcher(Step(Stage.LOADING))
    articles, held_out = corpus.split("train").without(edited), corpus.split("valid")
    test = corpus.split("test", may_be_empty=True)
    train = training.train if system.notation == "roles" else thesis.train
    trained = train(articles, held_out, language, recipe, edits=edits, checkpoint=checkpoint, watcher=watcher)
    record = msgspec.to_builtins(recipe) | {"corpus": corpus.folder.resolve().name, "corpus_digest": corpus.digest}
    record |= {"articles": len(articles), "sentences": trained.sentences, "edits": len(edits)}
    files = ModelFiles.of(
        trained.parts, language.code, system, record | {"best_epoch": trained.best_epoch}, articles.items | edited
    )
    watcher(Step(Stage.SCORING))
    sample = held_out[:MAX_SCORED]
    texts = [summary.text for summary in trained.model.summarise([article.facts for article in sample])]
    on_test = trained.perplexity_on(test[:MAX_SCORED])
    figures = {"perplexity": trained.perplexity, "test_perplexity": on_test, "seconds": time.monotonic() - started}
    scores = {name: round(value, 3) for name, value in figures.items() if value}
    return files.scored(scores | {"valid": report(Judge(corpus.source, language)(sample, texts))})
