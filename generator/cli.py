"""The generator's commands, which `germo` mounts. Slow imports wait inside them, so that `--help` is quick."""

from __future__ import annotations

import sys
import time
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from generator.commands.corpus import corpus
from generator.commands.options import (
    PATH,
    Commands,
    Defaults,
    corpus_argument,
    device_option,
    json_option,
    language_option,
    model_option,
    pass_defaults,
    recipe_options,
)
from generator.commands.research import compare, neighbours
from generator.commands.terminal import progress_bar, table
from generator.commands.webnlg import webnlg
from generator.errors import InputError
from generator.folders import beside
from generator.model_folder import check_destination
from generator.orders import Recipe, checked

if TYPE_CHECKING:
    from generator.evaluation.report import Report

_CHUNK = 512


@click.group(cls=Commands, commands=[compare, corpus, neighbours, webnlg])
def commands() -> None:
    """Write first sentences from Wikidata, and train and score the models that do."""


@commands.command()
@language_option
@click.option(
    "--entities", "files", type=PATH, multiple=True, metavar="FILE", help="Entity JSON or a dump; may be repeated."
)
@model_option
@device_option
@json_option
@click.argument("ids", nargs=-1, required=True, metavar="QID...")
@pass_defaults
def generate(
    defaults: Defaults,
    language_code: str,
    files: tuple[Path, ...],
    model: Path | None,
    device: str,
    as_json: bool,
    ids: tuple[str, ...],
) -> None:
    """Write a sentence for each item. "-" reads ids from standard input."""
    from generator.languages import load_language
    from generator.wikidata.entities import item_id
    from generator.wikidata.facts import gather

    load_language(language_code)
    typed = chain.from_iterable(_words_of_standard_input() if each == "-" else [each] for each in ids)
    wanted = iter([item_id(each) for each in typed])
    source = defaults.entities(files)
    generator, unknown = None, []
    while chunk := list(islice(wanted, _CHUNK)):
        facts = gather(source, chunk)
        unknown += [each for each in chunk if each not in facts]
        if facts:
            generator = generator or defaults.model(model, language_code, device)
            for summary in generator.summarise([facts[each] for each in chunk if each in facts]):
                line = f"{summary.item}\t{summary.text or f'(no sentence: {summary.reason})'}"
                click.echo(msgspec.json.encode(summary) if as_json else line)
    if unknown:
        more = f" and {len(unknown) - 5} more" if len(unknown) > 5 else ""
        mend = "in the given entities" if files else "here. Load entities with `germo import FILE`"
        raise InputError(f"No item {', '.join(unknown[:5])}{more} is {mend}.")


@commands.command()
@corpus_argument
@language_option
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The model folder to write.")
@recipe_options
def train(corpus_folder: Path, language_code: str, out: Path, **fields: object) -> None:
    """Train a model until the validation split stops improving. A run that is broken off resumes when run again."""
    from generator.corpus import Corpus
    from generator.models import train_model

    started, recipe, corpus = time.monotonic(), checked(fields, Recipe), Corpus(corpus_folder)
    language, checkpoint = corpus.language(language_code), beside(out, "checkpoint")
    check_destination(out)
    with progress_bar() as watcher:
        model = train_model(corpus, language, recipe, checkpoint=checkpoint, watcher=watcher)
    model.write(out)
    checkpoint.unlink(missing_ok=True)
    click.echo(f"Wrote {model.manifest.id} to {out} in {time.monotonic() - started:.0f} s: {model.account}")


@commands.command()
@corpus_argument
@language_option
@model_option
@click.option("--outputs", type=PATH, metavar="FILE", help='Lines of {"item", "text"} to score in place of a model.')
@click.option("--split", type=click.Choice(["train", "valid", "test"]), default="test", show_default=True)
@click.option("--meteor", "with_meteor", is_flag=True, help="Add METEOR, which needs Java and the extra `meteor`.")
@device_option
@json_option
@pass_defaults
def evaluate(
    defaults: Defaults,
    corpus_folder: Path,
    language_code: str,
    model: Path | None,
    outputs: Path | None,
    split: str,
    with_meteor: bool,
    device: str,
    as_json: bool,
) -> None:
    """Score a model, or anyone's outputs, against a corpus's real sentences and facts."""
    from generator.corpus import Corpus
    from generator.evaluation.coco import start_meteor
    from generator.evaluation.report import Judge, read_outputs, report

    if model and outputs:
        raise InputError("Give --model or --outputs, not both.")
    corpus, meteor = Corpus(corpus_folder), start_meteor() if with_meteor else None
    language, articles = corpus.language(language_code), corpus.split(split)
    if outputs:
        given = read_outputs(outputs, articles)
        texts = [given.get(article.facts.item.id) for article in articles]
    else:
        generator = defaults.model(model, language_code, device)
        chunks = ([each.facts for each in articles[at : at + _CHUNK]] for at in range(0, len(articles), _CHUNK))
        texts = [summary.text for chunk in chunks for summary in generator.summarise(chunk)]
    judgements = Judge(corpus.source, language)(articles, texts)
    figures = report(judgements)
    if meteor:
        figures.meteor = round(meteor([each.tokens for each in judgements], [each.wanted for each in judgements]), 2)
    click.echo(msgspec.json.encode(figures) if as_json else _table(figures))


def _words_of_standard_input() -> list[str]:
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace").replace(",", " ").split()


def _table(figures: Report) -> str:
    columns = {"all": figures, **figures.by_kind}
    fields = figures.__struct_fields__[: figures.__struct_fields__.index("by_kind")]
    rows = ([field.replace("_", " "), *(getattr(each, field) for each in columns.values())] for field in fields)
    meteor = [["meteor", figures.meteor, *[None] * len(figures.by_kind)]] * (figures.meteor is not None)
    return table([["", *columns], *rows, *meteor])
