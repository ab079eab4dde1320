"""Beam search (thesis 5.1.5) over a batch of items, under an automaton.

A step either writes a word piece or uses a slot in one of its forms. B is the batch, K the beam, S the slots,
A the actions, W those of them that are word pieces, and N the automaton's states.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import torch
from torch import Tensor

from generator.neural.batches import PADDING, encode_briefs, padded
from generator.neural.constraints import DEAD, FIRST, Automaton
from generator.neural.network import Memory, Network
from generator.neural.vocabulary import END, START, UNKNOWN, Vocabulary
from generator.templating.slots import Brief, Need, Placeholder, Role, Slot, Template, Use

MAX_STEPS = 60
_CANDIDATES = 48
# A hypothesis this many nats behind the best finished sentence is of no use even as an alternative.
_MARGIN = 14.0
# END is each item's first action.
_ENDING = 0
_IMPOSSIBLE = float("-inf")


class Rewards(msgspec.Struct, frozen=True):
    """What a fact adds to a sentence's log-probability, in nats.

    Left to itself the network stops as early as the corpus's sentences, whose items lack many facts. Made to
    say everything, it no longer reads like the wiki.
    """

    by_role: dict[Role, float] = {}
    wanted: float = 3.5
    essential: float = 12.0

    def of(self, slot: Slot) -> float:
        if slot.need is Need.ESSENTIAL:
            return self.essential
        # Each further one of a role adds less, or a long chain of units would outweigh any style.
        return self.by_role.get(slot.role, self.wanted if slot.need is Need.WANTED else 0.0) / (1 + slot.rank)


class Candidate(NamedTuple):
    template: Template
    # With the rewards, and without them.
    score: float
    log_probability: float


class _Actions(NamedTuple):
    """What each item can do in a step: its W word pieces, then its uses."""

    token: Tensor  # (B, A), UNKNOWN for padding
    slot: Tensor  # (B, A), PADDING for a word
    reward: Tensor  # (B, A)
    spares: Tensor  # (B, A, S), 0 for the slots that each rules out
    following: Tensor  # (B, N, A), the automaton less the words that lead only to facts that the item lacks
    prospects: Tensor  # (B, N, S), each slot's reward in the states from which it can still be said


class _Step(NamedTuple):
    ended: Tensor  # (B, K), the score of each hypothesis if it ends here
    parent: Tensor  # (B, K)
    action: Tensor  # (B, K), a word piece, or W plus a use


class Search:
    def __init__(self, network: Network, vocabulary: Vocabulary, automaton: Automaton) -> None:
        self._network, self._vocabulary, self._automaton = network, vocabulary, automaton
        self._device = automaton.following.device
        is_possible = (automaton.following != DEAD).any(0).tolist()
        self._words = [END, *(each for each in range(END + 1, vocabulary.first_placeholder) if is_possible[each])]

    @torch.inference_mode()
    def __call__(self, briefs: Sequence[Brief], beam: int, rewards: Rewards) -> list[list[Candidate]]:
        """The finished sentences of each brief, best first."""
        triples = encode_briefs(((brief, ()) for brief in briefs), self._vocabulary, self._device)
        memory = self._network.encode(triples, triples.role.new_zeros(len(briefs)))
        uses = [self._uses(brief) for brief in briefs]
        actions = self._tabulate(briefs, uses, rewards)
        steps = self._run(memory, actions, beam)

        ended, parents, taken = (torch.stack(column, dim=1) for column in zip(*steps, strict=True))
        scores, places = ended.flatten(1).topk(min(_CANDIDATES, len(steps) * beam))
        columns = (each.tolist() for each in (scores, places, parents, taken, actions.reward))
        found: list[list[Candidate]] = []
        for own, own_scores, own_places, parent, action, reward in zip(uses, *columns, strict=True):
            found.append([])
            for score, place in zip(own_scores, own_places, strict=True):
                if score > own_scores[0] - _MARGIN:
                    path = _trace(place // beam, place % beam, parent, action)
                    found[-1].append(Candidate(self._template(path, own), score, score - sum(reward[a] for a in path)))
        return found

    def _run(self, memory: Memory, actions: _Actions, beam: int) -> list[_Step]:
        network, (size, width) = self._network, actions.token.shape
        rows = torch.arange(size, device=self._device).unsqueeze(1)
        embedded = network.embed(memory, actions.token, actions.slot)
        tokens, slots = (each.unsqueeze(1).expand(-1, beam, -1) for each in (actions.token, actions.slot.clamp(min=0)))
        is_use = (actions.slot != PADDING).unsqueeze(1)

        inputs = network.embed(memory, torch.full_like(tokens[..., 0], START), torch.full_like(slots[..., 0], PADDING))
        hidden = memory.initial.unsqueeze(1).expand(-1, beam, -1)
        state = torch.full_like(tokens[..., 0], FIRST)
        unused = hidden.new_ones((size, beam, actions.spares.size(2)))
        score = hidden.new_full((size, beam), _IMPOSSIBLE)
        steps, best_ended = [], score[:, 0].clone()
        score[:, 0] = 0
        for _ in range(MAX_STEPS):
            hidden = network.step(inputs, hidden)
            prediction = network.predict(memory, hidden)
            following = actions.following[rows, state]
            pointing = prediction.pointers.masked_fill(unused == 0, _IMPOSSIBLE).gather(2, slots).where(is_use, 0)
            scores = prediction.tokens.gather(2, tokens) + pointing + actions.reward.unsqueeze(1) + score.unsqueeze(2)
            scores.masked_fill_(following == DEAD, _IMPOSSIBLE)
            ended = scores[..., _ENDING].clone()
            scores[..., _ENDING] = _IMPOSSIBLE
            # Hypotheses are compared with the rewards that they can still earn. Otherwise those that say a
            # fact early would crowd out those about to say it in its usual place.
            left = unused.unsqueeze(2) * actions.spares.unsqueeze(1)  # (B, K, A, S)
            promises = scores + (actions.prospects[rows.unsqueeze(2), following] * left).sum(3)
            promise, best = promises.flatten(1).topk(beam)
            parent, action = best // width, best % width
            steps.append(_Step(ended, parent, action))
            best_ended = torch.maximum(best_ended, ended.amax(1))
            if not (promise[:, 0] > best_ended - _MARGIN).any():
                break
            score, state, unused = (each[rows, parent, action] for each in (scores, following, left))
            inputs, hidden = embedded[rows, action], hidden[rows, parent]
        return steps

    def _uses(self, brief: Brief) -> dict[Use, int]:
        known = self._vocabulary.placeholders
        return {
            Use(index, form): token
            for index, slot in enumerate(brief.slots)
            for form in slot.forms
            if (token := known.get(Placeholder(slot.role, form)))
        }

    def _tabulate(self, briefs: Sequence[Brief], uses: Sequence[dict[Use, int]], rewards: Rewards) -> _Actions:
        device, words = self._device, self._words
        slot_count = max(len(brief.slots) for brief in briefs)
        token = padded([[*words, *own.values()] for own in uses], device, fill=UNKNOWN)
        slot = padded([[PADDING] * len(words) + [use.slot for use in own] for own in uses], device)
        # By slot. PADDING, being -1, picks the extra last row, which stands for words.
        rewards_by_slot, bars_by_slot = [], []
        for brief in briefs:
            spare = slot_count - len(brief.slots)
            rewards_by_slot.append([*map(rewards.of, brief.slots), *[0.0] * (spare + 1)])
            bars = [[*map(each.bars, brief.slots), *[False] * spare] for each in brief.slots]
            bars_by_slot.append(bars + [[False] * slot_count] * (spare + 1))
        rows = torch.arange(len(briefs), device=device).unsqueeze(1)
        reward = torch.tensor(rewards_by_slot, device=device)
        spares = (~torch.tensor(bars_by_slot, device=device)[rows, slot]).float()

        automaton = self._automaton
        is_use_of = (slot.unsqueeze(2) == torch.arange(slot_count, device=device)).float()  # (B, A, S)
        prospects = (automaton.ahead[token].transpose(1, 2) @ is_use_of).clamp(max=1) * reward[:, None, :-1]
        following = automaton.following.T[token]  # (B, A, N)
        leads_on = automaton.leads_to[token].amax(1) > 0  # (B, N)
        following[:, 1 : len(words)] *= leads_on[rows.unsqueeze(2), following[:, 1 : len(words)]]
        return _Actions(token, slot, reward[rows, slot], spares, following.transpose(1, 2), prospects)

    def _template(self, actions: list[int], uses: dict[Use, int]) -> Template:
        steps: list[int | Use] = [*self._words, *uses]
        return self._vocabulary.decode(steps[action] for action in actions)


def _trace(length: int, hypothesis: int, parents: list[list[int]], actions: list[list[int]]) -> list[int]:
    """The actions that led to a hypothesis after `length` steps."""
    path = []
    for step in reversed(range(length)):
        path.append(actions[step][hypothesis])
        hypothesis = parents[step][hypothesis]
    return path[::-1]
