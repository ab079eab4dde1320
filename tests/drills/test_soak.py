import random
import time
from statistics import median

from benchmarks.items import as_lines, person
from tests.drills.editors import Editors
from tests.services.site import Site

MINUTES = 10


def test_memory_stays_flat_for_ten_minutes(use_database, run, tmp_path, log):
    """Beside saving, editors open items of several sizes under new names, search and miss."""
    people = [person(number, (10, 10, 100, 300)[number % 4]) for number in range(1000)]
    (tmp_path / "items.jsonl").write_text(as_lines(people))
    run("import", tmp_path / "items.jsonl")
    dice, statuses = random.Random(1), []

    def browse(browser, url):
        item, code, name = dice.choice(people)["id"], dice.choice(("ar", "eo")), f"Nomo{dice.getrandbits(30)}"
        paths = [f"/{code}/{item}?name-{item}={name}", f"/api/v1/{code}/items/{item}", f"/search?q={name}", "/", "/no"]
        statuses.append(browser.get(url + dice.choice(paths), timeout=60).status_code)

    minutes = []
    with Site("--workers", "2", log=log) as site, Editors(site.url, pause=1.5, also=browse) as editors:
        workers = site.workers
        for _ in range(MINUTES):
            sizes = [time.sleep(3) or sum(each.memory_info().rss for each in workers) / 2e6 for _ in range(20)]
            minutes.append(round(median(sizes)))
    print(f"A worker's MB by the minute: {minutes}. {len(statuses):,} other requests.")
    editors.assert_every_receipt_is_stored_once()
    assert set(statuses) == {200, 404}
    assert minutes[-1] < 1.02 * minutes[2]
