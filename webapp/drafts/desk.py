"""One editor's drafts. Nothing here can reach anyone else's."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass

from sqlalchemy import Integer, bindparam, func, insert, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, defer
from werkzeug.exceptions import BadRequest, Conflict, NotFound, RequestEntityTooLarge, UnprocessableEntity

import reuse_metrics
from reuse_metrics import Category, Reuse, Tile
from webapp.accounts.identity import current_editor, digest
from webapp.database import Database
from webapp.items.summaries import summary_in
from webapp.limits import REQUESTS, ROW_BYTES, WRITTEN_BYTES, spend, spend_on_reading
from webapp.research.edits import record_revision
from webapp.services import services
from webapp.tables import Draft, Revision, StoredSummary, now
from webapp.translations import _

# Several times the longest first draft of an article.
MAX_TEXT_LENGTH = 100_000
PAGE_SIZE = 50
_MAX_LISTED, _LISTED_A_REQUEST = 2000, 100
# Built once: that takes as long as running them, and every save does.
_OWN_REVISION = (
    select(Revision)
    .join(Draft)
    .where(Draft.id == bindparam("draft"), Draft.editor == bindparam("editor"))
    .where(Revision.number == func.coalesce(bindparam("number", type_=Integer), Draft.revision))
)
_APPEND, _COLUMNS = insert(Revision), Revision.__table__.columns.keys()
_ADVANCE = (
    update(Draft)
    .where(Draft.id == bindparam("draft"), Draft.editor == bindparam("owner"), Draft.revision == bindparam("base"))
    .values(revision=Draft.revision + 1)
    .values(finished_revision=func.coalesce(bindparam("finished", type_=Integer), Draft.finished_revision))
)


@dataclass(frozen=True)
class Edit:
    """A revision that leaves out the summary or the wording keeps the last one's."""

    text: str
    finished: bool
    summary: str | None = None
    wording: int | None = None
    idempotency_key: str | None = None
    keeps_wording: bool = True


class StaleRevision(Conflict):
    def __init__(self, current: int) -> None:
        super().__init__(_("This draft has been saved from somewhere else since you opened it."))
        self.current = current


@dataclass(frozen=True)
class Desk:
    database: Database
    editor: str

    def create(self, edit: Edit) -> Revision:
        draft_id = secrets.token_hex(12)

        def claim(session: Session) -> None:
            finished = 1 if edit.finished else None
            session.add(Draft(id=draft_id, editor=self.editor, revision=1, finished_revision=finished))
            session.flush()

        return self._once(edit, draft_id, None, claim)

    def revise(self, draft_id: str, base: int, edit: Edit) -> Revision:
        def claim(session: Session) -> None:
            finished = base + 1 if edit.finished else None
            advance = {"draft": draft_id, "owner": self.editor, "base": base, "finished": finished}
            if not session.connection().execute(_ADVANCE, advance).rowcount:
                raise StaleRevision(self._read(session, draft_id).number)

        return self._once(edit, draft_id, base, claim)

    def restore(self, draft_id: str, number: int) -> Revision:
        """An earlier revision again, as the newest. History only grows."""
        old = self.open(draft_id, number)
        edit = Edit(old.text, False, old.summary_id, old.wording, keeps_wording=False)
        return self.revise(draft_id, self.open(draft_id).number, edit)

    def open(self, draft_id: str, number: int | None = None) -> Revision:
        """By default the last revision."""
        with self.database() as session:
            return self._read(session, draft_id, number)

    def history(self, draft_id: str, before: int) -> list[Revision]:
        with self.database() as session:
            self._read(session, draft_id)
            query = select(Revision).where(Revision.draft_id == draft_id, Revision.number < before)
            return list(session.scalars(query.order_by(Revision.number.desc()).limit(PAGE_SIZE)))

    def latest(self) -> list[Revision]:
        """The last revision of each draft, without its text, most recent first."""
        query = select(Revision).join(Draft).where(Draft.editor == self.editor, Revision.number == Draft.revision)
        query = query.options(defer(Revision.text)).order_by(Revision.saved.desc()).limit(_MAX_LISTED)
        with self.database() as session:
            revisions = list(session.scalars(query))
        spend(REQUESTS, len(revisions) // _LISTED_A_REQUEST)
        return revisions

    def _read(self, session: Session, draft_id: str, number: int | None = None) -> Revision:
        revision = session.scalar(_OWN_REVISION, {"draft": draft_id, "editor": self.editor, "number": number})
        if not revision:
            raise NotFound(_("You have no such draft."))
        return revision

    def _once(self, edit: Edit, draft_id: str, base: int | None, claim: Callable[[Session], None]) -> Revision:
        """Write, unless this very request was written before; then give that revision. A new draft has no base."""
        if not edit.text.strip():
            raise BadRequest(_("The text is empty. Write something before you save."))
        if len(edit.text) > MAX_TEXT_LENGTH:
            raise RequestEntityTooLarge(_("The text is longer than %(limit)s characters.", limit=MAX_TEXT_LENGTH))
        spend_on_reading(edit.text)
        number = (base or 0) + 1
        try:
            with self.database() as session:
                last = None if base is None else self._read(session, draft_id)
                revision = self._revision(session, draft_id, number, edit, last)
            if last and last.number != base:
                raise StaleRevision(last.number)
            # A finished text is kept a second time, for research.
            spend(WRITTEN_BYTES, (ROW_BYTES + len(edit.text.encode())) * (1 + edit.finished))
            # An autosave is held in order by its draft's row. A lock as well would cost MariaDB a third of its saves.
            editors = [] if last and not edit.finished else [self.editor]
            with self.database.turn_of(*editors) as session:
                claim(session)
                session.connection().execute(_APPEND, {name: getattr(revision, name) for name in _COLUMNS})
                if revision.finished:
                    record_revision(session, self.editor, revision)
            return revision
        except (IntegrityError, StaleRevision):
            with self.database() as session:
                request = self._request(edit)
                earlier = session.scalar(select(Revision).where(Revision.request == request)) if request else None
            if not earlier:
                raise
            is_same = earlier.summary_id == edit.summary if base is None else earlier.draft_id == draft_id
            if is_same and (earlier.text, earlier.finished, earlier.number) == (edit.text, edit.finished, number):
                return earlier
            raise UnprocessableEntity(_("This Idempotency-Key was used for a different write.")) from None

    def _request(self, edit: Edit) -> str | None:
        return digest(self.editor, edit.idempotency_key) if edit.idempotency_key else None

    def _revision(self, session: Session, draft_id: str, number: int, edit: Edit, last: Revision | None) -> Revision:
        summary = session.get(StoredSummary, edit.summary or (last.summary_id if last else ""))
        if not summary:
            raise NotFound(_("This sentence is no longer stored. Open the item again."))
        if last and summary.language != last.summary.language:
            raise BadRequest(_("A draft stays in its language."))
        is_kept = edit.keeps_wording and edit.wording is None
        wording = last.wording if last and last.summary is summary and is_kept else edit.wording
        generated = sentence_of(summary, wording)
        reuse = reuse_metrics.measure(generated, edit.text) if generated else None
        return Revision(
            draft_id=draft_id,
            number=number,
            summary=summary,
            summary_id=summary.id,
            saved=now(),
            text=edit.text,
            finished=edit.finished,
            wording=wording,
            score=reuse.score if reuse else None,
            category=reuse.category.value if reuse else None,
            tiles=[asdict(tile) for tile in reuse.tiles] if reuse else [],
            method=reuse_metrics.METHOD_VERSION,
            request=self._request(edit),
        )


def current_desk() -> Desk:
    return Desk(services().database, current_editor())


def sentence_of(summary: StoredSummary, wording: int | None) -> str | None:
    """What reuse is measured against: the wording taken, else the first. None if the generator declined."""
    wordings = summary_in(summary).wordings
    if wording is not None and wording not in range(len(wordings)):
        raise BadRequest(_("The sentence has no such wording."))
    return wordings[wording or 0].text if wordings else None


def reuse_of(revision: Revision) -> Reuse | None:
    if revision.score is None or revision.category is None:
        return None
    return Reuse(revision.score, Category(revision.category), tuple(Tile(**tile) for tile in revision.tiles))
