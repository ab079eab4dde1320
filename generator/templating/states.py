"""How far a sentence has come, which is all that the grammar remembers from one link to the next."""

from enum import StrEnum, auto
from typing import NamedTuple

from generator.templating.slots import Placeholder


class Stage(StrEnum):
    SUBJECT = auto()
    BRACKET = auto()
    COPULA = auto()
    PREDICATE = auto()
    STORY = auto()  # "was born in 1885 and died in 1941", of someone whose occupation is unknown
    SEQUEL = auto()  # a second sentence: "It lies in Creuse and had 900 inhabitants"


class Owed(StrEnum):
    """What must come before the sentence can move on."""

    NOTHING = auto()
    DEATH = auto()  # "(1900" reads as a birth only if "– 1980)" follows.
    NOUN = auto()  # after an adjective
    COMPLEMENT = auto()  # after "one of the districts"
    CONJUNCTION = auto()  # after "poet, painter"
    CHANGE = auto()  # after "poet and painter", which closes the list
    VERB = auto()  # after a pronoun


class State(NamedTuple):
    stage: Stage
    last: Placeholder | None
    owed: Owed = Owed.NOTHING
    # Whether a cue such as "born" or "situated" has opened a clause.
    in_clause: bool = False

    @property
    def can_end(self) -> bool:
        return self.stage in (Stage.PREDICATE, Stage.STORY, Stage.SEQUEL) and self.owed in (Owed.NOTHING, Owed.CHANGE)
