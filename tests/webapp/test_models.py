"""Comparing, promoting, trying and rolling back."""

import json
import shutil

import pytest
from sqlalchemy import update

from generator.languages import load_language
from generator.models import train_model
from generator.orders import Recipe
from tests.corpora import article, write_corpus
from tests.webapp.conftest import Editor, follow_link
from tests.wikibase import village
from webapp.items import generators
from webapp.tables import ModelPart

pytestmark = pytest.mark.slow
ARTICLES = list(map(article, range(200)))


def split(place, item):
    return "train" if place < 150 else "valid" if place < 158 else "test"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A corpus, and models of it: a good one, one that leaves holes, and one that knows no people."""
    root = tmp_path_factory.mktemp("made")
    corpus = write_corpus(root / "corpus", ARTICLES, split)
    villages = write_corpus(root / "villages", ARTICLES[1::2], lambda place, _: "train" if place < 90 else "valid")
    for name, own, system in (("good", corpus, "germo"), ("holes", corpus, "unpruned"), ("poor", villages, "germo")):
        train_model(own, load_language("eo"), Recipe(system=system, epochs=2)).write(root / name)
    return root


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(generators, "RECHECK_SECONDS", 0)


@pytest.fixture
def good(run, made):
    run("models", "compare", made / "good", made / "corpus")
    return run("models", "add", made / "good").strip()


def test_promotion_and_rollback_reach_a_running_site_and_the_commands(run, refused, editor, good, models):
    assert editor.summary()["model"] == models["eo"].id
    run("models", "promote", good)
    assert editor.summary()["model"] == json.loads(run("generate", "--lang", "eo", "--json", "Q615"))["model"] == good
    assert editor.client.get("/healthz").json["models"] == {"ar": models["ar"].id, "eo": good}
    assert "live already" in refused("models", "promote", good)
    assert models["eo"].id in run("models", "rollback", "--lang", "eo")
    assert editor.summary()["model"] == models["eo"].id
    assert "nothing to roll back" in refused("models", "rollback", "--lang", "eo")


def test_a_model_is_on_record_whole(run, good, made, tmp_path):
    (record,) = (each for each in map(json.loads, run("models", "list", "--json").splitlines()) if each["id"] == good)
    assert (record["settings"]["corpus"], record["settings"]["seed"]) == ("corpus", 1)
    assert record["scores"]["valid"]["written"] == 100
    assert good in run("models", "list")
    run("models", "export", good, tmp_path / "copy")
    assert all((tmp_path / "copy" / each.name).read_bytes() == each.read_bytes() for each in (made / "good").iterdir())


@pytest.mark.parametrize(("name", "objection"), [("holes", "invents facts"), ("poor", "clearly worse")])
def test_a_worse_model_is_refused_unless_forced(run, refused, editor, good, made, name, objection):
    run("models", "compare", made / name, made / "corpus")
    run("models", "promote", good)
    # The comparison was with a model that is no longer live.
    assert "has not been compared" in refused("models", "promote", made / name)
    assert objection in run("models", "compare", made / name, made / "corpus")
    assert objection in refused("models", "promote", made / name)
    assert objection in refused("models", "trial", made / name, "--share", 10)
    assert editor.summary()["model"] == good
    run("models", "promote", made / name, "--force")
    assert editor.summary()["model"] != good
    assert good in run("models", "rollback", "--lang", "eo")


def test_only_items_that_neither_was_trained_on_are_compared(run, refused, made, tmp_path):
    comparison = json.loads(run("models", "compare", made / "poor", made / "corpus", "--json"))
    assert comparison["live"]["items"] == comparison["candidate"]["items"] == 42 - 11
    seen = write_corpus(tmp_path / "seen", ARTICLES[:20], lambda *_: "test")
    assert "trained on every test item" in refused("models", "compare", made / "good", seen.folder)
    few = write_corpus(tmp_path / "few", ARTICLES[-5:], lambda *_: "test")
    assert "already been compared" in refused("models", "compare", made / "poor", few.folder)
    assert "fewer than 10" in run("models", "compare", made / "good", few.folder)


@pytest.mark.parametrize("name", ["weights.safetensors", "model.json", "scores.json", "trained-on.txt"])
def test_a_damaged_folder_is_refused_and_the_live_model_stays(refused, editor, made, tmp_path, models, name):
    copy = shutil.copytree(made / "good", tmp_path / "copy")
    (copy / name).write_bytes((copy / name).read_bytes()[:-9])
    assert "Copy or train it again" in refused("models", "promote", copy, "--force")
    assert editor.summary()["model"] == models["eo"].id


def test_a_model_that_will_not_load_leaves_the_last_one_serving(app, run, editor, good, models):
    editor.summary()
    run("models", "promote", good)
    with app.extensions["germo"].database.begin() as session:
        session.execute(update(ModelPart).filter_by(name="pieces.model").values(data=b"rot"))
    assert editor.summary()["model"] == models["eo"].id


def test_a_trial_splits_editors_and_shows_their_reuse(app, run, load, good, models):
    load(village())
    run("models", "trial", good, "--share", 30)
    editors = [Editor(app) for _ in range(60)]
    served = [editor.summary(item="Q2000") for editor in editors]
    assert 4 <= sum(each["model"] == good for each in served) <= 35
    assert [editor.summary()["model"] for editor in editors[:8]] == [each["model"] for each in served[:8]]
    editor, summary = next(pair for pair in zip(editors, served, strict=True) if pair[1]["model"] == good)
    editor.create(summary["text"], summary=summary["id"])
    admin = follow_link(app, run("grant", "Amal", "--role", "admin"))
    assert admin.client.get("/admin/models").text.partition("Since the trial began")[2].count("100.0%") == 1
    run("models", "trial", good, "--share", 0)
    assert editor.summary()["model"] == models["eo"].id


def test_a_double_click_rolls_back_one_step(app, run, editor, good, made):
    run("models", "promote", good)
    run("models", "promote", made / "poor", "--force")
    admin = follow_link(app, run("grant", "Amal", "--role", "admin"))
    form = admin.form("/admin/models") | {"action": "roll-back"}
    assert [admin.client.post("/admin/models", data=form).status_code for _ in range(2)] == [303, 303]
    assert editor.summary()["model"] == good
