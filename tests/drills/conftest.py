import os
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.browser.conftest import browser, open_page, serve  # noqa: F401
from tests.conftest import require
from tests.services.databases import SERVERS


@pytest.fixture
def log(tmp_path):
    with (tmp_path / "site.log").open("a+") as file:
        yield file


@pytest.fixture
def small_disk():
    require(os.geteuid() == 0, "root, to mount a small disk")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m,mode=755", "tmpfs", folder], check=True)
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def use_database(monkeypatch):
    """A server of its own that syncs each commit, or None for SQLite."""
    with ExitStack() as stack:

        def use_database(kind, folder=None):
            if kind == "sqlite":
                return None
            server = stack.enter_context(SERVERS[kind].serving(folder, is_durable=True))
            monkeypatch.setenv("GERMO_DATABASE_URL", server.new_database())
            return server

        # Fifty editors at one address, each saving several times as often as the page does.
        monkeypatch.setenv("GERMO_RATE_LIMITS", "100")
        yield use_database
