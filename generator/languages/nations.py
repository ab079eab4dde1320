"""Which nation a Wikidata country is, whatever the language."""

from functools import cache
from importlib.resources import files

import msgspec
from babel.languages import get_official_languages


class Nation(msgspec.Struct, frozen=True):
    items: tuple[str, ...]
    english: tuple[str, ...]
    if_described: tuple[str, ...] = ()

    @property
    def states(self) -> tuple[str, ...]:
        return (*self.items, *self.if_described)


@cache
def nations() -> dict[str, Nation]:
    settings = (files("generator.languages") / "nations.toml").read_bytes()
    return msgspec.toml.decode(settings, type=dict[str, Nation])


@cache
def _keys_by_item() -> dict[str, str]:
    return {item: key for key, nation in nations().items() for item in nation.items}


def nation_of(country_id: str) -> str | None:
    return _keys_by_item().get(country_id)


def present_state(country_id: str) -> str | None:
    """The ISO code of the country, unless it is an earlier state of its nation."""
    key = nation_of(country_id)
    return key if key and key.isupper() and nations()[key].items[0] == country_id else None


def sole_language(country_id: str) -> str | None:
    """The language of the country, if it has only one."""
    languages = get_official_languages(present_state(country_id) or "", de_facto=True)
    return languages[0] if len(languages) == 1 else None
