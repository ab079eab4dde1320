"""Whether a title can be published to. The wiki would silently cut some at a # or |."""

import re
import unicodedata

import msgspec

from generator.languages import Language
from reuse_metrics.tokens import without_marks
from webapp.items.sheet import Sheet
from webapp.publishing.wiki import ARTICLES, USER_PAGES, Wiki
from webapp.translations import _

_MAX_BYTES = 255
_ILLEGAL = re.compile(r"[#<>\[\]|{}\x00-\x1f\x7f\ufffd]|~~~|%[0-9A-Fa-f]{2}|&#?\w+;|^:|(?:^|/)\.\.?(?:/|$)")


class Verdict(msgspec.Struct, frozen=True):
    # The page's full title.
    title: str
    problem: str | None = None
    warning: str | None = None


def proposed_title(item: str, sheet: Sheet, language: Language) -> str:
    """A fallback label in another script is no title."""
    label = sheet.choices.names.get(item) or (sheet.label.value if sheet.label else "")
    return without_marks(label[:1].upper() + label[1:]) if language.is_in_script(label) else ""


def check_title(typed: str, language: Language, wiki: Wiki | None, username: str | None = None) -> Verdict:
    """For an article, or for a page of `username`. With no wiki to ask, only the spelling is checked."""
    name = " ".join(unicodedata.normalize("NFC", typed).replace("_", " ").split())
    title = f"User:{username}/{name}" if username else name
    if not without_marks(name).strip():
        return Verdict(title, _("Give the page a title."))
    if illegal := _ILLEGAL.search(name):
        return Verdict(title, _("A title cannot hold “%(text)s”.", text=illegal[0]))
    if len((f"{username}/{name}" if username else name).encode()) > _MAX_BYTES:
        return Verdict(title, _("The title is too long."))
    warning = (
        None
        if language.is_in_script(name)
        else _("The title has letters of another script, which the wiki may refuse.")
    )
    if not wiki:
        return Verdict(title, warning=warning)
    page = wiki.look_up(title)
    if page.namespace != (USER_PAGES if username else ARTICLES):
        return Verdict(title, _("The wiki reads this as no article’s title. Check what stands before the colon."))
    return Verdict(page.title, _("The wiki already has a page with this title.") if page.exists else None, warning)
