"""All that is stored about one editor: reading it, moving it, withholding it and erasing it."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from webapp.database import Database
from webapp.tables import (
    Account,
    Assignment,
    Draft,
    EditTexts,
    FinishedEdit,
    OptOut,
    Participant,
    Publication,
    Revision,
    StoredSummary,
)

_REVISIONS_AT_ONCE = 50


def has_opted_out(session: Session, editor: str) -> bool:
    return session.get(OptOut, editor) is not None


def set_opt_out(database: Database, editor: str, *, is_out: bool) -> None:
    with database.turn_of(editor) as session:
        _withhold(session, editor, is_out=is_out)


def hand_down(database: Database, anonymous: str, account: str) -> None:
    """What someone did before signing in becomes their account's. Having opted out as either, they stay out."""
    with database.turn_of(anonymous, account) as session:
        is_out = has_opted_out(session, anonymous) or has_opted_out(session, account)
        _drop_second_participations(session, anonymous, account)
        for table in (Draft, FinishedEdit, Participant):
            session.execute(update(table).filter_by(editor=anonymous).values(editor=account))
        _withhold(session, anonymous, is_out=False)
        _withhold(session, account, is_out=is_out)


def _withhold(session: Session, editor: str, *, is_out: bool) -> None:
    session.execute(delete(OptOut).filter_by(editor=editor))
    session.add_all([OptOut(editor=editor)] * is_out)
    session.execute(update(FinishedEdit).filter_by(editor=editor).values(withdrawn=is_out))


def _drop_second_participations(session: Session, *editors: str) -> None:
    """Someone who took one study under two names counts once, under the one that got further."""
    progress = (
        select(Participant.study, Participant.editor)
        .join(Assignment)
        .where(Participant.editor.in_(editors))
        .group_by(Participant.study, Participant.editor)
        .order_by(func.count(Assignment.answers).desc())
    )
    kept: dict[str, str] = {}
    for study, editor in session.execute(progress).all():
        if kept.setdefault(study, editor) != editor:
            for table in (FinishedEdit, Participant):
                session.execute(delete(table).filter_by(study=study, editor=editor))


def collect(session: Session, editor: str) -> dict[str, Any]:
    """All but the revisions."""
    answers = (
        select(Participant.study, Participant.consented, Participant.experience)
        .add_columns(Assignment.position, Assignment.answers, Assignment.seconds)
        .join_from(Participant, Assignment)
        .where(Participant.editor == editor)
    )
    queries = {
        "account": select(Account.username, Account.role).filter_by(id=editor),
        "publications": select(Publication.draft_id, Publication.title, Publication.state)
        .join(Draft)
        .filter_by(editor=editor),
        "study_answers": answers,
        "study_texts": select(FinishedEdit.item, EditTexts.generated, EditTexts.edited)
        .join(EditTexts)
        .where(FinishedEdit.editor == editor, FinishedEdit.study.is_not(None)),
    }
    found = {name: [row._asdict() for row in session.execute(query)] for name, query in queries.items()}
    return {"opted_out": has_opted_out(session, editor), **found}


def collect_revisions(database: Database, editor: str) -> Iterator[dict[str, Any]]:
    """Read a few at a time, with no connection held in between: they may be many, and their reader slow."""
    query = (
        select(Revision.draft_id, StoredSummary.language, StoredSummary.item, Revision.number, Revision.saved)
        .add_columns(Revision.text, Revision.finished, Revision.score, Revision.category)
        .join_from(Revision, StoredSummary)
        .order_by(Revision.number)
    )
    with database() as session:
        drafts = session.execute(
            select(Draft.id, Draft.revision).filter_by(editor=editor).order_by(Draft.created)
        ).all()
    for draft, last in drafts:
        for first in range(1, last + 1, _REVISIONS_AT_ONCE):
            is_due = Revision.draft_id == draft, Revision.number.between(first, first + _REVISIONS_AT_ONCE - 1)
            with database() as session:
                rows = session.execute(query.where(*is_due)).all()
            yield from (row._asdict() for row in rows)


def erase(database: Database, editor: str) -> None:
    drafts = select(Draft.id).filter_by(editor=editor)
    with database.turn_of(editor) as session:
        # An autosave that is under way is waited for.
        session.execute(drafts.with_for_update())
        session.execute(delete(Publication).where(Publication.draft_id.in_(drafts)))
        session.execute(delete(Revision).where(Revision.draft_id.in_(drafts)))
        for table in (Draft, FinishedEdit, Participant, OptOut):
            session.execute(delete(table).filter_by(editor=editor))
        session.execute(delete(Account).filter_by(id=editor))
    database.empty_journal()
