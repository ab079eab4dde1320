"""Entity JSON in Wikibase's own shape, built briefly."""

import json
import re

from generator.wikidata.entities import Entity
from generator.wikidata.facts import gather
from generator.wikidata.sources import MemorySource

GREGORIAN, JULIAN = "Q1985727", "Q1985786"


def typed(datatype, kind, value):
    return {"snaktype": "value", "datatype": datatype, "datavalue": {"type": kind, "value": value}}


def time(stamp, precision=None, calendar=GREGORIAN):
    sign, digits = ("-", stamp[1:]) if stamp.startswith("-") else ("+", stamp)
    year, *rest = digits.split("-")
    month, day = [*rest, "00", "00"][:2]
    value = {
        "time": f"{sign}{year.zfill(4)}-{month}-{day}T00:00:00Z",
        "precision": 9 + len(rest) if precision is None else precision,
        "calendarmodel": f"http://www.wikidata.org/entity/{calendar}",
    }
    return typed("time", "time", value)


def quantity(amount, unit=None):
    value = {"amount": f"+{amount}", "unit": f"http://www.wikidata.org/entity/{unit}" if unit else "1"}
    return typed("quantity", "quantity", value)


def text(words, language):
    return typed("monolingualtext", "monolingualtext", {"text": words, "language": language})


def snak(value):
    if isinstance(value, dict):
        return value
    if value in ("somevalue", "novalue"):
        return {"snaktype": value}
    if re.fullmatch(r"Q\d+", value):
        return typed("wikibase-item", "wikibase-entityid", {"entity-type": "item", "id": value})
    return typed("string", "string", value)


def statement(value, rank="normal", sources=(), **qualifiers):
    return {
        "mainsnak": snak(value),
        "rank": rank,
        "qualifiers": {key: [snak(each)] for key, each in qualifiers.items()},
        "references": [{"snaks": {key: [snak(each)] for key, each in source.items()}} for source in sources],
    }


def entity(entity_id, *, description=None, sitelinks=None, **fields):
    """Keywords such as P31 are statements, and the others are labels by language."""
    claims = {key: each if isinstance(each, list) else [each] for key, each in fields.items() if key[0] == "P"}
    return {
        "type": "item" if entity_id[0] == "Q" else "property",
        "id": entity_id,
        "labels": {key: {"language": key, "value": each} for key, each in fields.items() if key not in claims},
        "descriptions": {"en": {"language": "en", "value": description}} if description else {},
        "sitelinks": {site: {"site": site, "title": title} for site, title in (sitelinks or {}).items()},
        "claims": {
            key: [each if isinstance(each, dict) and "mainsnak" in each else statement(each) for each in values]
            for key, values in claims.items()
        },
    }


def read(document):
    return Entity(json.dumps(document).encode())


def as_dump(documents):
    return ("[\n" + ",\n".join(json.dumps(each, ensure_ascii=False) for each in documents) + "\n]\n").encode()


WORLD = [
    entity("Q5", en="human", eo="homo", ar="إنسان"),
    entity("Q515", en="city", eo="urbo", ar="مدينة"),
    entity("Q532", en="village", eo="vilaĝo", ar="قرية"),
    entity("Q4022", en="river", eo="rivero", ar="نهر"),
    entity("Q6256", en="country", eo="lando", ar="دولة"),
    entity("Q11424", en="film", eo="filmo", ar="فيلم"),
    entity("Q8261", en="novel", eo="romano", ar="رواية"),
    entity("Q747074", en="comune of Italy", eo="komunumo de Italio", ar="بلدية إيطالية"),
    entity("Q6465", en="department of France", eo="departemento de Francio", ar="أقاليم فرنسا"),
    entity("Q36180", en="writer", eo="verkisto", ar="كاتب"),
    entity("Q49757", en="poet", eo="poeto", ar="شاعر"),
    entity("Q33231", en="photographer", eo="fotisto", ar="مصور"),
    entity("Q177220", en="singer", eo="kantisto", ar="مغني"),
    entity("Q33999", en="actor", eo="aktoro", ar="ممثل"),
    entity("Q2526255", en="film director", eo="filmreĝisoro", ar="مخرج أفلام"),
    entity("Q937857", en="association football player", eo="futbalisto", ar="لاعب كرة قدم"),
    entity("Q79", en="Egypt", eo="Egiptio", ar="مصر", P31="Q6256"),
    entity("Q822", en="Lebanon", eo="Libano", ar="لبنان", P31="Q6256"),
    entity("Q142", en="France", eo="Francio", ar="فرنسا", P31="Q6256"),
    entity("Q38", en="Italy", eo="Italio", ar="إيطاليا", P31="Q6256"),
    entity("Q30", en="United States", eo="Usono", ar="الولايات المتحدة", P31="Q6256"),
    entity("Q96", en="Mexico", eo="Meksiko", ar="المكسيك", P31="Q6256"),
    entity("Q34266", en="Russian Empire", eo="Rusia Imperio", ar="الإمبراطورية الروسية", P576=time("1917")),
    entity("Q85", en="Cairo", eo="Kairo", ar="القاهرة", P17="Q79"),
    entity("Q90", en="Paris", eo="Parizo", ar="باريس", P17="Q142"),
    entity("Q3353", en="Creuse", eo="Creuse", ar="كروز", P31="Q6465", P17="Q142", P131="Q142"),
    entity("Q7432", en="species", eo="specio", ar="نوع"),
    entity("Q34740", en="genus", eo="genro", ar="جنس"),
    entity("Q35409", en="family", eo="familio", ar="فصيلة"),
]
WOMAN, MAN = "Q6581072", "Q6581097"


def facts_of(item, *others):
    """An item's facts in a small world of common values."""
    return gather(MemorySource(map(read, [*WORLD, *others, item])), [item["id"]])[item["id"]]


def poet(entity_id="Q71000", **changes):
    fields = {"eo": "Nadia Haddad", "ar": "نادية حداد", "P31": "Q5", "P21": WOMAN, "P27": "Q822", "P106": "Q49757"}
    fields |= {"P569": time("1961-08-23")} | changes
    return entity(entity_id, **{key: value for key, value in fields.items() if value is not None})


def village(entity_id="Q2000", **changes):
    fields = {"eo": "Lavalette", "ar": "لافاليت", "P31": "Q532", "P17": "Q142", "P131": "Q3353"} | changes
    return entity(entity_id, **{key: value for key, value in fields.items() if value is not None})
