"""All that is stored about one editor: reading it, moving it, withholding it and erasing it."""

from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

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
    Study,
)


def has_opted_out(session: Session, editor: str) -> bool:
    return session.get(OptOut, editor) is not None


def set_opt_out(session: Session, editor: str, *, is_out: bool) -> None:
    session.execute(delete(OptOut).filter_by(editor=editor))
    session.add_all([OptOut(editor=editor)] * is_out)
    session.execute(update(FinishedEdit).filter_by(editor=editor).values(withdrawn=is_out))


def hand_down(session: Session, anonymous: str, account: str) -> None:
    """What someone did before signing in becomes their account's. Having opted out as either, they stay out."""
    is_out = has_opted_out(session, anonymous) or has_opted_out(session, account)
    joined = session.scalars(select(Participant.study).filter_by(editor=account)).all()
    session.execute(update(Draft).filter_by(editor=anonymous).values(editor=account))
    session.execute(update(FinishedEdit).filter_by(editor=anonymous).values(editor=account))
    # Someone who took one study under both names counts once, with the account's answers.
    session.execute(delete(Participant).filter_by(editor=anonymous).where(Participant.study.in_(joined)))
    session.execute(update(Participant).filter_by(editor=anonymous).values(editor=account))
    set_opt_out(session, anonymous, is_out=False)
    set_opt_out(session, account, is_out=is_out)


def collect(session: Session, editor: str) -> dict[str, Any]:
    revisions = (
        select(Revision.draft_id, StoredSummary.language, StoredSummary.item, Revision.number, Revision.saved)
        .add_columns(Revision.text, Revision.finished, Revision.score, Revision.category)
        .join_from(Revision, Draft)
        .join_from(Revision, StoredSummary)
        .where(Draft.editor == editor)
        .order_by(Revision.saved)
    )
    answers = (
        select(Study.title, Participant.consented, Participant.experience)
        .add_columns(Assignment.position, Assignment.answers, Assignment.seconds)
        .join_from(Participant, Study)
        .join_from(Participant, Assignment)
        .where(Participant.editor == editor)
    )
    queries = {
        "account": select(Account.username, Account.role).filter_by(id=editor),
        "revisions": revisions,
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


def erase(session: Session, editor: str) -> None:
    drafts = select(Draft.id).filter_by(editor=editor)
    session.execute(delete(Publication).where(Publication.draft_id.in_(drafts)))
    session.execute(delete(Revision).where(Revision.draft_id.in_(drafts)))
    for table in (Draft, FinishedEdit, Participant, OptOut):
        session.execute(delete(table).filter_by(editor=editor))
    session.execute(delete(Account).filter_by(id=editor))
