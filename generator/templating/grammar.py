"""Which words may lead from one fact to the next without saying more than the facts do.

A sentence is a chain of links: some words, then a placeholder. These rules only refuse links. Which links
exist is learned from the corpus (`phrasebook`), and which are taken is up to the network.
"""

from dataclasses import dataclass
from itertools import pairwise

from generator.languages import Language
from generator.templating.slots import PREDICATES, Form, Placeholder, Role
from generator.templating.states import Owed, Stage, State
from generator.templating.transitions import ASIDES, BIRTH, BOUNDARIES, DEATH, SEPARATORS, Transition, Words

OPENING = State(Stage.SUBJECT, None)

_STAGE_CHANGES = {
    (Stage.SUBJECT, "("): Stage.BRACKET,
    (Stage.BRACKET, ")"): Stage.SUBJECT,
    (Stage.SUBJECT, "copula"): Stage.COPULA,
}


@dataclass(frozen=True)
class Grammar:
    language: Language

    def kinds(self, words: Words) -> tuple[str, ...]:
        return tuple(map(self.language.kind_of, words))

    def advance(self, state: State, words: Words, placeholder: Placeholder) -> State | None:
        """The state after one more link, or None if the link could be false or broken."""
        kinds = self.kinds(words)
        stage: Stage | None
        if state.last is None:
            opening = ("article",) if placeholder.form is Form.COMMON else ()
            stage = Stage.STORY if placeholder.form is Form.ALONE else Stage.SUBJECT
            return State(stage, placeholder) if placeholder.role is Role.NAME and kinds == opening else None
        if placeholder.role is Role.PRONOUN:
            may_go_on = state.can_end and state.stage is not Stage.SEQUEL and not words
            return State(Stage.SEQUEL, placeholder, Owed.VERB) if may_go_on else None
        if "indefinite" in kinds:
            return self._after_indefinite(state, words, placeholder)
        if (
            (stage := self._stage_after(state.stage, kinds, placeholder)) is None
            or not _is_punctuated(kinds)
            or not self._is_licensed(words, placeholder, stage)
        ):
            return None
        if ")" in kinds and "(" in kinds and not self.language.stacks_brackets:
            return None
        transition = Transition(self.language, state, state.last, words, kinds, placeholder, stage)
        if not (transition.pays_debt and transition.is_understood):
            return None
        return State(stage, placeholder, transition.owed, transition.is_cued or transition.continues_clause)

    def _after_indefinite(self, state: State, words: Words, placeholder: Placeholder) -> State | None:
        """ "Is a" is the copula, for all that follows from it."""
        kinds = self.kinds(words)
        fits = kinds[-2:] == ("copula", "indefinite") and placeholder.form is not Form.PLURAL
        return self.advance(state, words[:-1], placeholder) if fits else None

    def _is_licensed(self, words: Words, placeholder: Placeholder, stage: Stage) -> bool:
        for previous, text in pairwise(("", *words)):
            word = self.language.words.get(text)
            if word and (
                (word.introduces and word.introduces.isdisjoint((placeholder.role, str(placeholder))))
                or (word.after and previous not in word.after)
                or (word.before_predicate and stage is Stage.PREDICATE)
            ):
                return False
        return True

    def _stage_after(self, stage: Stage, kinds: tuple[str, ...], placeholder: Placeholder) -> Stage | None:
        role, form = placeholder
        for kind in kinds:
            if (stage, kind) in _STAGE_CHANGES:
                stage = _STAGE_CHANGES[stage, kind]
            elif kind in BOUNDARIES or stage is Stage.SUBJECT or (stage is Stage.COPULA and form is not Form.PLURAL):
                return None
        match stage:
            case Stage.SUBJECT:
                return Stage.PREDICATE if role in PREDICATES and not self.language.needs_copula else None
            case Stage.BRACKET:
                return stage if role in BIRTH | DEATH | ASIDES else None
            case Stage.STORY:
                return stage if role in BIRTH | DEATH else None
            case Stage.SEQUEL if role in PREDICATES or form is Form.DEMONYM:
                return None
            case Stage.COPULA if role in PREDICATES:
                return Stage.PREDICATE
            case Stage.COPULA:
                is_adjective = form is Form.DEMONYM and self.language.adjective_first
                return stage if is_adjective and "copula" in kinds else None
        return None if role in ASIDES else stage


def _is_punctuated(kinds: tuple[str, ...]) -> bool:
    """A separator opens its link, and never stands against a bracket. Only a colon may follow a cue."""
    for before, kind in pairwise(kinds):
        if kind in SEPARATORS and (before, kind) not in {("mark", "conjunction"), ("cue", "mark")}:
            return False
        if before in SEPARATORS and kind in BOUNDARIES:
            return False
    return True
