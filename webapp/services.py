"""What views and commands work with. `create_app` builds it once."""

from dataclasses import dataclass
from typing import Self, cast

from flask import current_app

from generator.wikidata.api import Api
from generator.wikidata.client import Wikidata
from webapp.database import Database, open_database
from webapp.items.generators import Generators
from webapp.items.live import LiveWikidata
from webapp.items.store import Store
from webapp.items.suggestions import Suggestions
from webapp.limits import Limits
from webapp.notes import Notes
from webapp.retraining.archive import Archive
from webapp.retraining.jobs import Jobs
from webapp.retraining.lineup import Lineups
from webapp.settings import Settings


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    store: Store
    generators: Generators
    suggestions: Suggestions
    live: LiveWikidata | None
    notes: Notes
    archive: Archive
    lineups: Lineups
    jobs: Jobs
    limits: Limits

    @classmethod
    def open(cls, settings: Settings) -> Self:
        database = open_database(settings.database)
        store, notes, archive, contact = Store(database), Notes(database), Archive(database), settings.contact
        lineups = Lineups(database, archive)
        return cls(
            settings=settings,
            database=database,
            store=store,
            generators=Generators(lineups, settings.home / "models", settings.device),
            suggestions=Suggestions(settings, store, notes),
            live=LiveWikidata(Wikidata(Api(settings.wikidata_url, contact)), notes) if contact else None,
            notes=notes,
            archive=archive,
            lineups=lineups,
            jobs=Jobs(database),
            limits=Limits(database, settings.rate_limits),
        )


def services() -> Services:
    return cast("Services", current_app.extensions["germo"])
