"""A participant's pages: consent, then one task at a time."""

import secrets
from contextlib import suppress
from datetime import timedelta
from itertools import groupby

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session
from werkzeug.exceptions import BadRequest, Conflict, NotFound

from generator.languages import load_language
from reuse_metrics import tokenize
from webapp.accounts.identity import current_editor
from webapp.accounts.privacy import has_opted_out
from webapp.drafts.desk import MAX_TEXT_LENGTH
from webapp.drafts.form import EditorForm
from webapp.limits import ROW_BYTES, WRITTEN_BYTES, spend, spend_on_reading
from webapp.research.edits import scored
from webapp.services import services
from webapp.studies.assignment import assign
from webapp.studies.tasks import EXPERIENCE, MAX_ADDED_FACTS, Kind, content_of
from webapp.tables import Assignment, EditTexts, FinishedEdit, Participant, Study, Task, now
from webapp.translations import _

blueprint = Blueprint("taking", __name__, url_prefix="/study/<study_id>")
_ASSIGNMENTS_BYTES = 20_000
_JOIN_ATTEMPTS = 20
# No task takes this long, so the participant was away. One such time would swamp a mean.
_BREAK = timedelta(minutes=20)


@blueprint.get("")
def page(study_id: str) -> ResponseReturnValue:
    with services().database.begin() as session:
        return _page(session, _study(session, study_id))


@blueprint.post("/join")
def join(study_id: str) -> ResponseReturnValue:
    if "consent" not in request.form or request.form.get("experience") not in EXPERIENCE:
        raise BadRequest(_("Please answer every question."))
    spend(WRITTEN_BYTES, _ASSIGNMENTS_BYTES)
    # Two people who join at once are given the same number, and one of them tries again.
    for _attempt in range(_JOIN_ATTEMPTS):
        with suppress(IntegrityError), services().database.turn_of(current_editor()) as session:
            study = _study(session, study_id)
            if not study.is_open or _participant(session, study):
                break
            _enrol(session, study, request.form["experience"])
    return redirect(url_for(".page", study_id=study_id), 303)


@blueprint.post("")
def answer(study_id: str) -> ResponseReturnValue:
    spend_on_reading(text := EditorForm.read(request.form).text[:MAX_TEXT_LENGTH])
    spend(WRITTEN_BYTES, ROW_BYTES + len(text.encode()))
    with services().database.turn_of(current_editor()) as session:
        study = _study(session, study_id)
        participant = _participant(session, study)
        if not participant or not study.is_open:
            raise BadRequest(_("This study is closed, or your session has ended."))
        assignment = _next(session, participant)
        # Any other position is a form that was sent twice, or from an old tab.
        if assignment and assignment.position == request.form.get("position", type=int):
            try:
                _record(session, study, assignment)
            except BadRequest as error:
                return _page(session, study, error.description), 400
        elif study.kind == Kind.EDITORS and not _is_stored(session, participant, EditorForm.read(request.form).text):
            raise Conflict(_("You have already answered this task, so this text was not stored."))
    return redirect(url_for(".page", study_id=study_id), 303)


def _study(session: Session, study_id: str) -> Study:
    study = session.get(Study, study_id)
    if not study or not study.language:
        raise NotFound(_("There is no such page."))
    g.content_language = study.language
    return study


def _participant(session: Session, study: Study) -> Participant | None:
    return session.scalar(select(Participant).filter_by(study=study.id, editor=current_editor()))


def _next(session: Session, participant: Participant) -> Assignment | None:
    waiting = select(Assignment).filter_by(participant_id=participant.id).where(Assignment.answers.is_(None))
    return session.scalar(waiting.order_by(Assignment.position).limit(1))


def _page(session: Session, study: Study, problem: str | None = None) -> str:
    participant = _participant(session, study)
    assignment = _next(session, participant) if participant and study.is_open else None
    shown = {"study": study, "language": load_language(study.language or "")}
    if not assignment:
        is_out = has_opted_out(session, current_editor())
        return render_template("studies/welcome.html", has_joined=bool(participant), has_opted_out=is_out, **shown)
    if not problem and _seconds(assignment) is None:
        assignment.shown = now()
    return render_template(
        "studies/task.html", position=assignment.position, task=content_of(assignment.task), problem=problem, **shown
    )


def _seconds(assignment: Assignment) -> float | None:
    spent = now() - assignment.shown if assignment.shown else _BREAK
    return round(spent.total_seconds(), 1) if spent < _BREAK else None


def _is_stored(session: Session, participant: Participant, text: str) -> bool:
    own = select(EditTexts.edited).join(FinishedEdit).filter_by(study=participant.study, editor=participant.editor)
    return text in session.scalars(own)


def _enrol(session: Session, study: Study, experience: str) -> None:
    number = session.scalar(select(func.coalesce(func.max(Participant.number) + 1, 0)).filter_by(study=study.id)) or 0
    participant = Participant(study=study.id, number=number, editor=current_editor(), experience=experience)
    tasks = session.scalars(select(Task).filter_by(study=study.id).order_by(Task.unit, Task.id))
    units = [list(unit) for __, unit in groupby(tasks, key=lambda task: task.unit)]
    own = assign(units, [unit[0].condition for unit in units], study.tasks_each, study.seed, number)
    session.add_all(Assignment(participant=participant, position=at, task=task) for at, task in enumerate(own, start=1))


def _record(session: Session, study: Study, assignment: Assignment) -> None:
    task, editor = content_of(assignment.task), assignment.participant.editor
    seconds, edits = _seconds(assignment), []
    if study.kind == Kind.EDITORS:
        text = EditorForm.read(request.form).text
        if not tokenize(text) or len(text) > MAX_TEXT_LENGTH:
            raise BadRequest(_("Please write up to three sentences."))
        about = {"language": study.language, "item": task.item, "topic": task.topic, "study": study.id}
        who = {"editor": editor, "withdrawn": has_opted_out(session, editor), "key": secrets.token_hex(12)}
        model = assignment.task.condition if task.wording else ""
        edits.append(scored(task.wording, text, model=model, seconds=seconds, **about, **who))
        answers = {} if edits[0].score is None else {"reuse": edits[0].score}
    else:
        answers = _ratings(study, len(task.facts))
    key = {"participant_id": assignment.participant_id, "position": assignment.position}
    unanswered = update(Assignment).filter_by(**key).where(Assignment.answers.is_(None))
    if session.connection().execute(unanswered.values(answers=answers, seconds=seconds)).rowcount:
        session.add_all(edits)


def _ratings(study: Study, facts: int) -> dict[str, float]:
    allowed = {"fluency": range(study.lowest, study.highest + 1)}
    if study.kind == Kind.READERS:
        allowed["appropriateness"] = range(2)
    else:
        allowed |= {
            f"{question}:{number}": range(2)
            for number in range(1, facts + 1)
            for question in ("present", "contradicted")
        }
        allowed["added"] = range(MAX_ADDED_FACTS + 1)
    # An unticked box is not sent.
    answers = {name: request.form.get(name, 0 if name.startswith("contradicted") else -1, type=int) for name in allowed}
    if any(answers[name] not in allowed[name] for name in allowed):
        raise BadRequest(_("Please answer every question."))
    return dict(answers)
