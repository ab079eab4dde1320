"""What the generator asks of a language's word forms."""

from collections.abc import Iterable


class Morphology:
    """The answers for a language whose words do not change. None means that no rule is sure."""

    # Whether words around a noun change with its gender, so that a sentence needs to know it.
    agrees = False

    def fold(self, word: str) -> str:
        """The word less differences of mere spelling."""
        return word.casefold()

    def stem(self, folded: str) -> str:
        """The word less its inflection, for finding mentions. It need not be a real word."""
        return folded

    def stem_of(self, word: str) -> str:
        """The stem of a word as it is written."""
        return self.stem(self.fold(word))

    def head(self, noun: str) -> str:
        """The word that carries a noun phrase."""
        return noun.split()[-1]

    def is_singular(self, noun: str) -> bool:
        """Whether the phrase can stand after the copula as what one thing is."""
        return True

    def is_feminine(self, noun: str) -> bool:
        return False

    def is_feminine_place(self, name: str) -> bool:
        """Whether the name can stand for a feminine kind of place, such as a town."""
        return False

    def takes_adjective(self, noun: str) -> bool:
        return True

    def feminine_noun(self, noun: str) -> str | None:
        return noun

    def feminine_adjective(self, adjective: str) -> str:
        return adjective

    def plural(self, noun: str) -> str | None:
        return None

    def demonym(self, candidates: Iterable[str]) -> str | None:
        """The base form of the adjective, among words for a country's people."""
        return next(iter(candidates), None)

    def as_name(self, common_noun: str) -> str | None:
        """A common noun as the name of its whole kind."""
        return common_noun[:1].upper() + common_noun[1:]

    def indefinite(self, noun: str) -> str:
        """A label as it is spelled after the copula."""
        return noun

    def in_phrase(self, country: str) -> str:
        """A country's name as it stands after a preposition."""
        return country

    def is_adjective(self, word: str) -> bool:
        return False

    def in_language(self, language_name: str) -> str | None:
        """What introduces a name in another language."""
        return language_name

    def attach(self, prefix: str, word: str) -> str:
        return prefix + word
