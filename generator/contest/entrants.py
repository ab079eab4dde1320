"""Each system's sentences for the test split, made only if the folder does not hold them already."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from generator.corpus import Corpus
from generator.errors import InputError
from generator.evaluation.report import read_outputs
from generator.folders import beside, replacing, writing
from generator.model_folder import ModelFiles
from generator.models import MAX_SCORED, load_model, train_model
from generator.orders import Recipe
from generator.processes import local_pool
from generator.progress import Watcher, unwatched


class Entrant(NamedTuple):
    name: str
    # By item. A file of outputs may lack some.
    texts: dict[str, str | None]
    perplexity: float | None = None
    seconds: float | None = None


class Entry(NamedTuple):
    """All that another process needs to make an entrant."""

    corpus: Path
    language: str
    recipe: Recipe
    folder: Path
    threads: int | None = None


def enter_all(
    entries: Sequence[Entry], corpus: Corpus, workers: int, watcher: Watcher
) -> tuple[list[Entrant], list[str]]:
    """The entrants, and a note on each system that is left out."""
    entrants, notes = [], []
    with local_pool(workers) as pool:
        made = (
            pool.executor.map(enter, entries) if pool.executor else (enter(each, corpus, watcher) for each in entries)
        )
        for number, entrant in enumerate(made, start=1):
            if isinstance(entrant, str):
                notes.append(entrant)
            else:
                entrants.append(entrant)
                watcher(f"{number} of {len(entries)}: {entrant.name} is ready.")
    return entrants, notes


def enter(entry: Entry, corpus: Corpus | None = None, watcher: Watcher = unwatched) -> Entrant | str:
    """Or why it cannot take part, which is no reason to lose the others."""
    try:
        return _enter(entry, corpus, watcher)
    except InputError as error:
        return f"{entry.recipe.system} is left out. {error}"


def _enter(entry: Entry, corpus: Corpus | None, watcher: Watcher) -> Entrant:
    from generator.neural.device import use_threads

    use_threads(entry.threads)
    corpus, name = corpus or Corpus(entry.corpus), entry.recipe.system
    if not (model := _trained(entry, corpus)):
        destination = entry.folder / "models" / name
        with writing(entry.folder):
            destination.parent.mkdir(parents=True, exist_ok=True)
        checkpoint = beside(destination, "checkpoint")
        model = train_model(
            corpus, corpus.language(entry.language), entry.recipe, checkpoint=checkpoint, watcher=watcher
        )
        model.write(destination)
        checkpoint.unlink(missing_ok=True)
    articles = corpus.split("test")[:MAX_SCORED]
    outputs = entry.folder / "outputs" / f"{name}.{model.manifest.id}.{corpus.digest}.jsonl"
    if not outputs.exists():
        summaries = load_model(model, entry.language, entry.recipe.device).summarise([each.facts for each in articles])
        with replacing(outputs) as new:
            outputs.parent.mkdir(exist_ok=True)
            lines = msgspec.json.Encoder().encode_lines([{"item": each.item, "text": each.text} for each in summaries])
            new.write_bytes(lines)
    return Entrant(
        name, read_outputs(outputs, articles), model.scores.get("test_perplexity"), model.scores.get("seconds")
    )


def _trained(entry: Entry, corpus: Corpus) -> ModelFiles | None:
    """The model in the folder, if it is whole and of this corpus and recipe."""
    asked = msgspec.to_builtins(entry.recipe) | {"corpus_digest": corpus.digest}
    del asked["device"]
    with suppress(InputError):
        model = ModelFiles.read(entry.folder / "models" / entry.recipe.system)
        return model if asked.items() <= model.manifest.training.items() else None
    return None


def outsiders(named_files: Sequence[str], corpus: Corpus) -> list[Entrant]:
    """Each is FILE or NAME=FILE."""
    articles, entrants = corpus.split("test")[:MAX_SCORED], []
    for each in named_files:
        name, _, path = ("", "", each) if Path(each).exists() else each.rpartition("=")
        entrants.append(Entrant(name or Path(path).stem, read_outputs(Path(path), articles)))
    return entrants
