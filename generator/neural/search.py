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


class _Actions(NamedTuple):
    """What each item can do in a step: its W word pieces, then its uses."""

    token: Tensor  # (B, A), UNKNOWN for padding
    slot: Tensor  # (B, A), PADDING for a word
    reward: Tensor  # (B, A)
    bars: Tensor  # (B, A, S), the slots that each rules out
    # (B, S, N), each slot's reward in the states from which it can still be said.
    prospects: Tensor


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
        size, width = actions.token.shape
        rows = torch.arange(size, device=self._device).unsqueeze(1)
        hidden = memory.initial.unsqueeze(1).expand(-1, beam, -1)
        token = actions.token.new_full((size, beam), START)
        pointer, state = torch.full_like(token, PADDING), torch.full_like(token, FIRST)
        score = hidden.new_full((size, beam), _IMPOSSIBLE)
        score[:, 0] = 0
        unused = hidden.new_ones((size, beam, actions.bars.size(2)))

        steps, best_ended = [], torch.full_like(score[:, 0], _IMPOSSIBLE)
        for _ in range(MAX_STEPS):
            inputs = self._network.embed(memory, token, pointer).flatten(0, 1).unsqueeze(1)
            hidden = self._network.gru(inputs, hidden.reshape(1, size * beam, -1))[1].view(size, beam, -1)
            following = self._automaton.following[state].gather(2, actions.token.unsqueeze(1).expand(-1, beam, -1))
            scores = self._score(memory, hidden, following, unused, actions) + score.unsqueeze(-1)
            ended = scores[..., _ENDING].clone()
            scores[..., _ENDING] = _IMPOSSIBLE
            # Hypotheses are compared with the rewards that they can still earn. Otherwise those that say a
            # fact early would crowd out those about to say it in its usual place.
            promise, best = (scores + self._prospects(following, unused, actions)).flatten(1).topk(beam)
            parent, action, score = best // width, best % width, scores.flatten(1).gather(1, best)
            steps.append(_Step(ended, parent, action))
            best_ended = torch.maximum(best_ended, ended.amax(1))
            if not (promise[:, 0] > best_ended - _MARGIN).any():
                break
            token, pointer, hidden = actions.token[rows, action], actions.slot[rows, action], hidden[rows, parent]
            state = following.flatten(1).gather(1, best)
            unused = unused[rows, parent] * ~actions.bars[rows, action]
        return steps

    def _score(self, memory: Memory, hidden: Tensor, following: Tensor, unused: Tensor, actions: _Actions) -> Tensor:
        """(B, K, A), _IMPOSSIBLE for all that the automaton or the facts rule out."""
        prediction = self._network.predict(memory, hidden)
        is_word = (actions.slot == PADDING).unsqueeze(1)
        tokens, slots = (each.unsqueeze(1).expand_as(following) for each in (actions.token, actions.slot.clamp(min=0)))
        is_free = unused.gather(2, slots)
        goals = torch.zeros_like(prediction.tokens).scatter_add_(2, tokens, is_free)
        goals[..., END] = 1
        leads_on = (goals @ self._automaton.leads_to).gather(2, following)
        leads_on[..., _ENDING] = 1
        is_barred = (torch.where(is_word, leads_on, is_free) == 0) | (following == DEAD)
        scores = prediction.tokens.gather(2, tokens) + prediction.pointers.gather(2, slots) * ~is_word
        return (scores + actions.reward.unsqueeze(1)).masked_fill(is_barred, _IMPOSSIBLE)

    @staticmethod
    def _prospects(following: Tensor, unused: Tensor, actions: _Actions) -> Tensor:
        """(B, K, A): the rewards that would still be open after each action."""
        size, beam, width = following.shape
        states = following.flatten(1).unsqueeze(1).expand(-1, unused.size(2), -1)
        open_to_state = actions.prospects.gather(2, states).transpose(1, 2).view(size, beam, width, -1)
        return (open_to_state * unused.unsqueeze(2) * ~actions.bars.unsqueeze(1)).sum(-1)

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
            rewards_by_slot.append([*map(rewards.of, brief.slots), *[0.0] * spare, rewards.word])
            bars = [[*map(each.bars, brief.slots), *[False] * spare] for each in brief.slots]
            bars_by_slot.append(bars + [[False] * slot_count] * (spare + 1))
        rows, reward = (
            torch.arange(len(briefs), device=device).unsqueeze(1),
            torch.tensor(rewards_by_slot, device=device),
        )
        is_use_of = (slot.unsqueeze(1) == torch.arange(slot_count, device=device).view(1, -1, 1)).float()
        prospects = (is_use_of @ self._automaton.ahead[token]).clamp(max=1) * reward[:, :-1, None]
        return _Actions(
            token, slot, reward[rows, slot], torch.tensor(bars_by_slot, device=device)[rows, slot], prospects
        )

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
