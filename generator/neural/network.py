"""The thesis's triple encoder and decoder (5.1), with attention and a pointer at the triples (7.1) if they are set.

B is the batch, S the slots of an item, T the steps, K a beam, H the hidden size and V the vocabulary.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from generator.neural.batches import FORM_SETS, PADDING, STANDINGS, Batch, Triples
from generator.neural.output import Output
from generator.neural.vocabulary import UNKNOWN, Vocabulary
from generator.systems import System

# The share of units dropped, and of values hidden: that teaches the network to write about ones it has never seen.
_DROPOUT = {"roles": (0.2, 0.15), "triples": (0.2, 0.0), "plan": (0.3, 0.0)}
_BARRED = -1e4


class Memory(NamedTuple):
    """The encoded facts. Decoding keeps its state here and in arguments, so threads can share a network."""

    slots: Tensor  # (B, S, H)
    keys: Tensor  # (B, H, S), for attention
    targets: Tensor  # (B, H, S), for the pointer
    absent: Tensor  # (B, 1, S), 0 for a slot and _BARRED for padding
    other_role: Tensor  # (B, 1, S, S), 0 where two slots share a role, else _BARRED
    initial: Tensor  # (B, H)
    table: Tensor  # (B * (1 + S), H), each item's slots after a row of zeros, which PADDING picks
    first_slot: Tensor  # (B, 1), in the table


class Prediction(NamedTuple):
    tokens: Tensor  # (B, T, V), log-probabilities
    pointers: Tensor  # (B, T, S), the log-probability of each slot among those of its role


class Network(nn.Module):
    def __init__(self, system: System, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.system, inventory = system, vocabulary.inventory
        narrow, wide = system.embedding_size, system.hidden_size
        # Following a plan, the decoder is told at each step which triple it is saying, and which are left.
        self._follows_plan = system.notation == "plan"
        self.standing = nn.Embedding(STANDINGS, narrow)
        self.role = nn.Embedding(len(vocabulary.roles), narrow)
        self.forms = nn.Embedding(FORM_SETS, narrow)
        self.symbol = nn.Embedding(len(inventory.symbols) + 1, narrow)
        self.trait = nn.Embedding(len(inventory.traits) + 1, narrow, padding_idx=UNKNOWN) if inventory.traits else None
        self.triple = nn.Linear(3 * narrow, wide, bias=False)
        self.shortened = nn.Embedding(2, wide)
        self.initial = nn.Linear((inventory.most_slots if system.concatenates else 2) * wide, wide)
        self.norms = nn.ModuleList(nn.BatchNorm1d(wide) for _ in range(2 if system.concatenates else 0))

        self.token = nn.Embedding(vocabulary.size, wide)
        # Its weights are stored under the cell's name.
        self.add_module(system.cell, {"gru": nn.GRU, "lstm": nn.LSTM}[system.cell](wide, wide, batch_first=True))
        self.query = nn.Linear(wide, wide, bias=False) if system.attends else None
        self.combine = nn.Linear(2 * wide, wide) if system.attends else None
        self.output = Output(wide, vocabulary.size)
        self.pointer = nn.Linear(wide, wide, bias=False) if system.points else None
        self.coverage = nn.Linear(wide, wide, bias=False) if self._follows_plan else None
        self.dropout = nn.Dropout(_DROPOUT[system.notation][0])
        # A set of forms that training never showed must add nothing, rather than noise.
        nn.init.zeros_(self.forms.weight)

    def encode(self, triples: Triples, shortened: Tensor) -> Memory:
        present, symbol = triples.role != PADDING, triples.symbol
        if self.training and (hidden_share := _DROPOUT[self.system.notation][1]):
            symbol = symbol.masked_fill(torch.rand(symbol.shape, device=symbol.device) < hidden_share, UNKNOWN)
        predicate = self.role(triples.role.clamp(min=0)) + self.forms(triples.forms)
        if self.trait:
            predicate = predicate + self.trait(triples.traits).sum(2)
        parts = torch.cat([self.standing(triples.standing), predicate, self.symbol(symbol)], dim=-1)
        slots = self.triple(self.dropout(parts))  # equations 5.2 and 5.3
        if self.system.concatenates:
            slots = (
                torch.zeros_like(slots)
                .masked_scatter(present.unsqueeze(-1), self.norms[0](slots[present]).to(slots.dtype))
                .relu()
            )
            side_by_side = pad(slots.flatten(1), (0, self.initial.in_features - slots[0].numel()))
            initial = self.norms[1](self.initial(side_by_side))  # equations 5.4 and 5.5
        else:
            # Concatenating fixes the number and order of the triples. Pooling does neither.
            slots = torch.relu(slots) * present.unsqueeze(-1)
            pooled = torch.cat([slots.sum(1) / present.sum(1, keepdim=True), slots.amax(1)], dim=-1)
            initial = torch.tanh(self.initial(pooled) + self.shortened(shortened))
        other_role = (triples.role.unsqueeze(2) != triples.role.unsqueeze(1)) * _BARRED
        keys, targets = (
            (slots @ each.weight).transpose(1, 2) / slots.size(-1) ** 0.5 if each else slots
            for each in (self.query, self.pointer)
        )
        absent, table = (~present * _BARRED).unsqueeze(1), pad(slots, (0, 0, 1, 0)).flatten(0, 1)
        first_slot = torch.arange(1, len(table), 1 + slots.size(1), device=slots.device).unsqueeze(1)
        return Memory(slots, keys, targets, absent, other_role.unsqueeze(1), initial, table, first_slot)

    def forward(self, batch: Batch, count: int) -> Tensor:
        """The negative log-likelihood of the batch, which has `count` tokens to predict."""
        memory = self.encode(batch.triples, batch.shortened)
        pointers, unused = batch.pointers[:, :-1], None
        if self._follows_plan:
            numbers = torch.arange(max(pointers.size(1), memory.slots.size(1)), device=pointers.device)
            # (B, T, S), 1 until the step that takes a triple up.
            unused = 1.0 - (pointers.unsqueeze(2) == numbers[: memory.slots.size(1)]).cumsum(1)
            # Each word inherits the pointer of the last step that had one.
            pointers = pointers.gather(1, (numbers[: pointers.size(1)] * (pointers != PADDING)).cummax(1).values)
        hidden = memory.initial.float().unsqueeze(0)
        inputs = self._embed(memory, batch.tokens[:, :-1].clamp(min=0), pointers, unused)
        # Under autocast cuDNN would run the cell in float16, whose gradients vanish without a scaler.
        with torch.autocast(inputs.device.type, enabled=False):
            initial = (hidden, torch.zeros_like(hidden)) if self.system.cell == "lstm" else hidden
            states, _ = self._cell(self.dropout(inputs.float()), initial)
        states, pointing = self._attend(memory, states, unused)
        # The output layer costs most, so it is spared the padding. Counting that here would stall a GPU.
        wanted, slots = batch.tokens[:, 1:].flatten(), batch.pointers[:, 1:]
        real = (wanted == PADDING).byte().argsort(stable=True)[:count]
        words = self.output.loss(states.flatten(0, 1)[real], wanted[real])
        return words - (pointing.gather(2, slots.clamp(min=0).unsqueeze(2)).squeeze(2) * (slots != PADDING)).sum()

    def begin(self, triples: Triples, beam: int) -> tuple[Memory, tuple[Tensor, ...]]:
        """The memory, and the state of each hypothesis: the cell's, then the slot that a plan has reached."""
        memory = self.encode(triples, triples.role.new_zeros(len(triples.role)))
        hidden = memory.initial.unsqueeze(1).expand(-1, beam, -1)
        cell = (hidden, torch.zeros_like(hidden)) if self.system.cell == "lstm" else (hidden,)
        reached = (triples.role.new_full((len(hidden), beam, 1), PADDING),) if self._follows_plan else ()
        return memory, (*cell, *reached)

    def advance(
        self, memory: Memory, state: tuple[Tensor, ...], tokens: Tensor, pointers: Tensor, unused: Tensor
    ) -> tuple[Prediction, tuple[Tensor, ...]]:
        """One step for every hypothesis. `tokens` and `pointers` are (B, K), and `unused` (B, K, S)."""
        reached: tuple[Tensor, ...] = ()
        if self._follows_plan:
            pointers = pointers.where(pointers != PADDING, state[-1].squeeze(2))
            state, reached = state[:-1], (pointers.unsqueeze(2),)
        inputs = self._embed(memory, tokens, pointers, unused).flatten(0, 1)
        before, weights = [each.flatten(0, 1) for each in state], self._cell.all_weights[0]
        if self.system.cell == "lstm":
            after: tuple[Tensor, ...] = torch.lstm_cell(inputs, before, *weights)
        else:
            after = (torch.gru_cell(inputs, before[0], *weights),)
        after = tuple(each.view(state[0].shape) for each in after)
        states, pointing = self._attend(memory, after[0], unused)
        return Prediction(self.output.log_probabilities(states), pointing), (*after, *reached)

    @property
    def _cell(self) -> nn.RNNBase:
        cell: nn.RNNBase = getattr(self, self.system.cell)
        return cell

    def _embed(self, memory: Memory, tokens: Tensor, pointers: Tensor, unused: Tensor | None) -> Tensor:
        """(B, T) twice to (B, T, H). A placeholder is read together with the slot that it stood for."""
        inputs = torch.embedding(self.token.weight, tokens)
        if self.system.points:
            inputs = inputs + torch.embedding(memory.table, pointers + memory.first_slot)
        if self._follows_plan and self.coverage and unused is not None:
            inputs = inputs + self.coverage(torch.bmm(unused, memory.slots))
        return inputs

    def _attend(self, memory: Memory, states: Tensor, unused: Tensor | None) -> tuple[Tensor, Tensor]:
        """What the output layer reads, and the pointer's log-probabilities.

        `states` is (B, T, H). The rows of T are independent, so they may as well be a beam's hypotheses.
        """
        if combine := self.combine:  # equations 7.5 to 7.7
            attention = torch.softmax(torch.baddbmm(memory.absent, states, memory.keys), dim=-1)
            states = linear(
                torch.cat([states, torch.bmm(attention, memory.slots)], dim=-1), combine.weight, combine.bias
            ).tanh()
        states = self.dropout(states) if self.training else states
        if not self.system.points:
            return states, memory.absent.expand(-1, states.size(1), -1)
        scores = torch.bmm(states, memory.targets)
        if self._follows_plan and unused is not None:
            scores = scores + (1 - unused) * _BARRED
        rivals = torch.log_softmax(scores.unsqueeze(2) + memory.other_role, dim=-1)
        return states, rivals.diagonal(dim1=2, dim2=3)
