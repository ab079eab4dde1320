"""The kinds of item by which work is suggested."""

from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity
from generator.wikidata.topics import Topic, topic_of

# Each as a SPARQL pattern, and the fewest sitelinks worth asking for. Without that floor the query times out.
KINDS = {
    "women": ("?item wdt:P21 wd:Q6581072; wdt:P31 wd:Q5.", 25),
    "places": ("?item wdt:P131 []; wdt:P625 [].", 35),
    "taxa": ("?item wdt:P31 wd:Q16521.", 25),
    "films": ("?item wdt:P31 wd:Q11424.", 20),
}
_FILM = "Q11424"


def kind_of(item: Entity) -> str | None:
    topic = topic_of(item)
    if topic is Topic.PERSON:
        return None if wd.FEMALE.isdisjoint(item.linked(wd.SEX_OR_GENDER)) else "women"
    return "films" if _FILM in item.linked(wd.INSTANCE_OF) else {Topic.PLACE: "places", Topic.TAXON: "taxa"}.get(topic)
