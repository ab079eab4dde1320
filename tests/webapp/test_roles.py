import re
from datetime import timedelta

import pytest

from tests.webapp.conftest import Editor, follow_link
from webapp.accounts import roles

OPEN_TO_ALL = {"accounts", "accounts_api", "drafts", "drafts_api", "items", "items_api", "publishing", "taking"}


def guarded_routes(app):
    """Any route that is not known to be public, so that a new one is guarded or this test fails."""
    return [
        (method, re.sub(r"<.*?>", "1", rule.rule))
        for rule in app.url_map.iter_rules()
        if rule.endpoint.partition(".")[0] not in {*OPEN_TO_ALL, "static", "healthz", "robots", "description"}
        for method in rule.methods
    ]


def refused_paths(app, visitor):
    return {
        path
        for method, path in guarded_routes(app)
        if visitor.client.open(path, method=method, headers=visitor.headers).status_code == 403
    }


def test_research_and_admin_routes_refuse_everyone_else(app, editor, researcher, run):
    for method, path in guarded_routes(app):
        assert editor.client.open(path, method=method, headers=editor.headers).status_code == 403, (method, path)
    assert refused_paths(app, researcher) == {path for _, path in guarded_routes(app) if path.startswith("/admin/")}
    assert refused_paths(app, follow_link(app, run("grant", "Amal", "--role", "admin"))) == set()
    run("revoke", "Rima")
    assert refused_paths(app, researcher) == {path for _, path in guarded_routes(app)}


def test_a_link_is_spent_by_one_post_and_by_no_get(app, editor, run):
    path = run("grant", "Rima", "--url", "/").strip()
    assert editor.client.get(path).status_code == 200
    assert editor.client.get("/research/").status_code == 403
    assert follow_link(app, path).client.get("/research/").status_code == 200
    assert editor.client.post(path, headers=editor.headers).status_code == 404


def test_a_link_expires(editor, run, monkeypatch):
    monkeypatch.setattr(roles, "LINK_LIFETIME", timedelta(seconds=-1))
    assert editor.client.post(run("grant", "Rima", "--url", "/").strip(), headers=editor.headers).status_code == 404


def test_a_token_opens_the_export_and_nothing_else(app, run):
    def status(path, token):
        return Editor(app).client.get(path, headers={"Authorization": f"Bearer {token}"}).status_code

    old, token = (run("grant", "Rima", "--token").strip() for _ in range(2))
    assert [status("/api/v1/research/export", each) for each in (token, old, "")] == [200, 403, 403]
    assert status("/research/", token) == 403
    run("revoke", "Rima")
    assert status("/api/v1/research/export", token) == 403


@pytest.mark.parametrize(("arguments", "cause"), [(("revoke", "Nobody"), "no role"), (("grant", " "), "1 to 255")])
def test_a_mistaken_name_is_refused(refused, arguments, cause):
    assert cause in refused(*arguments)


def test_the_codebook_page_makes_a_token(app, researcher):
    page = researcher.client.post("/research/codebook", data=researcher.form("/research/codebook")).text
    headers = {"Authorization": "Bearer " + re.search(r'id="token".*value="(.+?)"', page)[1]}
    assert Editor(app).client.get("/api/v1/research/export", headers=headers).status_code == 200
