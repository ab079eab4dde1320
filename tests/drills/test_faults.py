"""Real faults in real processes, under fifty saving editors."""

import signal
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.drills.editors import Editors, until
from tests.services.databases import KINDS, PASSWORD, SERVERS
from tests.services.site import Site

TWO_WORKERS = ("--workers", "2", "--no-job-worker")


def assert_keeps_secrets(log):
    log.seek(0)
    lines = log.read()
    assert ("PUT /api" in lines, "Redaktanto" in lines, PASSWORD in lines) == (True, False, False)


@pytest.mark.parametrize("kind", KINDS)
def test_killing_a_worker_the_master_and_all_at_once(kind, use_database, log):
    use_database(kind)
    with Site(*TWO_WORKERS, log=log) as site, Editors(site.url) as editors:
        site.workers[0].kill()
        editors.keep_saving()
        site.master.kill()
        site.master.wait()
        site.start()
        editors.keep_saving()
        for each in (site.master, *site.workers)[::-1]:
            each.kill()
        site.master.wait()
        site.start()
        editors.keep_saving()
    editors.assert_every_receipt_is_stored_once()
    assert editors.refusals["no answer"]
    assert_keeps_secrets(log)


@pytest.mark.parametrize("kind", SERVERS)
def test_killing_and_restarting_the_database(kind, use_database, log):
    server = use_database(kind)
    with Site(*TWO_WORKERS, log=log) as site, Editors(site.url) as editors:
        for _ in range(2):
            server.kill()
            time.sleep(2)
            server.start()
            editors.keep_saving()
    editors.assert_every_receipt_is_stored_once()
    assert editors.refusals[503]
    assert_keeps_secrets(log)


@pytest.mark.parametrize("kind", SERVERS)
def test_a_database_that_hangs_for_longer_than_editors_wait(kind, use_database, log):
    server = use_database(kind)
    with Site(*TWO_WORKERS, log=log) as site, Editors(site.url) as editors:
        with server.frozen():
            time.sleep(45)
        editors.keep_saving()
    editors.assert_every_receipt_is_stored_once()
    assert editors.refusals["no answer"]
    assert_keeps_secrets(log)


@pytest.mark.parametrize("kind", KINDS)
def test_filling_the_disk(kind, small_disk, use_database, log, monkeypatch, open_page):
    monkeypatch.setenv("GERMO_HOME", str(small_disk / "home"))
    server = use_database(kind, small_disk)
    with Site(*TWO_WORKERS, log=log) as site:
        (page := open_page(site.url)).goto("/eo/Q615?uselang=en")
        with Editors(site.url, padding=20_000) as editors:
            subprocess.run(
                ["dd", "if=/dev/zero", f"of={small_disk}/ballast", "bs=1M"], capture_output=True, check=False
            )
            until(lambda: sum(editors.refusals.values()) > 50, 60)
            # Longer than any room that is left in a page of the database.
            page.locator("#text").fill(text := " ".join(map(str, range(10**6, 10**6 + 2000))))
            expect(page.locator("#status")).to_contain_text("Not saved yet", timeout=40_000)
            assert text in page.evaluate("JSON.stringify(localStorage)")
            (small_disk / "ballast").unlink()
            if server and not server.is_running():
                print("The database server stopped, and is started again.")
                server.start()
            editors.keep_saving()
        expect(page.locator("#status")).to_have_text("Saved", timeout=40_000)
    editors.receipts.append((page.url.rpartition("/")[2], 1, text))
    editors.assert_every_receipt_is_stored_once()
    assert_keeps_secrets(log)


@pytest.mark.parametrize("kind", SERVERS)
def test_two_instances_and_a_restart_of_each(kind, use_database, log, monkeypatch, tmp_path):
    use_database(kind)
    monkeypatch.setenv("GERMO_SECRET_KEY", "k" * 32)
    with Site(log=log) as first:
        monkeypatch.setenv("GERMO_HOME", str(tmp_path / "second"))
        with Site(log=log) as second, Editors(first.url, second.url) as editors:
            for site in (first, second):
                site.master.terminate()
                assert site.master.wait() == 0
                editors.keep_saving()
                site.start()
    editors.assert_every_receipt_is_stored_once()


def test_a_reload_refuses_no_request(use_database, log):
    with Site(*TWO_WORKERS, log=log) as site, Editors(site.url, headers={"Connection": "close"}) as editors:
        old = site.workers
        site.master.send_signal(signal.SIGHUP)
        until(lambda: not set(old) & set(site.workers))
        editors.keep_saving()
    editors.assert_every_receipt_is_stored_once()
    assert not editors.refusals


def test_a_killed_job_worker_is_replaced(log):
    with Site("--workers", "1", log=log) as site:
        (first,) = site.children("worker")
        first.kill()
        until(lambda: set(site.children("worker")) - {first}, 20)
