"""Building a corpus (thesis chapter 4): the articles' sentences, their items, then all that those refer to."""

import hashlib
import heapq
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import IO, Protocol

import msgspec
from xopen import xopen

from generator.corpus.articles import Skip, lines_of, pages_in, pages_of
from generator.corpus.crawl import ApiSupply, Crawl, PatientApi
from generator.corpus.folder import ENTITIES, FILES, ORIGIN, SPLITS, Line, Origin, split_of
from generator.corpus.scan import DumpSupply
from generator.corpus.shards import size_of
from generator.corpus.trimming import Detail, Trimmed
from generator.errors import InputError
from generator.folders import beside, staged
from generator.languages import Language, load_language
from generator.orders import Plan
from generator.processes import Pool, cores, dask_pool, local_pool
from generator.progress import Stage, Step, Watcher, unwatched
from generator.wikidata import vocabulary as wd
from generator.wikidata.api import Wikis
from generator.wikidata.client import Wikidata

# Below this, starting helpers takes longer than the scan.
_SMALL_DUMP_BYTES = 8 * 2**20


class Supply(Protocol):
    def fetch(self, wanted: Mapping[str, Detail], stage: Stage, watcher: Watcher) -> Iterator[Trimmed]:
        """Those that it has. It may add others that it knows will be needed."""


def build_corpus(plan: Plan, out: Path, wikis: Callable[[], Wikis], watcher: Watcher = unwatched) -> Origin:
    """`wikis` is asked only for what the plan has no dump of."""
    language, skipped = load_language(plan.language), Counter[Skip]()
    articles, entities = ([Path(name) for name in names] for names in (plan.articles, plan.entities))
    threads, crawl = plan.workers or cores(), Crawl(beside(out, "answers"), watcher)
    # Any wrong path is found now, and not hours in.
    dump_bytes = sum(map(size_of, entities))
    for path in articles:
        size_of(path)
    with staged(out, FILES, "corpus") as folder, _pool(plan, threads if dump_bytes > _SMALL_DUMP_BYTES else 1) as pool:
        supply: Supply
        if entities:
            supply = DumpSupply(entities, language.chain, pool, threads, folder.with_name("links"), skipped)
        else:
            supply = ApiSupply(Wikidata(PatientApi(wikis().wikidata, wikis().contact, crawl)), language.chain)
        if articles:
            found = lines_of(pages_in(articles, threads, skipped, watcher), language, plan.sentences, skipped)
            lines = heapq.nsmallest(plan.size, found, key=_lot) if plan.size else list(found)
        else:
            pages = pages_of(_wikipedia(wikis(), language, crawl), plan.size, watcher)
            lines = list(islice(lines_of(pages, language, plan.sentences, skipped), plan.size))
        with tempfile.TemporaryFile(dir=folder) as spool:
            heap = _Heap(spool)
            lines = _collect(lines, supply, heap, skipped, watcher)
            if not lines:
                why = ", ".join(f"{reason}: {count:,}" for reason, count in (+skipped).items()) or "there are no pages"
                raise InputError(f"No article has both a sentence and facts ({why}). Check the sources.")
            watcher(Step(Stage.WRITING))
            heap.write(folder / ENTITIES)
        reasons = {reason.value: count for reason, count in (+skipped).most_common()}
        origin = Origin(language.code, plan.sentences, _write_splits(lines, folder), len(heap.best), reasons)
        (folder / ORIGIN).write_bytes(msgspec.json.encode(origin) + b"\n")
    shutil.rmtree(crawl.answers, ignore_errors=True)
    return origin


def _pool(plan: Plan, width: int) -> AbstractContextManager[Pool]:
    return dask_pool(plan.scheduler) if plan.scheduler else local_pool(width)


def _wikipedia(wikis: Wikis, language: Language, crawl: Crawl) -> PatientApi:
    if not wikis.wikipedia:
        setting = f"GERMO_WIKIPEDIA_{language.code.upper().replace('-', '_')}_URL"
        raise InputError(f"GERMO_WIKIDATA_URL is set, so {setting} must be too. Or give dumps with --articles.")
    return PatientApi(wikis.wikipedia, wikis.contact, crawl)


def _lot(line: Line) -> bytes:
    """A larger sample holds a smaller one. The salt keeps the draw apart from the split."""
    return hashlib.sha256(f"sample {line.item}".encode()).digest()


class _Heap:
    """Trimmed entities on disk, and which copy of each is the fullest and latest."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._count = spool, 0
        self.best: dict[str, tuple[Detail, int, int]] = {}

    def add(self, entity: Trimmed) -> None:
        self._spool.write(entity.document + b"\n")
        key, copy = entity.merged_from or entity.id, (entity.detail, entity.revision, self._count)
        self.best[key] = max(copy, self.best.get(key, copy))
        self._count += 1

    def holds(self, key: str, detail: Detail) -> bool:
        return key in self.best and self.best[key][0] >= detail

    def write(self, path: Path) -> None:
        kept, separator = {place for *_, place in self.best.values()}, b"[\n"
        self._spool.seek(0)
        with xopen(path, "wb", compresslevel=2, threads=0) as file:
            for place, line in enumerate(self._spool):
                if place in kept:
                    file.write(separator + line[:-1])
                    separator = b",\n"
            file.write(b"\n]\n")


def _collect(
    lines: Sequence[Line], supply: Supply, heap: _Heap, skipped: Counter[Skip], watcher: Watcher
) -> list[Line]:
    """Fills the heap, and gives the lines whose items are in it."""
    items = {line.item: Detail.ITEM for line in lines}
    asked: dict[str, Detail] = {}
    outcomes: dict[str, str | Skip] = {}
    needs: dict[str, Detail] = {}
    for item in supply.fetch(items, Stage.ITEMS, watcher) if lines else ():
        fault = _fault(item)
        outcomes[item.merged_from or item.id] = fault or item.id
        if not fault:
            heap.add(item)
            _note(item.needs, needs)
    while wanted := {
        key: each for key, each in needs.items() if asked.get(key, 0) < each and not heap.holds(key, each)
    }:
        asked, needs = asked | wanted, {}
        for value in supply.fetch(wanted, Stage.VALUES, watcher):
            heap.add(value)
            _note(value.needs, needs)
    return list(_matched(lines, outcomes, skipped))


def _fault(item: Trimmed) -> Skip | None:
    if not wd.WIKIMEDIA_PAGES.isdisjoint(item.classes):
        return Skip.WIKIMEDIA_PAGE
    return None if item.has_statements else Skip.NO_FACTS


def _note(more: Mapping[str, Detail], needs: dict[str, Detail]) -> None:
    needs.update((key, detail) for key, detail in more.items() if detail > needs.get(key, 0))


def _matched(lines: Iterable[Line], outcomes: Mapping[str, str | Skip], skipped: Counter[Skip]) -> Iterator[Line]:
    """A merged item goes by the id of the one that it became."""
    seen = set()
    for line in lines:
        outcome = outcomes.get(line.item, Skip.NO_ENTITY)
        if isinstance(outcome, Skip) or outcome in seen:
            skipped[outcome if isinstance(outcome, Skip) else Skip.REPEATED] += 1
        else:
            seen.add(outcome)
            yield Line(outcome, line.sentence)


def _write_splits(lines: Iterable[Line], folder: Path) -> dict[str, int]:
    splits: dict[str, list[Line]] = {name: [] for name in SPLITS}
    # In the order of the draw, so that the first few hundred of a split are a fair sample of it.
    for line in sorted(lines, key=_lot):
        splits[split_of(line.item)].append(line)
    for name, own in splits.items():
        (folder / f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(own))
    return {name: len(own) for name, own in splits.items()}
