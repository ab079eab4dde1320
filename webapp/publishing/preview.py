"""Wikitext roughly as the wiki will show it, as a tree that the template escapes. No HTML is made here."""

from typing import Any, NamedTuple

from mwparserfromhell.nodes import ExternalLink, Heading, Tag, Template, Wikilink

from reuse_metrics import shown_text
from reuse_metrics.parsing import parse_wikitext


class Piece(NamedTuple):
    kind: str  # text, b, i, link, heading, note or template
    text: str = ""
    children: tuple["Piece", ...] = ()


class Preview:
    def __init__(self, wikitext: str) -> None:
        self.notes: list[tuple[Piece, ...]] = []
        self.pieces = self._pieces(parse_wikitext(wikitext.strip()))

    def _pieces(self, code: Any) -> tuple[Piece, ...]:
        return tuple(map(self._piece, code.nodes)) if code else ()

    def _piece(self, node: Any) -> Piece:
        match node:
            case Tag() if node.tag == "ref":
                self.notes.append(self._pieces(node.contents))
                return Piece("note", str(len(self.notes)))
            case Tag() if node.tag in ("b", "i"):
                return Piece(str(node.tag), children=self._pieces(node.contents))
            case Heading():
                return Piece("heading", shown_text(str(node.title)))
            case Wikilink() | ExternalLink():
                return Piece("link", shown_text(str(node)))
            case Template() if not shown_text(str(node)):
                return Piece("template", node.name.strip())
            case Template() if node.name.matches("daton"):
                return Piece("text", shown_text(str(node)).removeprefix("la "))
        return Piece("text", str(node.__strip__(normalize=True) or ""))
