"""Wiki markup read as the text that it shows."""

import re
from typing import Any

from mwparserfromhell.nodes import ExternalLink, Heading, Node, Tag, Template, Wikilink

from reuse_metrics.parsing import parse_wikitext

_HIDDEN_NAMESPACES = {"category", "file", "image", "kategorio", "dosiero", "تصنيف", "ملف", "صورة"}
_HIDDEN_TAGS = {"ref", "references", "gallery", "table"}

# Templates that print part of a sentence, by their unnamed parameters. All others show no prose.
_INLINE_TEMPLATES = {
    "daton": "la {0}-an de {1} {2}",
    "dato": "{0}-a de {1} {2}",
    "lang": "{1}",
    "لغة": "{1}",
    "nowrap": "{0}",
}
# Editors write a date's "la" before the template or leave it out, and mean the same.
_ARTICLE_BEFORE_DATE = re.compile(r"\bla +(?=\{\{ *daton *\|)", re.IGNORECASE)


def strip_markup(wikitext: str) -> str:
    return _prose(parse_wikitext(_ARTICLE_BEFORE_DATE.sub("", wikitext))).strip()


def _prose(wikicode: Any) -> str:
    return "".join(map(_shown, wikicode.nodes)) if wikicode else ""


def _shown(node: Node) -> str:
    match node:
        case Template():
            pattern = _INLINE_TEMPLATES.get(node.name.strip().lower(), "")
            parameters = [_prose(each.value).strip() for each in node.params if not each.showkey]
            return pattern.format(*parameters, "", "", "").strip()
        case Wikilink():
            namespace, colon, _ = node.title.partition(":")
            if colon and namespace.strip().lower() in _HIDDEN_NAMESPACES:
                return ""
            return _prose(node.text or node.title)
        case Tag():
            name = node.tag.lower()
            return "" if name in _HIDDEN_TAGS else " " if name == "br" else _prose(node.contents)
        case Heading():
            return _prose(node.title)
        case ExternalLink():
            return _prose(node.title if node.brackets else node.url)
    return str(node.__strip__(normalize=True) or "")
