"""Briefs and templates as tensors. B is the batch, S the slots of an item, T the steps of a sentence."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from generator.neural.vocabulary import END, START, Vocabulary
from generator.templating.examples import Example
from generator.templating.slots import SURFACE_FORMS, Brief, Form, Gap, Need, Placeholder, Use

PADDING = -1
MAX_RANK = 3
STANDINGS = (MAX_RANK + 1) * len(Need)
_SHOWN_FORMS = [form for form in Form if form not in SURFACE_FORMS[1:]]
FORM_SETS = 2 ** len(_SHOWN_FORMS)
_FORM_BITS = dict.fromkeys(Form, 0) | {form: 1 << bit for bit, form in enumerate(_SHOWN_FORMS)}


class Triples(NamedTuple):
    """Each slot as the thesis's subject, predicate and object (5.1.1). All are (B, S) but the last."""

    standing: Tensor  # The subject is always the item, so its place holds the fact's rank and need.
    role: Tensor  # PADDING where there is no slot
    forms: Tensor
    symbol: Tensor
    traits: Tensor  # (B, S, as many as a slot has at most)


class Batch(NamedTuple):
    triples: Triples
    shortened: Tensor  # (B,)
    tokens: Tensor  # (B, T + 1), from START to END, then PADDING
    pointers: Tensor  # (B, T + 1), the slot behind each placeholder, else PADDING

    def take(self, rows: Tensor, steps: int) -> Self:
        triples = Triples(*(column[rows] for column in self.triples))
        return type(self)(triples, self.shortened[rows], self.tokens[rows, :steps], self.pointers[rows, :steps])


def padded(rows: Sequence[Sequence[int]], device: torch.device, fill: int = PADDING) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), fill, dtype=np.int64)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return torch.from_numpy(table).to(device)


def encode_briefs(
    briefs: Iterable[tuple[Brief, Collection[int]]], vocabulary: Vocabulary, device: torch.device
) -> Triples:
    """Each brief comes with the slots to hide."""
    standings, roles, forms, symbols, traits = [], [], [], [], []
    for brief, hidden in briefs:
        slots = brief.slots
        standings.append([min(slot.rank, MAX_RANK) * len(Need) + slot.need for slot in slots])
        known = (vocabulary.roles.get(slot.role, PADDING) for slot in slots)
        roles.append([PADDING if index in hidden else role for index, role in enumerate(known)])
        forms.append([sum(_FORM_BITS[form] for form in slot.forms) for slot in slots])
        symbols.append([vocabulary.symbol(slot) for slot in slots])
        traits.append([trait for slot in slots for trait in vocabulary.traits(slot)])
    role = padded(roles, device)
    standing, form_set, symbol, trait = (padded(each, device, 0) for each in (standings, forms, symbols, traits))
    return Triples(standing, role, form_set, symbol, trait.view(*role.shape, vocabulary.inventory.most_traits))


def encode_examples(examples: Sequence[Example], vocabulary: Vocabulary, device: torch.device) -> Batch:
    sentences = [steps_of(example, vocabulary) for example in examples]
    return Batch(
        encode_briefs(((example.brief, example.hidden) for example in examples), vocabulary, device),
        torch.tensor([int(example.shortened) for example in examples], device=device),
        padded([[token for token, _ in steps] for steps in sentences], device),
        padded([[slot for _, slot in steps] for steps in sentences], device),
    )


def steps_of(example: Example, vocabulary: Vocabulary) -> list[tuple[int, int]]:
    steps = [(START, PADDING)]
    for part in example.template:
        if isinstance(part, Use):
            placeholder = Placeholder(example.brief.slots[part.slot].role, part.form)
            steps.append((vocabulary.placeholders[placeholder], part.slot))
        else:
            steps += [(token, PADDING) for token in vocabulary.encode_word(part, is_gap=isinstance(part, Gap))]
    return [*steps, (END, PADDING)]
