import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.conftest import require
from tests.services.site import Site, served_here


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.fixture(scope="session")
def browser():
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def serve(new_app):
    """Gives the site's address. With options, it is `germo serve` that serves."""
    with ExitStack() as sites:
        yield (
            lambda *options: (
                sites.enter_context(Site(*options)).url if options else sites.enter_context(served_here(new_app()))
            )
        )


@pytest.fixture
def open_page(browser, serve):
    """A page in a new browser profile. Any error in its scripts, or breach of the security policy, fails the test."""
    contexts, errors = [], []

    def open_page(base_url, **options):
        contexts.append(context := browser.new_context(base_url=base_url, **options))
        context.set_default_timeout(15_000)
        context.on(
            "weberror", lambda error: errors.append(error.error) if error.page.url.startswith(base_url) else None
        )
        context.on("console", lambda line: errors.append(line.text) if "Content Security" in line.text else None)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
