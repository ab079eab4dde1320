"""What has ended, who has died, and what still holds."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from generator.languages.nations import present_state
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity, Statement
from generator.wikidata.values import Absent, Time, Value

_LONGEST_LIFE = 115
# Someone at work this recently, with no death on record, is taken to live.
_RECENT_YEARS = 25
# A merged municipality may go on being counted for a while.
_LAST_COUNT_YEARS = 15
# States that a fragment may name without their end.
_BYGONE_NAME = re.compile(r"Soviet .*Republic|^Confederate States of America$")
# date, place, cause and manner of death, place of burial, killed by
_SIGNS_OF_DEATH = (wd.DEATH_DATE, wd.DEATH_PLACE, "P509", "P1196", "P119", "P157")
# floruit, start and end of work period
_SIGNS_OF_LIFE = ("P1317", "P2031", "P2032")
# position held, team, award, employer, educated at, social media followers
_DATED_ACTIVITIES = ("P39", "P54", "P166", "P108", "P69", "P8687")
# ORCID and accounts on social media, which only people of today have
SIGNS_OF_TODAY = ("P496", "P2002", "P2003", "P2013", "P8687")


def this_year() -> int:
    return datetime.now(UTC).year


def has_come(values: Iterable[Value]) -> bool:
    """Whether one of these dates has passed. An unknown date has, and "no value" has not."""
    today = datetime.now(UTC).timetuple()[:3]
    return any(
        (value.year, value.month, value.day) <= today if isinstance(value, Time) else value is not Absent.NONE
        for value in values
    )


def has_ended(statement: Statement) -> bool:
    return has_come(statement.qualifiers.get(wd.END_TIME, ()))


def is_bygone(entity: Entity) -> bool:
    """Whether a place or body no longer exists."""
    if present_state(entity.id):
        return False
    if (english := entity.label(["en"])) and _BYGONE_NAME.search(english.value):
        return True
    ends = list(_values(entity, (wd.DISSOLVED, wd.CLOSED)))
    return (has_come(ends) and not _outlived(entity, ends)) or not wd.BYGONE_CLASSES.isdisjoint(
        entity.linked(wd.INSTANCE_OF)
    )


def _outlived(place: Entity, ends: Iterable[Value]) -> bool:
    """Many a town carries the end of a district or charter that it once had, and is still being counted."""
    counted = (date for each in place.statements(wd.POPULATION) for date in each.qualifiers.get(wd.POINT_IN_TIME, ()))
    last_end = max((each.year for each in ends if isinstance(each, Time)), default=this_year())
    return any(isinstance(date, Time) and date.year > last_end + _LAST_COUNT_YEARS for date in counted)


def is_over(event: Entity) -> bool:
    return has_come(_values(event, (wd.END_TIME, wd.POINT_IN_TIME)))


def is_dead(person: Entity) -> bool | None:
    """None when the facts do not tell."""
    if has_come(_values(person, _SIGNS_OF_DEATH)):
        return True
    if births := person.values(wd.BIRTH_DATE, Time):
        return max(births).year < this_year() - _LONGEST_LIFE
    dates = list(_values(person, _SIGNS_OF_LIFE))
    for activity in _DATED_ACTIVITIES:
        for statement in person.statements(activity):
            dates += [value for values in statement.qualifiers.values() for value in values]
    years = [date.year for date in dates if isinstance(date, Time)]
    if years and min(years) < this_year() - _LONGEST_LIFE:
        return True
    if max(years, default=0) > this_year() - _RECENT_YEARS or any(map(person.statements, SIGNS_OF_TODAY)):
        return False
    return None


def _values(entity: Entity, properties: Iterable[str]) -> Iterable[Value]:
    return (statement.value for each in properties for statement in entity.statements(each))
