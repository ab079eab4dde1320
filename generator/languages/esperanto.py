"""Esperanto's endings."""

import re
from collections.abc import Iterable

from generator.languages.morphology import Morphology

_INFLECTION = re.compile(r"(?<=\w\w)(?:in(?=o))?([oa])j?n?$")
_PREPOSITION = re.compile(r" (?:de|da|en|el|por|pri|kun|sen|al|ĉe|sur|je|per|laŭ|kontraŭ) ")
# A proper name takes no article, but "Unuiĝinta Reĝlando" is a description.
_DESCRIPTIVE_NAME = re.compile(r"aj? (?:Reĝlando|Respubliko|Imperio|Unio|Regno|Emirlandoj|Ŝtatoj|Insuloj)\b")
# Nouns of rank and the like that are men's by nature: -ino would make a wife or nonsense of them.
_NO_FEMININE = ("viro", "homo", "persono", "modelo", "eminentulo", "stelo", "edzo")


class Esperanto(Morphology):
    def stem(self, folded: str) -> str:
        return _INFLECTION.sub(r"\1", folded)

    def head(self, noun: str) -> str:
        words = _PREPOSITION.split(noun)[0].split()
        return next((word for word in words if word.endswith(("o", "oj"))), words[-1])

    def is_singular(self, noun: str) -> bool:
        return self.head(noun).endswith("o") and not noun.startswith("listo de ")

    def feminine_noun(self, noun: str) -> str | None:
        head = self.head(noun)
        if head.endswith(("ino", *_NO_FEMININE)):
            return None if head.endswith("viro") else noun
        return noun.replace(head, f"{head[:-1]}ino", 1)

    def plural(self, noun: str) -> str | None:
        return None if " " in noun else f"{noun}j"

    def demonym(self, candidates: Iterable[str]) -> str | None:
        return next((word.lower() for word in candidates if word.endswith("a") and " " not in word), None)

    def in_phrase(self, country: str) -> str:
        return f"la {country}" if _DESCRIPTIVE_NAME.search(country) else country

    def in_language(self, language_name: str) -> str | None:
        return f"{language_name[:-1]}e" if re.fullmatch(r"\w+a", language_name) else None
