"""Debian's MariaDB and PostgreSQL, each in a scratch folder and served on loopback.

Both are given the defaults that suit Germo least: a collation in which ĉ is c, and a time zone that is not UTC.
"""

import os
import shutil
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from sqlalchemy import NullPool, create_engine, literal, make_url, select, union_all
from sqlalchemy.exc import DBAPIError

from tests.services.mediawiki import free_port
from webapp.tables import Base

PASSWORD = "database-password"
_PATH = os.pathsep.join([*map(str, Path("/usr/lib/postgresql").glob("*/bin")), "/usr/sbin", os.environ["PATH"]])


class _Server:
    def __init__(self, folder, *, is_durable=False):
        self.folder, self.port, self.is_durable = folder, free_port(), is_durable
        self._names = (f"germo{number}" for number in range(10**6))

    @classmethod
    def is_installed(cls):
        return shutil.which(cls.program, path=_PATH)

    @classmethod
    @contextmanager
    def serving(cls, parent=None, **options):
        # Neither server runs as root, and pytest's own folders are closed to other users.
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            if os.geteuid() == 0:
                shutil.chown(folder, "nobody")
            server = cls(folder, **options)
            installer = server._run(*server.installer())
            assert installer.wait() == 0, Path(folder, "log").read_text()
            server.start()
            try:
                server.execute(server.user)
                yield server
            finally:
                server.kill()

    def start(self):
        self._process = self._run(*self.command())
        for _ in range(1200):
            with suppress(DBAPIError):
                return self.execute("SELECT 1")
            assert self.is_running(), Path(self.folder, "log").read_text()
            time.sleep(0.05)
        raise TimeoutError(self.program)

    def is_running(self):
        return self._process.poll() is None

    def kill(self):
        with suppress(psutil.Error):
            self._process.suspend()
            for each in (processes := [*self._process.children(recursive=True), self._process]):
                with suppress(psutil.Error):
                    each.kill()
            psutil.wait_procs(processes, 0.5)

    @contextmanager
    def frozen(self):
        """It keeps its connections open, and answers nothing."""
        self._process.suspend()
        for each in (children := self._process.children(recursive=True)):
            each.suspend()
        try:
            yield
        finally:
            for each in (*children, self._process):
                each.resume()

    def execute(self, *statements, database=None):
        engine = create_engine(self.root(database), poolclass=NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            for statement in statements:
                result = (
                    connection.exec_driver_sql(statement) if type(statement) is str else connection.execute(statement)
                )
            return result.scalars().all() if result.returns_rows else None

    def new_database(self):
        self.execute(*self.creation(name := next(self._names)))
        return f"{self.scheme}://germo:{PASSWORD}@127.0.0.1:{self.port}/{name}{self.query}"

    def empty(self, url):
        """Several times quicker than migrating a new one."""
        name = make_url(url).database
        self.drop_connections()
        used = union_all(
            *(select(literal(each.name)).where(select(each).exists()) for each in Base.metadata.sorted_tables)
        )
        self.execute(*self.emptying(self.execute(used, database=name)), database=name)

    def _run(self, program, *arguments):
        with Path(self.folder, "log").open("a") as log:
            user = "nobody" if os.geteuid() == 0 else None
            command = [shutil.which(program, path=_PATH), *arguments]
            return psutil.Popen(command, user=user, cwd=self.folder, stdout=log, stderr=log)


class MariaDB(_Server):
    program, scheme = "mariadbd", "mariadb"
    # Else the driver reads the machine's certificates for each connection.
    query = "?ssl_disabled=true"
    user = f"CREATE USER germo@'127.0.0.1' IDENTIFIED BY '{PASSWORD}' WITH MAX_USER_CONNECTIONS 100"

    def installer(self):
        return "mariadb-install-db", *self._options(), "--auth-root-authentication-method=normal", "--skip-test-db"

    def command(self):
        place = (f"--port={self.port}", "--bind-address=127.0.0.1", f"--socket={self.folder}/socket")
        return "mariadbd", *self._options(), *place, "--skip-name-resolve", "--default-time-zone=+03:00", "--sql-mode="

    def root(self, database):
        return f"mariadb+pymysql://root@127.0.0.1:{self.port}/{database or ''}{self.query}"

    def creation(self, name):
        return f"CREATE DATABASE {name} COLLATE utf8mb4_general_ci", f"GRANT ALL ON {name}.* TO germo@'127.0.0.1'"

    def emptying(self, tables):
        numbered = [each.name for each in Base.metadata.sorted_tables if each.autoincrement_column is not None]
        return "SET foreign_key_checks = 0", *(f"TRUNCATE {each}" for each in {*tables, *numbered})

    def drop_connections(self):
        self.execute("KILL USER germo")

    def _options(self):
        hasty = () if self.is_durable else ("--innodb-flush-log-at-trx-commit=2", "--debug-no-sync")
        sizes = ("--innodb-log-file-size=16M", "--innodb-buffer-pool-size=64M")
        return "--no-defaults", f"--datadir={self.folder}/data", *sizes, *hasty


class PostgreSQL(_Server):
    program, scheme, query = "initdb", "postgresql", ""
    user = f"CREATE USER germo PASSWORD '{PASSWORD}'"

    def installer(self):
        locale = ("--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en")
        return "initdb", "data", "--username=root", "--auth=trust", "--no-sync", "--wal-segsize=1", *locale

    def command(self):
        place = ("-h", "127.0.0.1", "-p", str(self.port), "-k", "")
        return "postgres", "-D", "data", *place, "--timezone=Asia/Amman", f"--fsync={self.is_durable}"

    def root(self, database):
        return f"postgresql+psycopg://root@127.0.0.1:{self.port}/{database or 'postgres'}"

    def creation(self, name):
        return (f"CREATE DATABASE {name} OWNER germo",)

    def emptying(self, tables):
        renumber = "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"
        return "SET session_replication_role = replica", *(f"DELETE FROM {each}" for each in tables), renumber

    def drop_connections(self):
        self.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'germo'")


SERVERS = {"mariadb": MariaDB, "postgresql": PostgreSQL}
KINDS = ("sqlite", *SERVERS)
