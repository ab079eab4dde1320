import csv
import io
import logging
import re
from html.parser import HTMLParser

import pytest
import requests

from tests.webapp.conftest import Editor, follow_link
from tests.wikibase import entity, poet, statement, text
from webapp.drafts import desk

on_one_database = pytest.mark.databases()
HOSTILE = "=1+1 <x-made y=\"'><script>1</script> {{7*7}} [[a|b]] \u202e\0 %s {0} \\"


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@on_one_database
@pytest.mark.parametrize("path", ["/", "/eo/Q615", "/api/v1/session", "/static/germo.css", "/nothing", "/admin/"])
def test_every_answer_has_the_headers(editor, path):
    headers = editor.client.get(path).headers
    policy = headers["Content-Security-Policy"]
    assert all(f"{each} 'none'" in policy for each in ("default-src", "object-src", "base-uri", "frame-ancestors"))
    assert ("unsafe" in policy, "*" in policy, headers["X-Content-Type-Options"]) == (False, False, "nosniff")
    assert re.fullmatch("[0-9a-f]{16}", headers["X-Request-ID"])


@on_one_database
@pytest.mark.parametrize(
    ("settings", "origin", "is_secure"),
    [
        ({}, "http://germo.test", False),
        ({}, "https://germo.test", True),
        ({"proxies": 1}, "http://germo.test", True),
        ({"url": "https://Germo.test/"}, "http://germo.test", True),
    ],
)
def test_https_is_believed_only_of_the_server_a_proxy_or_the_setting(new_app, settings, origin, is_secure):
    answer = new_app(**settings).test_client().get(f"{origin}/api/v1/session", headers={"X-Forwarded-Proto": "https"})
    cookie = answer.headers["Set-Cookie"]
    assert ("Secure" in cookie, "Strict-Transport-Security" in answer.headers) == (is_secure, is_secure)
    assert all(each in cookie for each in ("HttpOnly", "SameSite=Lax", "Expires"))


@on_one_database
def test_only_the_sites_own_host_is_served(new_app, run):
    client = new_app(url="https://germo.test").test_client()
    places = ["germo.test/", "other.test/", "germo.test:81/", "other.test/api/v1/session", "10.0.0.1/healthz"]
    assert [client.get(f"http://{each}").status_code for each in places] == [200, 400, 400, 400, 200]
    assert run("grant", "Rima").startswith("https://germo.test/account/link/")


@on_one_database
@pytest.mark.parametrize(
    ("name", "value"), [("URL", "germo.test"), ("URL", "https://a.test/b"), ("PROXIES", "-1"), ("RATE_LIMITS", "no")]
)
def test_a_wrong_setting_is_named(monkeypatch, refused, name, value):
    monkeypatch.setenv(f"GERMO_{name}", value)
    assert f"GERMO_{name}" in refused("export")


@on_one_database
@pytest.mark.parametrize(
    "back", ["//a.test", "https://a.test", "/\\a.test", "/\t/a.test", "/a\r\nX: y", "/" + "a" * 5000]
)
def test_signing_in_leads_only_back_here(wikidata, new_app, back):
    app = new_app(oauth_url=f"{wikidata.url}/oauth2", oauth_client_id="germo-test", oauth_client_secret="not-a-secret")
    client = app.test_client()
    at_wikimedia = client.get("/account/sign-in", query_string={"next": back}).location
    assert client.get(requests.get(at_wikimedia, allow_redirects=False, timeout=5).headers["Location"]).location == "/"


@pytest.mark.parametrize("ending", ["sign-out", "revoke"])
def test_a_copied_cookie_ends_with_its_sign_in(app, researcher, run, ending):
    draft, copy = researcher.create().json["id"], app.test_client()
    copy.set_cookie("germo", researcher.client.get_cookie("germo").value)
    assert copy.get("/research/").status_code == 200
    if ending == "revoke":
        run("revoke", "Rima")
    else:
        researcher.client.post("/account/sign-out", headers=researcher.headers)
    again = follow_link(app, run("grant", "Rima"))
    assert [copy.get(each).status_code for each in ("/research/", f"/drafts/{draft}")] == [403, 404]
    assert again.client.get(f"/drafts/{draft}").status_code == 200


@on_one_database
def test_no_file_or_address_of_a_visitors_choice_is_opened(wikidata, new_app):
    client = new_app().test_client()
    assert client.get("/api/v1/eo/search", query_string={"q": f"{wikidata.url}/sparql"}).json == {"items": []}
    assert [each["action"] for each in wikidata.requests] == ["wbsearchentities"]
    paths = ["/static/../pyproject.toml", "/static/%2e%2e/pyproject.toml", "/?lang=../pretrained/eo", "/%2e%2e/Q615"]
    assert {client.get(each).status_code for each in paths} == {404}


def test_the_log_holds_no_secret_and_no_draft(app, run, caplog, monkeypatch):
    def fail(_, edited):
        raise ValueError(edited)

    caplog.set_level(logging.DEBUG)
    editor, link, token = Editor(app), run("grant", "Rima").strip(), run("grant", "Amal", "--token").strip()
    draft = editor.create(words := "Sekreta frazo").json["id"]
    (key,) = re.findall(r"/account/return/([\w-]+)", editor.client.get("/").text)
    editor.client.get(f"/account/return/{key}")
    editor.client.get(f"/account/return/{key}/wrong?code={token}")
    follow_link(app, link).client.get("/api/v1/research/export", headers={"Authorization": f"Bearer {token}"}).close()
    monkeypatch.setattr(desk.reuse_metrics, "measure", fail)
    failure = editor.revise(draft, words, 1)
    assert (failure.status_code, failure.headers["X-Request-ID"] in failure.json["error"]) == (500, True)
    assert all(each in caplog.text for each in ("ValueError", "in fail", "PUT /api/v1/drafts/<draft_id> 500"))
    secrets = (words, key, token, link.rpartition("/")[2], editor.headers["X-CSRFToken"], app.secret_key, "127.0.0.1")
    assert [each for each in secrets if each in caplog.text] == []


@pytest.mark.parametrize("code", ["ar", "eo"])
def test_hostile_text_stays_text_on_every_page_and_in_every_export(app, load, run, exported, code):
    named = {"ar": HOSTILE, "eo": HOSTILE, "description": HOSTILE}
    born = statement("Q7", sources=[{"P1476": text(HOSTILE, HOSTILE), "P854": HOSTILE}], P1932=HOSTILE)
    item = poet(P19=born, P18=HOSTILE, sitelinks={f"{code}wiki": HOSTILE}, **named)
    load(item, poet("Q71001", P19=born), entity("Q7", **named), entity("P19", **named))
    admin = follow_link(app, run("grant", HOSTILE, "--role", "admin"))
    draft = admin.create(HOSTILE, summary=admin.summary(code, "Q71000")["id"], key="\x01%s").json["id"]
    design = {"title": HOSTILE, "instructions": HOSTILE, "kind": "facts", "language": code, "conditions": "active"}
    study = admin.client.post("/research/studies", data=design | {"items": "Q71001"}, headers=admin.headers).location
    taking = study.replace("/research/studies", "/study")
    admin.client.post(f"{taking}/join", data={"consent": "on", "experience": "regular"}, headers=admin.headers)

    own = [f"/drafts/{draft}{each}" for each in ("", "/history", "/publish")]
    research = ["/research/", f"/research/edits/{draft}", "/research/studies", study, taking, "/admin/"]
    query = dict.fromkeys(("q", "name-Q71000", "without", "title"), HOSTILE) | {"lang": code}
    for path in ["/", "/search", f"/{code}/Q71000", f"/{code}/Q71001", *own, *research]:
        page = admin.client.get(path, query_string=query)
        tags = Tags(page.text).found
        assert (path, page.status_code, "&lt;x-made" in page.text) == (path, 200, True)
        assert not re.search("\u202e|&amp;lt;", page.text.partition("</title>")[0])
        assert not [tag for tag, own in tags if tag == "x-made" or "y" in own or (tag == "script" and "src" not in own)]

    assert admin.client.get(f"/api/v1/drafts/{draft}").json["text"] == exported()[0]["edited"] == HOSTILE
    (row,) = csv.DictReader(io.StringIO(run("export").removeprefix("\ufeff")))
    assert row["edited"] == f"'{HOSTILE}"


def test_no_route_fails_on_hostile_parts(app, run):
    admin = follow_link(app, run("grant", "Amal", "--role", "admin"))
    names = "q lang kind language model study draft summary taken text title corpus name before promotion share items"
    for value in (HOSTILE, "9" * 30):
        fields = dict.fromkeys(names.split(), value)
        for rule in (each for each in app.url_map.iter_rules() if each.endpoint != "accounts.sign_out"):
            path = re.sub(r"<.*?>", lambda _: requests.utils.quote(value.replace("/", "")), rule.rule)  # noqa: B023
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                answer = admin.client.open(path, method=method, query_string=fields, data=fields, headers=admin.headers)
                assert answer.status_code < 500, (method, rule.rule, value)


@on_one_database
def test_a_malformed_host_is_refused_without_a_trace_of_the_path(app, caplog):
    assert (
        app.test_client().get("/account/return/secret-key", environ_overrides={"HTTP_HOST": "a..b"}).status_code == 400
    )
    assert "secret-key" not in caplog.text
