import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.services.site import Site

REAL_VALUES = """
[dictionaries]
drafts.values = ["%s"]
summaries.values = ["%s"]
items.values = ["Q615", "Q268", "Q7259"]
[parameters]
"path.draft" = { dictionary = "drafts", probability = 0.8 }
"body.summary" = { dictionary = "summaries", probability = 0.8 }
"path.item" = { dictionary = "items", probability = 0.8 }
"""


@pytest.mark.databases
def test_every_route_of_the_api_is_described(app, editor):
    paths = editor.client.get("/api/v1/openapi.json").json["paths"]
    rules = [each for each in app.url_map.iter_rules() if each.rule.startswith("/api/") and "openapi" not in each.rule]
    assert sum(map(len, paths.values())) == len([*rules, "/healthz"])
    assert all(each["summary"] for own in paths.values() for each in own.values())


def probe_with_schemathesis(run, folder, examples):
    """With a session, a real summary and draft, and a researcher's token, so that it gets past the guards."""
    with Site() as site, requests.Session() as browser:
        headers = {"X-CSRFToken": browser.get(f"{site.url}/api/v1/session").json()["csrf_token"]}
        summary = browser.get(f"{site.url}/api/v1/eo/items/Q615").json()["summary"]["id"]
        body = {"summary": summary, "text": "Teksto.", "finished": True}
        draft = browser.post(f"{site.url}/api/v1/drafts", json=body, headers=headers).json()["id"]
        token = run("grant", "Rima", "--token").strip()
        headers |= {"Cookie": f"germo={browser.cookies['germo']}", "Authorization": f"Bearer {token}"}
        (folder / "schemathesis.toml").write_text(REAL_VALUES % (draft, summary))
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/openapi.json"]
        command += [f"--header={name}: {value}" for name, value in headers.items()]
        # A body that fits the schema may still be refused: an empty text, or thresholds in the wrong order.
        command += ["--exclude-checks=positive_data_acceptance", "--seed=1", f"--max-examples={examples}"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.mark.databases("postgresql")
def test_the_api_keeps_to_its_description(run, tmp_path, monkeypatch):
    monkeypatch.setenv("GERMO_RATE_LIMITS", "0")
    assert "Tested: 9" in probe_with_schemathesis(run, tmp_path, 10)
