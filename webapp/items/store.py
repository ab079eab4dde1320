"""The local store of entities: what was imported, and the cache of Wikidata."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import BindParameter, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from generator.wikidata.entities import Entity, Term, first_term
from generator.wikidata.sources import reconcile
from reuse_metrics.tokens import without_marks
from webapp.database import Database
from webapp.items.kinds import kind_of
from webapp.tables import MAX_CODE_LENGTH, Label, Merge, StoredEntity, now

_T = TypeVar("_T")
# By the id asked for: the id that the entity now has, and its best label.
Labels = dict[str, tuple[str, Term | None]]
# Built once: with a hundred ids, that takes longer than running them.
_IDS: BindParameter[list[str]] = bindparam("ids", expanding=True)
_MERGES = select(Merge.source, Merge.target).where(Merge.source.in_(_IDS))
_ENTITIES = select(StoredEntity.id, StoredEntity.document, StoredEntity.fetched).where(StoredEntity.id.in_(_IDS))
_LABELS = select(Label.entity, Label.language, Label.text).where(
    Label.entity.in_(_IDS), Label.language.in_(bindparam("languages", expanding=True))
)


class Held(NamedTuple):
    # None if Wikidata has no such entity.
    entity: Entity | None
    fetched: datetime | None


def search_key(text: str) -> str:
    """A name less case, accents, hamza and vowel marks, which people leave out when they search."""
    folded = without_marks(text).casefold()
    if not folded.isascii():
        folded = "".join(each for each in unicodedata.normalize("NFKD", folded) if not unicodedata.combining(each))
    return " ".join(folded.split())[:100]


def chunks(things: Iterable[_T], size: int = 500) -> Iterator[list[_T]]:
    """By default, well within every database's limit on a statement's parameters."""
    remaining = iter(things)
    while chunk := list(islice(remaining, size)):
        yield chunk


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entities(self, ids: Collection[str]) -> dict[str, Held]:
        with self._database() as session:
            targets = _targets(session, ids)
            held = _load(session, set(targets.values()))
        return {asked: held[target] for asked, target in targets.items() if target in held}

    def labels(self, ids: Collection[str], languages: Sequence[str]) -> Labels:
        terms: dict[str, dict[str, Term]] = {}
        with self._database() as session:
            targets = _targets(session, ids)
            for chunk in chunks(set(targets.values())):
                for entity, code, text in session.connection().execute(_LABELS, {"ids": chunk, "languages": languages}):
                    terms.setdefault(entity, {})[code] = Term(code, text)
        return {asked: (key, first_term(terms[key], languages)) for asked, key in targets.items() if key in terms}

    def search(self, text: str, languages: Sequence[str], limit: int) -> list[str]:
        """Items with a label that begins with the text."""
        key = search_key(text)
        query = (
            select(Label.entity)
            .where(Label.search_key >= key, Label.search_key < f"{key}\U0010ffff")
            .where(Label.language.in_(languages), Label.entity.startswith("Q"))
            .order_by(Label.search_key)
            .limit(limit * len(languages))
        )
        with self._database() as session:
            return list(dict.fromkeys(session.scalars(query)))[:limit]

    def item_ids(self) -> list[str]:
        query = select(StoredEntity.id).where(StoredEntity.id.startswith("Q"), StoredEntity.document.is_not(None))
        with self._database() as session:
            return list(session.scalars(query))

    def without_article(self, kind: str, wiki: str, limit: int) -> list[Entity]:
        query = (
            select(StoredEntity.document)
            .where(StoredEntity.kind == kind, ~StoredEntity.sites.contains(f" {wiki} "))
            .order_by(StoredEntity.coverage.desc())
        )
        with self._database() as session:
            return [Entity(document) for document in session.scalars(query.limit(limit)) if document]

    def put(self, entities: Iterable[Entity]) -> Counter[str]:
        """Import all or none. Counts those that were "new", "updated", or "kept" because a better copy is here."""
        outcomes = Counter[str]()
        with self._database.begin() as session:
            for chunk in chunks(entities):
                held = {key: each.entity for key, each in _load(session, {entity.id for entity in chunk}).items()}
                changed = {}
                for entity in chunk:
                    earlier = held.get(entity.id)
                    best = held[entity.id] = reconcile(earlier, entity)
                    outcomes["new" if not earlier else "kept" if best is earlier else "updated"] += 1
                    if best is not earlier:
                        changed[best.id] = Held(best, now() if best.revision or best.descriptions else None)
                    if entity.merged_from:
                        session.merge(Merge(source=entity.merged_from, target=entity.id))
                _replace(session, changed)
        return outcomes

    def cache(self, asked: Sequence[str], found: Mapping[str, Entity]) -> dict[str, Held]:
        """Keep Wikidata's answer. What was imported under an id that Wikidata lacks stays."""
        # A worker that cached the same entities at the same moment has done the work.
        with suppress(IntegrityError), self._database.begin() as session:
            absent = _load(session, [key for key in asked if key not in found])
            kept = {key: each.entity for key, each in absent.items() if each.entity and not each.entity.revision}
            held = {key: Held(found.get(key) or kept.get(key), now()) for key in asked}
            _note_merges(session, asked, found)
            _replace(session, {each.entity.id if each.entity else key: each for key, each in held.items()})
        return held

    def forget(self, entity_id: str) -> None:
        """Mark a copy as outdated. It still serves while Wikidata does not answer."""
        with self._database.begin() as session:
            session.execute(update(StoredEntity).filter_by(id=entity_id).values(fetched=None, kind=None))

    def cache_labels(self, asked: Sequence[str], found: Mapping[str, Entity], languages: Sequence[str]) -> None:
        """A missing label is kept as an empty one, so that it is not asked for again."""
        terms = {entity.id: {term.language: term.value for term in entity.labels.values()} for entity in found.values()}
        terms |= {key: {} for key in asked if key not in found}
        rows = [_label_row(key, code, own.get(code, "")) for key, own in terms.items() for code in languages]
        with suppress(IntegrityError), self._database.begin() as session:
            _note_merges(session, asked, found)
            session.execute(delete(Label).where(Label.entity.in_(terms), Label.language.in_(languages)))
            session.connection().execute(insert(Label), rows)


def _note_merges(session: Session, asked: Sequence[str], found: Mapping[str, Entity]) -> None:
    # A merge can be undone.
    session.execute(delete(Merge).where(Merge.source.in_(asked)))
    session.add_all(Merge(source=key, target=entity.id) for key, entity in found.items() if key != entity.id)


def _replace(session: Session, held: Mapping[str, Held]) -> None:
    connection = session.connection()
    connection.execute(delete(StoredEntity).where(StoredEntity.id.in_(held)))
    connection.execute(delete(Label).where(Label.entity.in_(held)))
    labels = [
        _label_row(key, code, text)
        for key, (entity, _) in held.items()
        if entity
        for code, text in {term.language: term.value for term in entity.labels.values()}.items()
        if len(code) <= MAX_CODE_LENGTH
    ]
    for table, rows in ((StoredEntity, [_entity_row(*each) for each in held.items()]), (Label, labels)):
        if rows:
            connection.execute(insert(table), rows)


def _entity_row(key: str, held: Held) -> dict[str, Any]:
    entity, fetched = held
    sites = entity.sitelinks if entity else {}
    return {
        "id": key,
        "document": entity.document if entity else None,
        "fetched": fetched,
        # A fragment's sitelinks are not all there, so it cannot be known to lack an article.
        "kind": kind_of(entity) if entity and fetched else None,
        "coverage": len(sites),
        "sites": f" {' '.join(sites)} ",
    }


def _label_row(key: str, code: str, text: str) -> dict[str, str]:
    return {"entity": key, "language": code, "text": text, "search_key": search_key(text)}


def _targets(session: Session, ids: Collection[str]) -> dict[str, str]:
    targets = {each: each for each in ids}
    for chunk in chunks(ids):
        targets.update(session.connection().execute(_MERGES, {"ids": chunk}).all())
    return targets


def _load(session: Session, ids: Collection[str]) -> dict[str, Held]:
    rows = (row for chunk in chunks(ids) for row in session.connection().execute(_ENTITIES, {"ids": chunk}))
    return {key: Held(Entity(document) if document else None, fetched) for key, document, fetched in rows}
