"""The first sentences of an article's plain text (thesis 4.2)."""

import re
from collections.abc import Iterator
from itertools import islice

from generator.languages import Language

MAX_SENTENCE_LENGTH = 1000
_MIN_WORDS = 3
# Hatnotes and all, a first sentence has ended by here.
_OPENING_LENGTH = 4000
_DEGREES = r"-?\d[\d.,]*\s*°[\d\s.,′″'\"]*(?:[NSEWOU]|(?:شمال|جنوب|شرق|غرب)\S{0,2})?"
# As {{coord}} prints them: "Coordinates: 48°51′N 2°21′E / 48.85°N 2.35°E / 48.85; 2.35"
_COORDINATES = re.compile(
    rf"^\s*(?:[^\W\d]+(?: [^\W\d]+)? ?:\s*)?(?:{_DEGREES}[\s,،;]*{_DEGREES}[\s/]*)+(?:-?[\d.,]+; ?-?[\d.,]+)?\s*"
)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e]")
# A footnote's number, or the brackets that a dropped template leaves.
_DEBRIS = re.compile(r"\[\d+\]|\s*\([\s,;،؛]*\)")
_MARKS = re.compile(r"[(\[«“„]|[)\]»”]|(?P<stop>[.!?؟।۔]+[\"'»”]?(?=\s|$|[^\W\d]))|(?P<wide>。)")
_AFTER_BRACKET = re.compile(r"\) ?([^\W\d]\S*(?: \S+){2,})$")
_LAST_WORD = re.compile(r"[\w.]*$")


def first_sentences(text: str, language: Language, count: int = 1) -> str | None:
    """Fewer than `count` if the text has no more, and None if it has none."""
    lines = _DEBRIS.sub("", _INVISIBLE.sub("", text[:_OPENING_LENGTH])).strip().splitlines()
    paragraphs = [" ".join(line.split()) for line in lines]
    found = (
        sentence
        for at, paragraph in enumerate(paragraphs, start=1)
        for sentence in _sentences(paragraph, language, is_last=at == len(paragraphs) and len(text) < _OPENING_LENGTH)
    )
    sentences = list(islice(_past_hatnotes(found, language), count))
    return " ".join(sentences) if sentences and len(sentences[0]) <= MAX_SENTENCE_LENGTH else None


def _past_hatnotes(sentences: Iterator[str], language: Language) -> Iterator[str]:
    """A hatnote with no full stop runs into the first sentence. Unless a bracket parts them, both are lost."""
    copulas = {form for name, word in language.words.items() if word.kind == "copula" for form in (name, word.past)}
    for sentence in sentences:
        rest = language.articles.after_hatnote(sentence)
        if rest is None:
            yield sentence
            break
        if (glued := _AFTER_BRACKET.search(rest)) and not glued[1][0].islower():
            yield glued[1]
            break
        if not copulas.isdisjoint(rest.split()[2:]):
            return
    yield from sentences


def _sentences(paragraph: str, language: Language, *, is_last: bool) -> Iterator[str]:
    """What has no full stop is a heading, a caption or the opening of a list, unless a stub just ends so."""
    while paragraph := _COORDINATES.sub("", paragraph):
        ends = list(_ends(paragraph, language))
        # Where a bracket is never closed, the sentence still ends.
        end = next((at for at, depth in ends if depth <= 0), ends[0][0] if ends else None)
        if end is None:
            if is_last and paragraph[-1].isalnum() and len(paragraph.split()) > _MIN_WORDS:
                yield paragraph
            return
        yield paragraph[:end]
        paragraph = paragraph[end:].lstrip()


def _ends(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """Each place where the first sentence could end, and how many brackets are open there."""
    depth = 0
    for mark in _MARKS.finditer(text):
        before, after = text[: mark.start()], text[mark.end() :]
        if not mark.lastgroup:
            # „ is closed by “, which elsewhere opens.
            depth += -1 if mark[0] in ")]»”" or (mark[0] == "“" and "„" in before) else 1
        elif mark["wide"] or (not after and depth <= 0) or _is_end(before, mark[0], after, language):
            if mark[0].endswith(("»", "”")):
                depth -= 1
            yield mark.end(), depth
            if depth <= 0:
                return


def _is_end(before: str, stop: str, after: str, language: Language) -> bool:
    following = after.lstrip()[:1] or " "
    word = match[0] if (match := _LAST_WORD.search(before[-20:])) else ""
    if following in ",;:)،؛" or len(before.split(maxsplit=_MIN_WORDS)) < _MIN_WORDS:
        return False
    # Paragraphs are often run together, "in Nauru.It lies", but "Amazon.com" and "ASP.NET" are one word.
    if after[:1].isalpha() and (following.islower() or (word[-2:].isupper() and after[:2].isupper())):
        return False
    # In a script without capitals, a lower-case word is a foreign one and tells nothing.
    if following.islower() and language.is_in_script(following):
        return False
    if stop[0] != ".":
        # The mark may belong to a name: "Oklahoma! (1955) is a film".
        return following != "("
    next_word = "".join(after.split(maxsplit=1)[:1])
    # An era closes its date, and often the sentence with it.
    if word.lstrip("0123456789") in language.articles.eras and re.search(r"\d ?[^\W\d][\w.]*$", before[-20:]):
        goes_on = (known := language.words.get(next_word)) and known.kind == "preposition"
        return following != "(" and not following.isdecimal() and not goes_on
    last = word.rpartition(".")[2]
    is_initial = len(last) == 1 and last.isalpha() and next_word not in language.articles.openers
    return not is_initial and word.casefold() not in language.articles.abbreviations
