"""Small wikis that the tests write: items, and the openings of their articles."""

import bz2
import gzip
import json

from generator.corpus import Corpus, split_of
from tests.wikibase import MAN, WOMAN, WORLD, as_dump, poet, time, village

COUNTRIES = {"Q79": ("Egiptio", "egipta"), "Q38": ("Italio", "itala"), "Q142": ("Francio", "franca")}


def name_of(number):
    return "Bo" + "".join("adelimorsu"[int(digit)] for digit in str(number))


def article(number):
    """An item and its Esperanto sentence, which says more than the facts of a village do."""
    key, name, year = f"Q{5000 + number}", name_of(number), 1930 + number % 70
    country, (country_name, adjective) = list(COUNTRIES.items())[number % 3]
    if number % 2:
        sentence = f"{name} estas vilaĝo en {country_name}, {number + 3} km de {name[::-1].title()}."
        return village(key, eo=name, P17=country, P131=None), sentence
    sex, noun = (WOMAN, "poetino") if number % 4 else (MAN, "poeto")
    item = poet(key, eo=name, P21=sex, P27=country, P569=time(str(year)))
    return item, f"{name} (naskiĝis en {year}) estas {adjective} {noun}."


def write_corpus(folder, articles, split=lambda place, item: split_of(item), others=()):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "entities.json.gz").write_bytes(
        gzip.compress(as_dump([*WORLD, *others, *(item for item, _ in articles)]))
    )
    for name in ("train", "valid", "test"):
        own = (pair for place, pair in enumerate(articles) if split(place, pair[0]["id"]) == name)
        lines = (json.dumps({"item": item["id"], "sentence": sentence}) for item, sentence in own)
        (folder / f"{name}.jsonl").write_text("\n".join(lines))
    return Corpus(folder)


def page(item, text, **fields):
    return {"namespace": 0, "title": f"Paĝo {item}", "wikibase_item": item, "opening_text": None, "text": text} | fields


def as_shard(pages):
    return "".join(f'{{"index":{{"_id":"{at}"}}}}\n{json.dumps(each)}\n' for at, each in enumerate(pages)).encode()


def write_dumps(folder, articles, others=WORLD, pages=()):
    """The options that build a corpus of them."""
    shard, dump = folder / "content.json.bz2", folder / "all.json.gz"
    shard.write_bytes(bz2.compress(as_shard([*(page(item["id"], text) for item, text in articles), *pages])))
    dump.write_bytes(gzip.compress(as_dump([*others, *(item for item, _ in articles)]), 1))
    return "--articles", shard, "--entities", dump
