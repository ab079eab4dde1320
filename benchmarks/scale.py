"""Building and training at size, on generated input."""

from pathlib import Path

from benchmarks.timing import Bench, duration, germo, measured, seconds, show, show_rate, show_time
from benchmarks.wiki import write_wiki

# Wikidata's dump as JSON is taken to be 120 million entities of 13 kB.
_REAL_DUMP_BYTES = 1.6e12
_ENTITIES, _ARTICLES, _EXAMPLES = 120_000, 600, 300_000


def time_dump(bench: Bench, home: Path) -> None:
    """A build reads the dump twice, and the peer once, so each is given by the pass."""
    build = ("corpus", "build", "--lang", "eo", "--out", home / "corpus")
    facts, texts, _ = write_wiki(home, _ENTITIES * bench.scale // 10, _ARTICLES)
    _, least = measured(*build, "--articles", texts, "--entities", facts, cores=1)
    facts, texts, size = write_wiki(home, _ENTITIES * bench.scale, _ARTICLES)
    peer = bench.peer("scan", str(facts), 1)
    for cores in (1, 2):
        taken, memory = measured(*build, "--articles", texts, "--entities", facts, cores=cores)
        job = f"`corpus build`, a pass over {size / 1e9:.1f} GB gzipped, {cores} core{'s' * (cores > 1)}"
        show_rate(job, "MB", 2 * size / 1e6 / taken, peer and size / 1e6 / peer)
        tenth = f" ({least:.0f} MB for a tenth of the dump)" * (cores == 1)
        show(
            "Its memory, and both passes over the real dump",
            f"{memory:.0f} MB{tenth}, {_REAL_DUMP_BYTES / size * taken / 3600:.1f} h",
        )
    show_time(
        f"`corpus stats`, {_ARTICLES:,} articles",
        seconds(lambda each: germo("corpus", "stats", each), [home / "corpus"]),
    )


def time_large_corpus(bench: Bench, home: Path) -> None:
    """No pattern is capped, so every example is kept."""
    articles, corpus = int(_EXAMPLES / 0.845), home / "corpus"
    facts, texts, _ = write_wiki(home, articles, articles)
    taken, memory = measured(
        "corpus", "build", "--lang", "eo", "--out", corpus, "--articles", texts, "--entities", facts
    )
    show(f"`corpus build`, {articles:,} articles", f"{duration(taken)}, {memory:,.0f} MB")
    settings = ("--epochs", 1, "--pattern-cap", 100, "--device", bench.device)
    taken, memory = measured("train", corpus, "--lang", "eo", "--out", home / "model", *settings)
    show(f"`train`, {_EXAMPLES:,} examples, one epoch", f"{duration(taken)}, {memory:,.0f} MB")
