"""Writing and training, through the library. On a CPU all of it runs on one thread, as the peer does."""

import random
import time
from pathlib import Path

import numpy as np
import torch

from benchmarks.peer_jobs import BATCH, BEAM, HIDDEN, SOURCE_WORDS, STEPS, TRIPLES, WORDS
from benchmarks.timing import Bench, duration, percentile, seconds, show, show_rate, show_time
from generator.corpus import Corpus
from generator.model_folder import BUNDLED_MODELS, ModelFiles
from generator.neural.batches import encode_examples
from generator.neural.constraints import Automaton
from generator.neural.device import use_threads
from generator.neural.fitting import Fitting
from generator.neural.model import Model
from generator.neural.network import Network
from generator.neural.search import Rewards, Search
from generator.neural.vocabulary import Vocabulary
from generator.orders import Recipe
from generator.progress import unwatched
from generator.systems import System
from generator.templating.examples import Example, PrunedExamples, align_all
from generator.templating.naming import Namer
from generator.templating.slots import Brief, Role, Slot

# The peer's network: a mean encoder, and a GRU with attention.
_LIKE_THE_PEER = System("triples", points=False, embedding_size=HIDDEN, hidden_size=HIDDEN, pieces=None, beam=BEAM)


def time_writing(bench: Bench, home: Path) -> None:
    use_threads(1)
    many = 512 if bench.device == "cuda" else 32
    one, batch = bench.peer("decode", 1, 6), bench.peer("decode", many, 2 if bench.device == "cuda" else 1)
    peer_rate = batch and many / batch
    for code in ("ar", "eo") if bench.corpora else ():
        stored = ModelFiles.read(BUNDLED_MODELS / code)
        model, corpus = Model.unpack(stored, bench.device), _corpus(bench, code)
        model.summarise([corpus.split("valid")[at].facts for at in range(5)])
        # A declined item costs nearly nothing, and the peer declines none.
        items = [each.facts for each in corpus.split("test")]
        items = [facts for facts in items if isinstance(model.brief(facts), Brief)]
        times = seconds(model.summarise, ([facts] for facts in items[:200]))
        show_time(f"One sentence, bundled {code} model (p95 {duration(percentile(times, 0.95))})", times, one)
        (taken,) = seconds(model.summarise, [items])
        show_rate(f"{len(items)} items at once, bundled {code} model", "items", len(items) / taken, peer_rate)
        if bench.device != "cpu":
            pairs = zip(model.summarise(items), Model.unpack(stored, "cpu").summarise(items), strict=True)
            show(
                f"Sentences on which CPU and GPU agree, {code}", f"{np.mean([a.text == b.text for a, b in pairs]):.1%}"
            )

    vocabulary, examples = _thesis_sized(many)
    network = Network(_LIKE_THE_PEER, vocabulary).to(bench.device).eval()
    search = Search(network, vocabulary, Automaton.free(vocabulary, torch.device(bench.device)), STEPS)

    def write(count: int) -> None:
        """With no margin reached, it takes all its steps."""
        search([each.brief for each in examples[:count]], BEAM, Rewards(), float("inf"))

    show_time("One sentence, at the peer's size", seconds(write, [1] * 8)[1:], one)
    show_rate(f"{many} items at once, at the peer's size", "items", many / seconds(write, [many])[0], peer_rate)


def time_training(bench: Bench, home: Path) -> None:
    use_threads(1)
    is_gpu = bench.device == "cuda"
    peer = bench.peer("learn", BATCH, 30 if is_gpu else 2)
    peer_rate = peer and BATCH * STEPS / peer
    vocabulary, examples = _thesis_sized(BATCH * (30 if is_gpu else 3))
    tokens, _ = _rates(_LIKE_THE_PEER, vocabulary, examples, Recipe(batch_size=BATCH), bench.device)
    show_rate("Training at the peer's size", "tokens", tokens, peer_rate)
    if bench.corpora:
        model = Model.unpack(ModelFiles.read(BUNDLED_MODELS / "eo"), "cpu")
        namer = Namer(model.language, model.lexicon)
        aligned = align_all(_corpus(bench, "eo").split("train")[:3000], namer)
        examples = list(filter(model.engine.vocabulary.can_spell, PrunedExamples(aligned, namer)(aligned)))
        # As many as a corpus of 300,000 gives, so that batches are of that size.
        examples *= 600_000 // len(examples) if is_gpu else 1
        tokens, sentences = _rates(System(), model.engine.vocabulary, examples, Recipe(), bench.device)
        show_rate(f"Training the default system ({sentences:,.0f} examples/s)", "tokens", tokens, peer_rate)


def _corpus(bench: Bench, code: str) -> Corpus:
    return Corpus(Path(bench.corpora or "", code))


def _rates(
    system: System, vocabulary: Vocabulary, examples: list[Example], recipe: Recipe, device: str
) -> tuple[float, float]:
    """Tokens and examples a second, in the second epoch."""
    batch = encode_examples(examples, vocabulary, torch.device(device))
    fitting = Fitting(Network(system, vocabulary).to(device), batch, batch, recipe)
    fitting.descend(unwatched)
    start = time.perf_counter()
    fitting.descend(unwatched)
    taken = time.perf_counter() - start
    return int((batch.tokens[:, 1:] >= 0).sum()) / taken, len(examples) / taken


def _thesis_sized(count: int) -> tuple[Vocabulary, list[Example]]:
    """Words are drawn by Zipf's law, as in any real text."""
    dice, words = random.Random(1), [f"w{rank}" for rank in range(WORDS - 5)]
    weights = np.cumsum(1 / np.arange(1, len(words) + 1)).tolist()

    def brief(first: int) -> Brief:
        symbols = (f"Q{(first + at) % SOURCE_WORDS}" for at in range(TRIPLES))
        return Brief(tuple(Slot(Role.TRIPLE, {}, symbols=(each,), traits=(each[:3],)) for each in symbols))

    texts = (tuple(dice.choices(words, cum_weights=weights, k=STEPS - 1)) for _ in range(count))
    examples = [Example(brief(dice.randrange(SOURCE_WORDS)), text) for text in texts]
    # Enough to put every word and symbol into the vocabulary.
    covering = [Example(brief(at), (words[at % len(words)],)) for at in range(2 * SOURCE_WORDS)]
    return Vocabulary.learn(examples + covering, _LIKE_THE_PEER), examples
