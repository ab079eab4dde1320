"""Anything that is neither a person nor a taxon: its kind, and then where, when and by whom."""

from generator.languages.nations import nation_of
from generator.summary import Cause, DeclinedError
from generator.templating.selection.places import population_slot, present_country, unit_slots
from generator.templating.selection.ranking import Candidate, main_country, rank
from generator.templating.selection.subject import Subject, holding, is_country
from generator.templating.slots import Brief, Form, Need, Role, Slot
from generator.templating.tense import has_come, is_bygone, is_over
from generator.wikidata import vocabulary as wd
from generator.wikidata.topics import Topic
from generator.wikidata.values import Precision, Time

# In order: a film has a composer too, but it is its director's.
_MAKERS = (
    (Role.DIRECTOR, wd.DIRECTOR),
    (Role.AUTHOR, wd.AUTHOR),
    (Role.MAKER, wd.PERFORMER),
    (Role.MAKER, wd.DEVELOPER),
    (Role.MAKER, wd.CREATOR),
    (Role.COMPOSER, wd.COMPOSER),
)
_MAX_MAKERS = 2


def brief_thing(subject: Subject, topic: Topic) -> Brief:
    language, morphology, item = subject.language, subject.language.morphology, subject.item
    name = _name(subject, topic)
    bygone = is_bygone(item)
    past = bygone or (topic is not Topic.WORK and is_over(item))
    is_general = bool(item.statements(wd.SUBCLASS_OF)) and topic is Topic.OTHER
    country = None if is_general else present_country(subject, past=past)
    units = unit_slots(subject, name.forms[Form.PLAIN], country, past=past)

    is_placed = bool(country or units or item.statements(wd.COUNTRY_OF_ORIGIN))
    kind, noun = _kind(subject, is_placed=is_placed, past=past)
    feminine = morphology.is_feminine(noun)
    is_place = topic is Topic.PLACE or morphology.head(noun) in language.unit_nouns
    plural = language.plurals.get(noun) or morphology.plural(noun) if is_place and not past else None
    if bygone and language.patterns.former and language.former_words.isdisjoint(noun.split()):
        noun += " " + (
            morphology.feminine_adjective(language.patterns.former) if feminine else language.patterns.former
        )
    slots = [name, *subject.entity_slot(Role.KIND, kind, {Form.PLAIN: noun, Form.PLURAL: plural}, Need.ESSENTIAL)]

    role, nation = Role.COUNTRY if is_place else Role.JURISDICTION, country and nation_of(country.entity.id)
    origins = subject.candidates(holding(subject.facts.statements(wd.COUNTRY_OF_ORIGIN), past=True))
    if origins and topic is Topic.WORK:
        role, (country, nation) = Role.ORIGIN, main_country(item, origins) or (None, None)
    if country:
        takes_adjective = morphology.takes_adjective(noun) and not bygone and kind.entity.id not in wd.COUNTRY_CLASSES
        slots += subject.country_slot(role, country, nation, feminine=feminine, takes_adjective=takes_adjective)
    slots += subject.original_name(name.forms[Form.PLAIN], None if topic is Topic.WORK else country)

    slots += units
    if is_place and is_country(item):
        slots += subject.place_slot(Role.COUNTRY, wd.CONTINENT, Need.ESSENTIAL)
    if is_place and not past:
        slots += population_slot(subject) + _capital(subject, name.forms[Form.PLAIN])
    if topic is Topic.WORK or item.statements(wd.CREATOR):
        slots += _publication(subject) + _makers(subject)
    elif item.statements(wd.HEADQUARTERS) or not wd.BODIES.isdisjoint(item.linked(wd.INSTANCE_OF)):
        slots += subject.date_slot(Role.FOUNDED, wd.INCEPTION, Need.WANTED, Precision.YEAR)
    # "The Gulf War is a war" and "1985 is a year" say nothing that the name does not.
    words = {morphology.stem(morphology.fold(word)) for word in name.forms[Form.PLAIN].split()}
    is_in_name = morphology.stem(morphology.fold(noun)) in words or name.forms[Form.PLAIN].isdecimal()
    if is_in_name and all(slot.need is Need.OPTIONAL for slot in slots[2:]):
        raise DeclinedError(Cause.TOO_THIN)
    # A character is "he" or "she" by their own gender, whatever the word for "character" is.
    own_gender = subject.is_feminine()
    is_name_feminine = morphology.is_feminine(name.forms[Form.PLAIN])
    clash = own_gender is None and is_name_feminine != feminine and (is_name_feminine or is_general)
    return Brief(tuple(slots), feminine if own_gender is None else own_gender, past, genders_clash=clash)


def _name(subject: Subject, topic: Topic) -> Slot:
    item, language = subject.item, subject.language
    if topic is Topic.PLACE:
        name = subject.namer.place_name(item)
    else:
        name = subject.namer.proper_name(item, is_title=topic is Topic.WORK)
    english = item.label(["en"])
    words, is_class = english.value.split() if english else ["unknown"], bool(item.statements(wd.SUBCLASS_OF))
    is_common = (bool(english) and words[0].islower()) or (is_class and words[-1].islower())
    if name and topic is not Topic.PLACE and (name[0].islower() or is_common) and name[:2] == name[:2].lower():
        name = language.morphology.as_name(name)
        if not name:
            raise DeclinedError(Cause.NO_ARTICLE)
    first, *rest = (name or "?").split()
    is_titled = rest and first.lower() in language.unit_nouns
    return subject.name_slot(name, common=" ".join([first.lower(), *rest]) if is_titled else None)


def _kind(subject: Subject, *, is_placed: bool, past: bool) -> tuple[Candidate, str]:
    statements = holding(subject.facts.offered(wd.INSTANCE_OF), past=past)
    if not statements:
        raise DeclinedError(Cause.NO_CLASS)
    namer = subject.namer
    ranked = [each.candidate for each in rank(subject.item, subject.candidates(statements), namer.lexicon.salience)]
    # A state is first of all a country. A part of one is called a country only if it is nothing else.
    is_state = is_country(subject.item)
    for candidate in sorted(ranked, key=lambda each: (each.entity.id in wd.COUNTRY_CLASSES) != is_state):
        # With nothing else to place the item, the class's own place is worth keeping.
        noun = (None if is_placed else namer.noun(candidate.entity)) or namer.class_noun(candidate.entity)
        if noun and candidate.entity.id not in wd.INCIDENTAL_CLASSES | wd.WIKIMEDIA_PAGES:
            return candidate, noun
    raise DeclinedError(Cause.NO_CLASS_LABEL)


def _capital(subject: Subject, own_name: str) -> list[Slot]:
    slots = subject.place_slot(Role.CAPITAL, wd.CAPITAL, Need.OPTIONAL)
    return [slot for slot in slots if slot.forms[Form.PLAIN] != own_name]


def _publication(subject: Subject) -> list[Slot]:
    is_out = has_come(subject.item.values(wd.PUBLICATION_DATE, Time))
    return subject.date_slot(Role.PUBLISHED, wd.PUBLICATION_DATE, Need.ESSENTIAL, Precision.YEAR) if is_out else []


def _makers(subject: Subject) -> list[Slot]:
    """All of the makers or none: naming one of two would credit the work to one."""
    for role, property_id in _MAKERS:
        statements = subject.facts.statements(property_id)
        # A character has performers too, who did not make it.
        if statements and (property_id != wd.PERFORMER or subject.item.statements(wd.PUBLICATION_DATE)):
            slots: list[Slot] = []
            for maker in subject.candidates(subject.facts.offered(property_id)):
                forms = {Form.PLAIN: subject.namer.proper_name(maker.entity)}
                slots += subject.entity_slot(role, maker, forms, Need.ESSENTIAL, rank=len(slots))
            unlinked = subject.item.statements(wd.AUTHOR_NAME)
            return slots if len(slots) == len(statements) <= _MAX_MAKERS and not unlinked else []
    return []
