import re

import pytest
from playwright.sync_api import expect

from webapp.drafts.desk import Desk
from webapp.outage import OutageError

ITEM = "/eo/Q7259?uselang=en"


@pytest.fixture
def page(serve, open_page):
    page = open_page(serve())
    page.goto(ITEM)
    return page


def write(page, text):
    page.locator("#text").fill(text)
    expect(page.locator("#status")).to_have_text("Saved")


def stored(page):
    return page.request.get(f"/api/v1/drafts/{page.url.rpartition('/')[2]}").json()


def test_facts_and_sentence_light_each_other_and_a_fact_can_be_unticked(page):
    in_sentence, in_table = (
        page.locator(f'{part} [data-fact="P106|Q170790"]').first for part in ("#sentence", "#facts")
    )
    in_sentence.hover()
    expect(in_table).to_have_class("lit")
    page.locator("#text").hover()
    in_table.locator("[type=checkbox]").focus()
    expect(in_sentence).to_have_class("fact lit")

    page.locator("#text").fill("mia teksto")
    box = page.locator('[name=kept][value^="P27"]')
    box.focus()
    page.keyboard.press("Space")
    expect(page.locator("#sentence")).not_to_contain_text("brita")
    expect(box).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator("#sentence")).to_contain_text("brita")
    expect(page.locator("#text")).to_have_value("mia teksto")


def test_the_x_system_is_opt_in_and_leaves_foreign_words_alone(page):
    page.locator("#text").press_sequentially("cxu ")
    page.locator("#x-system input").check()
    page.locator("#text").press("End")
    page.keyboard.type("Cxevalo ankaux Euxropo Linux Bordeaux Luxemburg sxx")
    expect(page.locator("#text")).to_have_value("cxu Ĉevalo ankaŭ Eŭropo Linux Bordeaux Luxemburg sx")


def test_the_text_survives_a_lost_connection_and_a_lost_answer(page):
    write(page, "unu")
    page.context.set_offline(True)
    page.locator("#text").fill("du")
    page.locator("[value=finish]").click()
    expect(page.locator("#status")).to_contain_text("Not saved yet")
    page.context.set_offline(False)
    expect(page.locator("#status")).to_have_text("Saved")

    page.route("**/api/v1/drafts/*", lambda route: (route.fetch(), route.abort()), times=1)
    page.locator("#text").fill("tri")
    expect(page.locator("#status")).to_contain_text("Not saved yet")
    expect(page.locator("#status")).to_have_text("Saved")
    assert (stored(page)["text"], stored(page)["revision"]) == ("tri", 3)


def test_the_text_survives_the_end_of_its_session(page):
    write(page, "unu")
    page.context.clear_cookies(name="germo")
    write(page, "du")
    assert stored(page)["text"] == "du"

    page.context.clear_cookies(name="germo")
    page.reload()
    page.locator("#rescue a").click()
    expect(page.locator("#status")).to_have_text("Saved")
    assert stored(page)["text"] == "du"


@pytest.mark.parametrize(("choice", "last"), [("mine", "dua langeto"), ("theirs", "unua langeto")])
def test_two_tabs_lose_neither_text(page, choice, last):
    write(page, "komenco")
    second = page.context.new_page()
    second.goto(page.url)
    write(page, "unua langeto")
    second.locator("#text").fill("dua langeto")
    second.locator(f"#conflict [value={choice}]").click()
    expect(second.locator("#text")).to_have_value(last)
    expect(second.locator("[name=base_revision]")).to_have_value("3" if choice == "mine" else "4")
    second.locator("#history").click()
    expect(second.locator(".revision").first).to_contain_text(last)
    expect(second.locator("main")).to_have_text(re.compile("dua langeto.*unua langeto.*komenco", re.DOTALL))


def test_a_refused_save_is_still_in_the_browser_after_the_page_is_closed(page, monkeypatch):
    def fail(*_):
        raise OutageError("disk full")

    write(page, "unu")
    context, address = page.context, page.url
    with monkeypatch.context() as outage:
        outage.setattr(Desk, "revise", fail)
        page.locator("#text").fill("du")
        expect(page.locator("#status")).to_contain_text("Not saved yet")
        page.close()
        (page := context.new_page()).goto(address)
    expect(page.locator("#status")).to_have_text("Saved", timeout=10_000)
    assert stored(page)["text"] == "du"


def test_steady_typing_in_a_long_text_is_sent_less_often(page):
    page.clock.install()
    page.reload()
    for second in range(0, 240, 5):
        page.locator("#text").fill(f"{second} {'vorto ' * 1000}")
        page.clock.run_for(5000)
        page.wait_for_timeout(50)
    page.clock.run_for(30_000)
    expect(page.locator("#status")).to_have_text("Saved")
    assert (stored(page)["text"].split()[0], 5 < stored(page)["revision"] < 17) == ("235", True)
