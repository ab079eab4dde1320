import os
import zlib
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from flask import Flask
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from generator.model_folder import BUNDLED_MODELS
from generator.models import load_model
from generator.neural.device import use_threads
from tests.services import mediawiki
from tests.services.databases import KINDS, SERVERS
from tests.services.wikimedia import CLIENT, Wikimedia
from tests.wikibase import WORLD
from webapp.app import create_app
from webapp.cli import germo
from webapp.database import open_database
from webapp.items import generators
from webapp.settings import Settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
use_threads(1)


def pytest_addoption(parser):
    parser.addoption("--every-database", action="store_true", help="Run all that touches a database on all three.")


def pytest_generate_tests(metafunc):
    """The app's tests run on all three databases. A slow one runs on one of them, drawn by its name."""
    test, folder = metafunc.definition, metafunc.definition.path.parent.name
    is_of_the_app = folder in ("webapp", "browser")
    only = test.get_closest_marker("databases")
    if only and only.args:
        kinds = only.args
    elif metafunc.config.getoption("--every-database"):
        kinds = KINDS if is_of_the_app or {"run", "refused"} & set(metafunc.fixturenames) else ()
    elif only:
        kinds = ()
    elif folder == "browser" or test.get_closest_marker("slow"):
        kinds = [KINDS[zlib.crc32(test.name.encode()) % len(KINDS)]]
    else:
        kinds = KINDS if is_of_the_app else ()
    if kinds:
        metafunc.parametrize("database", kinds, indirect=True)


def require(present, what):
    """Skip without shared data or a server program, except in CI, which provides them."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return present


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    require(folder.is_dir(), "the corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def models():
    return {code: load_model(BUNDLED_MODELS / code, code, "cpu") for code in ("ar", "eo")}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GERMO_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GERMO_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def servers():
    """A database server by its kind, started when it is first asked for, with one migrated database."""
    with ExitStack() as stack:

        @cache
        def servers(kind):
            require(SERVERS[kind].is_installed(), f"Debian's {kind} server")
            server = stack.enter_context(SERVERS[kind].serving())
            server.url = server.new_database()
            open_database(server.url)
            return server

        yield servers


@pytest.fixture(autouse=True)
def database(request, home, servers, monkeypatch):
    """The server that the test's Germo uses, or None for SQLite."""
    if (kind := getattr(request, "param", "sqlite")) == "sqlite":
        return None
    server = servers(kind)
    server.empty(server.url)
    monkeypatch.setenv("GERMO_DATABASE_URL", server.url)
    return server


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    return {}, FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture(autouse=True)
def compile_once(compiled, monkeypatch):
    """Each test has an app of its own, which would spend most of the test on its models and templates."""
    models, templates = compiled

    def load_once(files, *where):
        if (key := (files.manifest.id, *where)) not in models:
            models[key] = load_model(files, *where)
        return models[key]

    monkeypatch.setattr(generators, "load_model", load_once)
    monkeypatch.setattr(Flask, "jinja_options", {"bytecode_cache": templates})


@pytest.fixture
def new_app(database, monkeypatch):
    """An app with these settings beside the test's own."""

    def new_app(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"GERMO_{name.upper()}", str(value))
        return create_app(Settings.from_environment())

    return new_app


def germo_output(*arguments, stdin=None):
    result = CliRunner().invoke(germo, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.fixture
def run():
    """Run `germo`, and give its standard output."""
    return germo_output


@pytest.fixture
def refused():
    """Run `germo` on a mistake, and give the one line that it complains with."""

    def refused(*arguments):
        result = CliRunner().invoke(germo, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code != 0
        (line,) = result.stderr.splitlines()
        return line

    return refused


@pytest.fixture(scope="session")
def token_file(tmp_path_factory):
    return tmp_path_factory.mktemp("oauth") / "tokens.json"


@pytest.fixture(scope="session")
def wikipedias(tmp_path_factory, token_file):
    require(mediawiki.is_installed(), "Debian's mediawiki package")
    with ExitStack() as stack:
        wikis = {code: mediawiki.MediaWiki(tmp_path_factory.mktemp(code), code, token_file) for code in ("ar", "eo")}
        yield {code: stack.enter_context(wiki.serving()) for code, wiki in wikis.items()}


@pytest.fixture
def wikidata(token_file, home, monkeypatch):
    """Makes the test's Germo live. Ask for it before the app."""
    with Wikimedia(token_file).serving() as server:
        server.add(*WORLD)
        monkeypatch.setenv("GERMO_CONTACT", "operator@example.org")
        monkeypatch.setenv("GERMO_WIKIDATA_URL", f"{server.url}/w/api.php")
        yield server


@pytest.fixture
def wikimedia(wikidata, wikipedias, monkeypatch):
    """Live, with both Wikipedias and OAuth."""
    settings = {f"WIKIPEDIA_{code}_URL": f"{wiki.url}/api.php" for code, wiki in wikipedias.items()}
    settings |= {"OAUTH_URL": f"{wikidata.url}/oauth2"} | {f"OAUTH_{name}": value for name, value in CLIENT.items()}
    for name, value in settings.items():
        monkeypatch.setenv(f"GERMO_{name.upper()}", value)
    return wikidata
