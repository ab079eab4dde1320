"""`compare` and `neighbours`."""

from pathlib import Path

import click

from generator.commands import options
from generator.commands.terminal import progress_bar, table
from generator.errors import InputError
from generator.folders import writing
from generator.orders import Recipe, checked
from generator.systems import SYSTEMS, system_named


@click.command()
@options.corpus_argument
@click.option("--lang", "language_code", metavar="L", help="Needed if the corpus does not say.")
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="For models, outputs and report.html.  [default: compared-CORPUS]"
)
@click.option("--systems", metavar="NAME,...", help="By default all. The first is what the others are tested against.")
@click.option("--outputs", multiple=True, metavar="[NAME=]FILE", help="Anyone's outputs, such as machine translation.")
@click.option("--workers", type=click.IntRange(1, 64), default=1, show_default=True, help="Systems trained at once.")
@options.fitting_options
def compare(
    corpus_folder: Path,
    language_code: str | None,
    out: Path | None,
    systems: str | None,
    outputs: tuple[str, ...],
    workers: int,
    **fields: object,
) -> None:
    """Train the systems that DIR lacks, and write one report of them all. It resumes when run again."""
    from generator.contest import page
    from generator.contest.entrants import Entry, enter_all, outsiders
    from generator.contest.standings import COLUMNS, standing
    from generator.corpus import Corpus
    from generator.evaluation.coco import start_meteor
    from generator.evaluation.report import Judge
    from generator.models import MAX_SCORED
    from generator.processes import cores

    corpus, names = Corpus(corpus_folder), _system_names(systems or "")
    articles, language = corpus.split("test")[:MAX_SCORED], corpus.language(language_code)
    folder = out or Path(f"compared-{corpus_folder.resolve().name}")
    others = outsiders(outputs, corpus)
    threads = max(1, cores() // workers) if workers > 1 else None
    recipes = [checked(fields | {"system": name}, Recipe) for name in names]
    entries = [Entry(corpus_folder, language.code, recipe, folder, threads) for recipe in recipes]
    with progress_bar() as watcher:
        entrants, notes = enter_all(entries, corpus, workers, watcher)
    if not entrants:
        raise InputError(notes[0])

    meteor = None
    try:
        meteor = start_meteor()
    except InputError as error:
        notes.append(f"{error} Then run this again to fill its column.")
    judge = Judge(corpus.source, language)
    standings = [standing(each, articles, judge, meteor) for each in (*entrants, *others)]
    rows = [each.row(standings[0]) for each in standings]
    with writing(report := folder / "report.html"):
        report.write_text(page.render(corpus, language, articles, standings, rows, notes), "utf-8")
    click.echo("\n".join([table([COLUMNS, *rows]), *notes, f"Wrote {report}"]))


def _system_names(listed: str) -> list[str]:
    """Each once, or all if none is listed. An unknown name is refused before any corpus is read."""
    names = list(dict.fromkeys(listed.lower().replace(",", " ").split()))
    for name in names:
        system_named(name)
    return names or list(SYSTEMS)


@click.command()
@options.language_option
@options.model_option
@click.option("--entities", "files", type=options.PATH, multiple=True, metavar="FILE", help="Where to find labels.")
@click.option("--count", type=click.IntRange(1), default=5, show_default=True)
@click.argument("ids", nargs=-1, required=True, metavar="QID...")
@options.pass_defaults
def neighbours(
    defaults: options.Defaults,
    language_code: str,
    model: Path | None,
    files: tuple[Path, ...],
    count: int,
    ids: tuple[str, ...],
) -> None:
    """The entities whose embeddings are nearest to each one's, as in the thesis's Table 5.8."""
    from generator.languages import load_language
    from generator.neural.engine import Engine
    from generator.wikidata.entities import item_id

    language = load_language(language_code)
    engine = getattr(defaults.model(model, language_code, "cpu"), "engine", None)
    if not isinstance(engine, Engine):
        raise InputError("A baseline has no embeddings. Give a neural model.")
    found = {each: engine.neighbours(each, count) for each in map(item_id, ids)}
    known = defaults.entities(files).entities({*found, *(key for own in found.values() for key, _ in own)})

    def named(key: str) -> str:
        return f"{key} ({term.value})" if key in known and (term := known[key].label(language.chain)) else key

    for key, own in found.items():
        click.echo("\n".join([named(key), *(f"  {likeness:.3f}  {named(other)}" for other, likeness in own)]))
