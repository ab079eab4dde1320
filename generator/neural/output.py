"""The output layer. With a vocabulary of the thesis's size it is most of a CPU's work, so there it is estimated."""

from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear

# A smaller vocabulary is computed in full, and so is any on a GPU.
MANY_WORDS = 8000
# As shares of the vocabulary: the commonest words, which come first, and those drawn or looked at again.
_COMMON, _DRAWN, _EXACT = 1 / 16, 1 / 32, 1 / 64
# The share of the hidden size that a first look at every word uses.
_PREVIEW = 1 / 8


class Output(nn.Linear):
    def loss(self, states: Tensor, wanted: Tensor) -> Tensor:
        """The summed cross-entropy of (rows, H).

        In training, the normaliser may be exact for the common words and the batch's own, and sampled for the rest.
        """
        if not (self.training and self._is_large):
            return cross_entropy(self(states), wanted, reduction="sum")
        size = self.out_features
        exact, places = torch.unique(torch.cat([wanted, torch.arange(int(_COMMON * size))]), return_inverse=True)
        others = torch.ones(size).index_fill(0, exact, 0).nonzero().squeeze(1)
        drawn = others[torch.randperm(len(others))[: int(_DRAWN * size)]]
        stands_for = torch.cat([torch.ones(len(exact)), torch.full(drawn.shape, len(others) / max(len(drawn), 1))])
        words = torch.cat([exact, drawn])
        logits = linear(states, self.weight[words], self.bias[words] + stands_for.log())
        return cross_entropy(logits, places[: len(wanted)], reduction="sum")

    def log_probabilities(self, states: Tensor) -> Tensor:
        """(B, K, H) to (B, K, V), for a network whose weights no longer change.

        As in SVD-softmax (Shim et al. 2017), the rarer words are scored in a few principal directions, and only the
        best of them again in full.
        """
        if not self._is_large:
            return linear(states, self.weight, self.bias).log_softmax(2)
        head, directions, preview = self._factors
        common = len(head.T)
        tail = states @ directions @ preview + self.bias[common:]
        best = tail.log_softmax(2).amax(1).topk(int(_EXACT * self.out_features), sorted=False).indices + common
        exact = torch.baddbmm(self.bias[best].unsqueeze(1), states, torch.embedding(self.weight, best).transpose(1, 2))
        logits = torch.cat([states @ head + self.bias[:common], tail], dim=2)
        return logits.scatter_(2, best.unsqueeze(1).expand_as(exact), exact).log_softmax(2)

    @property
    def _is_large(self) -> bool:
        return self.out_features > MANY_WORDS and self.weight.is_cpu

    @cached_property
    def _factors(self) -> tuple[Tensor, Tensor, Tensor]:
        """The common words' weights, (H, common), and the others' as (H, few) times (few, others)."""
        common = int(_COMMON * self.out_features)
        head, tail = self.weight.detach()[:common], self.weight.detach()[common:]
        directions = torch.linalg.eigh(tail.T @ tail).eigenvectors[:, -int(_PREVIEW * self.in_features) :]
        return head.T.contiguous(), directions.contiguous(), (tail @ directions).T.contiguous()
