"""An n-gram model in the place of the network, so that the same beam search serves it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from generator.neural.batches import PADDING, Triples
from generator.neural.constraints import Automaton
from generator.neural.network import Prediction
from generator.neural.search import Rewards, Search
from generator.neural.vocabulary import Vocabulary
from generator.templating.slots import Brief, Role, Slot, Template

Distribution = Callable[[tuple[int, ...]], NDArray[np.float64]]
_MARGIN = 30.0


@dataclass(frozen=True)
class _Decoder:
    """A hypothesis's state is its last tokens."""

    distribution: Distribution
    length: int

    def begin(self, triples: Triples, beam: int) -> tuple[None, tuple[Tensor, ...]]:
        return None, (torch.full((1, beam, self.length), PADDING),)

    def advance(
        self, memory: None, state: tuple[Tensor, ...], tokens: Tensor, pointers: Tensor, unused: Tensor
    ) -> tuple[Prediction, tuple[Tensor, ...]]:
        contexts = torch.cat([state[0][..., 1:], tokens.unsqueeze(2)], dim=2)
        rows = [self.distribution(tuple(each for each in own if each != PADDING)) for own in contexts[0].tolist()]
        return Prediction(torch.from_numpy(np.stack(rows)).float().log().unsqueeze(0), unused * 0), (contexts,)


def likeliest(distribution: Distribution, length: int, vocabulary: Vocabulary, beam: int) -> list[Template]:
    """The `beam` most probable sentences of a model that reads `length` tokens back."""
    search = Search(_Decoder(distribution, length), vocabulary, Automaton.free(vocabulary, torch.device("cpu")))
    (found,) = search([Brief((Slot(Role.TRIPLE, {}),))], beam, Rewards(), _MARGIN)
    return [each.template for each in found if each.template][:beam]
