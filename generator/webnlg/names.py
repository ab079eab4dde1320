"""Writing DBpedia's entities, literals and properties as words, and finding them in a text."""

import calendar
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from generator.templating.realisation import GLUE

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*(?![^\W_])|(?P<inner>(?<=\w)[-'’/–](?=\w))|[^\W_]+|[^\w\s]")
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_MEASURE = re.compile(r"(-?[\d.]+) ?\((\w[\w ]*)\)")
_BRACKETS = re.compile(r"\s*\([^()]*\)")
_CLOSE_ENOUGH = 0.8
# Above the year that it holds.
_DATE_WEIGHT = 10

Words = tuple[str, ...]


class Names(NamedTuple):
    """ "Abilene, Texas" and "Abilene"; "12.0 metres" and "12.0"."""

    whole: str
    short: str


def split_words(text: str) -> Words:
    return tuple(GLUE + each[0] if each["inner"] else each[0] for each in _TOKEN.finditer(text))


def property_words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _BRACKETS.sub("", name.replace("_", " ")).rpartition("/")[2])
    return [word if word.isupper() else word.lower() for word in spaced.split()] or [name]


@lru_cache(50_000)
def names_of(node: str) -> Names:
    text = " ".join(re.sub(r'^"+|"+(@\w+)?$', "", node).replace("_", " ").split())
    if date := _DATE.fullmatch(text):
        written = f"{calendar.month_name[int(date[2])]} {_ordinal(int(date[3]))}, {date[1]}"
        return Names(written, written)
    if measure := _MEASURE.fullmatch(text.replace('"', "")):
        return Names(" ".join([measure[1], *property_words(measure[2])]), measure[1])
    whole = text if node.startswith('"') else _BRACKETS.sub("", text) or text
    return Names(whole, re.sub(r" (language|people|music)$", "", whole.partition(", ")[0]))


def kind_of(node: str) -> str:
    text = node.strip('"')
    kinds = {"date": _DATE.pattern, "year": r"[12]\d{3}", "number": r"-?[\d.,]+", "measure": r'-?[\d.]+"? ?\(.*\)'}
    found = next((kind for kind, pattern in kinds.items() if re.fullmatch(pattern, text)), None)
    return found or ("string" if node.startswith('"') else "entity")


class Match(NamedTuple):
    # The longer the name and the closer the spelling, the higher.
    weight: float
    start: int
    end: int
    is_short: bool


def matches(node: str, words: Words, aliases: Sequence[str] = ()) -> Iterator[Match]:
    """Every stretch that spells the node nearly enough. Writers drop accents and brackets, and mistype."""
    folded = list(map(_fold, words))
    if date := _DATE.fullmatch(node.strip('"')):
        yield from _dates(folded, *map(int, date.groups()))
        return
    for spelling, is_short in _spellings(node, aliases).items():
        own = [each for each in map(_fold, split_words(spelling)) if each]
        matcher = SequenceMatcher(None, "", wanted := "".join(own), autojunk=False)
        for start in (at for at, word in enumerate(folded) if word[:1] == wanted[:1] != ""):
            for end in range(start + 1, min(start + 2 * len(own) + 2, len(words)) + 1):
                matcher.set_seq1(found := "".join(folded[start:end]))
                is_loose = len(wanted) > 4 and not wanted[0].isdecimal()
                may_be = found == wanted or (is_loose and matcher.quick_ratio() >= _CLOSE_ENOUGH)
                if folded[end - 1] and may_be and (likeness := matcher.ratio()) >= _CLOSE_ENOUGH:
                    # A name's own closing bracket or full stop goes with it.
                    closes = words[end : end + 1] == (")",) and "(" in words[start:end]
                    closes |= spelling.endswith(".") and words[end : end + 1] == (".",) and end + 1 < len(words)
                    yield Match(likeness**4 * len(wanted), start, end + 1 if closes else end, is_short)


def _spellings(node: str, aliases: Sequence[str]) -> dict[str, bool]:
    """Each with whether it is the short name."""
    names = names_of(node)
    # "Felipe VI" for "Felipe VI of Spain"
    head = re.fullmatch(r"(\S+ \S+) (?:of|in) .*", names.whole)
    others = [*(head.groups() if head else ()), node.strip('"').replace("_", " "), *aliases]
    return dict.fromkeys(others, False) | {names.short: True, names.whole: False}


def _dates(folded: list[str], year: int, month: int, day: int) -> Iterator[Match]:
    parts = {str(month), f"{month:02d}", str(day), f"{day:02d}", _ordinal(day), "of", "", str(year)}
    parts |= {calendar.month_name[month].lower(), calendar.month_abbr[month].lower()}
    for at in (at for at, word in enumerate(folded) if word == str(year)):
        start, end = at, at + 1
        while start and folded[start - 1] in parts:
            start -= 1
        while end < len(folded) and start == at and folded[end] in parts:
            end += 1
        inner = [place for place in range(start, end) if folded[place] not in ("", "of")]
        yield Match(_DATE_WEIGHT, inner[0], inner[-1] + 1, False)


@lru_cache(100_000)
def _fold(word: str) -> str:
    if word[0].isdecimal():
        word = re.sub(r"\.0+$", "", word)
    return re.sub(r"\W", "", anyascii(word.removeprefix(GLUE)).lower()).replace("metre", "meter")


def _ordinal(day: int) -> str:
    ending = "th" if 10 < day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    return f"{day}{ending}"
