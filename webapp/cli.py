"""The `germo` command. Slow imports wait inside the commands, so that `--help` and `reuse` are quick."""

from __future__ import annotations

import io
import sys
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click
import msgspec

import reuse_metrics
from generator import cli as generator_cli
from generator.errors import InputError
from webapp.research.spreadsheets import read_columns

if TYPE_CHECKING:
    from generator.wikidata.entities import Entity
    from generator.wikidata.sources import Source
    from webapp.items.catalogue import Catalogue
    from webapp.services import Services

_DAY = 24 * 3600


def _services() -> Services:
    from webapp.services import Services
    from webapp.settings import Settings

    return Services.open(Settings.from_environment())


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

    services = _services()
    return _Insistent(Catalogue(services.store, services.live, patience=_DAY))


@click.group(cls=generator_cli.Commands, commands=dict(generator_cli.commands.commands))
@click.version_option(package_name="germo")
@click.pass_context
def germo(context: click.Context) -> None:
    """First sentences for Wikipedia from Wikidata, and a measure of how much editors keep."""
    context.obj = generator_cli.Defaults(source=_catalogue)


@germo.command()
@click.option("--bind", default="127.0.0.1:8000", show_default=True, metavar="HOST:PORT")
@click.option("--workers", type=click.IntRange(min=1), default=2, show_default=True, metavar="N")
def serve(bind: str, workers: int) -> None:
    """Migrate the database and serve the site."""
    from webapp.app import create_app
    from webapp.server import Server
    from webapp.settings import Settings

    Server(create_app(Settings.from_environment()), bind, workers).run()


@germo.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
def import_entities(files: tuple[Path, ...]) -> None:
    """Load entity JSON or dump files into the local store. If one is broken, nothing is loaded."""
    from generator.wikidata.dump import read_entities

    outcomes = _services().store.put(chain.from_iterable(map(read_entities, files)))
    kept = f", {outcomes['kept']:,} left as they were (the store's copy is later or fuller)" if outcomes["kept"] else ""
    click.echo(f"Read {outcomes.total():,} entities: {outcomes['new']:,} new, {outcomes['updated']:,} updated{kept}.")


@germo.command()
@click.argument("file", type=click.File("rb"))
@generator_cli.json_option
def reuse(file: IO[bytes], as_json: bool) -> None:
    """Score a CSV with the columns "generated" and "edited"."""
    # A row with no generated sentence is a declined item: it has no reuse, and stays out of the shares.
    results = [
        (line, reuse_metrics.measure(generated, edited) if reuse_metrics.tokenize(generated) else None)
        for line, (generated, edited) in read_columns(file.read(), file.name, ("generated", "edited"))
    ]
    if not results:
        raise InputError(f"{file.name}: there are no rows under the header.")
    if as_json:
        no_reuse = {"score": None, "category": None, "tiles": ()}
        click.echo(msgspec.json.Encoder().encode_lines([result or no_reuse for _, result in results]), nl=False)
        return
    rows = (f"{line}\t{result.score:.2f}\t{result.category}" if result else f"{line}\t-\t-" for line, result in results)
    counts = Counter(result.category for _, result in results if result)
    shares = (f"{each} {counts[each]} ({counts[each] / max(counts.total(), 1):.1%})" for each in reuse_metrics.Category)
    click.echo("\n".join(["line\tscore\tcategory", *rows, "", ", ".join(shares)]))


@germo.command()
@click.option("--format", "file_format", type=click.Choice(["csv", "jsonl"]), default="csv", show_default=True)
def export(file_format: str) -> None:
    """Write finished drafts with their reuse to standard output."""
    from webapp.research.export import finished_drafts, write_csv, write_json_lines

    rows = finished_drafts(_services().database)
    output = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
    (write_csv if file_format == "csv" else write_json_lines)(rows, output)
    output.detach()
