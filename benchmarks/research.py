"""The dashboard, exports and backups."""

import random
import re
import time
from datetime import timedelta
from pathlib import Path

import psutil
import requests
from sqlalchemy import insert

from benchmarks.timing import Bench, duration, germo, measured, seconds, serving, show, show_rate, show_time
from generator.wikidata.topics import Topic
from reuse_metrics import categorise
from webapp.items.store import chunks
from webapp.services import Services
from webapp.settings import Settings
from webapp.tables import EditTexts, FinishedEdit, now

_SENTENCE = "Ada Lovelace (naskiĝis la 10-an de decembro 1815 en Londono) estis brita matematikistino."
# Past those of the edits that timing the site has left in a server's database.
_FIRST_ID = 1_000_000
_PROPERTIES = ("P17", "P19", "P20", "P27", "P31", "P106", "P131", "P569", "P570")
_FATES = ("kept",) * 4 + ("changed", "deleted")


def store_edits(count: int) -> None:
    """Over two years, by an editor for each twenty edits."""
    dice, today = random.Random(1), now()

    def edit(number: int) -> dict[str, object]:
        score, language = dice.random(), dice.choice(("ar", "eo"))
        finished = today - timedelta(days=730 * (1 - number / count))
        return {
            "id": _FIRST_ID + number,
            "key": dice.randbytes(12).hex(),
            "editor": f"{dice.randrange(count // 20 + 1):032x}",
            "withdrawn": False,
            "uploaded": False,
            "finished": finished,
            "month": f"{finished:%Y-%m}",
            "language": language,
            "item": f"Q{number}",
            "topic": dice.choice(list(Topic)),
            "model": f"{language}-{4 * number // count}",
            "score": score,
            "category": categorise(score),
            "band": int(score * 10),
            "unmodified": score / 3,
            "fates": " ".join(sorted(f"{each}:{dice.choice(_FATES)}" for each in dice.sample(_PROPERTIES, 4))),
        }

    texts = {"generated": _SENTENCE, "edited": f"{_SENTENCE} " * 3, "method": 1}
    with Services.open(Settings.from_environment()).database.begin() as session:
        for numbers in chunks(range(1, count + 1)):
            session.execute(insert(FinishedEdit), [edit(each) for each in numbers])
            session.execute(insert(EditTexts), [{"id": _FIRST_ID + each, **texts} for each in numbers])


def time_research(bench: Bench, home: Path) -> None:
    store_edits(edits := 100_000 * bench.scale)
    with serving() as (site, pid), requests.Session() as browser:
        link = germo("grant", "benchmark", "--role", "admin", "--url", site).decode().strip()
        browser.post(link, data=dict(re.findall(r'name="(csrf_token)" value="(.*?)"', browser.get(link).text)))
        pages = {
            f"The dashboard, {edits:,} edits": "research/",
            "The dashboard, one language by model": "research/?language=eo&by=model",
            "The admin's jobs": "admin/jobs",
            "The admin's models": "admin/models",
        }
        for name, path in pages.items():
            show_time(name, seconds(lambda url: browser.get(url).raise_for_status(), [f"{site}/{path}"] * 7))
        workers = psutil.Process(pid).children()
        for file_format in ("csv", "jsonl"):
            before = peak = sum(each.memory_info().rss for each in workers)
            start, rows = time.perf_counter(), 0
            with browser.get(f"{site}/research/export?format={file_format}", stream=True) as response:
                for piece in response.iter_content(2**20):
                    rows += piece.count(b"\n")
                    peak = max(peak, sum(each.memory_info().rss for each in workers))
            assert rows >= edits
            job = f"Export by HTTP, {file_format} ({(peak - before) / 1e6:.0f} MB more memory)"
            show_rate(job, "rows", edits / (time.perf_counter() - start))
    show_rate("`germo export`, with its start", "rows", edits / seconds(germo, ["export"])[0])
    for command in (("backup", home / "site.zip"), ("restore", home / "site.zip", "--replace")):
        taken, memory = measured(*command)
        show(f"`germo {command[0]}`, {edits:,} edits ({memory:.0f} MB)", duration(taken))
