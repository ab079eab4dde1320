"""Beam search (thesis 5.1.5) over a batch of items, under an automaton.

A step either writes a word piece or uses a slot in one of its forms. B is the batch, K the beam, A the actions that
a step weighs, and N the automaton's states. S counts the slots and one more, which words "use" and never use up.

The tensors of one sentence are tiny, so its time goes by the number of operations. Hence the flat tables.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import msgspec
import torch
from torch import Tensor
from torch.nn.functional import pad

from generator.neural.batches import PADDING, Triples, encode_briefs, padded
from generator.neural.constraints import DEAD, FIRST, Automaton
from generator.neural.network import Prediction
from generator.neural.vocabulary import END, START, UNKNOWN, Vocabulary
from generator.templating.slots import Brief, Need, Placeholder, Role, Slot, Template

MAX_STEPS = 100
_CANDIDATES = 48
# END is each item's first action.
_ENDING = 0
# Finite, so that it can be multiplied by 0.
_IMPOSSIBLE = -1e9
# Of more words than this, a step weighs only the likeliest: a beam's worth, and a few that the automaton may bar.
_FEW_WORDS, _SPARE_WORDS = 100, 6
# Asking whether the search is over makes the host wait for a GPU.
STEPS_BETWEEN_CHECKS = {"cpu": 1, "cuda": 6}


class Rewards(msgspec.Struct, frozen=True):
    """What a fact adds to a sentence's log-probability, in nats.

    Left to itself the network stops as early as the corpus's sentences, whose items lack many facts. Made to
    say everything, it no longer reads like the wiki.
    """

    by_role: dict[Role, float] = {}
    wanted: float = 3.5
    essential: float = 12.0
    word: float = 0.0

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


class Decoder(Protocol):
    """`Network` explains both."""

    def begin(self, triples: Triples, beam: int) -> tuple[Any, tuple[Tensor, ...]]: ...

    def advance(
        self, memory: Any, state: tuple[Tensor, ...], tokens: Tensor, pointers: Tensor, unused: Tensor
    ) -> tuple[Prediction, tuple[Tensor, ...]]: ...


class _Actions(NamedTuple):
    """What each item can do in a step: end, write a word, or use a slot."""

    token: Tensor  # (B, 1, A), UNKNOWN for padding
    slot: Tensor  # (B, 1, A), PADDING for a word
    reward: Tensor  # (B, 1, A)
    spares: Tensor  # (B, 1, A, S), 0 for the slots that each rules out
    # (B * N, S), each slot's reward in the states from which it can still be said. The last is _IMPOSSIBLE in a state
    # that is dead, or leads only to facts that the item lacks.
    prospects: Tensor


class _Step(NamedTuple):
    """All are (B, K)."""

    ended: Tensor  # the score of each hypothesis if it ends here
    parent: Tensor  # counted through the whole batch
    token: Tensor
    slot: Tensor


class Search:
    def __init__(
        self, decoder: Decoder, vocabulary: Vocabulary, automaton: Automaton, most_steps: int = MAX_STEPS
    ) -> None:
        self._decoder, self._vocabulary, self._automaton, self._most_steps = decoder, vocabulary, automaton, most_steps
        self._device = automaton.following.device
        is_possible = (automaton.following != DEAD).any(0).tolist()
        self._words = [each for each in range(END + 1, vocabulary.first_placeholder) if is_possible[each]]
        self._has_shortlist = len(self._words) > _FEW_WORDS

    @torch.inference_mode()
    def __call__(self, briefs: Sequence[Brief], beam: int, rewards: Rewards, margin: float) -> list[list[Candidate]]:
        """The finished sentences of each brief, best first, down to `margin` nats behind it."""
        triples = encode_briefs(((brief, ()) for brief in briefs), self._vocabulary, self._device)
        steps = self._run(triples, self._tabulate(briefs, beam, rewards), beam, margin)
        ended, *history = (torch.stack(column, dim=1) for column in zip(*steps, strict=True))
        scores, places = ended.flatten(1).topk(min(_CANDIDATES, len(steps) * beam))
        found: list[list[Candidate]] = []
        for brief, own_scores, own_places, *own in zip(
            briefs, *(each.tolist() for each in (scores, places, *history)), strict=True
        ):
            least = max(own_scores[0] - margin, _IMPOSSIBLE / 2)
            paths = (
                (score, _trace(place, beam, *own))
                for score, place in zip(own_scores, own_places, strict=True)
                if score >= least
            )
            earned = [*map(rewards.of, brief.slots), rewards.word]
            found.append(
                [
                    Candidate(self._vocabulary.decode(path), score, score - sum(earned[slot] for _, slot in path))
                    for score, path in paths
                ]
            )
        return found

    def _run(self, triples: Triples, actions: _Actions, beam: int, margin: float) -> list[_Step]:
        size, _, width, slot_count = actions.spares.shape
        moves = self._automaton.following
        states, tokens_known = moves.shape
        rows = torch.arange(size, device=self._device).unsqueeze(1)
        first_action, first_state = rows * beam * width, (rows * states).unsqueeze(2)
        tokens, slots = (each.expand(-1, beam, -1).contiguous() for each in (actions.token, actions.slot))
        columns, not_ending = slots % slot_count, torch.zeros(width, device=self._device)
        not_ending[_ENDING] = _IMPOSSIBLE

        memory, carried = self._decoder.begin(triples, beam)
        token, slot, state = (torch.full_like(tokens[..., 0], each) for each in (START, PADDING, FIRST))
        unused = actions.reward.new_ones((size, beam, slot_count))
        score = actions.reward.new_full((size, beam), _IMPOSSIBLE)
        steps, best_ended = [], score[:, 0] / 2
        score[:, 0] = 0
        for number in range(1, self._most_steps + 1):
            prediction, carried = self._decoder.advance(memory, carried, token, slot, unused[..., :-1])
            if self._has_shortlist:
                words = prediction.tokens[..., END + 1 : self._vocabulary.first_placeholder]
                tokens[..., 1 : 1 + beam + _SPARE_WORDS] = words.topk(beam + _SPARE_WORDS).indices + (END + 1)
            # moves[state, tokens], by way of the flat table.
            following = moves.take(tokens.add(state.unsqueeze(2), alpha=tokens_known))
            pointing = pad(prediction.pointers, (0, 1)) + unused.log()
            scores = (
                prediction.tokens.gather(2, tokens) + pointing.gather(2, columns) + actions.reward + score.unsqueeze(2)
            )
            # Hypotheses are compared with the rewards that they can still earn. Otherwise those that say a
            # fact early would crowd out those about to say it in its usual place.
            left = unused.unsqueeze(2) * actions.spares  # (B, K, A, S)
            promises = scores + (torch.embedding(actions.prospects, following + first_state) * left).sum(3)
            promise, best = (promises + not_ending).flatten(1).topk(beam)
            best = best + first_action
            ended, parent, token, slot = promises[..., _ENDING], best // width, tokens.take(best), slots.take(best)
            steps.append(_Step(ended, parent, token, slot))
            best_ended = torch.maximum(best_ended, ended.amax(1))
            if not number % STEPS_BETWEEN_CHECKS[self._device.type] and (best_ended - promise[:, 0]).min() >= margin:
                break
            score, state, unused = scores.take(best), following.take(best), torch.embedding(left.flatten(0, 2), best)
            carried = tuple(torch.embedding(each.flatten(0, 1), parent) for each in carried)
        return steps

    def _tabulate(self, briefs: Sequence[Brief], beam: int, rewards: Rewards) -> _Actions:
        device, known, automaton = self._device, self._vocabulary.placeholders, self._automaton
        words = [END, *(self._words[: beam + _SPARE_WORDS] if self._has_shortlist else self._words)]
        most_slots = max(len(brief.slots) for brief in briefs)
        tokens, slots, rewards_by_slot, bars_by_slot = [], [], [], []
        for brief in briefs:
            uses = [
                (known.get(Placeholder(slot.role, form)), at)
                for at, slot in enumerate(brief.slots)
                for form in slot.forms
            ]
            tokens.append([*words, *(token for token, _ in uses if token)])
            slots.append([PADDING] * len(words) + [at for token, at in uses if token])
            # PADDING, being -1, picks the last slot, which stands for words.
            spare = most_slots - len(brief.slots)
            rewards_by_slot.append([*map(rewards.of, brief.slots), *[0.0] * spare, rewards.word])
            bars = [[*map(each.bars, brief.slots), *[False] * (spare + 1)] for each in brief.slots]
            bars_by_slot.append(bars + [[False] * (most_slots + 1)] * (spare + 1))
        token, slot = padded(tokens, device, fill=UNKNOWN), padded(slots, device)
        rows = torch.arange(len(briefs), device=device).unsqueeze(1)
        reward = torch.tensor(rewards_by_slot, device=device)
        earned, spares = reward[rows, slot], (~torch.tensor(bars_by_slot, device=device)[rows, slot]).float()
        earned[:, _ENDING] = spares[:, _ENDING, :-1] = 0

        goals = torch.cat([token[:, :1], token[:, len(words) :]], dim=1)
        is_use_of = (slot[:, len(words) :].unsqueeze(2) == torch.arange(most_slots, device=device)).float()
        ahead = torch.embedding(automaton.ahead, goals[:, 1:]).transpose(1, 2)
        prospects = (ahead @ is_use_of).clamp(max=1) * reward[:, None, :-1]
        hopeless = (1 - torch.embedding(automaton.leads_to, goals).amax(1)) * _IMPOSSIBLE
        prospects = torch.cat([prospects, hopeless.unsqueeze(2)], dim=2).flatten(0, 1)
        return _Actions(*(each.unsqueeze(1) for each in (token, slot, earned, spares)), prospects)  # type: ignore[call-arg]


def _trace(
    place: int, beam: int, parents: list[list[int]], tokens: list[list[int]], slots: list[list[int]]
) -> list[tuple[int, int]]:
    """The tokens, each with its slot, of the hypothesis that ended at this place among all steps' beams."""
    length, hypothesis = divmod(place, beam)
    path = []
    for step in reversed(range(length)):
        path.append((tokens[step][hypothesis], slots[step][hypothesis]))
        hypothesis = parents[step][hypothesis] % beam
    return path[::-1]
