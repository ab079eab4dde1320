"""`corpus build` and `corpus stats`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from generator.commands import options
from generator.commands.terminal import progress_bar, table
from generator.errors import InputError
from generator.orders import Plan, checked

if TYPE_CHECKING:
    from generator.corpus.statistics import Statistics


@click.group()
def corpus() -> None:
    """Build a corpus, or describe one."""


@corpus.command(cls=options.ListsFiles)
@options.plan_options
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="The corpus folder to write.")
@options.pass_defaults
def build(defaults: options.Defaults, /, out: Path, **fields: object) -> None:
    """Pair articles' first sentences with their items' facts. A build from the APIs resumes when run again."""
    from generator.corpus.build import build_corpus

    plan = checked(fields, Plan)
    with progress_bar() as watcher:
        origin = build_corpus(plan, out, lambda: defaults.wikis(plan.language), watcher)
    click.echo(f"Wrote {out}: {origin}")


@corpus.command()
@options.corpus_argument
@click.option("--lang", "language_code", metavar="L", help="Needed if the corpus does not say.")
@options.json_option
def stats(corpus_folder: Path, language_code: str | None, as_json: bool) -> None:
    """The figures of the thesis's Tables 4.5, 4.6 and 4.10, and how much of the text aligns with facts."""
    from generator.corpus import Corpus
    from generator.corpus.statistics import describe

    corpus = Corpus(corpus_folder)
    if not corpus.lines("train") + corpus.lines("valid") + corpus.lines("test"):
        raise InputError(f"{corpus_folder}: holds no sentences.")
    language = corpus.language(language_code)
    with progress_bar() as watcher:
        figures = describe(corpus, language, watcher)
    click.echo(msgspec.json.encode(figures) if as_json else _tables(figures))


def _tables(figures: Statistics) -> str:
    triples, tokens = figures.triples, figures.tokens
    rows = {
        "Articles": f"{figures.articles:,}",
        **{f"  {name}": f"{count:,}" for name, count in figures.splits.items()},
        "Entities in triples": f"{figures.entities:,}",
        "Predicates": f"{figures.predicates:,}",
        "Triples an article (deviation)": f"{triples.mean:.2f} ({triples.deviation:.2f})",
        "Most triples an article": f"{triples.most:,}",
        "Tokens a summary (deviation)": f"{tokens.mean:.2f} ({tokens.deviation:.2f})",
        "Distinct words": f"{figures.words:,}",
        "Entities in summaries": f"{figures.entities_in_summaries:,}",
        "Summaries that mention a fact": f"{figures.aligned_articles}%",
        "Tokens in a mention": f"{figures.aligned_tokens}%",
        **{f"Skipped: {reason}": f"{count:,}" for reason, count in figures.skipped.items()},
    }
    commonest = {
        "Predicates in triples": figures.common_predicates,
        "Entities in triples": figures.common_entities,
        "Entities in summaries": figures.common_in_summaries,
    }
    lists = (
        "\n".join([title, *(f"{each.percent:6.2f}%  {each.id:12} {each.label}".rstrip() for each in shares)])
        for title, shares in commonest.items()
    )
    return "\n\n".join([table(rows.items()), *lists])
