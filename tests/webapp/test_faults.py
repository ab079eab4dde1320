"""One fault at a time. tests/drills has them under load, with real processes."""

import shutil

import pytest
import torch
from sqlalchemy import event

from generator import model_folder
from generator.neural.search import Search
from tests.webapp.conftest import Editor, hidden_fields
from webapp.items import generators
from webapp.retraining import archive


def assert_usable_without_a_sentence(editor):
    item = editor.client.get("/api/v1/eo/items/Q615").json
    assert (item["summary"]["cause"], len(item["facts"]) > 3) == ("no-model", True)
    assert "Argentino" in editor.client.get("/eo/Q615").text
    assert editor.create(summary=item["summary"]["id"]).status_code == 201


@pytest.mark.databases
@pytest.mark.parametrize("lost", ["eo/weights.safetensors", "eo/model.json", "eo", "."])
def test_with_the_model_missing_facts_and_editing_work(app, tmp_path, monkeypatch, request, lost):
    path = shutil.copytree(model_folder.BUNDLED_MODELS, tmp_path / "pretrained") / lost
    path.unlink() if path.is_file() else shutil.rmtree(path)
    monkeypatch.setattr(model_folder, "BUNDLED_MODELS", tmp_path / "pretrained")
    archive.bundled_record.cache_clear()
    request.addfinalizer(archive.bundled_record.cache_clear)
    assert_usable_without_a_sentence(editor := Editor(app))
    assert editor.client.get("/healthz").status_code == 503


@pytest.mark.databases
@pytest.mark.parametrize("error", [torch.OutOfMemoryError, RuntimeError, MemoryError])
@pytest.mark.parametrize("place", [(Search, "__call__"), (generators, "load_model")])
def test_with_memory_run_out_facts_and_editing_work_and_sentences_come_back(editor, monkeypatch, error, place):
    def fail(*_):
        raise error("CUDA out of memory")

    monkeypatch.setattr(generators, "_RETRY_SECONDS", 0)
    with monkeypatch.context() as fault:
        fault.setattr(*place, fail)
        assert_usable_without_a_sentence(editor)
    assert editor.summary()["text"]


@pytest.mark.databases("mariadb", "postgresql")
def test_while_the_database_is_down_a_save_is_refused_with_its_text(researcher, database, refused, exported, caplog):
    form = researcher.form("/eo/Q615") | {"text": "Mia teksto"}
    database.kill()
    try:
        refusal = researcher.client.post("/drafts", data=form)
        assert (refusal.status_code, refusal.headers["Retry-After"], "Mia teksto" in refusal.text) == (503, "3", True)
        assert researcher.client.get("/healthz").status_code == 503
        assert "cannot be opened" in refused("export")
    finally:
        database.start()
    assert (
        researcher.client.post("/drafts", data=hidden_fields(refusal.text) | {"text": "Mia teksto"}).status_code == 303
    )
    assert ([row["edited"] for row in exported()], "Mia teksto" in caplog.text) == (["Mia teksto"], False)


@pytest.mark.databases("sqlite")
def test_a_full_database_refuses_a_save_whole(app, editor):
    def fill_up(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    draft, engine = editor.create("unu").json["id"], app.extensions["germo"].database.engine
    event.listen(engine, "checkout", fill_up)
    assert editor.revise(draft, "du " * 9000, 1, key="a").status_code == 503
    assert editor.client.get(f"/api/v1/drafts/{draft}").json["text"] == "unu"
    event.remove(engine, "checkout", fill_up)
    engine.dispose()
    assert editor.revise(draft, "du " * 9000, 1, key="a").json["revision"] == 2
