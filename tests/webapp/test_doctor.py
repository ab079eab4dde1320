import pytest
from click.testing import CliRunner

from tests.services import wikimedia as faults
from webapp.cli import germo


def faults_found():
    result = CliRunner().invoke(germo, ["doctor"], catch_exceptions=False)
    lines = result.stdout.splitlines()
    found = [f"{line} {lines[at + 1].strip()}" for at, line in enumerate(lines) if line.startswith("fault")]
    assert result.exit_code == bool(found)
    return found


def test_a_sound_installation_passes(wikimedia, app, run, models, monkeypatch):
    monkeypatch.setenv("GERMO_QUERY_URL", f"{wikimedia.url}/sparql")
    passed = [line[6:21].strip() for line in run("doctor").splitlines() if line.startswith("ok")]
    wikis = ["Wikidata", "Wikipedia ar", "Wikipedia eo", "query service"]
    assert passed == ["home", "database", "model ar", "model eo", "device", *wikis]


@pytest.mark.databases
@pytest.mark.parametrize(
    ("name", "value", "mend"),
    [
        ("PROXIES", "one", "GERMO_PROXIES"),
        ("DATABASE_URL", "sqlite:////nowhere/germo.db", "GERMO_DATABASE_URL"),
        ("SECRET_KEY", "secret", "openssl rand"),
        ("DEVICE", "cuda:9", "GERMO_DEVICE"),
    ],
)
def test_a_fault_comes_with_its_mend(monkeypatch, name, value, mend):
    monkeypatch.setenv(f"GERMO_{name}", value)
    (fault,) = faults_found()
    assert mend in fault


@pytest.mark.databases
def test_a_wiki_that_is_down_is_a_fault(wikidata):
    wikidata.fault = faults.down
    (fault,) = faults_found()
    assert ("HTTP 503" in fault, "GERMO_WIKIDATA_URL" in fault) == (True, True)


@pytest.mark.databases
def test_a_key_that_would_end_all_sessions_is_noticed(app, new_app, monkeypatch, caplog):
    monkeypatch.setenv("GERMO_SECRET_KEY", "k" * 32)
    (fault,) = faults_found()
    new_app()
    assert ("another secret key" in fault, "another secret key" in caplog.text) == (True, True)


@pytest.mark.databases("mariadb")
def test_a_lax_collation_is_a_fault(database, run, monkeypatch):
    monkeypatch.setenv("GERMO_DATABASE_URL", url := database.new_database())
    run("export")
    name = url.partition("?")[0].rpartition("/")[2]
    database.execute("ALTER TABLE opt_outs CONVERT TO CHARSET utf8mb4 COLLATE utf8mb4_general_ci", database=name)
    assert "takes ĉ for c" in faults_found()[0]
