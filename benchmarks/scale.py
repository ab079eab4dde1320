"""python -m benchmarks.scale dump|training: building and training at size, on generated input."""

import subprocess
import sys
import time
from pathlib import Path

import click

from benchmarks.timing import empty_home, measured, show
from benchmarks.wiki import write_wiki

# Wikidata's dump as JSON: some 120 million entities of 13 kB.
_REAL_DUMP_BYTES = 1.6e12
_ARTICLES = 2000
_PEER = "import sys; from qwikidata.json_dump import WikidataJsonDump as D; sum(1 for _ in D(sys.argv[1]))"


@click.group()
def main() -> None:
    print("| Job | Figure |\n| --- | --- |")


@main.command()
@click.option("--entities", default=400_000, show_default=True)
def dump(entities: int) -> None:
    """One corpus size from a dump and from a tenth of it, beside qwikidata's one pass."""
    with empty_home() as home:
        for count in (entities // 10, entities):
            facts, texts, size = write_wiki(home, count, _ARTICLES)
            started = time.perf_counter()
            subprocess.run([sys.executable, "-c", _PEER, facts], check=True)
            peer = size / 1e6 / (time.perf_counter() - started)
            show(f"qwikidata, {count:,} entities ({size / 1e9:.1f} GB)", f"{peer:.0f} MB/s")
            for cores in (1, None):
                build = ("corpus", "build", "--lang", "eo", "--out", home / "corpus")
                seconds, memory = measured(*build, "--articles", texts, "--entities", facts, cores=cores)
                rate, hours = 2 * size / 1e6 / seconds, _REAL_DUMP_BYTES / size * seconds / 3600
                show(
                    f"`corpus build`, two passes, {'one core' if cores else 'all cores'}",
                    f"{rate:.0f} MB/s a pass ({rate / peer:.1f} times), {memory:.0f} MB; real dump {hours:.1f} h",
                )


@main.command()
@click.option("--examples", default=300_000, show_default=True)
@click.option("--epochs", default=1, show_default=True)
def training(examples: int, epochs: int) -> None:
    """No pattern is capped, so every example is kept."""
    with empty_home() as home:
        articles, corpus = int(examples / 0.845), Path(home, "corpus")
        facts, texts, _ = write_wiki(home, articles, articles)
        seconds, memory = measured(
            "corpus", "build", "--lang", "eo", "--out", corpus, "--articles", texts, "--entities", facts
        )
        show(f"`corpus build`, {articles:,} articles", f"{seconds:.0f} s, {memory:,.0f} MB")
        seconds, memory = measured(
            "train", corpus, "--lang", "eo", "--out", home / "model", "--epochs", epochs, "--pattern-cap", 100
        )
        show(f"`train`, {examples:,} examples, {epochs} epoch", f"{seconds:.0f} s, {memory:,.0f} MB")


main()
