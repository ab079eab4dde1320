"""A language's settings, read from its TOML file and checked once."""

import unicodedata
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

import msgspec
from babel import Locale

from generator.errors import InputError
from generator.languages.arabic import Arabic
from generator.languages.esperanto import Esperanto
from generator.languages.morphology import Morphology

_MORPHOLOGIES: dict[str, Morphology] = {"ar": Arabic(), "eo": Esperanto()}
_FOLDER = files("generator.languages")


class _Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Word(_Section, frozen=True):
    """One of the few words that may stand between facts.

    `introduces` lists the roles ("born") or placeholders ("born:adverbial") that it may lead to. A `cue`
    names the relation itself, as "born" does and "in" does not.
    """

    kind: Literal["copula", "article", "conjunction", "preposition", "cue", "mark"]
    introduces: frozenset[str] = frozenset()
    spellings: tuple[str, ...] = ()
    # The words that it must directly follow, if it cannot open a link.
    after: frozenset[str] = frozenset()
    # For a finite verb or a dash, which cannot trail after the predicate noun as a participle can.
    before_predicate: bool = False
    # A verb that "and" may join to the copula: "is a town in Bahia and had 900 inhabitants".
    finite: bool = False
    attached: bool = False
    feminine: str | None = None
    past: str | None = None


class DatePatterns(_Section, frozen=True):
    day: str
    month: str
    year: str
    decade: str
    century: str
    millennium: str


class Dates(_Section, frozen=True):
    plain: DatePatterns
    adverbial: DatePatterns
    before_common_era: str
    circa: str
    julian: str
    years_ago: str
    lower_case_months: bool = False
    # What else may stand inside or just before a date in the corpus.
    fillers: frozenset[str] = frozenset()


class Patterns(_Section, frozen=True):
    original_name: str
    unit: str
    vernacular_taxon: str
    population: dict[str, str]
    # Where the copula has no usable past, the class noun says that the thing is gone.
    former: str | None = None


class HouseStyle(_Section, frozen=True):
    """A wiki's conventions. Templates are named without their braces."""

    references_heading: str
    references_template: str
    stub_template: str
    edit_summary: str
    # By topic, with "other" for the rest.
    infoboxes: dict[str, str] = {}
    # Writes a full date, given its day, month and year.
    date_template: str | None = None


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True, eq=False):
    code: str
    name: str
    direction: Literal["ltr", "rtl"]
    script: str
    fallback: tuple[str, ...]
    wiki: str
    gaps: dict[str, str]
    absent: dict[str, str]
    dates: Dates
    patterns: Patterns
    house_style: HouseStyle
    words: dict[str, Word]
    # Links that the phrasebook has even if the corpus is too small to show them, by placeholder.
    phrases: dict[str, str] = {}
    needs_copula: bool = True
    adjective_first: bool = True
    # Whether the wiki writes "in the country in the district", with no comma.
    narrows_down: bool = False
    # "Name (original name) (dates)"
    stacks_brackets: bool = False
    # "a and b and c", where others write "a, b and c"
    repeats_conjunction: bool = False
    # What stands between "one of the districts" and their country.
    genitive: str = ""
    # Spellings that people type where a keyboard lacks a letter.
    stand_ins: dict[str, str] = {}
    family_name_in_capitals: bool = False
    population_words: frozenset[str] = frozenset()
    former_words: frozenset[str] = frozenset()
    units: dict[str, str] = {}
    kinds: dict[str, str] = {}
    plurals: dict[str, str] = {}
    nouns: dict[str, str] = {}
    female_forms: dict[str, str] = {}
    taxon_groups: dict[str, str] = {}
    demonyms: dict[str, str] = {}

    @property
    def chain(self) -> tuple[str, ...]:
        """The languages in which a label is sought, this one first."""
        return (self.code, *self.fallback)

    @property
    def morphology(self) -> Morphology:
        return _MORPHOLOGIES.get(self.code) or Morphology()

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code)

    @cached_property
    def unit_nouns(self) -> frozenset[str]:
        return frozenset(self.units.values())

    @cached_property
    def copula(self) -> Word:
        return next(word for word in self.words.values() if word.kind == "copula")

    @cached_property
    def has_article(self) -> bool:
        return any(word.kind == "article" for word in self.words.values())

    def is_in_script(self, text: str) -> bool:
        letters = (each for each in text if unicodedata.category(each) in ("Lu", "Ll", "Lo"))
        return all(unicodedata.name(letter, "").startswith(self.script) for letter in letters)


@cache
def language_codes() -> list[str]:
    names = (file.name.removesuffix(".toml") for file in _FOLDER.iterdir() if file.name.endswith(".toml"))
    return sorted(name for name in names if name != "nations")


@cache
def load_language(code: str) -> Language:
    if code not in language_codes():
        raise InputError(f"The language {code[:20]!r} is not supported. Use {' or '.join(language_codes())}.")
    return msgspec.toml.decode((_FOLDER / f"{code}.toml").read_bytes(), type=Language)
