"""The operator's commands: `germo serve`, `doctor`, `backup` and `restore`."""

import sys
from pathlib import Path

import click

from generator.commands.options import PATH
from webapp.opening import open_services


@click.command()
@click.option("--bind", default="127.0.0.1:8000", show_default=True, metavar="HOST:PORT")
@click.option("--workers", type=click.IntRange(min=1), default=2, show_default=True, metavar="N")
@click.option("--no-job-worker", is_flag=True, help="Leave jobs to a `germo worker` that runs elsewhere.")
def serve(bind: str, workers: int, no_job_worker: bool) -> None:
    """Migrate the database and serve the site."""
    from webapp.accounts.roles import first_admin_link
    from webapp.app import create_app
    from webapp.server import Server
    from webapp.settings import Settings

    app = create_app(settings := Settings.from_environment())
    server, database = Server(app, bind, workers, runs_jobs=not no_job_worker), app.extensions["germo"].database
    # Anything but a terminal may be a log.
    if sys.stdout.isatty() and (link := first_admin_link(database)):
        click.echo(f"Sign in as the admin within an hour: {settings.url or f'http://{bind}'}{link}")
    # A connection must not cross the fork.
    database.engine.dispose()
    server.run()


@click.command()
def doctor() -> None:
    """Check the settings, database, models, device and wikis, and say how to mend each. A fault exits with 1."""
    from webapp.doctor import examine

    faults = 0
    for finding in examine():
        colour = {"ok": "green", "note": "yellow", "fault": "red"}[finding.state]
        click.echo(f"{click.style(f'{finding.state:6}', fg=colour)}{finding.subject:15}{finding.text}")
        if finding.mend:
            click.echo(f"{'':21}{finding.mend}")
        faults += finding.state == "fault"
    if faults:
        raise click.ClickException(f"Found {faults} fault{'s' * (faults > 1)}.")


@click.command()
@click.argument("file", type=PATH)
def backup(file: Path) -> None:
    """Write the database and the home, less its dumps, to one zip file. The site may be running."""
    from webapp.backups import back_up

    services = open_services()
    rows = back_up(services.database, services.settings.home, file)
    click.echo(f"Wrote {rows:,} rows to {file}. It holds drafts and sign-in tokens, so keep it private.")
    if services.settings.given_secret_key:
        click.echo("It does not hold GERMO_SECRET_KEY. Keep that too, or anonymous editors lose their drafts.")


@click.command()
@click.argument("file", type=PATH)
@click.option("--replace", is_flag=True, help="Delete all that the database holds, and overwrite the home's files.")
def restore(file: Path, replace: bool) -> None:
    """Load a backup into an empty database of any kind, and into the home. Stop the site first."""
    from webapp import backups

    services = open_services()
    rows = backups.restore(services.database, services.settings.home, file, replace=replace)
    click.echo(f"Restored {rows:,} rows.")
