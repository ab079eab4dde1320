"""The `germo` command. Slow imports wait inside the commands, so that `--help` and `reuse` are quick."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click
import msgspec

import reuse_metrics
from generator import cli as generator_cli
from generator.commands.options import Commands, Defaults, json_option
from generator.errors import InputError
from webapp.opening import open_services
from webapp.outage import OutageError
from webapp.research.spreadsheets import read_rows
from webapp.retraining.job_commands import jobs, worker
from webapp.retraining.model_commands import models
from webapp.site_commands import backup, doctor, restore, serve

if TYPE_CHECKING:
    from generator.wikidata.api import Wikis
    from generator.wikidata.entities import Entity
    from generator.wikidata.sources import Source
    from webapp.items.catalogue import Catalogue
    from webapp.research.export import Content, Format

_DAY = 24 * 3600


@dataclass(frozen=True)
class _Insistent:
    """A page can say that it shows a cached copy. A command's output cannot, so it stops."""

    catalogue: Catalogue

    def entities(self, ids: Collection[str]) -> Mapping[str, Entity]:
        found = self.catalogue.entities(ids)
        if self.catalogue.failure:
            raise InputError(f"Wikidata is unavailable ({self.catalogue.failure}). Try again, or unset GERMO_CONTACT.")
        return found


def _catalogue() -> Source:
    from webapp.items.catalogue import Catalogue

    services = open_services()
    return _Insistent(Catalogue(services.store, services.live, patience=_DAY))


def _wikis(language_code: str) -> Wikis:
    from webapp.settings import Settings

    return Settings.from_environment().wikis(language_code)


class _SiteCommands(Commands):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OutageError as error:
            raise click.ClickException(f"The database failed ({error}). `germo doctor` checks it.") from error


@click.group(
    cls=_SiteCommands,
    commands=[*generator_cli.commands.commands.values(), backup, doctor, jobs, models, restore, serve, worker],
)
@click.version_option(package_name="germo")
@click.pass_context
def germo(context: click.Context) -> None:
    """First sentences for Wikipedia from Wikidata, and a measure of how much editors keep."""
    context.obj = Defaults(_catalogue, lambda code: open_services().lineups.live_files(code), _wikis)


@germo.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
def import_entities(files: tuple[Path, ...]) -> None:
    """Load entity JSON or dump files into the local store. If one is broken, nothing is loaded."""
    from generator.wikidata.dump import read_entities

    outcomes = open_services().store.put(chain.from_iterable(map(read_entities, files)))
    kept = f", {outcomes['kept']:,} left as they were (the store's copy is later or fuller)" if outcomes["kept"] else ""
    click.echo(f"Read {outcomes.total():,} entities: {outcomes['new']:,} new, {outcomes['updated']:,} updated{kept}.")


@germo.command()
@click.argument("file", type=click.File("rb"))
@json_option
def reuse(file: IO[bytes], as_json: bool) -> None:
    """Score a CSV with the columns "generated" and "edited"."""
    # A row with no generated sentence is a declined item: it has no reuse, and stays out of the shares.
    results = [
        (
            line,
            reuse_metrics.measure(row["generated"], row["edited"])
            if reuse_metrics.tokenize(row["generated"])
            else None,
        )
        for line, row in read_rows(file.read(), file.name, ("generated", "edited"))
    ]
    if as_json:
        no_reuse = {"score": None, "category": None, "tiles": ()}
        click.echo(msgspec.json.Encoder().encode_lines([result or no_reuse for _, result in results]), nl=False)
        return
    rows = (f"{line}\t{result.score:.2f}\t{result.category}" if result else f"{line}\t-\t-" for line, result in results)
    counts = Counter(result.category for _, result in results if result)
    shares = (f"{each} {counts[each]} ({counts[each] / max(counts.total(), 1):.1%})" for each in reuse_metrics.Category)
    click.echo("\n".join(["line\tscore\tcategory", *rows, "", ", ".join(shares)]))


@germo.command()
@click.option("--format", "file_format", type=click.Choice(["csv", "jsonl", "latex"]), default="csv", show_default=True)
@click.option("--content", type=click.Choice(["edits", "table", "answers"]), default="edits", show_default=True)
@click.option("--lang", "--language", "language", metavar="L")
@click.option("--model", metavar="ID")
@click.option("--study", metavar="ID", help='A study, or "everyday".')
@click.option("--kind", type=click.Choice(["person", "place", "taxon", "work", "other"]))
@click.option("--since", metavar="YYYY-MM-DD")
@click.option("--until", metavar="YYYY-MM-DD")
@click.option("--by", type=click.Choice(["language", "model", "study", "kind", "month"]), help="The table's rows.")
@click.option("--minimum-match", type=int, metavar="N", help="Score again with this shortest tile.")
@click.option("--wholly", type=float, metavar="SCORE", help="Score again with this threshold for WD.")
@click.option("--partially", type=float, metavar="SCORE", help="Score again with this threshold for PD.")
def export(file_format: Format, content: Content, **filters: object) -> None:
    """Write finished edits with their reuse, their table, or a study's answers, to standard output."""
    from webapp.research.export import export
    from webapp.research.selection import Selection

    sys.stdout.buffer.writelines(export(open_services().database, Selection.read(filters), content, file_format))


@germo.command()
@click.argument("file", type=click.File("rb"))
def upload(file: IO[bytes]) -> None:
    """Load ratings or edit pairs that were collected elsewhere, from a CSV."""
    from webapp.studies.uploads import upload

    study, rows = upload(open_services().database, file.read(), Path(file.name).name)
    click.echo(f"Loaded {rows:,} rows as the study {study.id}")


_wikimedia_option = click.option("--wikimedia", is_flag=True, help="NAME is a Wikimedia user, who signs in there.")


@germo.command()
@click.argument("name")
@click.option("--role", type=click.Choice(["researcher", "admin"]), default="researcher", show_default=True)
@_wikimedia_option
@click.option("--url", envvar="GERMO_URL", default="http://127.0.0.1:8000", help="For the link. By default GERMO_URL.")
@click.option("--token", "wants_token", is_flag=True, help="Print a new API token in place of a link.")
def grant(name: str, role: str, wikimedia: bool, url: str, wants_token: bool) -> None:
    """Give someone a role, and print a link that signs them in once within an hour. Run it again for a new link."""
    from webapp.accounts import roles

    database = open_services().database
    account = roles.grant(database, name, roles.Role(role), wikimedia=wikimedia)
    if wants_token:
        click.echo(roles.issue_api_token(database, account))
    elif wikimedia:
        # A link would let whoever holds it publish as this user.
        click.echo(f"{name} has the role {role} when signed in through Wikimedia.")
    else:
        click.echo(url.rstrip("/") + roles.issue_link(database, account))


@germo.command()
@click.argument("name")
@_wikimedia_option
def revoke(name: str, wikimedia: bool) -> None:
    """Take someone's role away, with their link and API token."""
    from webapp.accounts import roles

    roles.grant(open_services().database, name, None, wikimedia=wikimedia)
