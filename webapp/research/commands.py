"""`germo reuse`, `export` and `upload`."""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click
import msgspec

import reuse_metrics
from generator.commands.options import json_option
from webapp.opening import open_services
from webapp.research.spreadsheets import read_rows

if TYPE_CHECKING:
    from webapp.research.export import Content, Format


@click.command()
@click.argument("file", type=click.File("rb"))
@json_option
def reuse(file: IO[bytes], as_json: bool) -> None:
    """Score a CSV with the columns "generated" and "edited"."""
    # A row with no generated sentence is a declined item: it has no reuse, and stays out of the shares.
    results = [
        (
            line,
            reuse_metrics.measure(row["generated"], row["edited"])
            if reuse_metrics.tokenize(row["generated"])
            else None,
        )
        for line, row in read_rows(file.read(), file.name, ("generated", "edited"))
    ]
    if as_json:
        no_reuse = {"score": None, "category": None, "tiles": ()}
        click.echo(msgspec.json.Encoder().encode_lines([result or no_reuse for _, result in results]), nl=False)
        return
    rows = (f"{line}\t{result.score:.2f}\t{result.category}" if result else f"{line}\t-\t-" for line, result in results)
    counts = Counter(result.category for _, result in results if result)
    shares = (f"{each} {counts[each]} ({counts[each] / max(counts.total(), 1):.1%})" for each in reuse_metrics.Category)
    click.echo("\n".join(["line\tscore\tcategory", *rows, "", ", ".join(shares)]))


@click.command()
@click.option("--format", "file_format", type=click.Choice(["csv", "jsonl", "latex"]), default="csv", show_default=True)
@click.option("--content", type=click.Choice(["edits", "table", "answers"]), default="edits", show_default=True)
@click.option("--lang", "--language", "language", metavar="L")
@click.option("--model", metavar="ID")
@click.option("--study", metavar="ID", help='A study, or "everyday".')
@click.option("--kind", type=click.Choice(["person", "place", "taxon", "work", "other"]))
@click.option("--since", metavar="YYYY-MM-DD")
@click.option("--until", metavar="YYYY-MM-DD")
@click.option("--by", type=click.Choice(["language", "model", "study", "kind", "month"]), help="The table's rows.")
@click.option("--minimum-match", type=int, metavar="N", help="Score again with this shortest tile.")
@click.option("--wholly", type=float, metavar="SCORE", help="Score again with this threshold for WD.")
@click.option("--partially", type=float, metavar="SCORE", help="Score again with this threshold for PD.")
def export(file_format: Format, content: Content, **filters: object) -> None:
    """Write finished edits with their reuse, their table, or a study's answers, to standard output."""
    from webapp.research.export import export
    from webapp.research.selection import Selection

    sys.stdout.buffer.writelines(export(open_services().database, Selection.read(filters), content, file_format))


@click.command()
@click.argument("file", type=click.File("rb"))
def upload(file: IO[bytes]) -> None:
    """Load ratings or edit pairs that were collected elsewhere, from a CSV."""
    from webapp.studies.uploads import upload

    study, rows = upload(open_services().database, file.read(), Path(file.name).name)
    click.echo(f"Loaded {rows:,} rows as the study {study.id}")
