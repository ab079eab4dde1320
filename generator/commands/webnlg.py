"""`webnlg`: the benchmark of 2017. FOLDER holds its train, dev and test."""

from collections import defaultdict
from itertools import chain, islice
from pathlib import Path

import click
import msgspec

from generator.commands import options
from generator.commands.terminal import progress_bar, table
from generator.errors import InputError
from generator.folders import beside
from generator.model_folder import ModelFiles, check_destination
from generator.orders import Recipe, checked
from generator.webnlg.data import Triple, read_split

_SPLITS = ("train", "dev", "test")
_folder_argument = click.argument("folder", type=options.PATH)
_split_option = click.option("--split", type=click.Choice(_SPLITS), default="test", show_default=True)


@click.group()
def webnlg() -> None:
    """The WebNLG 2017 benchmark. FOLDER holds its train, dev and test."""


@webnlg.command()
@_folder_argument
@options.json_option
def stats(folder: Path, as_json: bool) -> None:
    """Properties, input patterns, shapes and overlap of each split."""
    from generator.webnlg.statistics import Statistics, describe

    figures = {
        name: describe(read_split(folder, name)) for name in _SPLITS if name == "train" or (folder / name).exists()
    }
    fields = Statistics.__struct_fields__
    rows = ([name.replace("_", " "), *(getattr(each, name) for each in figures.values())] for name in fields)
    click.echo(msgspec.json.encode(figures) if as_json else table([["", *figures], *rows]))


@webnlg.command()
@_folder_argument
@click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="OUTPUTS...")
@_split_option
@options.json_option
def score(folder: Path, files: tuple[Path, ...], split: str, as_json: bool) -> None:
    """BLEU by the challenge's protocol, for files with a line of text for each entry."""
    from generator.webnlg.protocol import read_texts, scores

    entries, seen = read_split(folder, split), {entry.category for entry in read_split(folder, "train")}
    if not any(entry.references for entry in entries):
        raise InputError(f"{folder / split}: has no reference texts. Add the release's testdata_with_lex.xml.")
    figures = {str(path): scores(read_texts(path, len(entries)), entries, seen) for path in files}
    rows = ([Path(name).name, *(f"{each:.2f}" for each in own.values())] for name, own in figures.items())
    click.echo(msgspec.json.encode(figures) if as_json else table([["", *figures[str(files[0])]], *rows]))


@webnlg.command()
@_folder_argument
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="The model folder to write.")
@click.option("--hold-out", multiple=True, metavar="CATEGORY", help="Keep it out of training, to tune on as unseen.")
@options.fitting_options
def train(folder: Path, out: Path, hold_out: tuple[str, ...], **fields: object) -> None:
    """Train the generator on train, and tune it on dev."""
    from generator.webnlg import model

    recipe, training, checkpoint = checked(fields, Recipe), read_split(folder, "train"), beside(out, "checkpoint")
    if not set(hold_out) <= (categories := {entry.category for entry in training}):
        raise InputError(f"--hold-out takes one of {', '.join(sorted(categories))}.")
    check_destination(out)
    with progress_bar() as watcher:
        kept = [entry for entry in training if entry.category not in hold_out]
        files = model.train(kept, read_split(folder, "dev"), recipe, checkpoint, watcher)
    files.write(out)
    checkpoint.unlink(missing_ok=True)
    click.echo(f"Wrote {files.manifest.id} to {out}: {files.account}")


@webnlg.command()
@_folder_argument
@click.option("--model", type=options.PATH, required=True, metavar="DIR")
@_split_option
@options.device_option
def generate(folder: Path, model: Path, split: str, device: str) -> None:
    """Print a line of text for each entry."""
    from generator.webnlg.model import WebNlgModel

    entries = read_split(folder, split)
    click.echo("\n".join(WebNlgModel.unpack(ModelFiles.read(model), device).write(entries)))


@webnlg.command()
@click.argument("source", type=options.PATH)
@click.argument("entity")
@click.option("--size", type=click.IntRange(1, 20), default=3, show_default=True, help="Triples in a subtree.")
@click.option("--bigrams", type=click.Choice(["sibling", "chain", "mixed"]), default="mixed", show_default=True)
@click.option("--count", type=click.IntRange(1, 100), default=10, show_default=True, help="Subtrees to print.")
@options.json_option
def select(source: Path, entity: str, size: int, bigrams: str, count: int, as_json: bool) -> None:
    """The most coherent subtrees of ENTITY's graph. SOURCE is WebNLG's folder, or a file of Wikidata entities."""
    from generator.webnlg.selection import MODELS, Bigrams, best_subtrees, entity_graph

    outgoing: dict[str, dict[Triple, None]] = defaultdict(dict)
    for triple in _triples_in(source):
        outgoing[triple.subject][triple] = None
    model = Bigrams((entity_graph(node, outgoing) for node in outgoing), MODELS[bigrams])
    found = list(islice(best_subtrees(entity, entity_graph(entity, outgoing), model, size), count))
    if not found:
        raise InputError(f"The graph of {entity} has no subtree of {size} triples. Lower --size.")
    for subtree in found:
        caveat = "" if subtree.is_optimal else " (perhaps not the best)"
        lines = [f"{subtree.score:.6f}{caveat}", *("  " + " | ".join(each) for each in subtree.triples)]
        click.echo(msgspec.json.encode(subtree._asdict()) if as_json else "\n".join(lines))


def _triples_in(source: Path) -> list[Triple]:
    from generator.wikidata.dump import read_entities

    if source.is_dir():
        return list(chain.from_iterable(entry.triples for entry in read_split(source, "train")))
    entities = read_entities(source)
    return [Triple(each.id, name, link) for each in entities for name in each.properties for link in each.linked(name)]
