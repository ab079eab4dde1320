"""A draft in its wiki's house style.

The editor's text is wikitext already, and their own markup is left alone. What came from Wikidata is escaped.
"""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from mwparserfromhell.nodes import HTMLEntity, Node, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from generator.languages import Language
from generator.summary import Span, Wording
from reuse_metrics import shown_text
from reuse_metrics.parsing import parse_wikitext
from webapp.items.presentation import undirected
from webapp.items.sheet import Sheet
from webapp.items.table import Detail

_MARKUP = re.compile(r"[\[\]{}<>|&]|'(?=')|(?<=')'|^'|'$|~(?=~)|_(?=_)|:(?=//)|^[*#:;=-]|[\x00-\x1f]")
_CATEGORY = re.compile(r"\s*(?:category|kategorio|تصنيف)\s*:", re.IGNORECASE)
_FULL_DATE = re.compile(r"(?P<before>\D*)(?P<day>\d+)-an de (?P<month>\w+) (?P<year>\d+)")
_WEB_ADDRESS = re.compile(r"https?://(?![^/]*\bwiki(?:pedia|data|media)\.org\b)[^/\s]+\S*")
_URL, _TITLE, _STATED_IN = "P854", "P1476", "P248"
# imported from a Wikimedia project, its URL, based on a heuristic, inferred from
_NOT_SOURCES = {"P143", "P4656", "P887", "P3452"}
_MAX_REFERENCES = 5


def escape(text: str) -> str:
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};" if match[0] >= " " else " ", undirected(text))


def cites_source(wikitext: str) -> bool:
    return any(tag.tag == "ref" and tag.contents.strip() for tag in parse_wikitext(wikitext).filter_tags())


def templates_of(language: Language, sheet: Sheet) -> dict[str, str]:
    """Those that the page would use, by their job."""
    style = language.house_style
    infobox = style.infoboxes.get(sheet.topic, style.infoboxes.get("other"))
    jobs = {
        "infobox": infobox,
        "references": style.references_template,
        "stub": style.stub_template,
        "date": style.date_template,
    }
    return {job: name for job, name in jobs.items() if name}


@dataclass(frozen=True)
class Page:
    language: Language
    sheet: Sheet
    # The wording that the text grew from, if there was one.
    wording: Wording | None
    # Templates that the wiki turned out not to have.
    missing: Container[str] = ()

    def write(self, text: str, title: str) -> str:
        templates = {
            job: name for job, name in templates_of(self.language, self.sheet).items() if name not in self.missing
        }
        code = parse_wikitext(self._protect(text.strip()))
        present = {each.name.strip().casefold() for each in code.filter_templates()}
        categories = list(filter(_is_category, code.nodes))
        code.nodes[:] = (each for each in code.nodes if not _is_category(each))
        body = self._decorate(code, title, templates.get("date")).rstrip()

        def call(job: str) -> str:
            return f"{{{{{templates[job]}}}}}" if job in templates and templates[job].casefold() not in present else ""

        style = self.language.house_style
        if cites_source(body) and "<references" not in body and style.references_template.casefold() not in present:
            listing = call("references") or "<references />"
            body, found = re.subn(rf"(?m)^== *{style.references_heading} *==$", rf"\g<0>\n{listing}", body, count=1)
            body += "" if found else f"\n\n== {style.references_heading} ==\n{listing}"
        # A text that opens with a template has its own infobox.
        top = "" if body.startswith("{{") else call("infobox")
        parts = (f"{top}\n{body}".lstrip("\n"), call("stub"), "\n".join(map(str, categories)))
        return "\n\n".join(filter(None, parts)) + "\n"

    def _phrases(self) -> Iterable[tuple[str, Span]]:
        wording = self.wording
        return ((wording.text[span.start : span.end], span) for span in wording.spans) if wording else ()

    def _protect(self, text: str) -> str:
        """A label that looks like markup came from Wikidata, not from the editor."""
        for phrase, _ in self._phrases():
            text = text.replace(phrase, escape(phrase))
        return text

    def _decorate(self, code: Wikicode, title: str, date_template: str | None) -> str:
        """Bold, links and references go only into the plain text of the first paragraph."""
        text = str(code)
        # The text with all of the editor's markup blanked out, so that an offset means the same in both.
        plain = "".join(
            str(node) if isinstance(node, Text | HTMLEntity) else "\0" * len(str(node)) for node in code.nodes
        )
        opening = len(plain) - len(re.sub(r"^[\0\s]+", "", plain))
        plain = plain[:opening] + plain[opening:].partition("\n\n")[0]
        linked = {each.title.strip() for each in code.filter_wikilinks()}
        phrases = [(escape(phrase), span) for phrase, span in self._phrases()]
        prefixes = "|".join(["", *(name for name, word in self.language.words.items() if word.attached)])

        changes: list[tuple[int, int, str]] = []
        used, has_bold = [], "'''" in text[: plain.find(". ") if ". " in plain else len(plain)]
        shown = shown_text(text[: len(plain)])
        for phrase, span in [*phrases, (escape(title), Span(0, 0, "item"))]:
            whole_words = re.compile(rf"(?<!\w)(?:{prefixes})({re.escape(phrase)})(?!\w)")
            found = whole_words.search(plain) if phrase else None
            if span.kind == "fact" and (found or whole_words.search(shown)):
                used.append(span)
            if found and (span.kind == "fact" or not has_bold):
                has_bold |= span.kind == "item"
                changes.append((*found.span(1), self._marked(phrase, span, linked, date_template)))
                plain = plain[: found.start(1)] + "\0" * len(phrase) + plain[found.end(1) :]
        stop = re.compile(r"\.(?!\w)|$").search(plain, max((end for _, end, _ in changes), default=0))
        after = stop.end() if stop else len(plain)
        changes.append((after, after, "".join(f"<ref>{each}</ref>" for each in self._citations(used))))
        for start, end, marked in sorted(changes, reverse=True):
            text = text[:start] + marked + text[end:]
        return text

    def _marked(self, phrase: str, span: Span, linked: set[str], date_template: str | None) -> str:
        if span.kind == "item":
            return f"'''{phrase}'''"
        if date_template and (date := _FULL_DATE.fullmatch(phrase)):
            return f"{date['before']}{{{{{date_template}|{date['day']}|{date['month']}|{date['year']}}}}}"
        article = self.sheet.links.get(span.value or "")
        if not article or article in linked:
            return phrase
        linked.add(article)
        return f"[[{phrase}]]" if phrase[0].upper() + phrase[1:] == article else f"[[{escape(article)}|{phrase}]]"

    def _citations(self, spans: Sequence[Span]) -> list[str]:
        used = {(span.property, span.value) for span in spans}
        sources = (each for fact in self.sheet.facts if (fact.property, fact.value) in used for each in fact.references)
        return list(dict.fromkeys(filter(None, map(_citation, sources))))[:_MAX_REFERENCES]


def _is_category(node: Node) -> bool:
    return isinstance(node, Wikilink) and bool(_CATEGORY.match(str(node.title)))


def _citation(source: Sequence[Detail]) -> str | None:
    details = {each.property: each for each in source}
    if not _NOT_SOURCES.isdisjoint(details):
        return None
    url, title, work = (details.get(each) for each in (_URL, _TITLE, _STATED_IN))
    # A work with no label would show as its id.
    names = [escape(each.text) for each in (title, work) if each and (each is title or each.text != each.value)]
    if not url and not (work and work.text != work.value):
        return None
    if url and not _WEB_ADDRESS.fullmatch(url.text):
        return None
    if url:
        address = quote(url.text, safe="%/:?=&#+,;@!$*()")
        names[:1] = [f"[{address} {names[0]}]" if names else address]
    return ". ".join(names) or None
