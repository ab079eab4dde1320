"""Items with no article in a language, those most widely covered elsewhere first."""

import logging
import threading

import msgspec
import requests

from generator.languages import Language
from generator.wikidata.api import unavailable, user_agent
from generator.wikidata.client import Match
from webapp.items.kinds import KINDS
from webapp.items.search import match_of
from webapp.items.store import Store
from webapp.notes import Notes
from webapp.settings import Settings

COUNT = 24
_DAY, _QUERY_SECONDS, _VISITOR_SECONDS = 24 * 3600, 65, 1.5
_QUERY = """
SELECT ?item ?itemLabel ?itemDescription ?sitelinks WHERE {{
  {{ SELECT DISTINCT ?item ?sitelinks WHERE {{
    ?item wikibase:sitelinks ?sitelinks. hint:Prior hint:rangeSafe true. FILTER(?sitelinks >= {floor})
    {pattern}
    FILTER NOT EXISTS {{ [] schema:about ?item; schema:isPartOf <https://{code}.wikipedia.org/> }}
  }} ORDER BY DESC(?sitelinks) LIMIT {count} }}
  SERVICE wikibase:label {{ bd:serviceParam wikibase:language "{languages}". }}
}} ORDER BY DESC(?sitelinks)
"""


def ask_query_service(settings: Settings, query: str, seconds: float) -> requests.Response:
    """Raises requests.RequestException."""
    headers = {"User-Agent": user_agent(settings.contact or ""), "Accept": "application/sparql-results+json"}
    answer = requests.get(settings.query_url or "", {"query": query}, headers=headers, timeout=seconds)
    answer.raise_for_status()
    return answer


class Suggestions:
    def __init__(self, settings: Settings, store: Store, notes: Notes) -> None:
        self._settings, self._store, self._notes = settings, store, notes

    def of(self, kind: str, language: Language) -> tuple[list[Match], bool]:
        """The query service's list if there is one, else the store's; and whether a better one is on its way."""
        name = f"suggestions {language.code} {kind}"
        content, holds = self._notes.read(name)
        if self._settings.query_url and not holds:
            # The query can take a minute. This note keeps other visitors from starting it again meanwhile.
            self._notes.write(name, content or b"", _QUERY_SECONDS)
            query = threading.Thread(target=self._refresh, args=(name, kind, language, content), daemon=True)
            query.start()
            query.join(0 if content else _VISITOR_SECONDS)
            content = self._notes.read(name)[0]
        if self._settings.query_url and content:
            return msgspec.json.decode(content, type=list[Match]), False
        stored = self._store.without_article(kind, language.wiki, COUNT)
        return [match_of(entity, language) for entity in stored], bool(self._settings.query_url)

    def _refresh(self, name: str, kind: str, language: Language, earlier: bytes | None) -> None:
        pattern, floor = KINDS[kind]
        languages = ",".join(language.chain)
        query = _QUERY.format(pattern=pattern, floor=floor, code=language.code, count=COUNT, languages=languages)
        try:
            answer = ask_query_service(self._settings, query, _QUERY_SECONDS)
            rows = [{key: cell["value"] for key, cell in row.items()} for row in answer.json()["results"]["bindings"]]
            matches = [
                Match(row["item"].rpartition("/")[2], row.get("itemLabel", ""), row.get("itemDescription", ""))
                for row in rows
            ]
        except (requests.RequestException, LookupError, TypeError) as error:
            failure = unavailable(error)
            logging.getLogger(__name__).warning("The query service is unavailable: %s", failure)
            self._notes.write(name, earlier or b"", max(failure.pause, 5 * _QUERY_SECONDS))
        else:
            self._notes.write(name, msgspec.json.encode(matches), _DAY)
