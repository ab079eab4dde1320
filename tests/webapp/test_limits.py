import io
import secrets
import time

import pytest
from flask import session

from tests.webapp.conftest import Editor
from tests.wikibase import as_dump, poet, village
from webapp import limits
from webapp.drafts.desk import MAX_TEXT_LENGTH

on_one_database = pytest.mark.databases()


@pytest.fixture
def clock(monkeypatch):
    """It stands still until the test moves it on, so no figure here depends on the machine's speed."""

    class Clock:
        now = time.time()

        def time(self):
            return self.now

    monkeypatch.setattr(limits, "time", clock := Clock())
    return clock


def until_refused(attempt, most=5000):
    """How many attempts passed, and the refusal."""
    return next((number, answer) for number in range(most) if (answer := attempt(number)).status_code == 429)


def at(address, app):
    editor = Editor(app)
    editor.client.environ_base["REMOTE_ADDR"] = address
    return editor


@on_one_database
def test_an_editor_who_asks_too_often_waits_and_nobody_else_does(clock, app, editor):
    passed, refusal = until_refused(lambda _: editor.client.get("/api/v1/session"))
    assert (passed, refusal.headers["Retry-After"], "1" in refusal.json["error"]) == (300, "1", True)
    assert Editor(app).create().status_code == 201
    assert editor.client.get("/healthz").status_code == editor.client.get("/static/germo.css").status_code == 200
    clock.now += 1
    assert editor.create().status_code == 201


@on_one_database
def test_a_refused_form_comes_back_with_its_text(clock, editor):
    form = editor.form("/eo/Q615") | {"text": "Mia teksto"}
    until_refused(lambda _: editor.client.get("/api/v1/session"))
    refusal = editor.client.post("/drafts", data=form)
    assert (refusal.status_code, "Mia teksto</textarea>" in refusal.text) == (429, True)
    assert "Atendotempo en sekundoj: 1." in refusal.text


@on_one_database
@pytest.mark.parametrize("proxies", [0, 1])
def test_neither_new_cookies_nor_made_up_addresses_get_more(clock, new_app, proxies):
    client = new_app(proxies=proxies).test_client(use_cookies=False)

    def ask(number, last="2001:db8::"):
        return client.get("/api/v1/session", headers={"X-Forwarded-For": f"10.0.0.{number}, {last}{number:x}"})

    assert until_refused(ask)[0] == 300
    assert ask(1, "2001:db8:1::").status_code == (200 if proxies else 429)


@on_one_database
def test_the_limits_can_be_lifted_and_do_not_hold_for_researchers(clock, researcher, new_app):
    for visitor in (researcher, Editor(new_app(rate_limits=0))):
        assert {visitor.client.get("/api/v1/session").status_code for _ in range(310)} == {200}


@pytest.mark.slow
def test_nobody_can_flood_wikidata(clock, wikidata, new_app):
    wikidata.add(village())
    workers = new_app(), new_app()
    Editor(workers[0]).summary("eo", "Q2000")
    visitors = [at(f"10.0.0.{number}", workers[number % 2]) for number in range(6)]
    _, refusal = until_refused(lambda number: visitors[number % 6].client.get(f"/api/v1/eo/items/Q{10**6 + number}"))
    assert (len(wikidata.requests), refusal.headers["Retry-After"]) == (pytest.approx(400, abs=3), "1")
    wikidata.requests.clear()
    assert "Lavalette" in visitors[0].client.get("/search?lang=eo&q=Lava").text
    refreshed = visitors[1].client.post("/eo/Q2000", data={"action": "refresh"}, headers=visitors[1].headers)
    assert (refreshed.status_code, wikidata.requests) == (200, [])


@on_one_database
def test_a_class_of_fifty_searches_opens_new_items_and_writes_for_a_lesson(clock, wikidata, new_app):
    wikidata.add(*(village(f"Q{2000 + number}") for number in range(50)))
    app = new_app()
    pupils = [Editor(app) for _ in range(50)]
    for typed in ("La", "Lav", "Lava", "Laval"):
        assert {each.client.get(f"/api/v1/eo/search?q={typed}").status_code for each in pupils} == {200}
    assert all("Francio" in each.summary("eo", f"Q{2000 + number}")["text"] for number, each in enumerate(pupils))
    # Ninety minutes of Arabic at the most that the page sends, 200 characters a second, all spent at once.
    for _ in pupils:
        with app.test_request_context(environ_base={"REMOTE_ADDR": "127.0.0.1"}):
            session["key"] = secrets.token_hex()
            app.preprocess_request()
            limits.spend(limits.WRITTEN_BYTES, 5400 * (2 * 200 + limits.ROW_BYTES / 1.5))
    assert pupils[0].create().status_code == 201


@on_one_database
def test_an_editor_cannot_fill_the_disk(clock, editor):
    def save(_):
        clock.now += 7
        return editor.create(longest, summary=summary)

    summary, longest = editor.summary()["id"], "𐌰" * MAX_TEXT_LENGTH
    passed, _ = until_refused(save)
    assert passed * 2 * len(longest.encode()) == pytest.approx(50e6, rel=0.03)


@pytest.mark.parametrize("allowance", [limits.WRITTEN_BYTES, limits.CACHED_BYTES])
def test_the_sites_quota_holds_across_workers_until_it_is_raised(clock, new_app, researcher, run, allowance):
    app = new_app()
    for number in range(int(allowance.site.amount / allowance.editor.amount)):
        with app.test_request_context(environ_base={"REMOTE_ADDR": f"10.0.0.{number}"}):
            app.preprocess_request()
            limits.spend(allowance, allowance.editor.amount)
    summary = researcher.summary()["id"]
    stranger = at("10.1.1.1", new_app())
    statuses = stranger.create(summary=summary).status_code, stranger.client.get("/eo/Q615?name-Q615=Leo").status_code
    assert statuses == ((429, 200) if allowance is limits.WRITTEN_BYTES else (201, 429))
    assert f"100% of the site's quota of {allowance.name}" in run("doctor")
    assert Editor(new_app(rate_limits=2)).create().status_code == 201


@on_one_database
@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_large_request_is_refused_unread(editor, is_chunked):
    body = io.BytesIO(b'{"summary": "x", "text": "x"}'.ljust(40 * 2**20))
    chunked = {"CONTENT_LENGTH": "", "wsgi.input_terminated": True} if is_chunked else {}
    answer = editor.client.post("/api/v1/drafts", input_stream=body, headers=editor.headers, environ_overrides=chunked)
    assert (answer.status_code, "4 MB" in answer.json["error"], body.tell() < 5 * 2**20) == (413, True, True)


@on_one_database
def test_a_large_upload_is_refused(researcher):
    file = io.BytesIO(b"generated,edited\n" + b"a,b\n" * 2**21), "large.csv"
    answer = researcher.client.post("/research/studies/upload", data={"file": file}, headers=researcher.headers)
    assert (answer.status_code, "4 MB" in answer.text) == (413, True)


@on_one_database
def test_deep_json_is_refused(editor):
    answer = editor.client.post("/api/v1/drafts", data='{"other": ' + "[" * 10**6, headers=editor.headers)
    assert (answer.status_code, "JSON" in answer.json["error"]) == (400, True)


@on_one_database
def test_an_item_of_too_many_statements_is_refused(refused, tmp_path):
    (tmp_path / "large.json").write_bytes(as_dump([poet(P166=["novalue"] * 20_000)]))
    assert "line 2: Q71000 is over the limit of 20,000 statements" in refused("import", tmp_path / "large.json")


@on_one_database
@pytest.mark.parametrize("unit", ["{{a|", '<a b="', "[[a|", "\u0301\u0323", "vorto "])
def test_a_tangled_text_is_saved_scored_and_reviewed(editor, unit):
    sentence = editor.summary()["text"]
    receipt = editor.create(f"{sentence} {unit * (8000 // len(unit))}").json
    assert receipt["reuse"]["score"] == 1
    assert editor.client.get(f"/drafts/{receipt['id']}/publish").status_code == 200
