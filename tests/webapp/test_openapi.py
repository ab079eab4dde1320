import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.services.site import served_here

REAL_VALUES = """
[dictionaries]
drafts.values = ["%s"]
summaries.values = ["%s"]
items.values = ["Q615", "Q268", "Q7259"]
wordings.values = [0, 1]
[parameters]
"path.draft" = { dictionary = "drafts", probability = 0.8 }
"body.summary" = { dictionary = "summaries", probability = 0.8 }
"path.item" = { dictionary = "items", probability = 0.8 }
"body.wording" = { dictionary = "wordings", probability = 0.8 }
[checks]
# What fits the schema may still be refused: an empty text, or thresholds in the wrong order.
positive_data_acceptance.enabled = false
# It insists on 401 where Germo says 403.
missing_required_header.enabled = false
# Of a parameter that is given twice, the first counts.
[[operations]]
include-method = "GET"
checks.negative_data_rejection.enabled = false
"""


@pytest.mark.databases
def test_every_route_of_the_api_is_described(app, editor):
    paths = editor.client.get("/api/v1/openapi.json").json["paths"]
    rules = [each for each in app.url_map.iter_rules() if each.rule.startswith("/api/") and "openapi" not in each.rule]
    assert sum(map(len, paths.values())) == len([*rules, "/healthz"])
    assert all(each["summary"] for own in paths.values() for each in own.values())


def probe_with_schemathesis(app, run, folder, examples):
    """With a session, a real summary and draft, and a researcher's token, so that it gets past the guards."""
    with served_here(app) as url, requests.Session() as browser:
        headers = {"X-CSRFToken": browser.get(f"{url}/api/v1/session").json()["csrf_token"]}
        summary = browser.get(f"{url}/api/v1/eo/items/Q615").json()["summary"]["id"]
        body = {"summary": summary, "text": "Teksto.", "finished": True}
        draft = browser.post(f"{url}/api/v1/drafts", json=body, headers=headers).json()["id"]
        token = run("grant", "Rima", "--token").strip()
        headers |= {"Cookie": f"germo={browser.cookies['germo']}", "Authorization": f"Bearer {token}"}
        (folder / "schemathesis.toml").write_text(REAL_VALUES % (draft, summary))
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/api/v1/openapi.json"]
        command += [f"--header={name}: {value}" for name, value in headers.items()]
        command += ["--seed=1", f"--max-examples={examples}"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.mark.databases("postgresql")
def test_the_api_keeps_to_its_description(new_app, run, tmp_path):
    assert "Tested: 9" in probe_with_schemathesis(new_app(rate_limits=0), run, tmp_path, 5)
