"""All that Germo does differently on each database."""

import fcntl
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, ClassVar

from sqlalchemy import URL, Table, bindparam, create_engine, event, func, select
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.orm import Session, sessionmaker
from sqlalchemy.schema import CreateIndex, CreateTable

from webapp.outage import OutageError

_SERVER_OPTIONS = {
    # Toolforge allows a tool 20 connections, and drops those that lie idle for ten minutes.
    "pool_size": 5,
    "max_overflow": 0,
    "pool_timeout": 10,
    "pool_pre_ping": True,
    # At MariaDB's own level, two editors who finish at once would deadlock over a gap in an index.
    "isolation_level": "READ COMMITTED",
    "connect_args": {"connect_timeout": 5},
}
_LONGEST_MIGRATION_SECONDS = 3600
# Built once, as every save takes one.
_MARIADB_LOCK = select(func.get_lock(func.md5(bindparam("name")), _LONGEST_MIGRATION_SECONDS))
_POSTGRESQL_LOCK = select(func.pg_advisory_xact_lock(func.hashtext(bindparam("name"))))


def first_line(error: BaseException) -> str:
    """PostgreSQL's further lines quote the row."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


class Database(sessionmaker[Session], ABC):
    """Gives sessions. A write that loses a race raises IntegrityError, and one that cannot be made, OutageError."""

    _driver: ClassVar[str]
    _options: ClassVar[dict[str, Any]] = _SERVER_OPTIONS
    _set_up: ClassVar[tuple[str, ...]]

    def __init__(self, url: URL) -> None:
        if url.database in (None, "", ":memory:") or "@" in (url.host or ""):
            raise ValueError("The address names no database, or a part of its password was taken for the host.")
        # Parameters hold editors' text, which must not reach a log by way of an error.
        self.engine = create_engine(url.set(drivername=self._driver), hide_parameters=True, **self._options)
        event.listen(self.engine, "connect", self._prepare)
        event.listen(self.engine, "handle_error", self._translated)
        super().__init__(self.engine, expire_on_commit=False)

    @abstractmethod
    def exclusively(self, *names: str) -> AbstractContextManager[Session]:
        """A transaction that no other with one of these names overlaps, whatever process or machine it is in."""

    def migrating(self) -> AbstractContextManager[Session]:
        return self.exclusively("migration")

    def turn_of(self, *editors: str) -> AbstractContextManager[Session]:
        """A write that no other in these editors' turn overlaps, so that no text slips past their opting out."""
        return self.exclusively(*editors) if editors else self.begin()

    @contextmanager
    def snapshot(self) -> Iterator[Session]:
        """Every table as it was at one moment."""
        with self() as session:
            session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
            yield session

    def empty_journal(self) -> None:
        """Clears the last traces of deleted rows, where that is in Germo's power."""

    def continue_numbering(self, session: Session, table: Table) -> None:
        """After rows were inserted with ids of their own."""

    def _prepare(self, connection: Any, _: object) -> None:
        for statement in self._set_up:
            connection.cursor().execute(statement)
        connection.commit()

    def _translated(self, context: ExceptionContext) -> Exception | None:
        error = context.sqlalchemy_exception
        if context.is_pre_ping or not isinstance(error, DBAPIError):
            return None
        if isinstance(error, IntegrityError | DataError | ProgrammingError):
            return None
        if "deadlock" in first_line(error).lower():
            return IntegrityError(None, None, context.original_exception)
        return OutageError(first_line(error))


class SQLite(Database):
    _driver = "sqlite"
    _options: ClassVar[dict[str, Any]] = {}
    _set_up = (
        "PRAGMA busy_timeout = 20000",
        "PRAGMA foreign_keys = ON",
        # What an editor deletes is overwritten, not just unlinked.
        "PRAGMA secure_delete = ON",
    )

    @contextmanager
    def exclusively(self, *names: str) -> Iterator[Session]:
        with ExitStack() as locks:
            try:
                for name in sorted(names):
                    file = locks.enter_context(Path(f"{self.engine.url.database}-{name}").open("ab"))
                    fcntl.flock(file, fcntl.LOCK_EX)
            except OSError as error:
                raise OutageError(error.strerror) from error
            with self.begin() as session:
                yield session

    @contextmanager
    def migrating(self) -> Iterator[Session]:
        if not (file := Path(self.engine.url.database or "")).exists():
            file.touch(mode=0o600)
        with super().migrating() as session:
            # Readers then never wait for a writer.
            session.connection().exec_driver_sql("PRAGMA journal_mode = WAL")
            # Python's driver begins no transaction for a change of schema, nor for a read.
            session.connection().exec_driver_sql("BEGIN")
            yield session

    def turn_of(self, *editors: str) -> AbstractContextManager[Session]:
        """All share one turn. SQLite has one writer, and the others would poll for it with growing sleeps."""
        return self.exclusively("turn")

    @contextmanager
    def snapshot(self) -> Iterator[Session]:
        with self() as session:
            session.connection().exec_driver_sql("BEGIN")
            yield session

    def empty_journal(self) -> None:
        """It gives way to an export or a backup, as every save would wait with it."""
        with self.engine.connect() as connection:
            connection.detach()
            connection.exec_driver_sql("PRAGMA busy_timeout = 200")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


class MariaDB(Database):
    _driver = "mariadb+pymysql"
    # A lenient server would cut off what does not fit. A slow reader of an export must not be hung up on.
    _set_up = ("SET sql_mode = 'STRICT_ALL_TABLES', time_zone = '+00:00', net_write_timeout = 3600",)

    @contextmanager
    def exclusively(self, *names: str) -> Iterator[Session]:
        # Names are shared by the whole server, and a lock outlives a transaction, so the connection is kept.
        with self.engine.connect() as connection:
            try:
                with self(bind=connection) as session, session.begin():
                    for name in sorted(names):
                        if not session.scalar(_MARIADB_LOCK, {"name": f"{self.engine.url.database} {name}"}):
                            raise OutageError("a lock was not to be had")
                    yield session
            finally:
                connection.exec_driver_sql("DO RELEASE_ALL_LOCKS()")

    @contextmanager
    def migrating(self) -> Iterator[Session]:
        """A change of schema cannot be rolled back here, so what a killed migration had made is taken as it is."""

        def unless_it_exists(_: object, statement: object, *__: object) -> None:
            if isinstance(statement, CreateTable | CreateIndex):
                statement.if_not_exists = True

        with super().migrating() as session:
            event.listen(session.connection(), "before_execute", unless_it_exists)
            yield session


class PostgreSQL(Database):
    _driver = "postgresql+psycopg"
    _options: ClassVar[dict[str, Any]] = _SERVER_OPTIONS | {"client_encoding": "utf8"}
    _set_up = ("SET TIME ZONE 'UTC'",)

    @contextmanager
    def exclusively(self, *names: str) -> Iterator[Session]:
        with self.begin() as session:
            for name in sorted(names):
                session.execute(_POSTGRESQL_LOCK, {"name": name})
            yield session

    @contextmanager
    def migrating(self) -> Iterator[Session]:
        with super().migrating() as session:
            # SQL_ASCII stores whatever bytes it is given.
            if (encoding := session.scalar(select(func.getdatabaseencoding()))) not in ("UTF8", "SQL_ASCII"):
                raise OutageError(f"its encoding is {encoding}, and must be UTF8")
            yield session

    def continue_numbering(self, session: Session, table: Table) -> None:
        if (column := table.autoincrement_column) is not None:
            session.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column))))
