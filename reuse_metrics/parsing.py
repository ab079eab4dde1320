"""Parsing wikitext in a time that grows no faster than its length.

For each opening that is never closed, the parser reads the rest of the text again. Ten kilobytes of them would hold a
worker for seconds, and a hundred for minutes.
"""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import mwparserfromhell
from mwparserfromhell.nodes import Text
from mwparserfromhell.parser import ParserError
from mwparserfromhell.parser.tokenizer import Tokenizer
from mwparserfromhell.wikicode import Wikicode

_OPENING = re.compile(r"\{[{|]|\[\[?|''+|=+|[<*#:;&]")
# Openings times characters, up to which even the worst text is quick in the parser's own compiled tokenizer.
_SURELY_QUICK = 300_000
# Prose with links and references takes 0.6 steps for each character, and a table of links 2.2.
_STEPS, _STEPS_A_CHARACTER = 20_000, 3


class _TangledError(Exception):
    pass


class _CountingTokenizer(Tokenizer):
    def __init__(self, steps: int) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._steps = steps

    def _read(self, delta: int = 0, *, strict: bool = False) -> Any:
        self._steps -= 1
        if self._steps < 0:
            raise _TangledError
        return super()._read(delta, strict=strict)  # type: ignore[call-overload]


def parse_wikitext(wikitext: str) -> Wikicode:
    """A text that is too tangled to parse is taken as plain text."""
    with suppress(RecursionError, ParserError):
        is_quick = len(_OPENING.findall(wikitext)) * len(wikitext) <= _SURELY_QUICK
        if is_quick or _is_untangled(wikitext):
            return mwparserfromhell.parse(wikitext)
    return mwparserfromhell.parse(Text(wikitext))


@lru_cache(4)
def _is_untangled(wikitext: str) -> bool:
    """By a trial in the parser's Python tokenizer, which takes the same steps and can be stopped."""
    try:
        _CountingTokenizer(_STEPS + _STEPS_A_CHARACTER * len(wikitext)).tokenize(wikitext)
    except _TangledError:
        return False
    return True
