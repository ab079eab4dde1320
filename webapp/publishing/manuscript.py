"""A draft on its way to the wiki: what it would look like there, and what stands in its way."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select

from generator.languages import Language, load_language
from generator.wikidata.api import Api, RefusedError, UnavailableError
from reuse_metrics import shown_text, tokenize
from webapp.drafts.desk import sentence_of
from webapp.items.placeholder import new_catalogue
from webapp.items.sheet import Sheet
from webapp.items.summaries import sheet_of, summary_in
from webapp.limits import WIKI_REQUESTS, spend
from webapp.publishing.press import State
from webapp.publishing.wiki import Wiki
from webapp.publishing.wikitext import Page, cites_source, templates_of
from webapp.services import services
from webapp.tables import Publication, Revision
from webapp.translations import _

_REQUESTS_TO_PUBLISH = 3


@dataclass(frozen=True)
class Manuscript:
    revision: Revision

    @property
    def item(self) -> str:
        return self.revision.summary.item

    @property
    def language(self) -> Language:
        return load_language(self.revision.summary.language)

    @property
    def api_url(self) -> str | None:
        return services().settings.wikipedia_urls[self.language.code]

    @property
    def edit_summary(self) -> str:
        return self.language.house_style.edit_summary.format(item=self.item)

    @cached_property
    def sheet(self) -> Sheet:
        return sheet_of(services().database, self.revision.summary_id)

    def wiki(self, access_token: str | None = None) -> Wiki | None:
        """None if Germo may make no request to it."""
        contact = services().settings.contact
        if not self.api_url or not contact:
            return None
        spend(WIKI_REQUESTS, _REQUESTS_TO_PUBLISH if access_token else 1)
        return Wiki(Api(self.api_url, contact, access_token))

    def wikitext(self, title: str) -> str:
        wordings = summary_in(self.revision.summary).wordings
        wording = wordings[self.revision.wording or 0] if wordings else None
        return Page(self.language, self.sheet, wording, self._missing_templates).write(self.revision.text, title)

    def existing_article(self, *, refresh: bool = False) -> str | None:
        """The item may have gained one since the draft was begun."""
        catalogue = new_catalogue(refresh=refresh)
        item = catalogue.entities([self.item]).get(self.item)
        if refresh and catalogue.excess:
            raise catalogue.excess
        return item.sitelinks.get(self.language.wiki) if item else self.sheet.article

    def obstacle(self) -> str | None:
        if self.sheet.is_sample:
            return _("This is a sample item, so its draft cannot be published.")
        if any(gap in self.revision.text for gap in self.language.gaps.values()):
            return _("The text still has a gap in it. Fill it in or take it out.")
        if not shown_text(self.revision.text).strip():
            return _("The text has no prose to publish.")
        return None if self.api_url else _("This Germo is not connected to a Wikipedia.")

    def warnings(self, wikitext: str) -> list[str]:
        generated = sentence_of(self.revision.summary, self.revision.wording)
        is_unedited = generated and tokenize(shown_text(self.revision.text)) == tokenize(generated)
        unedited = _("The text is the machine’s sentence, unedited. Wikis remove machine text that nobody checked.")
        unsourced = _("The text cites no source. Add one between <ref> and </ref>; Wikidata itself is not a source.")
        return [
            message
            for message, applies in ((unedited, is_unedited), (unsourced, not cites_source(wikitext)))
            if applies
        ]

    def publications(self) -> dict[str, Publication]:
        query = select(Publication).filter_by(draft_id=self.revision.draft_id, state=State.PUBLISHED)
        with services().database() as session:
            return {each.destination: each for each in session.scalars(query)}

    @cached_property
    def _missing_templates(self) -> set[str]:
        with suppress(UnavailableError, RefusedError):
            if wiki := self.wiki():
                return wiki.missing_templates(templates_of(self.language, self.sheet).values())
        return set()
