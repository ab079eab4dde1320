"""Debian's MediaWiki, installed into a scratch folder and served on loopback."""

import os
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import requests

PACKAGE = Path(os.environ.get("MEDIAWIKI", "/usr/share/mediawiki"))
USER = "Redaktanto"


def is_installed():
    return PACKAGE.is_dir() and shutil.which("php")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(url):
    for _ in range(300):
        with suppress(requests.ConnectionError):
            return requests.get(url, timeout=30).raise_for_status()
        time.sleep(0.1)
    raise TimeoutError(url)


class MediaWiki:
    def __init__(self, folder, language, token_file):
        self._folder, self._language, self._port = folder, language, free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self._environment = os.environ | {"TOKEN_FILE": str(token_file), "PHP_CLI_SERVER_WORKERS": "3"}

    @contextmanager
    def serving(self):
        folder = self._folder
        options = f"--dbtype sqlite --dbname wiki --lang {self._language} --skins Vector --pass a-long-passphrase"
        places = ("--dbpath", folder, "--confpath", folder, "--server", self.url, "--scriptpath", "")
        self._maintain(
            "install.php", *options.split(), *places, "--extensions", "AbuseFilter,Cite,TextExtracts", "Test", "Admin"
        )
        with (folder / "LocalSettings.php").open("a") as settings:
            settings.writelines(f"\nrequire '{path}';\n" for path in sorted(Path(__file__).parent.glob("*.php")))
        self._environment["MW_CONFIG_FILE"] = str(folder / "LocalSettings.php")
        self._maintain("createAndPromote.php", USER, "another-long-passphrase")
        self._add_filters()
        command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{self._port}", "-t", PACKAGE]
        with subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL, process_group=0) as server:
            try:
                wait_for(f"{self.url}/api.php?action=query&format=json")
                yield self
            finally:
                os.killpg(server.pid, 15)

    def write(self, title, text):
        edit = {"action": "edit", "title": title, "text": text, "token": "+\\", "format": "json"}
        assert requests.post(f"{self.url}/api.php", edit, timeout=30).json()["edit"]["result"] == "Success"

    def revisions(self, title):
        query = "action=query&prop=revisions&rvprop=user|comment|content&rvlimit=9&format=json&formatversion=2"
        (page,) = requests.get(f"{self.url}/api.php?{query}", {"titles": title}, timeout=30).json()["query"]["pages"]
        return page.get("revisions", [])

    def _add_filters(self):
        """One that warns of the word "AVERTO", and one that refuses "MALPERMESO"."""
        with closing(sqlite3.connect(self._folder / "wiki.sqlite")) as database, database:
            for number, (word, action) in enumerate({"AVERTO": "warn", "MALPERMESO": "disallow"}.items(), start=1):
                database.execute(
                    "INSERT INTO abuse_filter (af_id, af_pattern, af_user, af_user_text, af_timestamp, af_enabled,"
                    " af_public_comments, af_actions, af_group)"
                    " VALUES (?, ?, 1, 'Admin', '20260101000000', 1, ?, ?, ?)",
                    (number, f'new_wikitext contains "{word}"', f"filter against {word}", action, "default"),
                )
                message = "abusefilter-warning" if action == "warn" else "abusefilter-disallowed"
                database.execute("INSERT INTO abuse_filter_action VALUES (?, ?, ?)", (number, action, message))

    def _maintain(self, script, *arguments):
        command = ["php", PACKAGE / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
