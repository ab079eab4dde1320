"""Finished drafts as flat rows."""

import csv
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session, sessionmaker

from generator.summary import Summary
from webapp.tables import Draft, Revision, StoredSummary

# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(msgspec.Struct, gc=False):
    draft: str
    language: str
    item: str
    editor: str
    model: str
    generated: str | None
    edited: str
    score: float | None
    category: str | None
    wording: int | None
    method: int
    revision: int
    finished_at: str


def finished_drafts(database: sessionmaker[Session]) -> Iterator[Row]:
    """Each draft's last finished revision, oldest draft first, in constant memory."""
    query = (
        select(Draft.id, Draft.editor, StoredSummary.content, Revision.text, Revision.score, Revision.category)
        .add_columns(Revision.wording, Revision.method, Revision.number, Revision.saved)
        .join(Revision, (Revision.draft_id == Draft.id) & (Revision.number == Draft.finished_revision))
        .join(StoredSummary, StoredSummary.id == Revision.summary_id)
        .order_by(Draft.created)
    )
    decode = msgspec.json.Decoder(Summary).decode
    with database() as session:
        for row in session.connection().execution_options(yield_per=1000).execute(query):
            draft, editor, content, text, score, category, wording, method, number, saved = row
            summary = decode(content)
            generated = summary.wordings[wording].text if wording else summary.text
            about = (draft, summary.language, summary.item, editor[:12], summary.model)
            yield Row(*about, generated, text, score, category, wording, method, number, f"{saved:%Y-%m-%dT%H:%M:%S}Z")


def write_csv(rows: Iterable[Row], output: IO[str]) -> None:
    writer = csv.writer(output)
    writer.writerow(Row.__struct_fields__)
    writer.writerows(map(_inert, msgspec.structs.astuple(row)) for row in rows)


def write_json_lines(rows: Iterable[Row], output: IO[str]) -> None:
    output.writelines(f"{msgspec.json.encode(row).decode()}\n" for row in rows)


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and (cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith("="))
    return f"'{cell}" if is_formula else cell
