"""python -m benchmarks: a Markdown table of every job's speed, beside its peer's in the same run."""

from pathlib import Path

import click

from benchmarks import network, research, reuse, scale, site
from benchmarks.timing import Bench, empty_home

_USUAL = {
    "writing": network.time_writing,
    "training": network.time_training,
    "reuse": reuse.time_reuse,
    "dump": scale.time_dump,
    "site": site.time_site,
    "research": research.time_research,
}
_PARTS = _USUAL | {"large-corpus": scale.time_large_corpus}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
@click.option("--peers", type=click.Path(exists=True, path_type=Path), help="The Python of the peers' environment.")
@click.option("--corpora", type=click.Path(exists=True, path_type=Path), help="A folder with ar/ and eo/: real items.")
@click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu", show_default=True)
@click.option("--scale", "times", default=1, show_default=True, help="Multiplies the dump and the stored edits.")
@click.option("--database", default="", metavar="URL", help="An empty database on a server, in place of SQLite.")
def main(
    parts: tuple[str, ...], peers: Path | None, corpora: Path | None, device: str, times: int, database: str
) -> None:
    """By default all parts but large-corpus, which takes half an hour."""
    print("| Job | Germo | Peer | Times faster |\n| --- | --- | --- | --- |")
    for part in parts or _USUAL:
        with empty_home(database) as home:
            _PARTS[part](Bench(peers, corpora, device, times), home)


main()
