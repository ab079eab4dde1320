"""A Wikipedia, as far as publishing needs it. Methods raise UnavailableError or RefusedError."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from generator.wikidata.api import Api, RefusedError

ARTICLES, USER_PAGES = 0, 2


class PageState(NamedTuple):
    # As the wiki spells it.
    title: str
    # None if it is no title of this wiki.
    namespace: int | None
    exists: bool = False


@dataclass(frozen=True)
class Wiki:
    api: Api

    def look_up(self, title: str) -> PageState:
        # A title with another wiki's prefix comes back under "interwiki", with no page.
        page = next(iter(self.api.query(titles=title).get("pages", [])), None)
        if not page or page.get("invalid") or page.get("special"):
            return PageState(title, None)
        return PageState(page["title"], page["ns"], exists=not page.get("missing"))

    def missing_templates(self, names: Collection[str]) -> set[str]:
        pages = self.api.query(titles="|".join(f"Template:{name}" for name in names)).get("pages", [])
        return {page["title"].partition(":")[2] for page in pages if page.get("missing")}

    def create(self, title: str, text: str, summary: str, language: str) -> None:
        """Never over an existing page."""
        answer = self.api.write(
            action="edit", title=title, text=text, summary=summary, createonly=1, errorlang=language
        )
        if answer.get("edit", {}).get("result") != "Success":
            raise RefusedError("captcha" if "captcha" in answer.get("edit", {}) else "failure", "")

    def was_created_by(self, title: str, username: str, summary: str) -> bool:
        found = self.api.query(titles=title, prop="revisions", rvdir="newer", rvlimit=1, rvprop="user|comment")
        first = [revision for page in found.get("pages", []) for revision in page.get("revisions", [])]
        return [(each.get("user"), each.get("comment")) for each in first] == [(username, summary)]
