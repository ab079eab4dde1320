"""python -m benchmarks [--corpora FOLDER]"""

import random
import time
from pathlib import Path

import click
import psutil
import requests

from benchmarks.items import Document, as_lines, person
from benchmarks.timing import empty_home, germo, milliseconds, serving, show
from generator.model_folder import BUNDLED_MODELS
from generator.models import load_model
from generator.neural.device import use_one_thread
from generator.wikidata.facts import gather
from reuse_metrics import measure
from webapp.items.catalogue import Catalogue
from webapp.services import Services
from webapp.settings import Settings

_LANGUAGES = ("ar", "eo")
# Statements an item, and how many such items are timed. Each is timed once, so none has been seen before.
_SIZES = {10: 40, 1000: 15, 1500: 15, 15000: 3}


def time_sentences(people: dict[int, list[Document]]) -> None:
    use_one_thread()
    catalogue = Catalogue(Services.open(Settings.from_environment()).store, None)
    for code in _LANGUAGES:
        model = load_model(BUNDLED_MODELS / code, code)

        def write(items: list[Document]) -> None:
            summaries = model.summarise(list(gather(catalogue, [each["id"] for each in items]).values()))  # noqa: B023
            assert all(each.text for each in summaries)

        write(people[10][:1])
        for size, items in people.items():
            show(
                f"A sentence from the store, {code}, {size:,} statements",
                milliseconds(write, ([each] for each in items)),
            )
        show(f"{len(people[10])} sentences in one call, {code}", milliseconds(write, [people[10]] * 3))


def time_site(people: dict[int, list[Document]]) -> None:
    with serving() as (site, pid), requests.Session() as browser:
        for name, path in (("The page", "ar"), ("The API's item", "api/v1/eo/items")):
            for size, items in people.items():
                urls = (f"{site}/{path}/{each['id']}" for each in items)
                show(
                    f"{name}, {size:,} statements", milliseconds(lambda url: browser.get(url).raise_for_status(), urls)
                )
        summary = browser.get(f"{site}/api/v1/eo/items/Q615").json()["summary"]
        browser.headers["X-CSRFToken"] = browser.get(f"{site}/api/v1/session").json()["csrf_token"]
        draft = {"summary": summary["id"], "text": summary["text"] * 10, "finished": True}
        show(
            "Saving a draft",
            milliseconds(lambda url: browser.post(url, json=draft).raise_for_status(), [f"{site}/api/v1/drafts"] * 50),
        )
        memory = max(worker.memory_info().rss for worker in psutil.Process(pid).children())
        show("A worker's memory after all that", f"{memory / 1e6:.0f} MB")


def time_reuse() -> None:
    dice = random.Random(1)

    def text(tokens: int, vocabulary: int) -> str:
        return " ".join(f"w{dice.randrange(vocabulary)}" for _ in range(tokens))

    sentences = [text(20, 500) for _ in range(200)]
    pairs = {
        "a sentence against a paragraph": [(each, f"{each[:60]} {text(80, 500)}") for each in sentences],
        "2,000 by 2,000 tokens": [(text(2000, 12), text(2000, 12))] * 5,
        "2,000 by 2,000 tokens, all alike": [(text(2000, 1), text(2000, 1))] * 5,
    }
    for name, inputs in pairs.items():
        show(f"Reuse, {name}", milliseconds(lambda pair: measure(*pair), inputs))
    show("`germo --help`", milliseconds(germo, ["--help"] * 5))


@click.command()
@click.option(
    "--corpora", type=click.Path(path_type=Path, exists=True), help="A folder with ar/ and eo/, to time training."
)
def main(corpora: Path | None) -> None:
    """Print a Markdown table of medians."""
    with empty_home() as home:
        people = {size: [person(100 * size + each, size) for each in range(count)] for size, count in _SIZES.items()}
        (file := Path(home, "items.jsonl")).write_text(as_lines([each for group in people.values() for each in group]))
        germo("import", file)
        print("| Job | Median |\n| --- | --- |")
        time_sentences(people)
        time_site(people)
        time_reuse()
        for code in _LANGUAGES:
            if corpora:
                start = time.perf_counter()
                germo("train", corpora / code, "--lang", code, "--out", Path(home, code))
                show(f"Training the {code} model", f"{time.perf_counter() - start:.0f} s")


main()
