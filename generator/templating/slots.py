"""What the network sees of an item: a few facts, each with its role and the forms it can be written in."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

from generator.wikidata.values import Value


class Role(StrEnum):
    """What a fact does in a sentence: the thesis's property placeholder (6.1.1), told apart by use."""

    NAME = auto()
    ORIGINAL = auto()
    KIND = auto()

    OCCUPATION = auto()
    NATIONALITY = auto()
    BORN = auto()
    BIRTHPLACE = auto()
    DIED = auto()
    DEATHPLACE = auto()

    UNIT = auto()
    COUNTRY = auto()  # or a country's continent
    CAPITAL = auto()
    POPULATION = auto()

    JURISDICTION = auto()  # The country of something that does not lie anywhere, such as a party.
    FOUNDED = auto()
    ORIGIN = auto()
    PUBLISHED = auto()
    DIRECTOR = auto()
    AUTHOR = auto()
    COMPOSER = auto()
    MAKER = auto()  # a performer, developer or creator

    SCIENTIFIC = auto()
    RANK = auto()
    GROUP = auto()
    PARENT = auto()

    PRONOUN = auto()  # The item again, as it opens a second sentence.
    TRIPLE = auto()  # Any fact, in a notation that knows no roles.


PREDICATES = frozenset({Role.KIND, Role.OCCUPATION, Role.RANK})
MAKERS = frozenset({Role.DIRECTOR, Role.AUTHOR, Role.COMPOSER, Role.MAKER})


class Form(StrEnum):
    PLAIN = auto()
    COMMON = auto()  # a name that takes the article: (la) distrikto Olpe
    ALONE = auto()  # a name with no predicate noun to follow: Delaunay (naskiĝis ... kaj mortis ...)
    PLURAL = auto()  # (unu el la) distriktoj
    DEMONYM = auto()  # itala
    TITLED = auto()  # departemento Creuse
    ADVERBIAL = auto()  # la 23-an de aŭgusto 1961
    ACCUSATIVE = auto()  # 900 loĝantojn
    # An entity's further surface forms, in the order of their frequency (thesis 7.1.3).
    SECOND = auto()
    THIRD = auto()


SURFACE_FORMS = (Form.PLAIN, Form.SECOND, Form.THIRD)


class Placeholder(NamedTuple):
    role: Role
    form: Form

    def __str__(self) -> str:
        return f"{self.role}:{self.form}"


class Need(IntEnum):
    """How much a sentence loses without the fact."""

    OPTIONAL = 0
    WANTED = 1
    ESSENTIAL = 2


@dataclass(frozen=True)
class Slot:
    role: Role
    forms: Mapping[Form, str]
    need: Need = Need.OPTIONAL
    # Its place among the slots of its role: by importance, or from the nearest link of a chain upwards.
    rank: int = 0
    # The fact, as a span names it. The item's own name has none.
    property: str | None = None
    key: str | None = None
    via: str | None = None
    value: Value | None = None
    # For the encoder: the value's id, then its classes, by which a rare value enters.
    symbols: tuple[str, ...] = ()
    # Other ways in which a real sentence may name it.
    aliases: tuple[str, ...] = ()
    # For the encoder too, where the role does not tell it: the predicate, and what is known of it.
    traits: tuple[str, ...] = ()

    def bars(self, other: "Slot") -> bool:
        """Whether `other` may no longer come once this slot is said."""
        if self.role is Role.TRIPLE:
            return other is self and self.need is Need.ESSENTIAL
        if self.role in (Role.DIED, Role.DEATHPLACE) and other.role in (Role.BORN, Role.BIRTHPLACE):
            return True
        # "The family of the genus" is false, so chains are only climbed. Occupations keep their order too.
        return self.role is other.role and other.rank <= self.rank


@dataclass(frozen=True)
class Brief:
    """All that a sentence about an item may say. Gender and tense are settled here, never by the decoder."""

    slots: tuple[Slot, ...]
    feminine: bool = False
    past: bool = False
    # The name and the class noun differ in gender, so a pronoun between them would jar with one.
    genders_clash: bool = False

    def is_fair(self, said: Set[int]) -> bool:
        """Whether a sentence names all of a work's makers or none."""
        makers = {index for index, slot in enumerate(self.slots) if slot.role in MAKERS}
        return makers <= said or makers.isdisjoint(said)


class Use(NamedTuple):
    """A slot, by its index in the brief, said in one of its forms."""

    slot: int
    form: Form


class Gap(StrEnum):
    """The thesis's <rare> and 0: something belongs here that no fact gives."""

    WORD = auto()
    NUMBER = auto()


# A sentence with its facts taken out.
Template = tuple[str | Use | Gap, ...]
# In a plan, what stands for the object of the triple being said: its whole name, or the short one.
OBJECT_TOKENS = ("<object>", "<object-short>")
