import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from sqlalchemy import event, select

from generator.summary import Span, Wording
from tests.webapp.conftest import Editor
from webapp.research import codebook
from webapp.research.edits import fates
from webapp.tables import Draft


@pytest.fixture
def edits(editor):
    """In Esperanto one wholly derived and one not. In Arabic one wholly derived, of a place."""
    for code, item, is_kept in (("eo", "Q615", True), ("eo", "Q7259", False), ("ar", "Q268", True)):
        summary = editor.summary(code, item)
        editor.create(summary["text"] if is_kept else "<b>Tute alia teksto</b>", summary=summary["id"])


def test_the_table_has_shares_with_intervals(edits, exported):
    arabic, esperanto = exported("--content", "table")
    assert (arabic["group"], arabic["wd"], arabic["mean_unmodified"]) == ("ar", 1, 1)
    assert [esperanto[f"wd_{each}"] for each in ("share", "low", "high")] == pytest.approx([0.5, 0.0945, 0.9055], 1e-3)
    assert list(arabic) == list(codebook.TABLE)


@pytest.mark.parametrize(
    ("filters", "items"),
    [
        ({"language": "eo"}, ["Q615", "Q7259"]),
        ({"kind": "place"}, ["Q268"]),
        ({"model": "eo-0"}, []),
        ({"study": "everyday", "since": "2020-01-01"}, ["Q615", "Q7259", "Q268"]),
        ({"until": "2020-01-01"}, []),
    ],
)
def test_the_page_the_api_and_the_command_filter_alike(edits, researcher, run, filters, items):
    printed = run("export", *(f"--{name}={value}" for name, value in filters.items()))
    assert [row["item"] for row in csv.DictReader(io.StringIO(printed))] == items
    for path in ("/research/export", "/api/v1/research/export"):
        assert researcher.client.get(path, query_string=filters).text.splitlines() == printed.splitlines()
    assert researcher.client.get("/research/", query_string=filters).text.count("/research/edits/") == len(items)


@pytest.mark.parametrize(
    "query", ["since=31/1/2027", "by=editor", "wholly=0.1", "format=xls", "content=answers", "study=typo"]
)
def test_a_bad_filter_is_refused(researcher, query):
    assert researcher.client.get(f"/research/export?{query}").status_code == 400


def test_scoring_again_leaves_the_stored_scores(editor, exported):
    editor.create(editor.summary()["text"].replace("junio", "julio"))
    assert exported("--content", "table", "--minimum-match", 15)[0]["nd"] == 1
    assert exported("--wholly", 0.99)[0]["category"] == "PD"
    assert exported()[0]["category"] == "WD"


def test_the_latex_table_has_a_row_for_each_category(edits, run):
    assert "eo & WD & 1 & 50.00 & 9.45--90.55 \\\\\n & PD & 0 & 0.00" in run("export", "--format", "latex")


def test_an_edit_opens_with_its_tiles_and_its_text_stays_text(edits, researcher):
    dashboard = researcher.client.get("/research/").text
    _, rewritten, kept = (researcher.client.get(path).text for path in re.findall(r"/research/edits/\w+", dashboard))
    assert (kept.count("<mark"), rewritten.count("<mark")) == (2, 0)
    assert "<b>Tute" not in dashboard + rewritten


@pytest.mark.parametrize(
    ("edited", "fate"),
    [
        ("Jen: Ada estas angla poeto kaj verkisto.", "kept"),
        ("Ada estas brita poeto kaj verkisto.", "changed"),
        ("Ada estas tre fama kaj multe legata londona poeto kaj verkisto.", "changed"),
        ("Ada estas poeto kaj verkisto.", "deleted"),
    ],
)
def test_a_mentions_fate(edited, fate):
    sentence = Wording("Ada estas angla poeto kaj verkisto.", (Span(10, 15, "fact", "P27", "Q21"),))
    assert fates(sentence, edited) == [("P27", fate)]


def test_opting_out_withdraws_past_and_later_edits(edits, editor, researcher, exported):
    key = exported()[0]["draft"]
    editor.client.post("/account/privacy", data={"research": "out"}, headers=editor.headers)
    editor.create()
    assert exported() == exported("--content", "table") == []
    assert researcher.client.get(f"/research/edits/{key}").status_code == 404
    editor.client.post("/account/privacy", data={"research": "in"}, headers=editor.headers)
    assert len(exported()) == 4


@pytest.mark.parametrize("write", ["new", "finish", "autosave"])
@pytest.mark.parametrize(("path", "form"), [("privacy", {"research": "out"}), ("delete", {"sure": "on"})])
def test_a_text_that_is_just_being_saved_is_withdrawn_too(editor, app, exported, write, path, form):
    def in_the_other_tab(_):
        answers.append(pool.submit(tab.post, f"/account/{path}", data=form, headers=editor.headers))
        wait(answers, 0.2)

    draft, tab, answers = editor.create().json["id"], app.test_client(), []
    summary = editor.summary()["id"]
    tab.set_cookie("germo", editor.client.get_cookie("germo").value)
    event.listen(app.extensions["germo"].database.engine, "commit", in_the_other_tab, once=True)
    with ThreadPoolExecutor() as pool:
        if write == "new":
            assert editor.create(summary=summary).status_code == 201
        else:
            assert editor.revise(draft, "du", 1, finished=write == "finish").status_code == 200
    assert (answers[0].result().status_code, exported()) == (303, [])


def test_a_draft_that_is_deleted_while_it_is_saved_is_not_found(editor, app, monkeypatch):
    draft, tab = editor.create().json["id"], app.test_client()
    tab.set_cookie("germo", editor.client.get_cookie("germo").value)
    delete = {"data": {"sure": "on"}, "headers": editor.headers}
    monkeypatch.setattr("webapp.drafts.desk.spend", lambda *_: tab.post("/account/delete", **delete))
    assert editor.revise(draft, "du", 1).status_code == 404


@pytest.mark.databases("sqlite")
def test_deleting_ones_data_does_not_wait_for_an_export(editor, app):
    editor.create()
    with app.extensions["germo"].database.snapshot() as export:
        export.scalar(select(Draft))
        with ThreadPoolExecutor() as pool:
            deleting = pool.submit(editor.client.post, "/account/delete", data={"sure": "on"}, headers=editor.headers)
            assert deleting.result(10).status_code == 303


def test_editors_download_and_delete_only_their_own_data(edits, editor, app, exported, home, database):
    other = Editor(app)
    other.create("Mia teksto.")
    draft = other.create("1", finished=False).json["id"]
    for number in range(1, 52):
        other.revise(draft, str(number + 1), number)
    texts = [each["text"] for each in other.client.get("/account/data.json").json["revisions"]]
    assert texts == ["Mia teksto.", *map(str, range(1, 53))]
    assert editor.client.post("/account/delete", headers=editor.headers).status_code == 400
    cookie = editor.client.get_cookie("germo").value
    editor.client.post("/account/delete", data={"sure": "on"}, headers=editor.headers)
    assert [row["edited"] for row in exported()] == ["Mia teksto."]
    stored = b"".join(file.read_bytes() for file in home.glob("*.sqlite3*"))
    assert database or (b"Mia teksto" in stored, b"Tute alia" in stored) == (True, False)
    editor.client.set_cookie("germo", cookie)
    assert editor.client.get("/account/data.json").json["revisions"] == []
