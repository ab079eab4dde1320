"""The `germo` command. Slow imports wait inside the commands, so that `--help` and `reuse` are quick."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from generator import cli as generator_cli
from generator.commands.options import Commands, Defaults
from generator.errors import InputError
from webapp.accounts.commands import grant, revoke
from webapp.opening import open_services
from webapp.outage import OutageError
from webapp.research.commands import export, reuse, upload
from webapp.retraining.job_commands import jobs, worker
from webapp.retraining.model_commands import models
from webapp.site_commands import backup, doctor, restore, serve

if TYPE_CHECKING:
    from generator.wikidata.api import Wikis
    from generator.wikidata.entities import Entity
    from generator.wikidata.sources import Source
    from webapp.items.catalogue import Catalogue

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


_OWN = (backup, doctor, export, grant, jobs, models, restore, reuse, revoke, serve, upload, worker)


@click.group(cls=_SiteCommands, commands=[*generator_cli.commands.commands.values(), *_OWN])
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
