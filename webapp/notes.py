"""Small things that every worker should know for a while."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.exc import IntegrityError

from webapp.database import Database
from webapp.tables import Note, now


@dataclass(frozen=True)
class Notes:
    database: Database

    def read(self, name: str) -> tuple[bytes | None, bool]:
        """The content, and whether it still holds."""
        with self.database() as session:
            note = session.get(Note, name)
        return (note.content, note.until > now()) if note else (None, False)

    def write(self, name: str, content: bytes, seconds: float) -> None:
        # Another worker that noted it at the same moment knew the same.
        with suppress(IntegrityError), self.database.begin() as session:
            session.merge(Note(name=name, content=content, until=now() + timedelta(seconds=seconds)))
