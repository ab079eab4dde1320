"""Pages, the API and the commands that read the store."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import psutil
import requests

from benchmarks.items import as_lines, person
from benchmarks.timing import Bench, duration, germo, percentile, seconds, serving, show, show_rate, show_time
from generator.corpus import Corpus

# Statements an item, and how many such items are timed. Each is timed once, so none has been seen before.
_SIZES = {10: 60, 100: 60, 1000: 15, 15000: 3}
_EDITORS, _SAVES_EACH = 50, 40


def time_site(bench: Bench, home: Path) -> None:
    people = {size: [person(100 * size + each, size) for each in range(count)] for size, count in _SIZES.items()}
    (file := home / "items.jsonl").write_text(as_lines([each for group in people.values() for each in group]))
    germo("import", file)
    groups = {f"{size:,} statements": [each["id"] for each in own] for size, own in people.items()}
    if bench.corpora:
        corpus = Corpus(bench.corpora / "eo")
        (taken,) = seconds(lambda path: germo("import", path), [corpus.folder / "entities.json.gz"])
        show_rate("`germo import`", "entities", sum(1 for _ in corpus.source) / taken)
        items = [line.item for line in corpus.lines("test")]
        groups = {"a test item": items[:200]} | groups
        for own in (items[:1], items):
            show_time(
                f"`germo generate`, {len(own)} of them",
                seconds(lambda ids: germo("generate", "--lang", "eo", *ids), [own]),
            )

    start = time.perf_counter()
    with serving() as (site, pid), requests.Session() as browser:
        show("`germo serve` until it is healthy", duration(time.perf_counter() - start))
        _warm(site)
        for name, path in (("The page", "eo"), ("The API's item", "api/v1/ar/items")):
            for size, ids in groups.items():
                times = seconds(
                    lambda url: browser.get(url).raise_for_status(), (f"{site}/{path}/{each}" for each in ids)
                )
                show_time(f"{name}, {size}" + f" (p95 {duration(percentile(times, 0.95))})" * (len(ids) > 20), times)
        _time_saves(site, browser.get(f"{site}/api/v1/eo/items/Q615").json()["summary"])
        memory = max(worker.memory_info().rss for worker in psutil.Process(pid).children())
        show("A web worker's memory after all that", f"{memory / 1e6:.0f} MB")


def _warm(site: str) -> None:
    """Every worker has loaded its models and templates, as on a site that has been up for a minute."""
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(requests.get, [f"{site}/{code}/Q615" for code in ("ar", "eo")] * 20))


def _time_saves(site: str, summary: dict[str, str]) -> None:
    """Each editor saves again the moment that the last save is answered. Every tenth save is a finished one."""

    def edit(number: int) -> Iterator[float]:
        # The client shares the cores, so it is the lightest that there is.
        connection = HTTPConnection(site.removeprefix("http://"))
        connection.request("GET", "/api/v1/session")
        answer = connection.getresponse()
        headers = {
            "Cookie": answer.headers["Set-Cookie"].partition(";")[0],
            "X-CSRFToken": json.load(answer)["csrf_token"],
        }
        method, path = "POST", "/api/v1/drafts"
        for save in range(_SAVES_EACH):
            text = f"{summary['text']} {'Jen plia frazo de la artikolo. ' * save}"
            body = {"summary": summary["id"], "text": text, "base_revision": save, "finished": save % 10 == 9}
            start = time.perf_counter()
            connection.request(method, path, json.dumps(body), headers | {"Idempotency-Key": f"{number}-{save}"})
            receipt = json.load(connection.getresponse())
            yield time.perf_counter() - start
            if receipt.get("revision") != save + 1:
                raise RuntimeError(f"A save failed: {receipt}")
            method, path = "PUT", f"/api/v1/drafts/{receipt['id']}"

    show_time("One editor's save", list(edit(-1)))
    start = time.perf_counter()
    with ThreadPoolExecutor(_EDITORS) as pool:
        times = [each for own in pool.map(lambda number: list(edit(number)), range(_EDITORS)) for each in own]
    job = f"{_EDITORS} editors saving at once (p99 {duration(percentile(times, 0.99))}, no error)"
    show_rate(job, "saves", len(times) / (time.perf_counter() - start))
