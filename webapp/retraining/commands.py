"""`germo worker`, `germo jobs` and `germo models`: the admin's pages as commands."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from generator.commands import options
from generator.commands.terminal import table
from generator.errors import InputError
from generator.model_folder import ModelFiles
from generator.orders import Plan, Recipe, checked
from webapp.opening import open_services
from webapp.retraining.orders import EDITS_EACH, Build, Order, Train

if TYPE_CHECKING:
    from generator.evaluation.comparison import Comparison
    from webapp.services import Services

_job_argument = click.argument("job_id", type=int, metavar="JOB")
_model_argument = click.argument("model", metavar="MODEL")
_follow_option = click.option("--follow", is_flag=True, help="Print the log until the job ends.")
_force_option = click.option("--force", is_flag=True, help="Even if it was not compared, or did worse.")


@click.command()
@click.option("--until-idle", is_flag=True, help="Stop when the queue is empty.")
@click.option("--parent", type=int, hidden=True)
def worker(until_idle: bool, parent: int | None) -> None:
    """Run queued jobs. Any machine that reaches the database can."""
    from generator.processes import end_with_parent
    from webapp.retraining.worker import Worker

    if parent:
        end_with_parent(parent)
    (own := Worker(open_services())).stop_on_signals()
    own.run(until_idle=until_idle)


@click.group()
def jobs() -> None:
    """Queue corpus builds and training runs for the worker, and watch them."""


@jobs.command(cls=options.ListsFiles)
@click.argument("name")
@options.plan_options
@_follow_option
def build(name: str, follow: bool, **fields: Any) -> None:
    """Build the corpus NAME in the worker's home."""
    files = {key: tuple(map(_located, fields[key])) for key in ("articles", "entities")}
    _submit(checked({"name": name, "plan": checked(fields | files, Plan)}, Build), follow=follow)


@jobs.command()
@click.argument("corpus")
@options.language_option
@options.recipe_options
@click.option("--edits", is_flag=True, help="Learn from editors' finished first sentences too.")
@click.option("--edits-each", type=int, default=EDITS_EACH, show_default=True, metavar="N", help="For one editor.")
@_follow_option
def train(corpus: str, language_code: str, follow: bool, **fields: Any) -> None:
    """Train on CORPUS, a name in the worker's home or a folder, and compare the model with the live one."""
    about = {"language": language_code, "corpus": _located(corpus), "recipe": checked(fields, Recipe)}
    _submit(checked(fields | about, Train), follow=follow)


@jobs.command("list")
def list_jobs() -> None:
    """The latest jobs."""
    rows = (
        (job.id, job.kind, job.language, job.state, f"{job.created:%Y-%m-%d %H:%M}", job.product)
        for job in open_services().jobs.latest()
    )
    click.echo(table([("job", "kind", "language", "state", "queued", "made"), *rows], names=6))


@jobs.command()
@_job_argument
@_follow_option
def log(job_id: int, follow: bool) -> None:
    """A job's log, with the loss of each epoch."""
    _print_log(open_services(), job_id, follow=follow)


@jobs.command()
@_job_argument
def cancel(job_id: int) -> None:
    """Stop a job. Its checkpoint is kept."""
    open_services().jobs.cancel(job_id)


@jobs.command()
@_job_argument
def resume(job_id: int) -> None:
    """Queue a cancelled or failed job again."""
    open_services().jobs.resume(job_id)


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
    comparison = compare_and_keep(services.database, candidate, live, Corpus(folder / _located(corpus)))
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


def _located(name: str) -> str:
    """What is here is given by its path. Any other name is looked for in the worker's home."""
    return str(Path(name).resolve()) if Path(name).exists() or "/" in name else name


def _submit(order: Order, *, follow: bool) -> None:
    from webapp.retraining.workshop import Workshop

    services = open_services()
    workshop = Workshop.last_posted(services.notes, services.settings.home)
    job = services.jobs.submit(order, workshop.corpora)
    click.echo(
        f"Queued job {job.id}." + ("" if workshop.is_staffed else " It waits for `germo worker` or `germo serve`.")
    )
    if follow:
        _print_log(services, job.id, follow=True)


def _print_log(services: Services, job_id: int, *, follow: bool) -> None:
    printed: set[str] = set()
    while True:
        job = services.jobs[job_id]
        for line in job.log.splitlines():
            if line not in printed:
                click.echo(line)
        printed = set(job.log.splitlines())
        if not follow or job.state not in ("queued", "running"):
            break
        time.sleep(0.5)
    if follow and job.state != "done":
        raise InputError(job.problem or f"Job {job_id} was cancelled.")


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
