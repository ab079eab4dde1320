"""A language's settings, as its TOML file gives them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from babel import Locale, localedata

from generator.languages.arabic import Arabic
from generator.languages.esperanto import Esperanto
from generator.languages.morphology import Morphology

_MORPHOLOGIES: dict[str, Morphology] = {"ar": Arabic(), "eo": Esperanto()}


class _Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Word(_Section, frozen=True):
    """One of the few words that may stand between facts.

    `introduces` lists the roles ("born") or placeholders ("born:adverbial") that it may lead to. A `cue`
    names the relation itself, as "born" does and "in" does not.
    """

    kind: Literal["copula", "article", "indefinite", "conjunction", "preposition", "cue", "mark"]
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
    # Other forms, each with a pattern for the start of the words that it comes before: "an" for vowels.
    before: dict[str, str] = {}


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
    # From January on, where CLDR lacks the language or the wiki writes them otherwise.
    months: Annotated[tuple[str, ...], msgspec.Meta(min_length=12, max_length=12)] | None = None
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


class Articles(_Section, frozen=True):
    """How the wiki's pages open. The last three are regular expressions, in any letter case."""

    abbreviations: frozenset[str] = frozenset()
    # Abbreviations that follow a year, and so may end a sentence.
    eras: frozenset[str] = frozenset()
    # Words that begin a sentence and no name, so that "Karlo V. Li mortis" is two.
    openers: frozenset[str] = frozenset()
    hatnotes: tuple[str, ...] = ()
    list_titles: tuple[str, ...] = ()
    # Sought in a page's title, its templates and its opening.
    disambiguation: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_patterns((*self.hatnotes, *self.list_titles, *self.disambiguation))

    def after_hatnote(self, sentence: str) -> str | None:
        """What follows the words that show the sentence to be a hatnote, or None if it is none."""
        matches = (re.search(each, sentence, re.IGNORECASE) for each in self.hatnotes)
        return next((sentence[each.end() :] for each in matches if each), None)

    def is_list(self, title: str) -> bool:
        return _is_found(self.list_titles, title)

    def disambiguates(self, title: str, templates: Iterable[str], text: str) -> bool:
        return _is_found(self.disambiguation, "\n".join([title, *templates, text[:300].replace("\n", " ")]))


def _is_found(patterns: Iterable[str], text: str) -> bool:
    return any(re.search(each, text, re.IGNORECASE | re.MULTILINE) for each in patterns)


def _check_patterns(patterns: Iterable[str]) -> None:
    for pattern in patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{pattern!r} is no regular expression: {error}") from error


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
    articles: Articles = Articles()
    # The CLDR locale from which numbers and the names of countries and languages come, if not `code`.
    cldr: str | None = None
    # By "male", "female" and "thing", as they open a second sentence. Without them, there is only one.
    pronouns: dict[Literal["male", "female", "thing"], str] = {}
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

    def __post_init__(self) -> None:
        if not localedata.exists(self.cldr or self.code.replace("-", "_")) and (self.cldr or not self.dates.months):
            raise ValueError(
                f"CLDR does not know {self.cldr or self.code!r}: name a locale in `cldr`, or list `months`"
            )
        if not any(word.kind == "copula" for word in self.words.values()):
            raise ValueError("`words` needs one of the kind copula")
        if missing := ({"word", "number"} - self.gaps.keys()) | ({"somevalue", "novalue"} - self.absent.keys()):
            raise ValueError(f"`gaps` or `absent` lacks {', '.join(sorted(missing))}")
        _check_patterns(pattern for word in self.words.values() for pattern in word.before.values())

    @property
    def chain(self) -> tuple[str, ...]:
        """The languages in which a label is sought, this one first."""
        return (self.code, *self.fallback)

    @property
    def morphology(self) -> Morphology:
        return _MORPHOLOGIES.get(self.code) or Morphology()

    @cached_property
    def locale(self) -> Locale:
        name = self.cldr or self.code.replace("-", "_")
        return Locale.parse(name if localedata.exists(name) else "root")

    @cached_property
    def months(self) -> dict[int, str]:
        names = dict(enumerate(self.dates.months or (), start=1)) or self.locale.months["format"]["wide"]
        return {number: name.lower() if self.dates.lower_case_months else name for number, name in names.items()}

    @cached_property
    def unit_nouns(self) -> frozenset[str]:
        return frozenset(self.units.values())

    @cached_property
    def copula(self) -> Word:
        return next(word for word in self.words.values() if word.kind == "copula")

    @cached_property
    def has_article(self) -> bool:
        return any(word.kind == "article" for word in self.words.values())

    def kind_of(self, word: str) -> str:
        """A word that is not in `words`, such as a bracket, is its own kind."""
        return self.words[word].kind if word in self.words else word

    def is_in_script(self, text: str) -> bool:
        letters = (each for each in text if unicodedata.category(each) in ("Lu", "Ll", "Lo"))
        return all(unicodedata.name(letter, "").startswith(self.script) for letter in letters)
