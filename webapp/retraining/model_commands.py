"""`germo models`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from generator.commands import options
from generator.commands.terminal import table
from generator.model_folder import ModelFiles
from webapp.opening import open_services
from webapp.retraining.orders import located

if TYPE_CHECKING:
    from generator.evaluation.comparison import Comparison
    from webapp.services import Services

_model_argument = click.argument("model", metavar="MODEL")
_force_option = click.option("--force", is_flag=True, help="Even if it was not compared, or did worse.")


@click.group()
def models() -> None:
    """Compare models, and choose which serve. MODEL is an id on record, or a model folder."""


@models.command("list")
@options.json_option
def list_models(as_json: bool) -> None:
    """Each model with its corpus, settings and scores on its validation split."""
    from generator.languages import language_codes

    services, rows = open_services(), []
    for code in language_codes():
        lineup = services.lineups[code]
        roles = {lineup.trial: f"trial {lineup.share}%", lineup.live: "live"}
        rows += [
            {"id": each.id, "serves": roles.get(each.id), "settings": each.settings, "scores": each.scores}
            for each in services.archive.records(code)
        ]
    if as_json:
        click.echo(msgspec.json.Encoder().encode_lines(rows), nl=False)
        return
    columns = ("id", "serves", "system", "corpus", "seed", "sentences", "written", "unsupported", "chrf", "wd")
    flat: list[dict[str, Any]] = [row | row["settings"] | row["scores"].get("valid", {}) for row in rows]  # type: ignore[operator, union-attr]
    click.echo(table([columns, *([row.get(name) for name in columns] for row in flat)], names=4))


@models.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
def add(folder: Path) -> None:
    """Put a model folder on record, and print its id."""
    click.echo(_added(open_services(), folder))


@models.command()
@_model_argument
@click.argument("folder", type=options.PATH, metavar="DIR")
def export(model: str, folder: Path) -> None:
    """Write a model on record as a folder."""
    open_services().archive.files(model).write(folder)


@models.command()
@_model_argument
@click.argument("corpus")
@options.json_option
def compare(model: str, corpus: str, as_json: bool) -> None:
    """Set a model beside the live one, on the test items of CORPUS that neither was trained on."""
    from generator.corpus import Corpus
    from webapp.retraining.comparisons import compare_and_keep
    from webapp.retraining.workshop import CORPORA

    services = open_services()
    candidate = services.archive.files(_identified(services, model))
    live, folder = services.lineups.live_files(candidate.manifest.language), services.settings.home / CORPORA
    comparison = compare_and_keep(services.database, candidate, live, Corpus(folder / located(corpus)))
    as_data = msgspec.to_builtins(comparison) | {"objections": comparison.objections}
    click.echo(msgspec.json.encode(as_data) if as_json else _side_by_side(comparison))


@models.command()
@_model_argument
@_force_option
def promote(model: str, force: bool) -> None:
    """Make a model live, with no restart. It must have been compared with the live one and done no worse."""
    services = open_services()
    services.lineups.promote(model := _identified(services, model), force=force)
    click.echo(f"{model} is live.")


@models.command()
@options.language_option
def rollback(language_code: str) -> None:
    """Undo the last promotion."""
    click.echo(f"{open_services().lineups.roll_back(language_code)} is live.")


@models.command()
@_model_argument
@click.option("--share", type=int, required=True, metavar="PERCENT", help="Of editors. 0 ends the trial.")
@_force_option
def trial(model: str, share: int, force: bool) -> None:
    """Let a model serve some editors. `germo export --content table --by model` shows their reuse."""
    services = open_services()
    model = _identified(services, model)
    if share:
        services.lineups.start_trial(model, share, force=force)
    elif services.lineups[code := services.archive.record(model).language].trial == model:
        services.lineups.end_trial(code)
    click.echo(f"{model} is on trial with {share}% of editors." if share else f"{model} is not on trial.")


def _identified(services: Services, model: str) -> str:
    return _added(services, Path(model)) if Path(model).exists() or "/" in model else model


def _added(services: Services, folder: Path) -> str:
    from generator.models import load_model

    files = ModelFiles.read(folder)
    # Only loading it shows that the files fit one another.
    load_model(files, files.manifest.language, "cpu")
    return services.archive.add(files).id


def _side_by_side(comparison: Comparison) -> str:
    figures: list[tuple[object, ...]] = [("", "live", "candidate", "p")]
    figures += [(name, each.live, each.candidate, each.p) for name, each in comparison.differences.items()]
    for name in ("items", "written", "with_hole", "unsupported", "fact_recall", "bleu", "wd"):
        figures.append((name, getattr(comparison.live, name), getattr(comparison.candidate, name), None))
    samples = (
        f"{each.item}\n  real       {each.reference}\n  live       {each.live}\n  candidate  {each.candidate}"
        for each in comparison.samples[:10]
    )
    return "\n\n".join([*samples, table(figures), comparison.verdict])
