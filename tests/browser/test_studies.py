"""Creating, taking and exporting a study of each kind, through `germo serve`."""

import csv
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible
from tests.services.mediawiki import free_port, wait_for

OTHERS = "source;sentence\nWikipedia;Berlino estas urbo.\nnews;Hieraŭ pluvis.\n"


@pytest.fixture
def researcher(serve, open_page, run):
    page = open_page(site := serve(), viewport={"width": 360, "height": 740})
    page.goto(run("grant", "Rima", "--url", site).strip())
    page.locator("main").get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Studies").click()
    return page


def design(page, kind, language):
    page.get_by_label("Title").fill("Provo")
    page.get_by_label("Kind of study").select_option(kind)
    page.locator("[name=language]").select_option(language)
    page.get_by_label("Item ids").fill("Q615, Q7259")


def join(researcher, open_page):
    researcher.get_by_role("button", name="Create the study").click()
    page = open_page(link := researcher.locator("#link").input_value(), viewport={"width": 360, "height": 740})
    page.goto(link)
    assert_accessible(page)
    page.locator("[name=consent]").check()
    page.locator("[value=regular]").check()
    go_on(page)
    assert_accessible(page)
    return page


def go_on(page):
    with page.expect_navigation():
        page.locator("main .primary").click()


def download(page, link):
    page.reload()
    assert_accessible(page)
    with page.expect_download() as started:
        page.get_by_role("link", name=link).click()
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_study_of_editors(researcher, open_page):
    design(researcher, "editors", "ar")
    researcher.get_by_label("No sentence").check()
    assert_accessible(researcher)
    page = join(researcher, open_page)
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    for _ in range(2):
        page.locator("#text").fill("".join(page.locator(".sentence").all_inner_texts()) or "نص جديد.")
        go_on(page)
        expect(page.locator(".category")).to_have_count(0)
    expect(page.locator(".success")).to_be_visible()
    rows = download(researcher, "Download the edits")
    assert sorted((row["category"], float(row["seconds"]) > 0) for row in rows) == [("", True), ("WD", True)]
    researcher.get_by_role("link", name="Edits", exact=True).click()
    expect(researcher.locator(".charts img")).to_have_count(3)
    assert_accessible(researcher)


def test_a_study_of_readers(researcher, open_page):
    design(researcher, "readers", "eo")
    file = {"name": "others.csv", "mimeType": "text/csv", "buffer": OTHERS.encode()}
    researcher.locator("[name=sentences]").set_input_files(file)
    page = join(researcher, open_page)
    for _ in range(4):
        is_news = "pluvis" in page.locator(".sentence").inner_text()
        assert "news" not in page.content()
        page.locator("[name=fluency][value='5']").check()
        page.get_by_label("Ne" if is_news else "Jes", exact=True).check()
        go_on(page)
    rows = [row for row in download(researcher, "Download the answers") if row["criterion"] == "appropriateness"]
    assert sorted((row["source"][:2], row["value"]) for row in rows) == [*[("eo", "1")] * 2, ("ne", "0"), ("wi", "1")]
    expect(researcher.locator("#eo-fluency")).to_contain_text("5.000")


def test_a_fact_check(researcher, open_page):
    design(researcher, "facts", "eo")
    page = join(researcher, open_page)
    for _ in range(2):
        for answer in page.get_by_label("Jes", exact=True).all():
            answer.check()
        page.locator("[name='contradicted:1']").check()
        page.locator("[name=fluency][value='6']").check()
        page.locator("[name=added]").fill("2")
        go_on(page)
    rows = download(researcher, "Download the answers")
    assert "P106 futbalisto" in {row["fact"] for row in rows}
    answers = {(row["criterion"], row["value"]) for row in rows}
    assert {("present:3", "1"), ("contradicted:1", "1"), ("contradicted:2", "0"), ("added", "2")} <= answers
    expect(researcher.locator("#eo-coverage")).to_contain_text("100.0%")


def test_the_first_admin_link_goes_to_a_terminal_and_to_no_log(open_page, tmp_path):
    address, (screen, terminal) = f"127.0.0.1:{free_port()}", pty.openpty()
    command = [Path(sys.executable).with_name("germo"), "serve", "--bind", address, "--workers", "1"]
    with (tmp_path / "log").open("w") as log:
        for output in (log, terminal):
            with subprocess.Popen(command, stdout=output, stderr=log) as server:
                try:
                    wait_for(f"http://{address}/healthz")
                    if output is terminal:
                        page = open_page(link := os.read(screen, 1000).decode().split()[-1])
                        page.goto(link)
                        go_on(page)
                        expect(page.get_by_role("link", name="Roles")).to_be_visible()
                finally:
                    server.send_signal(3)
    assert re.findall(r"/account/link/\w", (tmp_path / "log").read_text()) == []
