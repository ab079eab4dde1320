"""Connecting to the database, and bringing its schema up to date."""

from importlib.resources import files
from pathlib import Path

import alembic.command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidRequestError

from generator.errors import InputError
from webapp.database.dialects import Database, MariaDB, PostgreSQL, SQLite, first_line
from webapp.outage import OutageError

_KINDS: dict[str, type[Database]] = {
    "sqlite": SQLite,
    "mariadb": MariaDB,
    "mysql": MariaDB,
    "postgresql": PostgreSQL,
    "postgres": PostgreSQL,
}


def open_database(address: str | Path, revision: str = "head") -> Database:
    """A path is an SQLite file. What it gives holds no connection, so it is safe to fork."""
    try:
        url = URL.create("sqlite", database=str(address)) if isinstance(address, Path) else make_url(address)
        database = _KINDS[url.get_backend_name()](url)
    except (ArgumentError, ValueError, KeyError):
        # The error would repeat the address, with its password.
        forms = "sqlite:///FILE, mariadb://USER:PASSWORD@HOST/NAME or postgresql://USER:PASSWORD@HOST/NAME"
        raise InputError(f"GERMO_DATABASE_URL is not an address like {forms}. Write a password's @ as %40.") from None
    try:
        with database.migrating() as session:
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(files("webapp") / "migrations").replace("%", "%%"))
            alembic.command.upgrade(config, revision)
    except (OutageError, DBAPIError, InvalidRequestError, OSError, TypeError) as error:
        raise InputError(f"The database cannot be opened ({first_line(error)}). Check GERMO_DATABASE_URL.") from error
    except CommandError as error:
        raise InputError(f"The database was written by a later Germo ({error}). Upgrade Germo.") from error
    finally:
        database.engine.dispose()
    return database
