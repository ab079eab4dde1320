"""Connecting to the database, and bringing its schema up to date."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection as SQLiteConnection

import alembic.command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session, sessionmaker

from generator.errors import InputError
from webapp.settings import Settings


def open_database(settings: Settings) -> Engine:
    """An engine whose schema is current. It holds no connection, so it is safe to fork."""
    try:
        # Parameters hold editors' text, which must not reach a log by way of an error.
        is_sqlite = make_url(settings.database_url).get_backend_name() == "sqlite"
        engine = create_engine(settings.database_url, pool_pre_ping=not is_sqlite, hide_parameters=True)
        if is_sqlite:
            event.listen(engine, "connect", _configure_sqlite)
        with settings.lock(), engine.begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(files("webapp") / "migrations").replace("%", "%%"))
            alembic.command.upgrade(config, "head")
    except (ArgumentError, ImportError, ValueError, DBAPIError) as error:
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        raise InputError(f"The database cannot be opened ({cause}). Check GERMO_DATABASE_URL.") from error
    except CommandError as error:
        raise InputError(f"The database was written by a later Germo ({error}). Upgrade Germo.") from error
    engine.dispose()
    return engine


def _configure_sqlite(connection: SQLiteConnection, _: object) -> None:
    # What an editor deletes is overwritten, not just unlinked.
    connection.execute("PRAGMA secure_delete = ON")
    # Readers never wait for a writer, and writers queue instead of failing.
    connection.executescript("PRAGMA busy_timeout = 20000; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")


@contextmanager
def write_turn(session: Session) -> Iterator[None]:
    """SQLite has one writer, and the others poll for it with growing sleeps. On a file's lock they queue instead."""
    url = session.get_bind().engine.url
    if url.get_backend_name() != "sqlite" or not url.database:
        yield
        return
    with Path(f"{url.database}-turn").open("ab") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        yield


def empty_journal(database: sessionmaker[Session]) -> None:
    """SQLite's write-ahead log still holds rows that were deleted."""
    with database() as session:
        if session.get_bind().dialect.name == "sqlite":
            session.connection().exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
