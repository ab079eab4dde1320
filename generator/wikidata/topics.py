"""What kind of thing an item is, told from the properties that it has."""

from enum import StrEnum, auto

from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity


class Topic(StrEnum):
    PERSON = auto()
    PLACE = auto()
    TAXON = auto()
    WORK = auto()
    OTHER = auto()


def topic_of(item: Entity) -> Topic:
    def has(*properties: str) -> bool:
        return any(map(item.statements, properties))

    classes = item.linked(wd.INSTANCE_OF)
    if wd.HUMAN in classes or (not classes and has(wd.OCCUPATION, wd.CITIZENSHIP, wd.BIRTH_DATE)):
        return Topic.PERSON
    if has(wd.TAXON_RANK, wd.TAXON_NAME):
        return Topic.TAXON
    if has(wd.LOCATED_IN) or not wd.COUNTRY_CLASSES.isdisjoint(classes):
        return Topic.PLACE
    if has(wd.PUBLICATION_DATE, wd.COUNTRY_OF_ORIGIN, wd.DIRECTOR, wd.AUTHOR, wd.DEVELOPER, wd.COMPOSER):
        return Topic.WORK
    return Topic.PLACE if has(wd.COORDINATES, wd.POPULATION) else Topic.OTHER
