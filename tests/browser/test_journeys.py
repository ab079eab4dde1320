"""Whole journeys through `germo serve`."""

import itertools
import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.wikibase import poet, statement, time

# The wikis outlive a test, so each page has a title of its own.
numbers = itertools.count(1)
LANGUAGES = {
    "ar": ("العربية", "rtl", "آدا لوفلايس", "وهذا نص جديد."),
    "eo": ("Esperanto", "ltr", "Ada Lovelace", "Jen nova teksto."),
}


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without scripts"])
def test_from_the_home_page_to_the_export(serve, open_page, run, scripts):
    page = open_page(serve(), java_script_enabled=scripts)
    for code, (name, direction, label, addition) in LANGUAGES.items():
        page.goto("/")
        page.locator(".tabs").get_by_role("link", name=name).click()
        page.get_by_role("link", name=label).first.click()
        expect(page.locator("html")).to_have_attribute("dir", direction)
        sentence = page.locator(".sentence").first.inner_text()
        page.locator("[name=use]").first.click()
        expect(page.locator("#text")).to_have_value(f"{sentence} ")
        page.locator("#text").fill(f"{sentence} {addition}")
        page.locator("[value=finish]").click()
        expect(page.locator(".category")).to_have_text("WD")
        expect(page.locator("mark")).to_have_text([sentence, sentence])
        row = json.loads(run("export", "--format", "jsonl").splitlines()[-1])
        assert [row[each] for each in ("language", "item", "edited", "category")] == [
            code,
            "Q7259",
            f"{sentence} {addition}",
            "WD",
        ]


@pytest.mark.parametrize(("code", "name"), [("ar", "نادية حداد"), ("eo", "Nadia Haddad")])
def test_from_a_search_to_a_published_article(wikimedia, wikipedias, serve, open_page, code, name):
    title = f"{name} {next(numbers)}"
    wikimedia.add(poet(ar=None, eo=None, en="Nadia of Tyre"))
    page = open_page(serve())
    page.goto(f"/?lang={code}")
    page.locator("#q").press_sequentially("nadia")
    page.locator(".as-you-type a").wait_for()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.locator("[name=name-Q71000]").fill(name)
    expect(page.locator(".sentence").first).to_contain_text(name)
    page.locator("[name=use]").first.click()
    page.keyboard.type(LANGUAGES[code][3])
    typed = page.locator("#text").input_value()
    page.reload()
    expect(page.locator("#text")).to_have_value(typed)
    page.wait_for_url("**/drafts/*")
    page.locator("[value=finish]").click()
    page.locator(".reuse .button").click()
    page.locator("#publishing a[href*=sign-in]").click()
    expect(page.locator("#title")).to_have_value(name)
    page.locator("#title").fill("C#")
    expect(page.locator("#verdict")).to_contain_text("#")
    page.locator("#title").fill(title)
    page.locator("[name=checked]").check()
    page.locator("[value=article]").click()
    page.locator(".success button").click()
    page.locator(".success a").click()
    expect(page.locator(".mw-parser-output p")).to_have_text(typed)
    expect(page.locator(".mw-parser-output b")).to_have_text(name)
    assert len(wikipedias[code].revisions(title)) == 1
    assert wikimedia.entities["Q71000"]["sitelinks"][f"{code}wiki"]["title"] == title


def test_the_hand_over_fills_the_wikis_form_which_then_overwrites_nothing(wikimedia, wikipedias, serve, open_page):
    wikimedia.add(poet())
    base, wiki, text = serve(), wikipedias["ar"], "نص عربي طويل. " * 600
    for is_overtaken in (False, True):
        title, page = f"تسليم {next(numbers)}", open_page(base)
        page.goto("/ar/Q71000")
        page.locator("#text").fill(text)
        page.locator("[value=finish]").click()
        page.locator(".reuse .button").click()
        page.locator("#title").fill(title)
        page.locator("[name=checked]").check()
        page.locator("[value=form]").click()
        expect(page.locator("#wpTextbox1")).to_have_value(re.compile(text.strip()))
        assert wiki.revisions(title) == []
        if is_overtaken:
            wiki.write(title, "نص آخر")
        with page.expect_navigation():
            page.locator("#wpSave").click()
        assert [each["content"] for each in wiki.revisions(title)] == ["نص آخر" if is_overtaken else text.strip()]


def test_every_page_is_accessible_and_fits_a_phone(wikimedia, serve, open_page):
    wikimedia.add(
        poet(ar=None, mul="Nadia Haddad", P19="Q404", P569=statement(time("1961"), sources=[{"P248": "Q90"}]))
    )
    base = serve()
    for code, scheme in (("ar", "dark"), ("eo", "light")):
        page = open_page(base, viewport={"width": 360, "height": 700}, color_scheme=scheme)
        page.goto(f"/{code}/Q71000")
        page.locator("#text").fill("Nadia Haddad (naskiĝis en 1961) skribas.<ref>https://example.org/</ref>")
        page.locator("[value=finish]").click()
        page.locator(".reuse").wait_for()
        draft = page.url
        for path in (
            f"/?lang={code}",
            f"/search?lang={code}&q=n",
            f"/{code}/Q71000",
            f"/{code}/Q404",
            draft,
            f"{draft}/history",
            f"{draft}/publish",
        ):
            page.goto(path)
            violations = Axe().run(page).response["violations"]
            assert [(path, each["id"]) for each in violations if each["impact"] in ("serious", "critical")] == []
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
