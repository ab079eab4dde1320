import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from tests.webapp.conftest import Editor, hidden_fields
from tests.wikibase import poet
from webapp.drafts.desk import MAX_TEXT_LENGTH
from webapp.tables import Revision


def revisions(app):
    with app.extensions["germo"].database() as session:
        return session.scalars(select(Revision.text).order_by(Revision.saved)).all()


def test_an_untouched_sentence_is_wholly_derived(editor):
    answer = editor.create(editor.summary()["text"])
    assert (answer.status_code, answer.json["revision"]) == (201, 1)
    reuse = answer.json["reuse"]
    assert (reuse["score"], reuse["category"], list(reuse["tiles"][0])) == (1, "WD", ["generated", "edited", "length"])


def test_reuse_is_measured_against_the_wording_taken(editor, exported):
    second = editor.summary("ar", "Q7259")
    text = second["alternatives"][0]["text"]
    draft = editor.create("…", summary=second["id"], wording=1).json["id"]
    assert editor.revise(draft, text, 1, finished=True).json["reuse"]["score"] == 1
    assert [(row["generated"], row["wording"]) for row in exported()] == [(text, 1)]
    assert editor.create(wording=7).status_code == 400


def test_revisions_are_appended_and_a_stale_base_is_refused(app, editor):
    draft = editor.create("unu").json["id"]
    assert editor.revise(draft, "du", 1).json["revision"] == 2
    stale = editor.revise(draft, "tri", 1)
    assert (stale.status_code, stale.json["revision"]) == (409, 2)
    assert revisions(app) == ["unu", "du"]


def test_of_many_writes_on_one_base_one_wins(app, editor):
    draft = editor.create().json["id"]
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(pool.map(lambda number: editor.revise(draft, f"t{number}", 1).status_code, range(8)))
    assert statuses == [200] + [409] * 7


def test_a_repeated_write_is_stored_once(app, editor):
    with ThreadPoolExecutor(4) as pool:
        first, *repeats = pool.map(lambda _: editor.create("unu", key="a").json, range(4))
    assert repeats == [first] * 3
    assert editor.revise(first["id"], "du", 1, key="b").json == editor.revise(first["id"], "du", 1, key="b").json
    assert revisions(app) == ["unu", "du"]
    assert editor.create("alia", key="a").status_code == 422
    assert Editor(app).create("unu", key="a").json["id"] != first["id"]


def test_a_draft_is_only_its_authors(app, editor):
    draft, other = editor.create("sekreto").json["id"], Editor(app)
    answers = [other.client.get(f"{prefix}/drafts/{draft}") for prefix in ("", "/api/v1")] + [
        other.revise(draft, "x", 1)
    ]
    assert [each.status_code for each in answers] == [404] * 3
    assert editor.client.get(f"/api/v1/drafts/{draft}").json["text"] == "sekreto"


def test_writes_need_the_token(app, editor):
    editor.headers = {}
    assert editor.create().status_code == 400
    assert revisions(app) == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"text": " \n"}, 400),
        ({"text": 5}, 400),
        ({"summary": "none"}, 404),
        ({"text": "a" * (MAX_TEXT_LENGTH + 1)}, 413),
    ],
)
def test_bad_writes_are_refused_in_words(editor, body, status):
    answer = editor.create(**body)
    assert answer.status_code == status
    assert answer.json["error"]


def test_a_double_click_on_the_form_makes_one_draft(app, editor):
    form = editor.form("/eo/Q615") | {"text": "unu\r\ndu"}
    assert editor.client.post("/drafts", data=form).location == editor.client.post("/drafts", data=form).location
    assert revisions(app) == ["unu\ndu"]


def test_a_form_sent_after_the_session_ended_comes_back_with_its_text(app, editor):
    form = editor.form("/eo/Q615") | {"text": "Mia <teksto>"}
    editor.client.delete_cookie("germo")
    refusal = editor.client.post("/drafts", data=form)
    assert (refusal.status_code, "Mia &lt;teksto&gt;" in refusal.text) == (400, True)
    assert editor.client.post("/drafts", data=hidden_fields(refusal.text) | {"text": "Mia <teksto>"}).status_code == 303


def test_a_stale_form_comes_back_with_its_text(app, editor):
    draft = editor.create("unu").json["id"]
    form = editor.form(f"/drafts/{draft}") | {"text": "mia teksto"}
    editor.revise(draft, "du", 1)
    refusal = editor.client.post("/drafts", data=form)
    assert (refusal.status_code, "mia teksto" in refusal.text) == (409, True)
    editor.client.post("/drafts", data=hidden_fields(refusal.text) | {"text": "mia teksto"})
    assert revisions(app) == ["unu", "du", "mia teksto"]


def test_the_export_has_each_drafts_last_finished_revision(editor, load, exported):
    load(poet(P106=None))
    summary = editor.summary()
    draft = editor.create("unua").json["id"]
    editor.revise(draft, f" {summary['text']}\r\n\u2028", 1, finished=True)
    editor.revise(draft, "nefinita", 2)
    editor.create("neniam finita", finished=False)
    editor.create("sen frazo", summary=editor.summary("eo", "Q71000")["id"])
    first, second = exported()
    expected = {
        "draft": draft,
        "language": "eo",
        "item": "Q615",
        "model": summary["model"],
        "generated": summary["text"],
    }
    assert (
        first.items() >= (expected | {"edited": f" {summary['text']}\r\n\u2028", "score": 1, "category": "WD"}).items()
    )
    assert (second["generated"], second["score"], second["category"], second["editor"]) == (
        None,
        None,
        None,
        first["editor"],
    )


def test_no_exported_cell_is_a_formula(editor, run):
    editor.create('=HYPERLINK("x"),\nĉ')
    (row,) = csv.DictReader(io.StringIO(run("export").removeprefix("\ufeff")))
    assert row["edited"] == '\'=HYPERLINK("x"),\nĉ'


def test_without_a_script_one_click_takes_a_wording_and_keeps_the_text(editor, exported):
    form, wording = editor.form("/ar/Q7259"), editor.summary("ar", "Q7259")["alternatives"][0]["text"]
    page = editor.client.post("/ar/Q7259", data=form | {"use": "1", "text": "نصي"}).text
    assert f"{wording} نصي</textarea>" in page
    editor.client.post("/drafts", data=hidden_fields(page) | {"text": wording})
    assert [(row["wording"], row["score"]) for row in exported()] == [(1, 1)]


def test_restoring_adds_a_revision(app, editor):
    draft = editor.create("unu").json["id"]
    editor.revise(draft, "du", 1, wording=0)
    assert "unu" in editor.client.get(f"/drafts/{draft}/history").text
    editor.client.post(f"/drafts/{draft}/history/1", headers=editor.headers)
    assert revisions(app) == ["unu", "du", "unu"]
    assert editor.client.get(f"/api/v1/drafts/{draft}").json["wording"] is None


def test_the_private_link_leads_back_only_after_a_confirmation(app, editor):
    draft, elsewhere = editor.create().json["id"], Editor(app)
    (link,) = re.findall(r"/account/return/[\w-]+", editor.client.get("/").text)
    assert elsewhere.client.get(link).status_code == 200
    assert elsewhere.client.get(f"/drafts/{draft}").status_code == 404
    elsewhere.client.post(link, headers=elsewhere.headers)
    assert elsewhere.client.get(f"/drafts/{draft}").status_code == 200
    assert elsewhere.client.get("/account/return/guess").status_code == 404
