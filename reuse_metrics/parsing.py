"""Parsing wikitext in a time that grows no faster than its length.

For each opening that is never closed, the parser reads the rest of the text again. Ten kilobytes of them would hold a
worker for seconds, and a hundred for minutes.
"""

import re
from typing import Any

import mwparserfromhell
from mwparserfromhell.nodes import Text
from mwparserfromhell.parser.builder import Builder
from mwparserfromhell.parser.tokenizer import Tokenizer
from mwparserfromhell.wikicode import Wikicode

_OPENING = re.compile(r"\{[{|]|\[\[?|<|''+|=+")
# Openings times characters, up to which even the worst text is quick in the parser's own compiled tokenizer.
_SURELY_QUICK = 50_000
# An article dense with links, references and templates takes one step for each character.
_STEPS, _STEPS_A_CHARACTER = 40_000, 4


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
    try:
        if len(_OPENING.findall(wikitext)) * len(wikitext) <= _SURELY_QUICK:
            return mwparserfromhell.parse(wikitext)
        tokens = _CountingTokenizer(_STEPS + _STEPS_A_CHARACTER * len(wikitext)).tokenize(wikitext)
        code: Wikicode = Builder().build(tokens)  # type: ignore[no-untyped-call]
    except (_TangledError, RecursionError, mwparserfromhell.parser.ParserError):
        return mwparserfromhell.parse(Text(wikitext))
    return code
