"""A site as one file: a zip of the home's files and of the rows, as an SQLite database.

Being a database, a backup is brought up to date by the migrations, and goes to and from a server by the same copying.
"""

import filecmp
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import DataError, IntegrityError
from sqlalchemy.orm import Session

from generator.errors import InputError
from generator.folders import replacing, writing
from webapp.database import Database, open_database
from webapp.database.dialects import first_line
from webapp.retraining.workshop import CHECKPOINTS, CORPORA
from webapp.settings import SECRET_KEY_FILE
from webapp.tables import Base, ModelPart, Note

_ROWS, _HOME = "germo.sqlite3", "home"
# Dumps are left out: they can be fetched again, and fill a hundred gigabytes.
_KEPT = (SECRET_KEY_FILE, "languages", "models", CORPORA, CHECKPOINTS)
_TABLES = Base.metadata.sorted_tables
_ROWS_AT_ONCE = 200


def back_up(database: Database, home: Path, path: Path) -> int:
    """The site may be running. Gives the number of rows."""
    if path.exists() and not (path.is_file() and (_is_backup(path) or not path.stat().st_size)):
        raise InputError(f"{path}: is there already, and is no backup. Choose another name.")
    # Run without its settings, as by cron, the command finds a new, empty site.
    if path.exists() and path.stat().st_size and not _first_used_table(database):
        raise InputError(f"This site is empty, so {path} is left as it is. Check GERMO_HOME and GERMO_DATABASE_URL.")
    with replacing(path) as new, tempfile.TemporaryDirectory(dir=new.parent, prefix=".germo") as scratch:
        copy = open_database(Path(scratch, _ROWS))
        with database.snapshot() as source, copy.begin() as target:
            rows = _copy(source, target, copy)
        # Closing would move the journal into the file too, but say nothing if that failed.
        copy.empty_journal()
        copy.engine.dispose()
        new.touch(mode=0o600)
        with ZipFile(new, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(Path(scratch, _ROWS), _ROWS)
            for file in _files_of(home):
                archive.write(file, f"{_HOME}/{file.relative_to(home)}")
    return rows


def restore(database: Database, home: Path, path: Path, *, replace: bool) -> int:
    """All rows or none. Gives their number."""
    if not _is_backup(path):
        raise InputError(f"{path}: is missing, cut short, or no file that `germo backup` wrote.")
    if not replace and (table := _first_used_table(database)):
        raise InputError(f"The database already holds {table}. Use an empty one, or add --replace.")
    with writing(home), tempfile.TemporaryDirectory(dir=home, prefix=".restoring") as scratch:
        _unpack(path, Path(scratch))
        places = {file: home / file.relative_to(Path(scratch, _HOME)) for file in _files_of(Path(scratch, _HOME))}
        for file, place in places.items():
            if not replace and place.exists() and not filecmp.cmp(file, place, shallow=False):
                raise InputError(f"{place}: differs from the backup's. Use another GERMO_HOME, or add --replace.")
        copy = open_database(Path(scratch, _ROWS))
        with copy.snapshot() as source, database.begin() as target:
            for table in reversed(_TABLES):
                target.execute(delete(table))
            rows = _copy(source, target, database)
        copy.engine.dispose()
        for file, place in places.items():
            place.parent.mkdir(parents=True, exist_ok=True)
            file.chmod(0o600)
            shutil.move(file, place)
    return rows


def _copy(source: Session, target: Session, database: Database) -> int:
    count = 0
    for table in _TABLES:
        size = 1 if table is ModelPart.__table__ else _ROWS_AT_ONCE
        for rows in source.execute(select(table), execution_options={"yield_per": size}).mappings().partitions():
            try:
                target.execute(insert(table), list(map(dict, rows)))
            except (DataError, IntegrityError) as error:
                raise InputError(f"A row of {table.name} cannot be copied ({first_line(error)}).") from error
            count += len(rows)
    # Last, as PostgreSQL would not roll it back.
    for table in _TABLES:
        database.continue_numbering(target, table)
    return count


def _first_used_table(database: Database) -> str | None:
    with database() as session:
        tables = (each for each in _TABLES if each is not Note.__table__)
        return next((each.name for each in tables if session.execute(select(each).limit(1)).first()), None)


def _files_of(home: Path) -> Iterator[Path]:
    return (file for name in _KEPT for file in _files_at(home / name))


def _files_at(path: Path) -> Iterator[Path]:
    """Unlike a glob, it fails on a folder that it cannot read. Hidden ones hold unfinished work."""
    if path.is_file():
        yield path
    elif path.is_dir() and not path.name.startswith("."):
        for each in path.iterdir():
            yield from _files_at(each)


def _is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return _ROWS in archive.namelist()
    except (OSError, BadZipFile, NotImplementedError, ValueError):
        return False


def _unpack(path: Path, folder: Path) -> None:
    with ZipFile(path) as archive:
        # A member gives no more than the size that it declares.
        if (size := sum(each.file_size for each in archive.infolist())) > shutil.disk_usage(folder).free:
            raise InputError(f"{path}: unpacks to {size / 1e6:,.0f} MB, more than is free in GERMO_HOME.")
        try:
            archive.extractall(folder)
        except (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error) as error:
            raise InputError(f"{path}: is damaged ({error}). Nothing was restored.") from error
