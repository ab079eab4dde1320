"""The queue and its worker, as real processes."""

import json
import subprocess
import sys
import time
from datetime import timedelta

import psutil
import pytest

from generator.corpus import split_of
from generator.languages import load_language
from generator.models import load_model, train_model
from generator.orders import Recipe
from tests.corpora import article, name_of, write_corpus, write_dumps
from tests.webapp.conftest import Editor, follow_link
from tests.wikibase import facts_of, village
from webapp.retraining import jobs as queue
from webapp.retraining.corrections import editors_sentences
from webapp.tables import now

ARTICLES = list(map(article, range(240)))
EO = load_language("eo")


def until(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@pytest.fixture
def jobs(app):
    return app.extensions["germo"].jobs


@pytest.fixture
def corpus(home):
    return write_corpus(home / "corpora" / "small", ARTICLES)


@pytest.fixture
def start_worker(app):
    workers = []

    def start_worker():
        workers.append(psutil.Popen([sys.executable, "-m", "webapp", "worker"], stderr=subprocess.STDOUT))
        return workers[-1]

    yield start_worker
    for worker in workers:
        if worker.poll() is None:
            worker.terminate()
        worker.wait()


def at_work(worker):
    (child,) = (each for each in worker.children() if "spawn_main" in " ".join(each.cmdline()))
    return child


@pytest.mark.slow
def test_a_job_survives_its_process_and_its_worker_and_can_be_cancelled(run, jobs, corpus, start_worker, monkeypatch):
    run("jobs", "train", "small", "--lang", "eo", "--epochs", 200, "--batch-size", 2)
    worker = start_worker()
    until(lambda: jobs[1].epochs)
    at_work(worker).kill()
    until(lambda: "Resuming after epoch" in jobs[1].log)

    child = at_work(worker)
    worker.kill()
    until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    assert jobs[1].state == "running"
    with monkeypatch.context() as later:
        later.setattr(queue, "SILENCE", timedelta(0))
        assert (jobs[1].state, jobs[1].deaths) == ("queued", 2)

    worker = start_worker()
    until(lambda: jobs[1].log.count("Started.") == 3)
    child = at_work(worker)
    run("jobs", "cancel", 1)
    until(lambda: not child.is_running())
    assert jobs[1].state == "cancelled"

    run("jobs", "resume", 1)
    until(lambda: jobs[1].state == "running")
    worker.terminate()
    worker.wait()
    assert (jobs[1].state, jobs[1].deaths) == ("queued", 0)


def test_a_job_that_keeps_dying_is_marked_failed(run, jobs, monkeypatch):
    run("jobs", "train", "small", "--lang", "eo")
    monkeypatch.setattr(queue, "SILENCE", timedelta(0))
    claims = [jobs.claim() for _ in range(4)]
    assert (jobs[1].state, claims[-1]) == ("failed", None)
    assert not jobs.report(claims[0], state="done")


@pytest.mark.slow
def test_the_worker_reports_what_it_made_or_why_not(run, refused, jobs, tmp_path):
    for _ in range(2):
        assert "Queued job 1. It waits" in run(
            "jobs", "build", "tiny", "--lang", "eo", *write_dumps(tmp_path, ARTICLES[:30])
        )
    run("jobs", "build", "lost", "--lang", "eo", "--articles", "none.bz2", "--entities", "none.gz")
    subprocess.run([sys.executable, "-m", "webapp", "worker", "--until-idle"], check=True)
    assert "30 articles" in run("jobs", "log", 1, "--follow")
    assert "no such file" in refused("jobs", "log", 2, "--follow")
    assert [line.split()[3] for line in run("jobs", "list").splitlines()] == ["state", "failed", "done"]
    assert "is done" in refused("jobs", "cancel", 1)
    assert "has this name" in refused("jobs", "build", "tiny", "--lang", "eo")
    assert "editors' own words" in refused("jobs", "train", "tiny", "--lang", "eo", "--system", "ir", "--edits")
    assert "no job 9" in refused("jobs", "log", 9)
    assert "Name is not usable" in refused("jobs", "build", "../up", "--lang", "eo")


@pytest.mark.parametrize(
    "form",
    [
        {"kind": "build", "name": "new", "articles": "/etc/hostname"},
        {"kind": "build", "name": "../new"},
        {"kind": "build", "name": "small"},
        {"kind": "build", "name": "new", "language": "xx"},
        {"kind": "train", "corpus": "/tmp"},
        {"kind": "train", "corpus": "small", "epochs": "many"},
        {"kind": "train", "corpus": "small", "system": "gpt"},
        {"kind": "compare", "corpus": "small", "model": "eo-none"},
    ],
)
def test_a_form_names_only_what_the_worker_has(app, run, jobs, corpus, form):
    admin = follow_link(app, run("grant", "Amal", "--role", "admin"))
    answer = admin.client.post("/admin/jobs", data={"language": "eo"} | form, headers=admin.headers)
    assert (answer.status_code, 'role="alert"' in answer.text, jobs.latest()) == (400, True, [])


def new_villages(split, count):
    keys = [each for each in map("Q{}".format, range(9000, 9999)) if split_of(each) == split][:count]
    return [village(key, eo=name_of(int(key[1:])), P17="Q38", P131=None) for key in keys]


def correct(editor, items, change=lambda text: text):
    for item in items:
        summary = editor.summary(item=item["id"])
        assert editor.create(change(summary["text"]), summary=summary["id"]).status_code == 201


def test_which_edits_are_learned_from(app, load, corpus):
    free, in_corpus = (
        new_villages("train", 8),
        [ARTICLES[int(corpus.lines(s)[0].item[1:]) - 5000][0] for s in ("valid", "test")],
    )
    load(*free, *in_corpus, *new_villages("test", 1))
    busy, private, other = (Editor(app) for _ in range(3))
    correct(busy, free[:5])
    correct(private, free[5:6])
    private.client.post("/account/privacy", data={"research": "out"}, headers=private.headers)
    correct(
        other, [*in_corpus, *new_villages("test", 1), free[6], free[6]], lambda text: f"'''{text}''' Dua frazo sekvas."
    )
    other.create("Ankoraŭ ne finita teksto.", summary=other.summary(item=free[7]["id"])["id"], finished=False)
    learned = list(editors_sentences(app.extensions["germo"], EO, corpus, cap=3, until=now()))
    assert [each.facts.item.id for each in learned] == [free[at]["id"] for at in (6, 4, 3, 2)]
    assert learned[0].sentence == other.summary(item=free[6]["id"])["text"]


@pytest.mark.slow
def test_a_wording_that_editors_keep_correcting_is_corrected(app, run, load, corpus, tmp_path):
    *edited, unseen = new_villages("train", 13)
    load(*edited)
    train_model(corpus, EO, Recipe(epochs=4)).write(tmp_path / "before")
    run("models", "promote", tmp_path / "before", "--force")
    for start in range(3):
        correct(Editor(app), edited[start::3], lambda text: text.replace("vilaĝo en Italio", "itala vilaĝo"))
    run("jobs", "train", "small", "--lang", "eo", "--epochs", 4, "--edits")
    subprocess.run([sys.executable, "-m", "webapp", "worker", "--until-idle"], check=True)
    services = app.extensions["germo"]
    assert json.loads(run("models", "list", "--json").splitlines()[1])["settings"]["edits"] == 12
    before, after = (
        load_model(each, "eo").summarise([facts_of(unseen)])[0].text
        for each in (tmp_path / "before", services.archive.files(services.jobs[1].product))
    )
    assert (before.partition(" ")[2], after.partition(" ")[2]) == ("estas vilaĝo en Italio.", "estas itala vilaĝo.")
