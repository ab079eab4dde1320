import itertools
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE, Popen

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import Engine, column, event, inspect, select, table

from generator.errors import InputError
from tests.services.databases import PASSWORD
from tests.services.site import GERMO
from tests.webapp.conftest import Editor
from tests.webapp.rows import AWKWARD, contents, fill
from tests.wikibase import entity, poet, text
from webapp.database import open_database
from webapp.drafts.desk import MAX_TEXT_LENGTH
from webapp.tables import Base, OptOut


@pytest.fixture
def address(database, tmp_path):
    """Of a database with no tables."""
    return database.new_database() if database else f"sqlite:///{tmp_path / 'new.sqlite3'}"


def differences(database):
    with database.engine.connect() as connection:
        return compare_metadata(MigrationContext.configure(connection), Base.metadata)


def tables_in(database):
    """Today's, with only the columns that the database has."""
    inspector = inspect(database.engine)
    found = []
    for each in (each for each in Base.metadata.sorted_tables if inspector.has_table(each.name)):
        names = [own["name"] for own in inspector.get_columns(each.name)]
        found.append(table(each.name, *(column(name, each.columns[name].type) for name in names)))
    return found


@pytest.mark.parametrize("released", ["0001", "0002"])
def test_a_released_database_is_migrated_with_its_rows(address, released):
    old = open_database(address, released)
    with old.begin() as session:
        fill(session, tables := tables_in(old), "ĉ ع 🌱", microsecond=0)
    before = contents(old, tables)
    assert contents(new := open_database(address), tables) == before
    assert (all(before.values()), differences(new)) == (True, [])


def test_every_column_gives_back_what_it_was_given(app):
    database = app.extensions["germo"].database
    with database.begin() as session:
        fill(session, Base.metadata.sorted_tables)
    (revision,), (job,) = (contents(database, Base.metadata.sorted_tables)[name] for name in ("revisions", "jobs"))
    assert (revision.text, revision.saved.microsecond, revision.score) == (AWKWARD, 123456, 0.1 + 0.2)
    assert (job.order, job.epochs) == (bytes(range(256)), {"words": AWKWARD})


@pytest.mark.slow
def test_commands_that_start_at_once_migrate_once(address, monkeypatch):
    monkeypatch.setenv("GERMO_DATABASE_URL", address)
    commands = [Popen([GERMO, "export"], stdout=PIPE, stderr=PIPE) for _ in range(3)]
    assert [(each.communicate()[1], each.returncode) for each in commands] == [(b"", 0)] * 3
    assert differences(open_database(address)) == []


def test_a_lock_is_held_by_one_at_a_time(app, new_app):
    def count(number):
        with apps[number % 2].extensions["germo"].database.exclusively("test") as session:
            session.add(OptOut(editor=str(len(session.scalars(select(OptOut)).all()))))

    apps = app, new_app()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count, range(40)))
    assert len(contents(app.extensions["germo"].database, [OptOut.__table__])["opt_outs"]) == 40


@pytest.mark.databases("mariadb")
def test_a_migration_that_was_broken_off_is_finished(address):
    with open_database(address).begin() as session:
        session.connection().exec_driver_sql("ALTER TABLE revisions DROP FOREIGN KEY fk_revisions_draft_id")
        session.connection().exec_driver_sql("UPDATE alembic_version SET version_num = '0002'")
    assert differences(open_database(address)) == []


@pytest.mark.databases("mariadb")
@pytest.mark.parametrize("steps", [1, 4, 25, 33])
def test_the_first_migration_can_be_broken_off_too(address, steps):
    def stop(connection, cursor, statement, *_):
        if statement.lstrip().startswith("CREATE") and next(done) == steps:
            raise KeyboardInterrupt

    done = itertools.count()
    event.listen(Engine, "before_cursor_execute", stop)
    try:
        with pytest.raises((KeyboardInterrupt, InputError)):
            open_database(address)
    finally:
        event.remove(Engine, "before_cursor_execute", stop)
    assert differences(open_database(address)) == []


def test_another_programs_tables_are_left_alone(address, monkeypatch, refused):
    with (other := open_database(address, "base")).begin() as session:
        session.connection().exec_driver_sql("DROP TABLE alembic_version")
        session.connection().exec_driver_sql("CREATE TABLE jobs (id INTEGER)")
    monkeypatch.setenv("GERMO_DATABASE_URL", address)
    assert "another program's table jobs" in refused("export")
    assert inspect(other.engine).get_table_names() == ["jobs"]


def test_names_that_differ_in_a_letter_are_different_people(run, refused):
    run("grant", "Ĉeĥo")
    assert all("no role" in refused("revoke", each) for each in ("Ceho", "ĉeĥo"))
    run("revoke", "Ĉeĥo")


def test_an_id_matches_only_itself(editor):
    draft = editor.create().json["id"]
    near = (draft.upper(), f"{draft} ", f"{draft}%00")
    assert [editor.client.get(f"/api/v1/drafts/{each}").status_code for each in (draft, *near)] == [200, 404, 404, 404]


def test_the_longest_text_is_kept_whole(editor, exported):
    draft = editor.create(longest := "🌱" * MAX_TEXT_LENGTH).json["id"]
    assert editor.client.get(f"/api/v1/drafts/{draft}").json["text"] == exported()[0]["edited"] == longest


def test_an_entity_larger_than_a_packet_is_kept(editor, load):
    load(poet(P19="Q7"), entity("Q7", eo="Tiro", P1476=[text("'" * 1000, "eo")] * 17_000))
    assert "Tiro" in editor.summary("eo", "Q71000")["text"]


def test_a_search_finds_whatever_follows_its_prefix(editor, load):
    labels = ["Zo-a", "Zo🌱", "Zoع" + "ع" * 200, "Z o", "Zp"]
    load(*(entity(f"Q700{number}", eo=each) for number, each in enumerate(labels)))
    assert [each["label"] for each in editor.client.get("/api/v1/eo/search?q=zo").json["items"]] == sorted(labels[:3])


def test_two_instances_share_a_database(editor, app, new_app, tmp_path, exported):
    address = app.extensions["germo"].database.engine.url.render_as_string(hide_password=False)
    other = Editor(new_app(home=tmp_path / "other", secret_key=app.secret_key, database_url=address))
    other.client.set_cookie("germo", editor.client.get_cookie("germo").value)
    other.headers = editor.headers
    draft = other.create("unu", summary=editor.summary()["id"]).json["id"]
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda each: each.revise(draft, "du", 1, finished=True).status_code, (editor, other))
    assert (sorted(answers), [row["edited"] for row in exported()]) == ([200, 409], ["du"])


@pytest.mark.databases("mariadb", "postgresql")
def test_connections_that_the_server_dropped_are_replaced_unnoticed(editor, database):
    draft = editor.create().json["id"]
    database.drop_connections()
    assert editor.revise(draft, "du", 1).status_code == 200


@pytest.mark.databases("postgresql")
def test_an_encoding_without_arabic_is_refused(database, monkeypatch, refused):
    database.execute("CREATE DATABASE latin OWNER germo ENCODING LATIN1 TEMPLATE template0")
    monkeypatch.setenv("GERMO_DATABASE_URL", f"{database.url.rpartition('/')[0]}/latin")
    assert "must be UTF8" in refused("export")


@pytest.mark.databases
@pytest.mark.parametrize(
    "url",
    [
        "nonsense",
        "sqlite://",
        f"mariadb://germo:a@{PASSWORD}@127.0.0.1/germo",
        "sqlite:////nowhere/at/all.db",
        f"oracle://germo:{PASSWORD}@127.0.0.1/germo",
        f"mysql://germo:{PASSWORD}/germo",
        f"mysql+pymysql://germo:{PASSWORD}@127.0.0.1/germo?unix_socket=/nowhere",
        f"postgres://germo:{PASSWORD}@/germo?host=/nowhere",
    ],
)
def test_a_wrong_database_is_named_without_its_password(monkeypatch, refused, url):
    monkeypatch.setenv("GERMO_DATABASE_URL", url)
    assert ("GERMO_DATABASE_URL" in (line := refused("export")), PASSWORD in line) == (True, False)
