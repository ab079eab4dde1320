"""Fifty editors who save as the page does: a write that gets no receipt is sent again, under the same key."""

import threading
import time
from collections import Counter
from itertools import count

import requests
from sqlalchemy import select

from webapp.opening import open_services
from webapp.tables import Revision

_SAVES_A_DRAFT = 20


class Editors:
    """Leaving the block waits until each has the receipt for their last text."""

    def __init__(self, *urls, pause=0.2, padding=500, headers=(), also=lambda browser, url: None):
        self._urls, self._pause, self._padding, self._also = urls, pause, " vorto" * (padding // 6), also
        self._summary = requests.get(f"{urls[0]}/api/v1/eo/items/Q615", timeout=60).json()["summary"]["id"]
        self._threads = [threading.Thread(target=self._edit, args=[number], daemon=True) for number in range(50)]
        self._headers = headers
        self._leaving = threading.Event()
        self.receipts, self.refusals = [], Counter()

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self.keep_saving()

    def __exit__(self, *_):
        self._leaving.set()
        deadline = time.monotonic() + 30
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))
        assert not any(thread.is_alive() for thread in self._threads), self.refusals

    def keep_saving(self, saves=300):
        goal = len(self.receipts) + saves
        until(lambda: len(self.receipts) >= goal)
        return self

    def assert_every_receipt_is_stored_once(self):
        with open_services().database() as session:
            stored = session.execute(select(Revision.draft_id, Revision.number, Revision.text)).all()
        assert sorted(map(tuple, stored)) == sorted(self.receipts)
        assert set(self.refusals) <= {503, "no answer"}
        print(f"{len(stored):,} saves, each stored once; sent again after: {dict(self.refusals)}")

    def _edit(self, number):
        browser, save, path = requests.Session(), 0, ""
        browser.trust_env = False
        browser.headers.update(self._headers)
        browser.headers["X-CSRFToken"] = browser.get(f"{self._urls[0]}/api/v1/session").json()["csrf_token"]
        while not self._leaving.wait(self._pause):
            base, text = save % _SAVES_A_DRAFT, f"Redaktanto {number}, ŝanĝo {save}.{self._padding}"
            body = {"summary": self._summary, "text": text, "base_revision": base, "finished": save % 5 == 4}
            receipt = self._insist(browser, "PUT" if base else "POST", path if base else "", body, str(save))
            self.receipts.append((receipt["id"], receipt["revision"], text))
            save, path = save + 1, f"/{receipt['id']}"
            self._also(browser, self._urls[0])

    def _insist(self, browser, method, path, body, key):  # noqa: RET503
        for attempt in count(int(key)):
            url = f"{self._urls[attempt % len(self._urls)]}/api/v1/drafts{path}"
            try:
                answer = browser.request(method, url, json=body, headers={"Idempotency-Key": key}, timeout=15)
                if answer.ok:
                    return answer.json()
                self.refusals[answer.status_code] += 1
            except requests.RequestException:
                self.refusals["no answer"] += 1
            time.sleep(0.5)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
