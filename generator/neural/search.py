"""Beam search (thesis 5.1.5) over a batch of items, under an automaton.

A step either writes a word piece or uses a slot in one of its forms. B is the batch, K the beam, S the slots,
U the uses, V the tokens and W those of them that are words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import torch
from torch import Tensor

from generator.neural.batches import PADDING, encode_briefs, padded
from generator.neural.constraints import DEAD, FIRST, Automaton
from generator.neural.network import Memory, Network
from generator.neural.vocabulary import END, START, Vocabulary
from generator.templating.slots import Brief, Need, Placeholder, Role, Slot, Template, Use

MAX_STEPS = 60
_CANDIDATES = 24
_IMPOSSIBLE = float("-inf")


class Rewards(msgspec.Struct, frozen=True):
    """What a fact or a word piece adds to a sentence's log-probability, in nats.

    Left to itself the network stops as early as the corpus's sentences, whose items lack many facts. Made to
    say everything, it no longer reads like the wiki.
    """

    by_role: dict[Role, float] = {}
    wanted: float = 3.5
    essential: float = 12.0
    word: float = 0.3

    def of(self, slot: Slot) -> float:
        if slot.need is Need.ESSENTIAL:
            return self.essential
        return self.by_role.get(slot.role, self.wanted if slot.need is Need.WANTED else 0.0)


class Candidate(NamedTuple):
    template: Template
    # With the rewards, and without them.
    score: float
    log_probability: float


class _Uses(NamedTuple):
    slot: Tensor  # (B, U)
    token: Tensor  # (B, U); END stands for padding, as no use can be it
    reward: Tensor  # (B, W + U)
    bars: Tensor  # (B, U + 1, U): the uses that each one rules out. The last row, for words, is empty.


class _Step(NamedTuple):
    ended: Tensor  # (B, K), the score of each hypothesis if it ends here
    parent: Tensor  # (B, K)
    action: Tensor  # (B, K), a word piece, or W plus a use


class Search:
    def __init__(self, network: Network, vocabulary: Vocabulary, automaton: Automaton) -> None:
        self._network, self._vocabulary, self._automaton = network, vocabulary, automaton
        self._device = automaton.following.device

    @torch.inference_mode()
    def __call__(self, briefs: Sequence[Brief], beam: int, rewards: Rewards) -> list[list[Candidate]]:
        """The finished sentences of each brief, best first."""
        triples = encode_briefs(((brief, ()) for brief in briefs), self._vocabulary, self._device)
        memory = self._network.encode(triples, triples.role.new_zeros(len(briefs)))
        uses = [self._uses(brief) for brief in briefs]
        table = self._tabulate(briefs, uses, rewards)
        steps = self._run(memory, table, beam)

        ended, parents, actions = (torch.stack(column, dim=1) for column in zip(*steps, strict=True))
        scores, places = ended.flatten(1).topk(min(_CANDIDATES, len(steps) * beam))
        found = []
        for own, *columns in zip(
            uses, *(each.tolist() for each in (scores, places, parents, actions, table.reward)), strict=True
        ):
            row_scores, row_places, parent, action, reward = columns
            paths = (
                (score, _trace(place // beam, place % beam, parent, action))
                for score, place in zip(row_scores, row_places, strict=True)
                if score > _IMPOSSIBLE
            )
            found.append(
                [
                    Candidate(self._template(path, own), score, score - sum(reward[each] for each in path))
                    for score, path in paths
                ]
            )
        return found

    def _run(self, memory: Memory, uses: _Uses, beam: int) -> list[_Step]:
        network, words = self._network, self._vocabulary.first_placeholder
        size, use_count = uses.slot.shape
        rows = torch.arange(size, device=self._device).unsqueeze(1)
        hidden = memory.initial.unsqueeze(1).expand(-1, beam, -1)
        token = uses.token.new_full((size, beam), START)
        pointer, state = torch.full_like(token, PADDING), torch.full_like(token, FIRST)
        score = hidden.new_full((size, beam), _IMPOSSIBLE)
        score[:, 0] = 0
        usable = (uses.token != END).unsqueeze(1).expand(-1, beam, -1)
        action_tokens = torch.cat([torch.arange(words, device=self._device).expand(size, -1), uses.token], dim=1)
        action_pointers = torch.cat([uses.slot.new_full((size, words), PADDING), uses.slot], dim=1)

        steps = []
        for _ in range(MAX_STEPS):
            inputs = network.embed(memory, token, pointer).flatten(0, 1).unsqueeze(1)
            hidden = network.gru(inputs, hidden.reshape(1, size * beam, -1))[1].view(size, beam, -1)
            scores = self._score_actions(memory, hidden, state, usable, uses)
            scores += score.unsqueeze(-1) + uses.reward.unsqueeze(1)
            ended = scores[..., END].clone()
            scores[..., END] = _IMPOSSIBLE
            score, best = scores.flatten(1).topk(beam)
            parent, action = best // (words + use_count), best % (words + use_count)
            steps.append(_Step(ended, parent, action))
            if score.max() == _IMPOSSIBLE:
                break
            token, pointer, hidden = action_tokens[rows, action], action_pointers[rows, action], hidden[rows, parent]
            state = self._automaton.following[state[rows, parent], token]
            usable = usable[rows, parent] & ~uses.bars[rows, (action - words).clamp(min=-1)]
        return steps

    def _score_actions(self, memory: Memory, hidden: Tensor, state: Tensor, usable: Tensor, uses: _Uses) -> Tensor:
        """(B, K, W + U), _IMPOSSIBLE for all that the automaton or the facts rule out."""
        words = self._vocabulary.first_placeholder
        prediction = self._network.predict(memory, hidden)
        following = self._automaton.following[state]
        tokens = prediction.tokens.masked_fill(following == DEAD, _IMPOSSIBLE)
        use_tokens, use_slots = (each.unsqueeze(1).expand_as(usable) for each in (uses.token, uses.slot))

        goals = torch.zeros_like(tokens).scatter_add_(2, use_tokens, usable.to(tokens.dtype))
        goals[..., END] = 1
        stranded = (goals @ self._automaton.leads_to).gather(2, following[..., :words]) == 0
        stranded[..., END] = False
        using = tokens.gather(2, use_tokens) + prediction.pointers.gather(2, use_slots)
        return torch.cat([tokens[..., :words], using], dim=2).masked_fill(
            torch.cat([stranded, ~usable], dim=2), _IMPOSSIBLE
        )

    def _uses(self, brief: Brief) -> dict[Use, int]:
        known = self._vocabulary.placeholders
        return {
            Use(index, form): token
            for index, slot in enumerate(brief.slots)
            for form in slot.forms
            if (token := known.get(Placeholder(slot.role, form)))
        }

    def _tabulate(self, briefs: Sequence[Brief], uses: Sequence[dict[Use, int]], rewards: Rewards) -> _Uses:
        width = max(map(len, uses))
        reward, bars = [], []
        for brief, own in zip(briefs, uses, strict=True):
            slots, spare = [brief.slots[use.slot] for use in own], width - len(own)
            reward.append(
                [rewards.word] * self._vocabulary.first_placeholder
                + [rewards.of(slot) for slot in slots]
                + [0.0] * spare
            )
            barred = [[slot.bars(other) for other in slots] + [False] * spare for slot in slots]
            bars.append(barred + [[False] * width] * (spare + 1))
        return _Uses(
            padded([[use.slot for use in own] for own in uses], self._device, fill=0),
            padded([list(own.values()) for own in uses], self._device, fill=END),
            torch.tensor(reward, device=self._device),
            torch.tensor(bars, device=self._device),
        )

    def _template(self, actions: list[int], uses: dict[Use, int]) -> Template:
        words, ordered = self._vocabulary.first_placeholder, list(uses)
        return self._vocabulary.decode(action if action < words else ordered[action - words] for action in actions)


def _trace(length: int, hypothesis: int, parents: list[list[int]], actions: list[list[int]]) -> list[int]:
    """The actions that led to a hypothesis after `length` steps."""
    path = []
    for step in reversed(range(length)):
        path.append(actions[step][hypothesis])
        hypothesis = parents[step][hypothesis]
    return path[::-1]
