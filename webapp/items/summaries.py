"""Keeping the summary that an editor saw, exactly as shown."""

import zlib
from contextlib import suppress
from datetime import timedelta

import msgspec
from sqlalchemy import delete, exists, select
from sqlalchemy.exc import IntegrityError

from generator.summary import Summary
from webapp.accounts.identity import digest
from webapp.database import Database
from webapp.items.sheet import Sheet
from webapp.limits import CACHED_BYTES, ROW_BYTES, spend
from webapp.tables import Revision, StoredSummary, now

# Long enough for a page left open over a holiday.
UNUSED_LIFETIME = timedelta(days=30)
_DAY = timedelta(days=1)
# One in 256 new summaries clears out the old ones.
_SWEEPING_PREFIX = "00"


def keep(database: Database, summary: Summary, title: str, sheet: Sheet) -> StoredSummary:
    content, shown = msgspec.json.encode(summary), msgspec.json.encode(sheet)
    key = digest(content, title, shown)
    row = StoredSummary(
        id=key, item=summary.item, language=summary.language, model=summary.model, title=title, content=content
    )
    with database.begin() as session:
        if held := session.get(StoredSummary, key):
            if held.last_shown < now() - _DAY:
                held.last_shown = now()
            return row
    row.topic, row.cause = sheet.topic, summary.cause
    row.sheet, row.last_shown = zlib.compress(shown, 1), now()
    spend(CACHED_BYTES, ROW_BYTES + len(content) + len(row.sheet))
    # Losing a race to store the very same summary is no loss.
    with suppress(IntegrityError), database.begin() as session:
        session.add(row)
    if key.startswith(_SWEEPING_PREFIX):
        expire_unused(database)
    return row


def expire_unused(database: Database) -> None:
    is_used = exists().where(Revision.summary_id == StoredSummary.id)
    # A draft may take one up at this very moment. The next sweep clears the rest.
    with suppress(IntegrityError), database.begin() as session:
        session.execute(delete(StoredSummary).where(StoredSummary.last_shown < now() - UNUSED_LIFETIME, ~is_used))


def summary_in(row: StoredSummary) -> Summary:
    return msgspec.json.decode(row.content, type=Summary)


def sheet_of(database: Database, summary_id: str) -> Sheet:
    with database() as session:
        packed = session.scalars(select(StoredSummary.sheet).where(StoredSummary.id == summary_id)).one()
    return msgspec.json.decode(zlib.decompress(packed), type=Sheet)
