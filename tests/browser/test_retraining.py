"""An admin's whole round, while editors go on getting sentences."""

import threading
import time

import requests
from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible
from tests.corpora import article, write_dumps

JOB_MS = 120_000


class Reader(threading.Thread):
    """Asks for sentences on a new connection each time, and so reaches every worker."""

    def __init__(self, url):
        super().__init__(daemon=True)
        self.url, self.answers, self.stopping = url, [], threading.Event()

    def run(self):
        while not self.stopping.wait(0.15):
            try:
                summary = requests.get(self.url, timeout=30).json()["summary"]
                self.answers.append((time.monotonic(), summary["model"], summary["text"]))
            except Exception as error:
                self.answers.append((time.monotonic(), repr(error), None))

    def models_from(self, moment):
        while len(models := [model for when, model, _ in self.answers if when > moment]) < 6:
            time.sleep(0.1)
        return set(models)


def test_build_train_compare_promote_and_roll_back(wikidata, serve, open_page, run, models, monkeypatch):
    wikidata.publish(list(map(article, range(300))))
    monkeypatch.setenv("GERMO_WIKIPEDIA_EO_URL", f"{wikidata.url}/wiki/api.php")
    site = serve("--workers", "2")
    (reader := Reader(f"{site}/api/v1/eo/items/Q5001")).start()
    page = open_page(site)
    page.goto(run("grant", "Amal", "--role", "admin", "--url", site).strip())
    page.locator("main button").click()

    page.get_by_role("link", name="Jobs").click()
    page.locator("#build").get_by_label("Language").select_option("eo")
    page.get_by_label("Name").fill("vikipedio")
    page.get_by_role("button", name="Build the corpus").click()
    page.get_by_role("link", name="Train a model").click(timeout=JOB_MS)

    page.get_by_label("Most epochs").fill("3")
    assert_accessible(page)
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("img", name="Loss by epoch")).to_be_visible(timeout=JOB_MS)
    expect(page.locator("#state")).to_have_text("Done", timeout=JOB_MS)
    expect(page.locator("#log")).to_contain_text("Epoch 3")
    assert_accessible(page)
    page.get_by_role("link", name="Compare with the live model").click()

    candidate = page.locator("h1").inner_text()
    expect(page.locator("#verdict")).to_contain_text("invents no more")
    expect(page.locator("#sentences")).to_contain_text("estas vilaĝo en")
    assert_accessible(page)
    assert reader.models_from(0) == {models["eo"].id}
    page.get_by_role("button", name="Promote for all editors").click()
    assert reader.models_from(time.monotonic() + 3) == {candidate}

    assert_accessible(page)
    page.get_by_role("button", name="Roll back").click()
    assert reader.models_from(time.monotonic() + 3) == {models["eo"].id}
    reader.stopping.set()
    reader.join()
    assert [model for _, model, text in reader.answers if not text] == []


def test_a_job_on_dumps_is_queued_cancelled_and_resumed(serve, open_page, run, home):
    (home / "dumps").mkdir(parents=True)
    write_dumps(home / "dumps", [article(1)])
    page = open_page(site := serve())
    page.goto(run("grant", "Amal", "--role", "admin", "--url", site).strip())
    page.locator("main button").click()
    page.get_by_role("link", name="Jobs").click()
    page.get_by_role("group", name="Dumps of articles").get_by_label("content.json.bz2").check()
    page.get_by_role("group", name="Dumps of Wikidata").get_by_label("all.json.gz").check()
    page.get_by_role("button", name="Build the corpus").click()
    expect(page.locator("#about")).to_contain_text("all.json.gz")
    for button, state in (("Cancel", "Cancelled"), ("Resume", "Waiting")):
        page.get_by_role("button", name=button).click()
        expect(page.locator("#state")).to_have_text(state)
