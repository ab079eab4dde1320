"""What a link means after the one before it: whether a reader would take it rightly, and what it leaves owing."""

from dataclasses import dataclass

from generator.languages import Language
from generator.templating.slots import MAKERS, PREDICATES, Form, Placeholder, Role
from generator.templating.states import Owed, Stage, State

Words = tuple[str, ...]

BOUNDARIES = frozenset({"(", ")", "copula"})
SEPARATORS = frozenset({"mark", "conjunction"})

_PLACES = {Role.UNIT, Role.COUNTRY}
BIRTH, DEATH = {Role.BORN, Role.BIRTHPLACE}, {Role.DIED, Role.DEATHPLACE}
ASIDES = {Role.ORIGINAL, Role.SCIENTIFIC}
_LISTED = MAKERS | {Role.OCCUPATION}

# With no cue, a fact is understood from the one before it. "In Paris" is a birthplace only after a birth.
_UNDERSTOOD_AFTER: dict[Role, set[Role]] = {
    Role.ORIGINAL: {Role.NAME, Role.SCIENTIFIC},
    Role.SCIENTIFIC: {Role.NAME},
    Role.BORN: {Role.NAME, Role.ORIGINAL, Role.BIRTHPLACE},
    Role.BIRTHPLACE: {Role.BORN},
    Role.DIED: {Role.BORN, Role.BIRTHPLACE, Role.DEATHPLACE},
    Role.DEATHPLACE: {Role.DIED},
    Role.OCCUPATION: {Role.OCCUPATION, Role.NATIONALITY},
    Role.NATIONALITY: {Role.OCCUPATION},
    Role.UNIT: {Role.KIND, Role.UNIT, Role.COUNTRY},
    Role.COUNTRY: {Role.KIND, Role.UNIT},
    Role.JURISDICTION: {Role.KIND},
    Role.ORIGIN: {Role.KIND},
    Role.POPULATION: {Role.KIND, *_PLACES},
    Role.PUBLISHED: {Role.KIND, Role.ORIGIN, *MAKERS},
    Role.GROUP: {Role.RANK},
    Role.PARENT: {Role.RANK, Role.GROUP, Role.PARENT},
} | {maker: {Role.KIND, Role.ORIGIN, maker} for maker in MAKERS}


@dataclass(frozen=True)
class Transition:
    """A link under trial: `words`, of these `kinds`, lead from the placeholder `last` to the next, in `stage`."""

    language: Language
    before: State
    last: Placeholder
    words: Words
    kinds: tuple[str, ...]
    placeholder: Placeholder
    stage: Stage

    @property
    def is_cued(self) -> bool:
        return "cue" in self.kinds

    @property
    def continues_clause(self) -> bool:
        return self.before.in_clause and BOUNDARIES.isdisjoint(self.kinds)

    @property
    def owed(self) -> Owed:
        role, form = self.placeholder
        if role in BIRTH and not self.is_cued and not self.continues_clause:
            return Owed.DEATH
        if form is Form.DEMONYM and self.language.adjective_first:
            return Owed.NOUN
        if form is Form.PLURAL:
            return Owed.COMPLEMENT
        if role is not self.last.role or role not in _LISTED:
            return Owed.NOTHING
        if "conjunction" not in self.kinds:
            return Owed.CONJUNCTION
        return Owed.NOTHING if self.language.repeats_conjunction else Owed.CHANGE

    @property
    def pays_debt(self) -> bool:
        role, form = self.placeholder
        match self.before.owed:
            case Owed.DEATH:
                return role in (Role.BIRTHPLACE, Role.DIED) and not self.is_cued
            case Owed.NOUN if self.before.stage is Stage.COPULA:
                return role in PREDICATES and form is Form.PLAIN
            case Owed.NOUN:
                return form is Form.TITLED and not self.words
            case Owed.COMPLEMENT:
                words = [word for word, kind in zip(self.words, self.kinds, strict=True) if kind != "article"]
                return role in _PLACES and form is not Form.DEMONYM and words == self.language.genitive.split()
            case Owed.CONJUNCTION:
                return role is self.last.role
            case Owed.VERB:
                return self.kinds[:1] == ("cue",) and self._is_finite
            case Owed.CHANGE:
                return role is not self.last.role
        return True

    @property
    def is_understood(self) -> bool:
        role, form = self.placeholder
        if self.before.stage is not Stage.PREDICATE and (role in PREDICATES or self.stage is Stage.COPULA):
            return (form is Form.PLURAL) == ("preposition" in self.kinds)
        if form is Form.TITLED and self.kinds[-1:] == ("preposition",) and self.language.has_article:
            return False
        if self.before.owed in (Owed.NOUN, Owed.COMPLEMENT):
            return True
        if form is Form.DEMONYM and not self._places_adjective:
            return False
        if self.is_cued:
            return self._opens_clause
        return self.last.role in _UNDERSTOOD_AFTER.get(role, ()) and self._needs_no_cue

    @property
    def _places_adjective(self) -> bool:
        if self.language.adjective_first:
            return "article" in self.kinds
        return not self.words and self.last.role in PREDICATES

    @property
    def _opens_clause(self) -> bool:
        role, form = self.placeholder
        # "Born in 1900, born in Paris" repeats itself, and "in France, lying in Creuse" misplaces France.
        said = {role} if self.last.form is Form.DEMONYM else {role, self.last.role}
        if role is self.last.role or (len(said) > 1 and any(said <= group for group in (BIRTH, DEATH, _PLACES))):
            return False
        is_inside = self.before.stage is Stage.BRACKET and BOUNDARIES.isdisjoint(self.kinds)
        if (self.continues_clause or is_inside) and SEPARATORS.isdisjoint(self.kinds):
            return False
        if self._is_dashed and (self.last.role not in BIRTH or "conjunction" in self.kinds):
            return False
        joins_copula = self.stage is Stage.PREDICATE and any(self.language.words[word].finite for word in self.words)
        if "conjunction" in self.kinds and not (self.continues_clause or joins_copula):
            return False
        if self.stage is Stage.SEQUEL and self.continues_clause and self._is_finite != (self.kinds[0] == "conjunction"):
            return False
        # Two finite verbs need their "and", and the subject takes no comma.
        if self.stage is Stage.STORY and self.kinds[0] != ("conjunction" if self.continues_clause else "cue"):
            return False
        needs_preposition = role in _PLACES | {Role.BIRTHPLACE, Role.DEATHPLACE} and form is not Form.TITLED
        return "preposition" in self.kinds or not needs_preposition

    @property
    def _needs_no_cue(self) -> bool:
        role, form = self.placeholder
        is_separated = not SEPARATORS.isdisjoint(self.kinds)
        if role in ASIDES or form is Form.DEMONYM:
            return bool(self.words) or form is Form.DEMONYM
        if role in (Role.BORN, Role.DIED):
            return self._is_life_date
        if role is Role.OCCUPATION or (role in _LISTED and role is self.last.role):
            is_serial = role is self.last.role and not self.language.repeats_conjunction
            return self.kinds == ("conjunction",) or (is_serial and self.kinds == ("mark",))
        if role is self.last.role or (role in _PLACES and self.last.role in _PLACES):
            is_apposition = self.kinds == ("mark",) and self.last.form is not Form.DEMONYM
            # "In Brazil in Sergipe" seems to put the country inside its part.
            if self.last == (Role.COUNTRY, Form.PLAIN) and "mark" not in self.kinds and not self.language.narrows_down:
                return False
            # A district is "of" its country, but a bare name is not.
            if self.last.form is Form.PLAIN and self.language.genitive in self.words:
                return False
            return "preposition" in self.kinds or is_apposition or (role is Role.PARENT and is_separated)
        if role in (Role.BIRTHPLACE, Role.DEATHPLACE):
            return self.kinds == ("preposition",)
        return (
            "preposition" in self.kinds
            and not (is_separated and self.last.role is Role.KIND)
            and "conjunction" not in self.kinds
        )

    @property
    def _is_life_date(self) -> bool:
        role, form = self.placeholder
        if self.last.role is (Role.BIRTHPLACE if role is Role.BORN else Role.DEATHPLACE):
            return form is Form.ADVERBIAL and not self.words
        if role is Role.DIED:
            return form is Form.PLAIN and self._is_dashed and self.before.owed is Owed.DEATH
        # After a name in another script, a date's digits would be drawn into its direction.
        return form is Form.PLAIN and self.kinds[-1:] == ("(",)

    @property
    def _is_finite(self) -> bool:
        cues = (self.language.words[word] for word, kind in zip(self.words, self.kinds, strict=True) if kind == "cue")
        return any(cue.finite or cue.before_predicate for cue in cues)

    @property
    def _is_dashed(self) -> bool:
        marks = (self.language.words[word] for word, kind in zip(self.words, self.kinds, strict=True) if kind == "mark")
        return any(Role.DIED in mark.introduces for mark in marks)
