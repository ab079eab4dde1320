"""Ratings and edit pairs that were collected elsewhere. A file becomes a closed study, whole or not at all."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize

import msgspec

from generator.errors import InputError
from generator.summary import Wording
from generator.wikidata.topics import Topic
from reuse_metrics import tokenize
from webapp.accounts.identity import digest
from webapp.database import Database
from webapp.drafts.desk import MAX_TEXT_LENGTH
from webapp.research.edits import scored
from webapp.research.spreadsheets import read_rows
from webapp.studies.tasks import MAX_ADDED_FACTS, Content, Kind
from webapp.tables import Assignment, FinishedEdit, Participant, Study, Task

RATINGS = ("language", "participant", "task", "source", "criterion", "value")
PAIRS = ("generated", "edited")
_CRITERION = re.compile(r"fluency|appropriateness|added|reuse|(present|contradicted):\d{1,3}")
_HIGHEST = {"fluency": 10, "added": MAX_ADDED_FACTS}
_WORDS = {"yes": 1, "no": 0, "true": 1, "false": 0, "jes": 1, "ne": 0, "نعم": 1, "لا": 0}
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]{2,8})?")

Rows = Sequence[tuple[int, dict[str, str]]]


class _BadRowError(Exception):
    """Its arguments are the line and what is wrong."""


def upload(database: Database, data: bytes, name: str) -> tuple[Study, int]:
    """Gives the study and the number of rows."""
    rows = list(read_rows(data, name, RATINGS, PAIRS))
    study = Study(id=secrets.token_hex(10), title=name[:200], kind=Kind.UPLOAD, is_open=False)
    # Names in the file may be real ones. Hashed with a salt that is not kept, they cannot be guessed back.
    salt = secrets.token_hex(16)
    try:
        made = _ratings(study, rows, salt) if set(RATINGS) <= rows[0][1].keys() else _pairs(study, rows, salt)
    except _BadRowError as error:
        raise InputError("{}, line {}: {}. Nothing was imported.".format(name, *error.args)) from error
    with database.begin() as session:
        session.add(study)
        session.flush()
        session.add_all(made)
    return study, len(rows)


def _ratings(study: Study, rows: Rows, salt: str) -> list[Assignment]:
    tasks: dict[tuple[str, str], Task] = {}
    people: dict[str, Participant] = {}
    assignments: dict[tuple[str, str, str], Assignment] = {}
    for line, row in rows:
        cells = [" ".join(normalize("NFKC", row[column]).split()).casefold() for column in RATINGS]
        if empty := next((column for column, cell in zip(RATINGS, cells, strict=True) if not cell), None):
            raise _BadRowError(line, f"{empty} is empty")
        _, person, number, source, criterion, value = cells
        language = _language(line, row)
        if (language, number) not in tasks:
            about = {"unit": len(tasks), "language": language, "condition": source[:64]}
            tasks[language, number] = Task(
                study=study.id, content=msgspec.json.encode(Content(number=row["task"].strip())), **about
            )
        task = tasks[language, number]
        if task.condition != source[:64]:
            raise _BadRowError(line, f"task {number[:20]} had the source {task.condition!r} before")
        if person not in people:
            people[person] = Participant(study=study.id, number=len(people), editor=digest(salt, person), experience="")
        if (key := (person, language, number)) not in assignments:
            assignments[key] = Assignment(participant=people[person], position=len(assignments), task=task, answers={})
        answers = assignments[key].answers or {}
        if criterion in answers:
            raise _BadRowError(line, f"this participant has already given task {number[:20]} a {criterion} rating")
        assignments[key].answers = answers | {criterion: _value(line, criterion, value)}
    return list(assignments.values())


def _value(line: int, criterion: str, text: str) -> float:
    if not _CRITERION.fullmatch(criterion):
        raise _BadRowError(
            line, f"the criterion {criterion[:20]!r} is not fluency, appropriateness or another in the codebook"
        )
    highest = _HIGHEST.get(criterion, 1)
    with suppress(ValueError):
        value = _WORDS[text] if text in _WORDS and highest == 1 else float(text.replace(",", "."))
        if 0 <= value <= highest and (criterion in ("fluency", "reuse") or value % 1 == 0):
            return value
    raise _BadRowError(line, f"{text[:20]!r} is no {criterion} value, which runs from 0 to {highest}")


def _pairs(study: Study, rows: Rows, salt: str) -> list[FinishedEdit]:
    edits = []
    for line, row in rows:
        generated, edited = row["generated"], row["edited"]
        if not tokenize(edited) or max(len(generated), len(edited)) > MAX_TEXT_LENGTH:
            raise _BadRowError(line, f"edited is empty, or a text is longer than {MAX_TEXT_LENGTH:,} characters")
        person = (row.get("participant") or row.get("editor") or "").strip().casefold()
        about = {"language": _language(line, row), "item": row.get("item", "").strip()[:24], "topic": Topic.OTHER}
        origin = {"key": secrets.token_hex(12), "editor": digest(salt, person), "study": study.id, "uploaded": True}
        wording = Wording(generated, ()) if tokenize(generated) else None
        model = (row.get("model", "").strip()[:64] or "uploaded") if wording else ""
        edits.append(scored(wording, edited, model=model, **about, **origin))
    return edits


def _language(line: int, row: dict[str, str]) -> str:
    code = row.get("language", "und").strip().lower()
    if not _LANGUAGE.fullmatch(code):
        raise _BadRowError(line, f"{code[:20]!r} is no language code, such as ar or eo")
    return code
