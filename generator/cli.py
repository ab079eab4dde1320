"""The generator's commands, which `germo` mounts. Slow imports wait inside them, so that `--help` is quick."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from generator.errors import InputError
from generator.systems import DEFAULT_SYSTEM, SYSTEMS, system_named

if TYPE_CHECKING:
    from generator.evaluation.report import Report
    from generator.neural.training import Progress
    from generator.summary import Generator
    from generator.wikidata.sources import Source

BUNDLED_MODELS = Path(__file__).parent / "pretrained"
_CHUNK = 512
_PATH = click.Path(path_type=Path)
language_option = click.option("--lang", "language_code", required=True, metavar="L", help="ar or eo.")
_model_option = click.option("--model", type=_PATH, metavar="DIR", help="A model folder, in place of the active one.")
_device_option = click.option("--device", default="auto", show_default=True, metavar="D", help="cpu, cuda or cuda:N.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _no_source() -> Source:
    raise InputError("Give the items' facts with --entities FILE.")


@dataclass(frozen=True)
class Defaults:
    """Where the commands look when they are given no file. `germo` sets its own."""

    source: Callable[[], Source] = _no_source
    model_folder: Callable[[str], Path] = BUNDLED_MODELS.joinpath


class Commands(click.Group):
    """Turns any mistake in the input into one line on standard error."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(" ".join(str(error).split())) from error
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            raise click.UsageError(error.format_message()) from error


@click.group(cls=Commands)
def commands() -> None:
    """Write first sentences from Wikidata, and train and score the models that do."""


_pass_defaults = click.make_pass_decorator(Defaults, ensure=True)


@commands.command()
@language_option
@click.option(
    "--entities", "files", type=_PATH, multiple=True, metavar="FILE", help="Entity JSON or a dump; may be repeated."
)
@_model_option
@_device_option
@json_option
@click.argument("ids", nargs=-1, required=True, metavar="QID...")
@_pass_defaults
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
    from generator.wikidata.dump import read_entities
    from generator.wikidata.entities import item_id
    from generator.wikidata.facts import gather
    from generator.wikidata.sources import MemorySource

    load_language(language_code)
    typed = chain.from_iterable(_words_of_standard_input() if each == "-" else [each] for each in ids)
    wanted = iter([item_id(each) for each in typed])
    source = MemorySource(chain.from_iterable(map(read_entities, files))) if files else defaults.source()
    generator, unknown = None, []
    while chunk := list(islice(wanted, _CHUNK)):
        facts = gather(source, chunk)
        unknown += [each for each in chunk if each not in facts]
        if facts:
            generator = generator or _load(model or defaults.model_folder(language_code), language_code, device)
            for summary in generator.summarise([facts[each] for each in chunk if each in facts]):
                line = f"{summary.item}\t{summary.text or f'(no sentence: {summary.reason})'}"
                click.echo(msgspec.json.encode(summary) if as_json else line)
    if unknown:
        more = f" and {len(unknown) - 5} more" if len(unknown) > 5 else ""
        mend = "in the given entities" if files else "here. Load entities with `germo import FILE`"
        raise InputError(f"No item {', '.join(unknown[:5])}{more} is {mend}.")


@commands.command()
@click.argument("corpus_folder", type=_PATH, metavar="CORPUS")
@language_option
@click.option("--out", type=_PATH, required=True, metavar="DIR", help="The model folder to write.")
@click.option(
    "--system",
    "system_name",
    default=DEFAULT_SYSTEM,
    show_default=True,
    metavar="NAME",
    help=f"{' or '.join(SYSTEMS)}.",
)
@click.option("--epochs", type=click.IntRange(min=1), default=30, show_default=True, metavar="N", help="At most.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=1, show_default=True, metavar="N")
@_device_option
def train(
    corpus_folder: Path, language_code: str, out: Path, system_name: str, epochs: int, seed: int, device: str
) -> None:
    """Train a model on a corpus, stopping when the validation split stops improving."""
    from generator.corpus import Corpus
    from generator.evaluation.report import judge, report
    from generator.languages import load_language
    from generator.neural import folder, training

    started = time.monotonic()
    language, system, corpus = load_language(language_code), system_named(system_name), Corpus(corpus_folder)
    folder.check_destination(out)
    articles, held_out = corpus.split("train"), corpus.split("valid")
    schedule = training.Schedule(epochs, seed, device)
    with _progress_bar() as show:
        trained = training.train(articles, held_out, language, system, schedule, show)
    texts = [summary.text for summary in trained.model.summarise([article.facts for article in held_out])]
    record = asdict(schedule) | {"system": system_name, "sentences": trained.examples, "best_epoch": trained.epochs}
    scores = {
        "perplexity": round(trained.perplexity, 3),
        "valid": report(judge(held_out, texts, corpus.source, language)),
    }
    items = {article.facts.item.id for article in articles}
    identity = folder.save_model(trained.model, out, training=record, scores=scores, trained_on=items)
    click.echo(
        f"Wrote {identity} to {out} in {time.monotonic() - started:.0f} s: {trained.examples:,} of {len(articles):,} "
        f"sentences used, validation perplexity {trained.perplexity:.2f} at epoch {trained.epochs}."
    )


@commands.command()
@click.argument("corpus_folder", type=_PATH, metavar="CORPUS")
@language_option
@_model_option
@click.option("--outputs", type=_PATH, metavar="FILE", help='Lines of {"item", "text"} to score in place of a model.')
@click.option("--split", type=click.Choice(["train", "valid", "test"]), default="test", show_default=True)
@_device_option
@json_option
@_pass_defaults
def evaluate(
    defaults: Defaults,
    corpus_folder: Path,
    language_code: str,
    model: Path | None,
    outputs: Path | None,
    split: str,
    device: str,
    as_json: bool,
) -> None:
    """Score a model, or anyone's outputs, against a corpus's real sentences and facts."""
    from generator.corpus import Corpus
    from generator.evaluation.report import judge, read_outputs, report
    from generator.languages import load_language

    if model and outputs:
        raise InputError("Give --model or --outputs, not both.")
    language, corpus = load_language(language_code), Corpus(corpus_folder)
    articles = corpus.split(split)
    if outputs:
        texts = read_outputs(outputs, articles)
    else:
        generator = _load(model or defaults.model_folder(language_code), language_code, device)
        texts = [summary.text for summary in generator.summarise([article.facts for article in articles])]
    figures = report(judge(articles, texts, corpus.source, language))
    click.echo(msgspec.json.encode(figures) if as_json else _table(figures))


def _words_of_standard_input() -> list[str]:
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace").replace(",", " ").split()


def _load(folder: Path, language_code: str, device: str) -> Generator:
    from generator.neural.folder import load_model

    return load_model(folder, language_code, device)


@contextmanager
def _progress_bar() -> Iterator[Callable[[Progress], None]]:
    from rich.console import Console
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Aligning sentences with their facts", total=None)

        def show(progress: Progress) -> None:
            best = f", best validation perplexity {progress.perplexity:.3f}" if progress.epoch > 1 else ""
            description = f"Epoch {progress.epoch}{best}"
            bar.update(task, description=description, completed=progress.done, total=progress.total)
            if progress.done == 1 and bar.disable:
                console.print(description, highlight=False)

        yield show


def _table(figures: Report) -> str:
    columns = {"all": figures, **figures.by_kind}
    lines = [f"{'':12}" + "".join(f"{name:>9}" for name in columns)]
    for field in figures.__struct_fields__[:-1]:
        cells = (getattr(scores, field) for scores in columns.values())
        lines.append(f"{field.replace('_', ' '):12}" + "".join(f"{cell:>9}" for cell in cells))
    return "\n".join(lines)
