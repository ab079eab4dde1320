"""Where something lies, and how many live there."""

from generator.languages.dates import write_number
from generator.languages.nations import present_state
from generator.templating.selection.ranking import Candidate
from generator.templating.selection.subject import Subject, holding, is_country
from generator.templating.slots import Form, Need, Role, Slot
from generator.templating.tense import is_bygone
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity
from generator.wikidata.values import Precision, Quantity, Time, value_key

_MAX_UNITS = 3
# Below this a counted noun changes its form in many languages, and the figure is seldom meant.
_SMALLEST_POPULATION = 11


def present_country(subject: Subject, *, past: bool) -> Candidate | None:
    """The one country that the item is in. A river through three has none to single out."""
    if is_country(subject.item) or not wd.TERRITORIES.isdisjoint(subject.item.linked(wd.INSTANCE_OF)):
        return None
    statements = holding(subject.facts.statements(wd.COUNTRY), past=past)
    countries = subject.candidates(statements)
    if len(countries) < len(subject.distinct_values(statements)):
        return None
    present = [each for each in countries if present_state(each.entity.id)]
    existing = [each for each in countries if past or not is_bygone(each.entity)]
    chosen = present or existing
    return chosen[0] if len(chosen) == 1 else None


def unit_slots(subject: Subject, own_name: str, country: Candidate | None, *, past: bool) -> list[Slot]:
    """The administrative units above the item, nearest first."""
    slots: list[Slot] = []
    said = {own_name.casefold(), (subject.namer.proper_name(country.entity) or "").casefold() if country else ""}
    chain = _chain(subject, country, past=past)
    for unit in chain:
        name = subject.namer.place_name(unit.entity)
        if not name:
            continue
        titled, bare = _titled(subject, unit.entity, name)
        # Without its title a district reads as the town that it is named for. "Regiono Zlín" has one already.
        is_clear = not titled or (name != titled and name.casefold() == f"{name.split()[0]} {bare}".casefold())
        forms = {Form.PLAIN: name if is_clear else None, Form.TITLED: titled}
        # A town may share its district's name, but nothing lies inside itself.
        forms = {form: text for form, text in forms.items() if text and text.casefold() not in said}
        said |= {text.casefold() for text in forms.values() if text}
        via = chain[0].entity.id if unit is not chain[0] else None
        need = Need.WANTED if country or slots else Need.ESSENTIAL
        slots += subject.entity_slot(Role.UNIT, unit, forms, need, rank=len(slots), via=via, aliases=[bare])
    return slots[:_MAX_UNITS]


def population_slot(subject: Subject) -> list[Slot]:
    """The latest count, with its year. One with no year would pass for today's, so it is left out."""
    counts = {
        (date.year, statement.value)
        for statement in subject.facts.statements(wd.POPULATION)
        for date in statement.qualifiers.get(wd.POINT_IN_TIME, ())
        if isinstance(date, Time) and date.precision >= Precision.YEAR
        if isinstance(statement.value, Quantity) and wd.APPLIES_TO_PART not in statement.qualifiers
    }
    year = max((year for year, _ in counts), default=0)
    latest = [count for counted, count in counts if counted == year > 0]
    if len(latest) != 1 or (count := latest[0]).amount < _SMALLEST_POPULATION or count.amount % 1:
        return []
    number = write_number(int(count.amount), subject.language)
    patterns = subject.language.patterns.population
    forms = {Form(form): pattern.format(number=number, year=year) for form, pattern in patterns.items()}
    return [Slot(Role.POPULATION, forms, Need.WANTED, property=wd.POPULATION, key=value_key(count), value=count)]


def _chain(subject: Subject, country: Candidate | None, *, past: bool) -> list[Candidate]:
    chain: dict[str, Candidate] = {}
    place = subject.item
    while not is_country(place) and (parent := _parent(subject, place, past=past and not chain)):
        place = parent.entity
        countries = place.linked(wd.COUNTRY)
        # A unit of another country contradicts the item, and one of the two facts is stale.
        is_abroad = country and countries and country.entity.id not in countries
        if place.id in chain or is_country(place) or is_abroad or (country and place.id == country.entity.id):
            break
        chain[place.id] = parent
    return list(chain.values())


def _parent(subject: Subject, place: Entity, *, past: bool) -> Candidate | None:
    """The one unit right above a place. Of a district and its own region that is the district."""
    statements = holding(place.statements(wd.LOCATED_IN), past=past)
    units = subject.candidates(statements)
    if len(units) < len(subject.distinct_values(statements)):
        return None
    units = [each for each in units if past or not is_bygone(each.entity)]
    units = [each for each in units if not is_country(each.entity)] or units
    higher = {above for each in units for above in each.entity.linked(wd.LOCATED_IN)}
    lowest = [each for each in units if each.entity.id not in higher or len(units) == 1]
    return lowest[0] if len(lowest) == 1 else None


def _titled(subject: Subject, unit: Entity, name: str) -> tuple[str | None, str]:
    """The name with the noun for its kind ("departemento Creuse"), and without it."""
    language = subject.language
    first, *rest = name.split()
    morphology = language.morphology
    stems = set(map(morphology.stem_of, language.unit_nouns))
    if rest and morphology.stem_of(first) in stems:
        bare = rest[1:] if rest[0] in language.words else rest
        return " ".join([first.lower(), *rest]), " ".join(bare)
    if any(word.lower() in language.unit_nouns for word in rest):
        return name, " ".join(word for word in name.split() if word.lower() not in language.unit_nouns)
    classes = subject.candidates(holding(unit.statements(wd.INSTANCE_OF)))
    nouns = {subject.namer.class_noun(each.entity) for each in classes} & language.unit_nouns
    # A town needs no introduction, and "a city in the city of Delhi" would puzzle.
    towns = {language.units.get(each) for each in ("city", "town", "village")}
    nouns -= towns
    kind = nouns.pop() if len(nouns) == 1 else subject.namer.lexicon.titles.get(unit.id)
    return (language.patterns.unit.format(kind=kind, name=name) if kind and kind not in towns else None), name
