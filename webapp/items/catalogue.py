"""Every entity that one request can know: Wikidata's if it is live, then the store's, then the samples."""

import time
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from werkzeug.exceptions import TooManyRequests

from generator.languages import language_codes, load_language
from generator.wikidata.api import UnavailableError
from generator.wikidata.client import BATCH_SIZE, Wikidata
from generator.wikidata.entities import Entity
from webapp.items.live import PATIENCE_SECONDS, LiveWikidata
from webapp.items.samples import sample_entities
from webapp.items.store import Held, Labels, Store, chunks, search_key
from webapp.limits import CACHED_BYTES, ROW_BYTES, SPARE_WIKI_REQUESTS, WIKI_REQUESTS, Allowance, spend
from webapp.tables import now

_Question = TypeVar("_Question")
_Answer = TypeVar("_Answer")
# An id that Wikidata lacks may be issued any minute.
_LIFETIME, _LIFETIME_OF_ABSENCE = timedelta(days=14), timedelta(minutes=30)
# An entity and its labels take about a quarter of the room of its JSON.
_PACKING = 4


class Catalogue:
    def __init__(
        self, store: Store, live: LiveWikidata | None, *, refresh: bool = False, patience: float = PATIENCE_SECONDS
    ) -> None:
        self._store, self._live = store, live
        self._deadline = time.monotonic() + patience
        self._stale_before = now() if refresh else now() - _LIFETIME
        self.requests = 0
        # Why Wikidata could not be asked. After one failure it is not tried again, so that no page waits twice.
        self.failure: str | None = None
        # Set with it if the visitor has asked too much.
        self.excess: TooManyRequests | None = None
        # When each entity given out was read from Wikidata or imported.
        self.fetched: dict[str, datetime | None] = {}

    def ask(
        self,
        question: Callable[[Wikidata, _Question], _Answer],
        batches: Sequence[_Question],
        allowance: Allowance = WIKI_REQUESTS,
    ) -> list[_Answer]:
        """An answer for each batch, or none at all."""
        if not self._live or self.failure or not batches:
            return []
        self.requests += len(batches)
        try:
            spend(allowance, len(batches))
            return self._live.ask(question, batches, self._deadline)
        except TooManyRequests as error:
            self.failure, self.excess = error.name, error
        except UnavailableError as error:
            self.failure = str(error)
        return []

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        held = self._store.entities(ids)
        batches = list(chunks(sorted(each for each in ids if self._is_stale(held.get(each))), BATCH_SIZE))
        for batch, found in zip(batches, self.ask(Wikidata.entities, batches), strict=False):
            new = (found.get(key) for key in batch if key not in held)
            spend(CACHED_BYTES, sum(ROW_BYTES + (len(each.document) / _PACKING if each else 0) for each in new))
            held |= self._store.cache(batch, found)
        self.fetched |= {each.entity.id: each.fetched for each in held.values() if each.entity}
        stored, samples = {key: each.entity for key, each in held.items() if each.entity}, sample_entities()
        # A corpus holds many entities as no more than a label, which is no reason to hide a sample's facts.
        shells = {key for key, entity in stored.items() if not entity.properties and not held[key].fetched}
        return stored | {
            key: samples[key]
            for key in ids
            if key in samples and (key not in stored or (key in shells and samples[key].properties))
        }

    def labels(
        self, ids: Sequence[str], languages: Sequence[str], *, requests: int = 0, refresh: bool = False
    ) -> Labels:
        """Those that are not held are fetched in order, as far as `requests` go. An id left out is still unknown."""
        labels = self._store.labels(ids, languages)
        batches = list(chunks((each for each in ids if refresh or each not in labels), BATCH_SIZE))[: max(requests, 0)]
        # In every language at once, as the fallbacks that they share would make an id look known to all.
        wanted = sorted({each for code in language_codes() for each in load_language(code).chain})
        answers = self.ask(lambda wikidata, batch: wikidata.entities(batch, wanted), batches, SPARE_WIKI_REQUESTS)
        for batch, found in zip(batches, answers, strict=False):
            spend(CACHED_BYTES, ROW_BYTES * sum(key not in labels for key in batch))
            self._store.cache_labels(batch, found, wanted)
            labels |= self._store.labels(batch, languages)
        samples = sample_entities()
        return {key: (key, samples[key].label(languages)) for key in ids if key in samples} | labels

    def search(self, text: str, languages: Sequence[str], limit: int) -> list[Entity]:
        """Among what is held here."""
        key = search_key(text)
        samples = {
            entity.id: entity
            for entity in sample_entities().values()
            if entity.descriptions and any(key in search_key(term.value) for term in entity.labels.values())
        }
        held = self._store.entities(self._store.search(text, languages, limit))
        return (
            list((samples | {each.entity.id: each.entity for each in held.values() if each.entity}).values())
            if key
            else []
        )

    def _is_stale(self, held: Held | None) -> bool:
        if not held or not held.fetched:
            return True
        return held.fetched < self._stale_before or (not held.entity and held.fetched < now() - _LIFETIME_OF_ABSENCE)


def is_sample(entity: Entity) -> bool:
    sample = sample_entities().get(entity.id)
    return bool(sample and sample.document is entity.document)
