"""A trained network with all that it needs to turn briefs into templates, and the files that hold it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import safetensors.torch
import torch
from safetensors import SafetensorError

from generator.errors import InputError
from generator.model_folder import PIECES, SEARCH, VOCABULARY, WEIGHTS, ModelFiles
from generator.neural.batches import encode_examples
from generator.neural.constraints import Automaton, Edge
from generator.neural.device import choose_device, gpu_memory
from generator.neural.fitting import Fitting, loss_on
from generator.neural.network import Network
from generator.neural.search import Candidate, Rewards, Search
from generator.neural.vocabulary import Inventory, Vocabulary
from generator.orders import Recipe
from generator.progress import Watcher
from generator.systems import System
from generator.templating.examples import Example
from generator.templating.slots import Brief

_BATCH_SIZES = {"cpu": 48, "cuda": 1024}
# How many nats behind the best finished sentence a hypothesis is still of use: as an alternative wording, or
# because the rewards for words may yet lift it.
_MARGINS = {"roles": 14.0, "triples": 0.0, "plan": 3.0}


class _SearchFile(msgspec.Struct):
    rewards: Rewards
    links: list[Edge]


class Fitted(NamedTuple):
    engine: "Engine"
    best_epoch: int
    perplexity: float


@dataclass(frozen=True, repr=False)
class Engine:
    vocabulary: Vocabulary
    network: Network
    edges: Sequence[Edge]
    rewards: Rewards
    search: Search

    @classmethod
    def of(cls, vocabulary: Vocabulary, network: Network, edges: Sequence[Edge], rewards: Rewards) -> Self:
        system, device = network.system, network.output.weight.device
        if system.faithful:
            automaton = Automaton.compile(edges, vocabulary, device)
        else:
            automaton = (Automaton.planned if system.notation == "plan" else Automaton.free)(vocabulary, device)
        return cls(vocabulary, network.eval(), edges, rewards, Search(network, vocabulary, automaton))

    @classmethod
    def fit(
        cls,
        examples: Sequence[Example],
        held_out: Sequence[Example],
        vocabulary: Vocabulary,
        system: System,
        recipe: Recipe,
        checkpoint: Path | None,
        watcher: Watcher,
        edges: Sequence[Edge] = (),
    ) -> Fitted:
        """The same seed gives the same weights on the same machine, however often the run is resumed."""
        if not (held_out := [each for each in held_out if vocabulary.can_spell(each)]):
            raise InputError("No validation sentence matches its facts to judge training by. Use a larger corpus.")
        device = choose_device(recipe.device)
        torch.manual_seed(recipe.seed)
        with gpu_memory():
            network = Network(system, vocabulary).to(device)
            learned_from, judged_by = (encode_examples(each, vocabulary, device) for each in (examples, held_out))
            fitting = Fitting(network, learned_from, judged_by, recipe)
            fitting.run(checkpoint, watcher)
            engine = cls.of(vocabulary, network, edges, Rewards())
        return Fitted(engine, fitting.best.number, math.exp(fitting.best.validation_loss))

    @classmethod
    def unpack(cls, stored: ModelFiles, device: str) -> Self:
        system, files = stored.manifest.system, stored.files
        try:
            vocabulary = Vocabulary(files[PIECES], msgspec.json.decode(files[VOCABULARY], type=Inventory))
            network = Network(system, vocabulary)
            network.load_state_dict(safetensors.torch.load(files[WEIGHTS]))
            search = msgspec.json.decode(files[SEARCH], type=_SearchFile)
        except (msgspec.DecodeError, SafetensorError, RuntimeError) as error:
            raise stored.damaged(error) from error
        with gpu_memory():
            return cls.of(vocabulary, network.to(choose_device(device)), search.links, search.rewards)

    def pack(self) -> dict[str, bytes]:
        weights = {name: tensor.cpu().contiguous().clone() for name, tensor in self.network.state_dict().items()}
        return {
            WEIGHTS: safetensors.torch.save(weights),
            PIECES: self.vocabulary.pieces,
            VOCABULARY: msgspec.json.encode(self.vocabulary.inventory),
            SEARCH: msgspec.json.encode(_SearchFile(self.rewards, list(self.edges))),
        }

    def rewarding(self, **changes: object) -> Self:
        return replace(self, rewards=msgspec.structs.replace(self.rewards, **changes))

    @gpu_memory()
    def write(self, briefs: Sequence[Brief]) -> list[list[Candidate]]:
        """Each brief's finished templates, best first."""
        system, keys = self.network.system, [self._as_seen(brief) for brief in briefs]
        # Many items differ only in names that the network never sees. Those with like facts take as many steps.
        distinct = dict(zip(keys, briefs, strict=True))
        order, size = sorted(distinct, key=lambda key: (len(key), key)), _BATCH_SIZES[self._device.type]
        found: dict[object, list[Candidate]] = {}
        for batch in (order[start : start + size] for start in range(0, len(order), size)):
            own = self.search([distinct[key] for key in batch], system.beam, self.rewards, _MARGINS[system.notation])
            found.update(zip(batch, own, strict=True))
        return [found[key] for key in keys]

    def perplexity(self, examples: Sequence[Example]) -> float | None:
        known = [each for each in examples if self.vocabulary.can_spell(each)]
        return math.exp(loss_on(self.network, encode_examples(known, self.vocabulary, self._device))) if known else None

    def neighbours(self, symbol: str, count: int) -> list[tuple[str, float]]:
        """The symbols whose embeddings are nearest by cosine (Table 5.8)."""
        symbols = self.vocabulary.inventory.symbols
        if symbol not in symbols:
            raise InputError(
                f"{symbol} was too rare in training to get an embedding. Try a common value, such as a country."
            )
        embeddings = self.network.symbol.weight.detach()[1:]
        likeness = torch.cosine_similarity(embeddings, embeddings[symbols.index(symbol)]).tolist()
        others = (pair for pair in zip(symbols, likeness, strict=True) if pair[0] != symbol and pair[0][0] == "Q")
        return sorted(others, key=lambda pair: -pair[1])[:count]

    def _as_seen(self, brief: Brief) -> tuple[tuple[object, ...], ...]:
        """All of a brief that the network and the search read."""
        symbol, traits = self.vocabulary.symbol, self.vocabulary.traits
        return tuple(
            (each.role, each.rank, each.need, tuple(each.forms), symbol(each), *traits(each)) for each in brief.slots
        )

    @property
    def _device(self) -> torch.device:
        return self.network.output.weight.device
