"""Picking entities out of Wikidata's dump in two passes, in memory that does not grow with the dump.

The first pass finds the items, and notes on disk what lies above every place and taxon. So the second can take
their values together with whole chains, which would otherwise cost a pass for each link.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from generator.corpus.articles import Skip
from generator.corpus.shards import Shards
from generator.corpus.trimming import Detail, Trimmed, trim
from generator.errors import UNDECODABLE
from generator.processes import Pool
from generator.progress import Stage, Watcher
from generator.wikidata.dump import parse_entities, parse_entity
from generator.wikidata.facts import CHAIN_PROPERTIES

# An entity's own id comes before anything nested, so most lines are never parsed.
_OWN_ID = re.compile(rb'\{[^{]{0,300}?"id": ?"(\w+)"')
# P17 finds a parent taxon, and also a country, which is all that the top of a chain of places may have. With no quote
# in front, the search skips from one P to the next, at twice the speed of `in`.
_LINK = re.compile(rb'P1(?:7|31")')
_ITEM = re.compile(r"Q[0-9]{1,18}")
_BATCH_BYTES = 2**21
_LINKS_AT_ONCE = 2**20

_ChainClaims = msgspec.defstruct("_ChainClaims", [(each, list[msgspec.Raw], []) for each in CHAIN_PROPERTIES])
_ChainLink = msgspec.defstruct("_ChainLink", [("id", str), ("claims", _ChainClaims)])
_decode_link = msgspec.json.Decoder(_ChainLink).decode

# An entity's JSON, how much of it is wanted, and whether it may be a link of a chain.
Picked = tuple[bytes, Detail | None, bool]


class _Harvest(NamedTuple):
    entities: list[Trimmed]
    links: NDArray[np.int64]  # (n, 2): an item's number, and that of one above it or of its class
    damaged: int


class DumpSupply:
    def __init__(
        self,
        files: Sequence[Path],
        languages: Sequence[str],
        pool: Pool,
        threads: int,
        links: Path,
        skipped: Counter[Skip],
    ) -> None:
        """`links` is a scratch file."""
        self._shards = partial(Shards, files, "Wikidata's JSON dump or entity JSON", threads)
        self._languages, self._pool, self._links, self._skipped = languages, pool, links, skipped
        self._passes = 0

    def fetch(self, wanted: Mapping[str, Detail], stage: Stage, watcher: Watcher) -> Iterator[Trimmed]:
        self._passes += 1
        if self._passes > 2:
            return
        is_first, shards = self._passes == 1, self._shards()
        if not is_first:
            wanted = dict(wanted) | dict.fromkeys(self._above(wanted), Detail.VALUE)
        lines = shards.read(partial(_pick, wanted=wanted, with_chains=is_first), stage, watcher)
        with self._links.open("ab") as file:
            for harvest in self._pool.map(partial(_harvest, languages=self._languages), _batched(lines)):
                file.write(harvest.links.tobytes())
                if is_first:
                    self._skipped[Skip.DAMAGED] += harvest.damaged
                yield from harvest.entities
        # The second pass meets the same damaged lines.
        if is_first:
            self._skipped[Skip.DAMAGED] += shards.damaged

    def _above(self, wanted: Mapping[str, Detail]) -> Iterator[str]:
        values = (key for key, detail in wanted.items() if detail is Detail.VALUE and _ITEM.fullmatch(key))
        reached = level = np.unique(np.fromiter((int(key[1:]) for key in values), np.int64))
        while level.size:
            found = [level[:0]]
            with self._links.open("rb") as file:
                while (links := np.fromfile(file, np.int64, 2 * _LINKS_AT_ONCE).reshape(-1, 2)).size:
                    nearest = level[np.searchsorted(level, links[:, 0]) % level.size]
                    found.append(links[nearest == links[:, 0], 1])
            level = np.setdiff1d(np.concatenate(found), reached)
            reached = np.union1d(reached, level)
            yield from (f"Q{number}" for number in level.tolist())


def _pick(line: bytes, wanted: Mapping[str, Detail], *, with_chains: bool) -> Sequence[Picked] | None:
    if (own := _OWN_ID.match(line)) and line.endswith(b"}"):
        is_link = with_chains and bool(_LINK.search(line))
        detail = wanted.get(own[1].decode())
        return [(line, detail, is_link)] if detail or is_link else ()
    try:
        entities = list(parse_entities(line))
    except UNDECODABLE:
        return None
    return [
        (each.document, wanted.get(each.id) or wanted.get(each.merged_from or ""), with_chains) for each in entities
    ]


def _batched(lines: Iterable[Sequence[Picked]]) -> Iterator[list[Picked]]:
    batch, size = [], 0
    for picked in (each for line in lines for each in line):
        batch.append(picked)
        if (size := size + len(picked[0])) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _harvest(batch: list[Picked], languages: Sequence[str]) -> _Harvest:
    entities, links, damaged = [], [], 0
    for line, detail, is_link in batch:
        try:
            entity = parse_entity(line if detail else msgspec.json.encode(_decode_link(line)))
        except UNDECODABLE as error:
            # An entity with no statements is merely no link.
            if detail or not isinstance(error, msgspec.ValidationError):
                damaged += 1
            continue
        if detail:
            entities.append(trim(entity, detail, languages))
        if is_link and _ITEM.fullmatch(entity.id):
            above = (link for each in CHAIN_PROPERTIES for link in entity.linked(each))
            links += [(int(entity.id[1:]), int(link[1:])) for link in above if _ITEM.fullmatch(link)]
    return _Harvest(entities, np.array(links, np.int64), damaged)
