"""Triples2GRU (thesis 6.1), with attention and a pointer at the triples (7.1).

B is the batch, S the slots of an item, T the steps, H the hidden size and V the vocabulary.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from generator.neural.batches import FORM_SETS, PADDING, STANDINGS, Batch, Triples
from generator.neural.vocabulary import UNKNOWN, Vocabulary
from generator.systems import System

_DROPOUT = 0.2
# Hiding values now and then teaches the network to write about ones that it has never seen.
_SYMBOL_DROPOUT = 0.15
_BARRED = -1e4


class Memory(NamedTuple):
    """The encoded facts. Decoding keeps its state here and in arguments, so threads can share a network."""

    slots: Tensor  # (B, S, H)
    keys: Tensor  # (B, H, S), for attention
    targets: Tensor  # (B, H, S), for the pointer
    absent: Tensor  # (B, 1, S), 0 for a slot and _BARRED for padding
    other_role: Tensor  # (B, 1, S, S), 0 where two slots share a role, else _BARRED
    initial: Tensor  # (B, H)


class Prediction(NamedTuple):
    tokens: Tensor  # (B, T, V), log-probabilities
    pointers: Tensor  # (B, T, S), the log-probability of each slot among those of its role


class Network(nn.Module):
    def __init__(self, system: System, vocabulary: Vocabulary) -> None:
        super().__init__()
        narrow, wide = system.embedding_size, system.hidden_size
        self.standing = nn.Embedding(STANDINGS, narrow)
        self.role = nn.Embedding(len(vocabulary.roles), narrow)
        self.forms = nn.Embedding(FORM_SETS, narrow)
        self.symbol = nn.Embedding(len(vocabulary.inventory.symbols) + 1, narrow)
        self.triple = nn.Linear(3 * narrow, wide, bias=False)
        self.shortened = nn.Embedding(2, wide)
        self.initial = nn.Linear(2 * wide, wide)

        self.token = nn.Embedding(vocabulary.size, wide)
        self.gru = nn.GRU(wide, wide, batch_first=True)
        self.query = nn.Linear(wide, wide, bias=False)
        self.combine = nn.Linear(2 * wide, wide)
        self.output = nn.Linear(wide, vocabulary.size)
        self.pointer = nn.Linear(wide, wide, bias=False)
        self.dropout = nn.Dropout(_DROPOUT)
        # A set of forms that training never showed must add nothing, rather than noise.
        nn.init.zeros_(self.forms.weight)

    def encode(self, triples: Triples, shortened: Tensor) -> Memory:
        present, symbol = triples.role != PADDING, triples.symbol
        if self.training:
            symbol = symbol.masked_fill(torch.rand(symbol.shape, device=symbol.device) < _SYMBOL_DROPOUT, UNKNOWN)
        predicate = self.role(triples.role.clamp(min=0)) + self.forms(triples.forms)
        parts = torch.cat([self.standing(triples.standing), predicate, self.symbol(symbol)], dim=-1)
        slots = torch.relu(self.triple(self.dropout(parts))) * present.unsqueeze(-1)  # equations 5.2 and 5.3
        # The thesis concatenates the triples (5.4), which fixes their number and order. Pooling does neither.
        pooled = torch.cat([slots.sum(1) / present.sum(1, keepdim=True), slots.amax(1)], dim=-1)
        initial = torch.tanh(self.initial(pooled) + self.shortened(shortened))
        other_role = (triples.role.unsqueeze(2) != triples.role.unsqueeze(1)) * _BARRED
        keys, targets = (
            (slots @ each.weight).transpose(1, 2) / slots.size(-1) ** 0.5 for each in (self.query, self.pointer)
        )
        return Memory(slots, keys, targets, (~present * _BARRED).unsqueeze(1), other_role.unsqueeze(1), initial)

    def embed(self, memory: Memory, tokens: Tensor, pointers: Tensor) -> Tensor:
        """(B, T) twice to (B, T, H). A placeholder is read together with the slot that it stood for."""
        chosen = memory.slots.gather(1, pointers.clamp(min=0).unsqueeze(-1).expand(-1, -1, memory.slots.size(-1)))
        embedded: Tensor = self.dropout(self.token(tokens.clamp(min=0)) + chosen * (pointers != PADDING).unsqueeze(-1))
        return embedded

    def step(self, inputs: Tensor, hidden: Tensor) -> Tensor:
        """One step of the GRU for every hypothesis of a beam, (B, K, H) each."""
        return torch.gru_cell(inputs.flatten(0, 1), hidden.flatten(0, 1), *self.gru.all_weights[0]).view_as(inputs)

    def predict(self, memory: Memory, states: Tensor) -> Prediction:
        """`states` is (B, T, H). The rows of T are independent, so they may as well be a beam's hypotheses."""
        attention = torch.softmax(torch.baddbmm(memory.absent, states, memory.keys), dim=-1)
        combined = self.dropout(
            torch.tanh(self.combine(torch.cat([states, torch.bmm(attention, memory.slots)], dim=-1)))
        )
        rivals = torch.log_softmax(torch.bmm(combined, memory.targets).unsqueeze(2) + memory.other_role, dim=-1)
        return Prediction(torch.log_softmax(self.output(combined), dim=-1), rivals.diagonal(dim1=2, dim2=3))

    def forward(self, batch: Batch) -> Tensor:
        """The negative log-likelihood of each step, (B, T); 0 after a sentence's end."""
        memory = self.encode(batch.triples, batch.shortened)
        inputs = self.embed(memory, batch.tokens[:, :-1], batch.pointers[:, :-1])
        states, _ = self.gru(inputs, memory.initial.unsqueeze(0))
        prediction = self.predict(memory, states)
        return -_picked(prediction.tokens, batch.tokens[:, 1:]) - _picked(prediction.pointers, batch.pointers[:, 1:])


def _picked(log_probabilities: Tensor, targets: Tensor) -> Tensor:
    return log_probabilities.gather(-1, targets.clamp(min=0).unsqueeze(-1)).squeeze(-1) * (targets != PADDING)
