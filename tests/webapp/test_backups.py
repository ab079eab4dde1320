import shutil
import zipfile

import pytest

from tests.corpora import article, write_corpus
from tests.webapp.conftest import Editor
from tests.webapp.rows import contents, fill
from webapp.opening import open_services
from webapp.tables import Base

TABLES = Base.metadata.sorted_tables


def files_in(home):
    return {path.relative_to(home): path.read_bytes() for path in home.glob("[cs]*/**/*") if path.is_file()}


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "site.zip"


@pytest.fixture
def move(monkeypatch, tmp_path):
    """To a new home, with the database at this address or else its own."""

    def move(name, address=""):
        monkeypatch.setenv("GERMO_HOME", str(tmp_path / name))
        monkeypatch.setenv("GERMO_DATABASE_URL", address)

    return move


def test_every_row_and_file_goes_to_sqlite_and_back(app, home, run, backup, move, database, tmp_path):
    write_corpus(home / "corpora" / "small", list(map(article, range(3))))
    with app.extensions["germo"].database.begin() as session:
        fill(session, TABLES)
    before = contents(app.extensions["germo"].database, TABLES)
    for name, address in (("second", ""), ("third", database.new_database() if database else "")):
        run("backup", backup)
        move(name, address)
        run("restore", backup)
    assert contents(open_services().database, TABLES) == before
    assert files_in(tmp_path / "third") == files_in(home) != {}
    assert backup.stat().st_mode & 0o077 == 0


def test_an_editor_goes_on_where_the_site_has_moved_to(run, backup, move, database, new_app, exported):
    move("first")
    editor = Editor(new_app())
    draft = editor.create("unu").json["id"]
    run("backup", backup)
    move("second", database.url if database else "")
    run("restore", backup)
    same = Editor(new_app())
    same.client.set_cookie("germo", editor.client.get_cookie("germo").value)
    same.headers = editor.headers
    assert (same.create("du").status_code, same.revise(draft, "tri", 1, finished=True).status_code) == (201, 200)
    assert [row["edited"] for row in exported()] == ["du", "tri"]


def test_a_database_in_use_is_replaced_only_on_request(editor, run, refused, backup, exported):
    editor.create("unu")
    run("backup", backup)
    editor.create("du")
    assert "--replace" in refused("restore", backup)
    assert len(exported()) == 2
    run("restore", backup, "--replace")
    assert [row["edited"] for row in exported()] == ["unu"]


@pytest.mark.databases
@pytest.mark.parametrize(("keep", "cause"), [(slice(0), "damaged"), (slice(200, None), "cut short")])
def test_a_damaged_backup_changes_nothing(editor, run, refused, backup, exported, keep, cause):
    editor.create("unu")
    run("backup", backup)
    data = bytearray(backup.read_bytes())
    data[150] ^= 0xFF
    del data[keep]
    backup.write_bytes(data)
    assert cause in refused("restore", backup, "--replace")
    assert len(exported()) == 1


@pytest.mark.databases("sqlite")
def test_a_backup_overwrites_no_other_file(app, home, refused):
    assert "is no backup" in refused("backup", home / "germo.sqlite3")
    assert "cannot be written" in refused("backup", home / "nowhere" / "site.zip")


@pytest.mark.databases
def test_a_backup_puts_files_only_where_they_belong(run, refused, backup, move, tmp_path, monkeypatch):
    run("backup", backup)
    with zipfile.ZipFile(backup, "a") as archive:
        for name in ("../../stray", "home/../../../stray", "home/germo.sqlite3-wal"):
            archive.writestr(name, "x")
    move("second")
    run("restore", backup)
    assert not [*tmp_path.rglob("stray"), *tmp_path.glob("second/.*")]
    monkeypatch.setattr(shutil, "disk_usage", lambda _, usage=shutil.disk_usage("/"): usage._replace(free=100))  # noqa: B008
    assert "more than is free" in refused("restore", backup)


@pytest.mark.databases
def test_an_empty_site_replaces_no_backup_and_a_backup_no_key(editor, run, refused, backup, move, new_app):
    editor.create()
    run("backup", backup)
    move("second")
    key = new_app().secret_key
    assert "This site is empty" in refused("backup", backup)
    assert "secret-key: differs" in refused("restore", backup)
    assert new_app().secret_key == key
