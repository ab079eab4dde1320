"""Sending a draft to the wiki at most once, whatever is clicked twice or lost on the way."""

import time
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum, auto

from sqlalchemy import update
from sqlalchemy.exc import IntegrityError

from generator.wikidata.api import RefusedError, UnavailableError
from webapp.database import Database
from webapp.publishing.wiki import Wiki
from webapp.tables import Publication, now

# Longer than the requests of one attempt can take.
_ATTEMPT_LIFETIME = timedelta(seconds=90)
_POLL_SECONDS, _POLLS = 0.2, 40


class State(StrEnum):
    SENDING = auto()
    # The answer was lost, so the page may or may not be there.
    UNKNOWN = auto()
    REFUSED = auto()
    PUBLISHED = auto()


@dataclass(frozen=True)
class Press:
    database: Database
    wiki: Wiki
    draft_id: str
    destination: str
    username: str
    edit_summary: str

    def settled(self, attempt: str) -> Publication | None:
        """The outcome that stands already, so that nothing must be sent: the page, or this very attempt's refusal."""
        for _ in range(_POLLS):
            last = self._last()
            if not last or last.state != State.SENDING or last.started < now() - _ATTEMPT_LIFETIME:
                break
            time.sleep(_POLL_SECONDS)
        else:
            return last
        if last and last.state in (State.SENDING, State.UNKNOWN):
            is_there = self.wiki.was_created_by(last.title, self.username, self.edit_summary)
            return self._record(State.PUBLISHED) if is_there else None
        return last if last and (last.state == State.PUBLISHED or last.attempt == attempt) else None

    def send(self, attempt: str, title: str, wikitext: str, language: str) -> Publication | None:
        """Raises what the wiki raises, after recording it."""
        if not self._claim(attempt, title):
            return self.settled(attempt)
        try:
            self.wiki.create(title, wikitext, self.edit_summary, language)
        except RefusedError as refusal:
            # An earlier attempt that timed out may have landed only now.
            if refusal.code == "articleexists" and self.wiki.was_created_by(title, self.username, self.edit_summary):
                return self._record(State.PUBLISHED)
            self._record(State.REFUSED, str(refusal))
            raise
        except UnavailableError:
            self._record(State.UNKNOWN)
            raise
        return self._record(State.PUBLISHED)

    def _claim(self, attempt: str, title: str) -> bool:
        claim = {"attempt": attempt, "title": title, "state": State.SENDING, "started": now(), "refusal": None}
        # While an unanswered edit may yet land, only the same title is safe: the wiki refuses the second one.
        is_over = (
            (Publication.state == State.REFUSED)
            | ((Publication.state == State.UNKNOWN) & (Publication.title == title))
            | ((Publication.state != State.PUBLISHED) & (Publication.started < now() - _ATTEMPT_LIFETIME))
        )
        try:
            with self.database.begin() as session:
                takeover = update(Publication).filter_by(**self._key).where(is_over, Publication.attempt != attempt)
                if not session.connection().execute(takeover.values(claim)).rowcount:
                    session.add(Publication(**self._key, **claim))
        except IntegrityError:
            return False
        return True

    def _record(self, state: State, refusal: str | None = None) -> Publication | None:
        with self.database.begin() as session:
            session.execute(update(Publication).filter_by(**self._key).values(state=state, refusal=refusal))
        return self._last()

    def _last(self) -> Publication | None:
        with self.database() as session:
            return session.get(Publication, self._key)

    @property
    def _key(self) -> dict[str, str]:
        return {"draft_id": self.draft_id, "destination": self.destination}
