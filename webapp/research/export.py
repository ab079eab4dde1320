"""Exports, as streams of bytes in constant memory."""

import codecs
import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import msgspec
from sqlalchemy import select

from generator.errors import InputError
from reuse_metrics import METHOD_VERSION, Category, categorise, measure
from webapp.accounts.identity import pseudonym
from webapp.database import Database
from webapp.items.store import chunks
from webapp.research import codebook
from webapp.research.figures import Tally, figures
from webapp.research.selection import EVERYDAY, Selection
from webapp.studies.results import answer_rows
from webapp.tables import EditTexts, FinishedEdit, Study

Content = Literal["edits", "table", "answers"]
Format = Literal["csv", "jsonl", "latex"]
MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl", "latex": "application/x-tex"}
_COLUMNS = {"edits": codebook.EDITS, "table": codebook.TABLE, "answers": codebook.ANSWERS}
# A spreadsheet runs a cell that starts like this as a formula.
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_LATEX_SPECIAL = re.compile(r"[\\&%$#_{}~^]")


class _Edit(NamedTuple):
    """The columns of `codebook.EDITS`."""

    finished_at: str
    draft: str
    language: str
    item: str
    kind: str
    editor: str
    model: str
    study: str | None
    generated: str | None
    edited: str
    score: float | None
    category: str | None
    unmodified: float | None
    method: int
    wording: int | None
    revision: int | None
    seconds: float | None


def export(database: Database, selection: Selection, content: Content, file_format: Format) -> Iterator[bytes]:
    """A mistake is raised at once, before the first byte."""
    rows: Iterable[Sequence[Any]]
    if content == "answers" and (selection != Selection(study=selection.study or "") or file_format == "latex"):
        raise InputError("Answers are exported for one study, with no other filter, as CSV or JSON Lines.")
    with database() as session:
        if selection.study and selection.study != EVERYDAY and not session.get(Study, selection.study):
            raise InputError(f"There is no study {selection.study[:40]!r}.")
    if file_format == "latex":
        return iter([_latex(_tallies(database, selection), selection).encode()])
    if content == "table":
        rows = ((group, *tally.flat().values()) for group, tally in _tallies(database, selection).items())
    else:
        rows = answer_rows(database, selection.study or "") if content == "answers" else _edits(database, selection)
    return (_csv if file_format == "csv" else _json_lines)(list(_COLUMNS[content]), rows)


def _edits(database: Database, selection: Selection) -> Iterator[_Edit]:
    edit, texts = FinishedEdit, EditTexts
    query = (
        select(edit.finished, edit.key, edit.language, edit.item, edit.topic, edit.editor, edit.model, edit.study)
        .add_columns(texts.generated, texts.edited, edit.score, edit.category, edit.unmodified)
        .add_columns(texts.method, texts.wording, texts.revision, texts.seconds)
        .join_from(edit, texts)
        .where(*selection.conditions)
        .order_by(edit.id)
    )
    rescores = selection.rescores
    with database() as session:
        for finished, key, language, item, topic, editor, *rest in (
            session.connection().execution_options(yield_per=1000).execute(query)
        ):
            row = _Edit(
                f"{finished.isoformat(timespec='seconds')}Z", key, language, item, topic, pseudonym(editor), *rest
            )
            yield _rescored(row, selection) if rescores and row.generated else row


def _rescored(row: _Edit, selection: Selection) -> _Edit:
    score = measure(row.generated or "", row.edited, selection.minimum_match).score
    category = categorise(score, selection.wholly, selection.partially)
    return row._replace(score=score, category=category.value, method=METHOD_VERSION)


def _tallies(database: Database, selection: Selection) -> dict[str, Tally]:
    if not selection.rescores:
        with database() as session:
            return figures(session, selection).groups
    tallies = defaultdict[str, Tally](Tally)
    for row in _edits(database, selection):
        group = selection.group(
            month=row.finished_at[:7], language=row.language, model=row.model, kind=row.kind, study=row.study
        )
        tallies[group].add(row.category, 1, row.score, row.unmodified, had_model=bool(row.model))
    return dict(sorted(tallies.items()))


def _csv(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    # Without the mark, Excel reads UTF-8 as a legacy encoding.
    yield codecs.BOM_UTF8 + f"{','.join(columns)}\r\n".encode()
    is_formula = _FORMULA.match
    for chunk in chunks(rows):
        csv.writer(buffer := io.StringIO()).writerows(
            [f"'{cell}" if type(cell) is str and is_formula(cell) else cell for cell in row] for row in chunk
        )
        yield buffer.getvalue().encode()


def _json_lines(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    encode = msgspec.json.Encoder().encode_lines
    return (encode([dict(zip(columns, row, strict=True)) for row in chunk]) for chunk in chunks(rows))


def _latex(tallies: dict[str, Tally], selection: Selection) -> str:
    """Like the thesis's Table 6.6. It needs no package."""
    lines = [
        r"\begin{tabular}{llrrr}",
        r"\hline",
        rf"{selection.by.title()} & Reuse category & Edits & \% & 95\% CI \\",
    ]
    for group, tally in tallies.items():
        name = _LATEX_SPECIAL.sub(lambda match: rf"\symbol{{{ord(match[0])}}}", group)
        lines += [r"\hline"] * bool(tally.scored)
        for category in Category:
            if share := tally.share(category):
                middle, low, high = (f"{100 * each:.2f}" for each in share)
                lines.append(rf"{name} & {category} & {tally.categories[category]} & {middle} & {low}--{high} \\")
                name = ""
    return "\n".join([*lines, r"\hline", r"\end{tabular}", ""])
