"""From a corpus's articles to a model."""

import copy
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from generator.corpus import Article
from generator.errors import InputError
from generator.languages import Language
from generator.neural.batches import PADDING, Batch, encode_examples
from generator.neural.constraints import learn_edges
from generator.neural.device import choose_device
from generator.neural.model import Model
from generator.neural.network import Network
from generator.neural.search import Rewards
from generator.neural.tuning import tune_rewards
from generator.neural.vocabulary import Vocabulary
from generator.systems import System
from generator.templating.examples import Example, PrunedExamples, WholeExamples, align_all
from generator.templating.lexicon import learn_lexicon
from generator.templating.naming import Namer

MIN_EXAMPLES = 10
_BATCH_SIZE = 64
# A small corpus gets smaller batches, so that an epoch is still this many updates.
_MIN_BATCHES = 32
_LEARNING_RATE = 2e-3
_PATIENCE = 4


@dataclass(frozen=True)
class Schedule:
    epochs: int = 30
    seed: int = 1
    device: str = "auto"


class Progress(NamedTuple):
    epoch: int
    done: int
    total: int
    # The best so far on the validation split.
    perplexity: float


class Trained(NamedTuple):
    model: Model
    examples: int
    epochs: int
    perplexity: float


def train(
    training: Sequence[Article],
    validation: Sequence[Article],
    language: Language,
    system: System,
    schedule: Schedule,
    report: Callable[[Progress], None] = lambda _: None,
) -> Trained:
    """The same seed gives the same model on the same machine."""
    device = choose_device(schedule.device)
    torch.manual_seed(schedule.seed)
    lexicon = learn_lexicon(training, language)
    namer = Namer(language, lexicon)
    aligned = align_all(training, namer)
    make_examples = (PrunedExamples if system.faithful else WholeExamples)(aligned, namer)
    examples = list(make_examples(aligned, random.Random(schedule.seed)))
    sentences = sum(not example.hidden for example in examples)
    if sentences < MIN_EXAMPLES:
        raise InputError(
            f"Only {sentences} of {len(training)} training sentences match their items' facts in "
            f"{language.code!r}, and {MIN_EXAMPLES} are needed. Check --lang, or use a larger corpus."
        )
    vocabulary = Vocabulary.learn(examples, language.words, system.pieces)
    held_out = [each for each in make_examples(align_all(validation, namer)) if _is_known(each, vocabulary)]
    if not held_out:
        raise InputError("No validation sentence matches its item's facts, so training could not be judged.")

    network = Network(system, vocabulary).to(device)
    learned_from, judged_by = (encode_examples(each, vocabulary, device) for each in (examples, held_out))
    epochs, perplexity = _fit(network, learned_from, judged_by, schedule.epochs, report)
    edges = learn_edges(examples, language, vocabulary) if system.faithful else []
    model = Model("unsaved", language, system, lexicon, vocabulary, edges, network.eval(), Rewards())
    return Trained(tune_rewards(model, validation) if system.faithful else model, sentences, epochs, perplexity)


def _is_known(example: Example, vocabulary: Vocabulary) -> bool:
    return example.placeholders <= vocabulary.placeholders.keys()


def _fit(
    network: Network, training: Batch, validation: Batch, epochs: int, report: Callable[[Progress], None]
) -> tuple[int, float]:
    """Leaves the network at its best epoch, and gives that epoch and its perplexity."""
    optimiser = torch.optim.AdamW(network.parameters(), lr=_LEARNING_RATE, fused=True)
    slower = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, factor=0.5, patience=1)
    size = max(2, min(_BATCH_SIZE, len(training.tokens) // _MIN_BATCHES))
    # The weights averaged over about an epoch choose among close wordings more steadily than the last ones do.
    decay = 1 - size / len(training.tokens)
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(decay))  # type: ignore[no-untyped-call]
    best_epoch, best, best_weights = 0, math.inf, network.state_dict()
    for epoch in range(1, epochs + 1):
        network.train()
        batches = list(_batches(training, size))
        for done, index in enumerate(torch.randperm(len(batches)).tolist(), start=1):
            optimiser.zero_grad()
            network(batches[index]).sum(1).mean().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimiser.step()
            averaged.update_parameters(network)
            report(Progress(epoch, done, len(batches), best))
        perplexity = _perplexity(averaged.module, validation)
        slower.step(perplexity)
        if perplexity < best:
            best_epoch, best, best_weights = epoch, perplexity, copy.deepcopy(averaged.module.state_dict())
        elif epoch - best_epoch >= _PATIENCE:
            break
    network.load_state_dict(best_weights)
    return best_epoch, best


def _batches(examples: Batch, size: int) -> Iterator[Batch]:
    """Sentences of about the same length together, so that little of a batch is padding."""
    lengths = (examples.tokens != PADDING).sum(1).cpu()
    for rows in torch.split((lengths + 6 * torch.rand(len(lengths))).argsort(), size):
        yield examples.take(rows, int(lengths[rows].max()))


@torch.no_grad()
def _perplexity(network: torch.nn.Module, examples: Batch) -> float:
    network.eval()
    loss = sum(float(network(batch).sum()) for batch in _batches(examples, 256))
    return math.exp(loss / int((examples.tokens[:, 1:] != PADDING).sum()))
