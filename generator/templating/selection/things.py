"""Anything that is neither a person nor a taxon: its kind, and then where, when and by whom."""

import re
from dataclasses import replace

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
    name, name_slot = _name(subject, topic)
    past = is_bygone(item) or (topic is not Topic.WORK and is_over(item))
    is_general = bool(item.statements(wd.SUBCLASS_OF)) and topic is Topic.OTHER
    country = None if is_general else present_country(subject, past=past)
    units = unit_slots(subject, name, country, past=past)
    kind, noun = _kind(subject, is_placed=bool(country or units or item.statements(wd.COUNTRY_OF_ORIGIN)), past=past)
    is_place = topic is Topic.PLACE or morphology.head(noun) in language.unit_nouns

    details = [*_country(subject, topic, country, kind, noun, is_place=is_place), *units, *_history(subject, topic)]
    details += subject.original_name(name, None if topic is Topic.WORK else country)
    if is_place and is_country(item):
        details += subject.place_slot(Role.COUNTRY, wd.CONTINENT, Need.ESSENTIAL)
    if is_place and not past:
        details += population_slot(subject) + _capital(subject, name)
    # "The Gulf War is a war" and "1985 is a year" say nothing that the name does not.
    stems = [morphology.stem_of(word) for word in (noun, *name.split())]
    if (stems[0] in stems[1:] or name.isdecimal()) and all(slot.need is Need.OPTIONAL for slot in details):
        raise DeclinedError(Cause.TOO_THIN)

    slots = (name_slot, *_kind_slot(subject, kind, noun, has_plural=is_place and not past), *details)
    # A character is "he" or "she" by their own gender, whatever the word for "character" is.
    if (own_gender := subject.is_feminine()) is not None:
        return Brief(slots, own_gender, past)
    feminine = morphology.is_feminine(noun)
    is_settled = is_place and (feminine or is_country(item))
    is_name_feminine = morphology.is_feminine_place(name) if is_settled else morphology.is_feminine(name)
    return Brief(slots, feminine, past, genders_clash=is_name_feminine != feminine)


def _name(subject: Subject, topic: Topic) -> tuple[str, Slot]:
    item, language = subject.item, subject.language
    if topic is Topic.PLACE:
        name = subject.namer.place_name(item)
    else:
        name = subject.namer.proper_name(item, is_title=topic is Topic.WORK)
    if not name:
        raise DeclinedError(Cause.NO_NAME)
    if topic is not Topic.PLACE and _is_common_noun(subject, name) and not (name := language.morphology.as_name(name)):
        raise DeclinedError(Cause.NO_ARTICLE)
    first, *rest = name.split()
    is_titled = rest and first.lower() in language.unit_nouns
    slot = subject.name_slot(name, common=" ".join([first.lower(), *rest]) if is_titled else None)
    # "La 23-a de januaro": an ordinal cannot do without its article.
    is_ordinal = language.has_article and re.match(r"\d+-", name)
    return name, replace(slot, forms={Form.COMMON: name}) if is_ordinal else slot


def _is_common_noun(subject: Subject, name: str) -> bool:
    """A script with no capitals does not show it, but the English label does. "iPhone" is a name."""
    english = term.value.split() if (term := subject.item.label(["en"])) else []
    adjectives = name.split()[1:]
    is_described = bool(adjectives) and all(map(subject.language.morphology.is_adjective, adjectives))
    is_class = bool(subject.item.statements(wd.SUBCLASS_OF)) and (not english or english[-1].islower() or is_described)
    return name[:2] == name[:2].lower() and (name[0].islower() or "".join(english[:1]).islower() or is_class)


def _kind_slot(subject: Subject, kind: Candidate, noun: str, *, has_plural: bool) -> list[Slot]:
    language, morphology = subject.language, subject.language.morphology
    plural = language.plurals.get(noun) or morphology.plural(noun) if has_plural else None
    if (
        (former := language.patterns.former)
        and is_bygone(subject.item)
        and language.former_words.isdisjoint(noun.split())
    ):
        noun += f" {morphology.feminine_adjective(former) if morphology.is_feminine(noun) else former}"
    forms = {Form.PLAIN: morphology.indefinite(noun), Form.PLURAL: plural}
    return subject.entity_slot(Role.KIND, kind, forms, Need.ESSENTIAL)


def _country(
    subject: Subject, topic: Topic, country: Candidate | None, kind: Candidate, noun: str, *, is_place: bool
) -> list[Slot]:
    item, morphology = subject.item, subject.language.morphology
    role = Role.COUNTRY if is_place else Role.JURISDICTION
    nation = nation_of(country.entity.id) if country else None
    origins = subject.candidates(holding(subject.facts.statements(wd.COUNTRY_OF_ORIGIN), past=True))
    if origins and topic is Topic.WORK:
        role = Role.ORIGIN
        country, nation = main_country(item, origins) or (None, None)
    if not country:
        return []
    # Tennis comes from England but is no English sport, and Guiana is no French country.
    is_loose = (role is Role.ORIGIN and item.statements(wd.SUBCLASS_OF)) or kind.entity.id in wd.COUNTRY_CLASSES
    takes_adjective = morphology.takes_adjective(noun) and not is_loose and not is_bygone(item)
    feminine = morphology.is_feminine(noun)
    return subject.country_slot(role, country, nation, feminine=feminine, takes_adjective=takes_adjective)


def _history(subject: Subject, topic: Topic) -> list[Slot]:
    """When, and by whom, it was made or founded."""
    item = subject.item
    if topic is Topic.WORK or item.statements(wd.CREATOR):
        return _publication(subject) + _makers(subject)
    is_body = item.statements(wd.HEADQUARTERS) or not wd.BODIES.isdisjoint(item.linked(wd.INSTANCE_OF))
    return subject.date_slot(Role.FOUNDED, wd.INCEPTION, Need.WANTED, Precision.YEAR) if is_body else []


def _kind(subject: Subject, *, is_placed: bool, past: bool) -> tuple[Candidate, str]:
    statements = holding(subject.facts.offered(wd.INSTANCE_OF), past=past)
    if not statements:
        raise DeclinedError(Cause.NO_CLASS)
    namer = subject.namer
    ranked = [each.candidate for each in rank(subject.item, subject.candidates(statements), namer.lexicon.salience)]
    # A state is first of all a country. A part of one is called a country only if it is nothing else.
    is_state = is_country(subject.item)
    ranked.sort(key=lambda each: each.entity.id in wd.VAGUE_CLASSES)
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
