"""A generated Wikidata dump and Esperanto Wikipedia, shaped like the real ones."""

import random
from collections.abc import Iterator
from pathlib import Path

import msgspec
from xopen import xopen

from benchmarks.items import Document

_CODES = "en eo ar fr de es it nl pl ru sv pt ca cs uk fi hu ja zh tr ro da sl sk bg he ko vi id fa".split()
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_COUNTRIES = {"Q38": ("Italio", "itala"), "Q142": ("Francio", "franca"), "Q183": ("Germanio", "germana")}
_OCCUPATIONS = {"Q49757": "poeto", "Q36180": "verkisto", "Q33999": "aktoro", "Q33231": "fotisto"}
_CLASSES = {"Q532": "vilaĝo", "Q515": "urbo"}
_MONTHS = "januaro februaro marto aprilo majo junio julio aŭgusto septembro oktobro novembro decembro".split()
_FIRST = 1_000_000
# Of ten entities, as on Wikidata: four scholarly articles, three people and three places.
_KINDS = ("paper",) * 4 + ("person",) * 3 + ("place",) * 3


def _name(number: int) -> str:
    return "".join(_SYLLABLES[number // 70**place % 70] for place in range(4)).title()


class _Maker:
    def __init__(self, count: int) -> None:
        self._count, self._dice = count, random.Random(count)

    def entity(self, key: str, label: str, claims: dict[str, list[object]]) -> Document:
        dice = self._dice
        codes = _CODES[: dice.randint(2, len(_CODES))]
        filler = {f"P{dice.randrange(200, 9000)}": [f"id{dice.getrandbits(40)}"] for _ in range(dice.randint(2, 9))}
        return {
            "type": "item",
            "id": key,
            "labels": {code: {"language": code, "value": label} for code in codes},
            "descriptions": {
                code: {"language": code, "value": f"{code} {_name(len(key))} {label}"} for code in codes[2:]
            },
            "claims": {
                name: [self._statement(key, name, each) for each in own] for name, own in (filler | claims).items()
            },
            "lastrevid": dice.getrandbits(30),
        }

    def _statement(self, key: str, name: str, value: object) -> Document:
        source = {"hash": self._hash(), "snaks": {"P248": [self._snak("P248", "Q328")]}, "snaks-order": ["P248"]}
        about = {"type": "statement", "id": f"{key}${self._hash()}", "rank": "normal"}
        return {"mainsnak": self._snak(name, value), **about, "references": [source] * (self._dice.random() < 0.7)}

    def _snak(self, name: str, value: object) -> Document:
        content: object
        if isinstance(value, tuple):
            stamp = "+{}-{:02d}-{:02d}T00:00:00Z".format(*value)
            datatype, content = "time", {"time": stamp, "timezone": 0, "before": 0, "after": 0, "precision": 11}
        elif str(value).startswith("Q"):
            datatype, content = "wikibase-item", {"entity-type": "item", "numeric-id": int(str(value)[1:]), "id": value}
        else:
            datatype, content = "external-id", value
        return {"snaktype": "value", "property": name, "datavalue": {"value": content}, "datatype": datatype}

    def _hash(self) -> str:
        return f"{self._dice.getrandbits(160):040x}"

    def _place(self, below: int) -> int:
        """An earlier one, so that chains end."""
        return self._dice.randrange(below // 300 + 1) * 10 + 9

    def _others(self, most: int) -> list[object]:
        return [f"Q{_FIRST + self._dice.randrange(self._count)}" for _ in range(self._dice.randint(1, most))]

    def item(self, number: int, kind: str) -> tuple[Document, str]:
        dice, key, name = self._dice, f"Q{_FIRST + number}", _name(number)
        country, place = dice.choice(list(_COUNTRIES)), self._place(number)
        aside = dice.choice(["", f", konata pro {_name(dice.getrandbits(20))}", f" kun {dice.getrandbits(9)} domoj"])
        if kind == "paper":
            return self.entity(key, name, {"P31": ["Q13442814"], "P2860": self._others(30)}), ""
        if kind == "place":
            noun = dice.choice(list(_CLASSES))
            claims: dict[str, list[object]] = {"P31": [noun], "P17": [country], "P47": self._others(8)}
            sentence = f"{name} estas {_CLASSES[noun]} en {_name(place)}, en {_COUNTRIES[country][0]}{aside}."
            return self.entity(key, name, claims | {"P131": [f"Q{_FIRST + place}"]}), sentence
        year, month, day = born = dice.randint(1930, 1999), dice.randint(1, 12), dice.randint(1, 28)
        trades = dice.sample(list(_OCCUPATIONS), dice.randint(1, 3))
        claims = {"P31": ["Q5"], "P21": ["Q6581097"], "P27": [country], "P106": [*trades], "P569": [born]}
        sentence = (
            f"{name} (naskiĝis la {day}-an de {_MONTHS[month - 1]} {year} en {_name(place)}) estas "
            f"{_COUNTRIES[country][1]} {' kaj '.join(_OCCUPATIONS[each] for each in trades[:2])}{aside}."
        )
        return self.entity(key, name, claims | {"P19": [f"Q{_FIRST + place}"], "P166": self._others(8)}), sentence


def _entities(count: int, *, with_papers: bool) -> Iterator[tuple[Document, str]]:
    maker = _Maker(count)
    for key, label in ({key: names[0] for key, names in _COUNTRIES.items()} | _OCCUPATIONS | _CLASSES).items():
        yield maker.entity(key, label, {}) | {"labels": {"eo": {"language": "eo", "value": label}}}, ""
    for number in range(count):
        kind = _KINDS[number % 10]
        yield maker.item(number, kind if with_papers or kind != "paper" else "person")


def write_wiki(folder: Path, entities: int, articles: int) -> tuple[Path, Path, int]:
    """The dump, the articles' shard, and the dump's size in bytes of JSON."""
    dump, shard, size, written = folder / f"all-{entities}.json.gz", folder / f"content-{entities}.json.gz", 0, 0
    with xopen(dump, "wb", compresslevel=2, threads=0) as facts, xopen(shard, "wb", threads=0) as texts:
        separator = b"[\n"
        for number, (entity, sentence) in enumerate(_entities(entities, with_papers=articles < entities / 2)):
            size += facts.write(separator + msgspec.json.encode(entity))
            separator = b",\n"
            if sentence and written < articles * number / entities:
                page = {"namespace": 0, "title": entity["id"], "wikibase_item": entity["id"], "text": sentence}
                texts.write(b'{"index":{}}\n' + msgspec.json.encode(page) + b"\n")
                written += 1
        facts.write(b"\n]\n")
    return dump, shard, size
