"""Reading Wikidata. Each method is one request, unless an id spoils its batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from generator.errors import UNDECODABLE
from generator.wikidata.api import Api, RefusedError, UnavailableError
from generator.wikidata.dump import parse_entities
from generator.wikidata.entities import Entity

BATCH_SIZE = 50


class Match(msgspec.Struct, frozen=True):
    """An item as a list of results shows it."""

    id: str
    label: str = ""
    description: str = ""


class _Entities(msgspec.Struct):
    entities: dict[str, msgspec.Raw]


class _Matches(msgspec.Struct):
    search: list[Match]


@dataclass(frozen=True)
class Wikidata:
    api: Api

    def entities(self, ids: Sequence[str], languages: Sequence[str] = ()) -> dict[str, Entity]:
        """By the id asked for, less those that do not exist. With `languages`, only their labels."""
        only = {"props": "labels", "languages": "|".join(languages)} if languages else {}
        try:
            return self._get(ids="|".join(ids), **only)
        except RefusedError as error:
            if error.code != "no-such-entity":
                raise
            # One id that was never issued fails its whole batch.
            half = len(ids) // 2
            return self.entities(ids[:half], languages) | self.entities(ids[half:], languages) if half else {}

    def item_of_page(self, site: str, title: str) -> str | None:
        found = self._get(sites=site, titles=title, normalize="1", props="info")
        return next((entity.id for entity in found.values()), None)

    def search(self, text: str, language: str, limit: int) -> list[Match]:
        answer = self.api.read(
            action="wbsearchentities", search=text, language=language, uselang=language, type="item", limit=limit
        )
        try:
            return msgspec.json.decode(answer, type=_Matches).search
        except UNDECODABLE as error:
            raise UnavailableError("an answer that is not Wikibase's") from error

    def _get(self, **parameters: str) -> dict[str, Entity]:
        answer = self.api.read(action="wbgetentities", **parameters)
        try:
            members = msgspec.json.decode(answer, type=_Entities).entities
            return {asked: entity for asked, member in members.items() for entity in parse_entities(bytes(member))}
        except UNDECODABLE as error:
            raise UnavailableError("an answer that is not Wikibase's") from error
