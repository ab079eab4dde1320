"""`germo worker` and `germo jobs`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

import click

from generator.commands import options
from generator.commands.terminal import table
from generator.errors import InputError
from generator.orders import Plan, Recipe, checked
from webapp.opening import open_services
from webapp.retraining.orders import EDITS_EACH, Build, Order, Train, located

if TYPE_CHECKING:
    from webapp.services import Services

_job_argument = click.argument("job_id", type=int, metavar="JOB")
_follow_option = click.option("--follow", is_flag=True, help="Print the log until the job ends.")


@click.command()
@click.option("--until-idle", is_flag=True, help="Stop when the queue is empty.")
@click.option("--parent", type=int, hidden=True)
def worker(until_idle: bool, parent: int | None) -> None:
    """Run queued jobs. Any machine that reaches the database can."""
    from generator.processes import end_with_parent
    from webapp.logs import start_log
    from webapp.retraining.worker import Worker

    start_log()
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
    files = {key: tuple(map(located, fields[key])) for key in ("articles", "entities")}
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
    about = {"language": language_code, "corpus": located(corpus), "recipe": checked(fields, Recipe)}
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
