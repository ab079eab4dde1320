import alembic.command
import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from sqlalchemy import create_engine, inspect

from tests.conftest import ROOT
from tests.webapp.conftest import Editor
from webapp.app import create_app
from webapp.database import open_database
from webapp.settings import Settings
from webapp.tables import Base


def test_the_migrations_build_the_tables():
    with open_database(Settings.from_environment()).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_of_the_first_release_keeps_its_edits(home, tmp_path, monkeypatch, exported):
    Editor(create_app(Settings.from_environment())).create("Mia teksto.")
    edits, url = exported(), f"sqlite:///{tmp_path / 'old.sqlite3'}"
    with create_engine(url).begin() as old:
        config = Config(attributes={"connection": old})
        config.set_main_option("script_location", str(ROOT / "migrations"))
        alembic.command.upgrade(config, "0001")
        old.exec_driver_sql(f"ATTACH '{home / 'germo.sqlite3'}' AS new")
        for name in set(inspect(old).get_table_names()) - {"alembic_version"}:
            columns = ", ".join(f'"{each["name"]}"' for each in inspect(old).get_columns(name))
            old.exec_driver_sql(f"INSERT INTO {name} SELECT {columns} FROM new.{name}")
    monkeypatch.setenv("GERMO_DATABASE_URL", url)
    assert [each["edited"] for each in edits] == ["Mia teksto."]
    assert exported() == edits
    assert Editor(create_app(Settings.from_environment())).summary()["text"]


def test_the_secret_key_is_made_once_and_kept_private(app, home):
    assert create_app(Settings.from_environment()).secret_key == app.secret_key
    assert (home / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_secure_only_under_https(app, scheme):
    cookie = app.test_client().get(f"{scheme}://localhost/api/v1/session").headers["Set-Cookie"]
    assert ("Secure" in cookie, "HttpOnly" in cookie, "Expires" in cookie) == (scheme == "https", True, True)


def test_health(editor, models):
    assert editor.client.get("/healthz").json == {"models": {code: model.id for code, model in models.items()}}


@pytest.mark.parametrize("url", ["nonsense", "sqlite:////nowhere/at/all.db"])
def test_a_wrong_database_is_named(monkeypatch, refused, url):
    monkeypatch.setenv("GERMO_DATABASE_URL", url)
    assert "GERMO_DATABASE_URL" in refused("export")


def test_a_wrong_address_is_named(refused):
    assert "--bind" in refused("serve", "--bind", "127.0.0.1:port")


@pytest.mark.parametrize("code", ["ar", "eo"])
def test_every_message_is_translated_with_all_its_plurals(code):
    methods = [("**.py", "python"), ("**.html", "jinja2")]
    found = [each[2] for folder in ("webapp", "templates") for each in extract_from_dir(ROOT / folder, methods)]
    with (ROOT / "webapp" / "translations" / f"{code}.po").open("rb") as file:
        catalogue = read_po(file)
    assert {message.id for message in catalogue if message.id} == set(found)
    for message in catalogue:
        strings = message.string if message.pluralizable else [message.string]
        assert all(strings), message.id
        assert len(strings) == (catalogue.num_plurals if message.pluralizable else 1)
        assert message.pluralizable or not message.check(catalogue)
