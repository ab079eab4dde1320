"""What counts as the same token in two texts."""

import re
import unicodedata

# Arabic vowel marks and tatweel, then direction marks and other invisible characters.
_IGNORED = "\u064b-\u065f\u0670\u0640\u061c\u00ad\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff"
_IGNORED_RUN = re.compile(f"[{_IGNORED}]+")
_TOKEN = re.compile(rf"[^\W\u0640][\w{_IGNORED}]*|[^\w\s{_IGNORED}]")
_MARKUP = re.compile(r"\[\[|\[(?:https?:)?//|\{[{|]|''|<[\w!/]|&#?\w+;|^[=*#:;]", re.MULTILINE)
_LONG_RUN_OF_MARKS = re.compile(r"([^\w\s]{200})")


def composed(text: str) -> str:
    """NFC. That sorts a run of combining marks in quadratic time, so a run that no script has is taken in parts."""
    if len(text) < 2000:
        return unicodedata.normalize("NFC", text)
    return "".join(unicodedata.normalize("NFC", part) for part in _LONG_RUN_OF_MARKS.split(text))


def tokenize(text: str) -> list[str]:
    """Runs of letters and digits, and single other marks, in the form in which they are compared."""
    tokens = _TOKEN.findall(composed(text))
    return without_marks(" ".join(tokens)).casefold().split()


def locate(text: str) -> list[tuple[int, int]]:
    """Where each of `tokenize`'s tokens stands in a text that is in NFC."""
    return [match.span() for match in _TOKEN.finditer(text)]


def without_marks(text: str) -> str:
    """The text less Arabic vowel marks, tatweel and direction marks."""
    return _IGNORED_RUN.sub("", text)


def shown_text(wikitext: str) -> str:
    """The prose that wiki markup shows, less references, infoboxes, files and categories."""
    if _MARKUP.search(wikitext):
        # Most texts are plain, and the parser takes longer to import than they take to score.
        from reuse_metrics.markup import strip_markup

        wikitext = strip_markup(wikitext)
    return composed(wikitext)
