"""One editor's drafts. Nothing here can reach anyone else's."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass

from sqlalchemy import select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, sessionmaker
from werkzeug.exceptions import BadRequest, Conflict, NotFound, RequestEntityTooLarge, UnprocessableEntity

import reuse_metrics
from reuse_metrics import Category, Reuse, Tile
from webapp.accounts.identity import current_editor, digest
from webapp.items.summaries import summary_in
from webapp.research.edits import record_revision
from webapp.services import services
from webapp.tables import Draft, Revision, StoredSummary
from webapp.translations import _

# Several times the longest first draft of an article.
MAX_TEXT_LENGTH = 100_000
PAGE_SIZE = 50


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
    database: sessionmaker[Session]
    editor: str

    def create(self, edit: Edit) -> Revision:
        def write(session: Session) -> Revision:
            revision = self._revision(session, secrets.token_hex(12), 1, edit, None)
            finished = 1 if edit.finished else None
            session.add(Draft(id=revision.draft_id, editor=self.editor, revision=1, finished_revision=finished))
            session.flush()
            return revision

        return self._once(edit, write, lambda earlier: (earlier.summary_id, earlier.number) == (edit.summary, 1))

    def revise(self, draft_id: str, base: int, edit: Edit) -> Revision:
        def write(session: Session) -> Revision:
            revision = self._revision(session, draft_id, base + 1, edit, self._read(session, draft_id))
            finished = revision.number if edit.finished else Draft.finished_revision
            advance = update(Draft).where(Draft.id == draft_id, Draft.revision == base)
            if not session.connection().execute(advance.values(revision=base + 1, finished_revision=finished)).rowcount:
                raise StaleRevision(session.scalars(select(Draft.revision).where(Draft.id == draft_id)).one())
            return revision

        return self._once(edit, write, lambda earlier: (earlier.draft_id, earlier.number) == (draft_id, base + 1))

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
        """The last revision of each draft, most recent first."""
        query = select(Revision).join(Draft).where(Draft.editor == self.editor, Revision.number == Draft.revision)
        with self.database() as session:
            return list(session.scalars(query.order_by(Revision.saved.desc())))

    def _read(self, session: Session, draft_id: str, number: int | None = None) -> Revision:
        query = select(Revision).join(Draft).where(Draft.id == draft_id, Draft.editor == self.editor)
        revision = session.scalar(query.where(Revision.number == (Draft.revision if number is None else number)))
        if not revision:
            raise NotFound(_("You have no such draft."))
        return revision

    def _once(self, edit: Edit, write: Callable[[Session], Revision], is_same: Callable[[Revision], bool]) -> Revision:
        """Write, unless this very request was written before; then give that revision again."""
        try:
            with self.database.begin() as session:
                session.add(revision := write(session))
                if revision.finished:
                    record_revision(session, self.editor, revision)
                return revision
        except (IntegrityError, StaleRevision):
            with self.database() as session:
                request = self._request(edit)
                earlier = session.scalar(select(Revision).where(Revision.request == request)) if request else None
            if not earlier:
                raise
            if (earlier.text, earlier.finished) == (edit.text, edit.finished) and is_same(earlier):
                return earlier
            raise UnprocessableEntity(_("This Idempotency-Key was used for a different write.")) from None

    def _request(self, edit: Edit) -> str | None:
        return digest(self.editor, edit.idempotency_key) if edit.idempotency_key else None

    def _revision(self, session: Session, draft_id: str, number: int, edit: Edit, last: Revision | None) -> Revision:
        if not edit.text.strip():
            raise BadRequest(_("The text is empty. Write something before you save."))
        if len(edit.text) > MAX_TEXT_LENGTH:
            raise RequestEntityTooLarge(_("The text is longer than %(limit)s characters.", limit=MAX_TEXT_LENGTH))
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
