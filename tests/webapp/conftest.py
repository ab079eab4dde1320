import json
import re
from urllib.parse import urlsplit

import pytest

from tests.wikibase import WORLD, as_dump


class Editor:
    """One visitor, with their own cookies."""

    def __init__(self, app):
        self.client = app.test_client()
        self.headers = {"X-CSRFToken": self.client.get("/api/v1/session").json["csrf_token"]}

    def summary(self, code="eo", item="Q615"):
        return self.client.get(f"/api/v1/{code}/items/{item}").json["summary"]

    def create(self, text="Teksto.", *, key=None, **body):
        body = {"text": text, "finished": True} | body
        body["summary"] = body.get("summary") or self.summary()["id"]
        return self.client.post(
            "/api/v1/drafts", json=body, headers=self.headers | ({"Idempotency-Key": key} if key else {})
        )

    def revise(self, draft, text, base, *, key=None, **body):
        headers = self.headers | ({"Idempotency-Key": key} if key else {})
        return self.client.put(
            f"/api/v1/drafts/{draft}", json={"text": text, "base_revision": base, **body}, headers=headers
        )

    def form(self, path):
        """The hidden fields of a page."""
        return hidden_fields(self.client.get(path).text)


def hidden_fields(page):
    return dict(re.findall(r'type="hidden" name="(?!offered)(\w+)" value="([^"]*)"', page))


@pytest.fixture
def app(new_app):
    return new_app()


@pytest.fixture
def editor(app):
    return Editor(app)


@pytest.fixture
def load(run, tmp_path):
    """Import entities, and a small world for their values."""

    def load(*documents):
        (tmp_path / "items.json").write_bytes(as_dump([*WORLD, *documents]))
        return run("import", tmp_path / "items.json")

    return load


def follow_link(app, link):
    """A visitor who has signed in by a one-time link."""
    visitor, path = Editor(app), urlsplit(link.strip()).path
    assert visitor.client.post(path, data=visitor.form(path)).status_code == 303
    visitor.headers = {"X-CSRFToken": visitor.client.get("/api/v1/session").json["csrf_token"]}
    return visitor


@pytest.fixture
def researcher(app, run):
    return follow_link(app, run("grant", "Rima"))


@pytest.fixture
def exported(run):
    def exported(*options):
        return [json.loads(line) for line in run("export", "--format", "jsonl", *options).split("\n") if line]

    return exported
