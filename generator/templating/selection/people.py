"""A person: dates and places of birth and death, nationality and main occupations."""

from collections.abc import Sequence
from dataclasses import replace

from generator.summary import Cause, DeclinedError
from generator.templating.selection.ranking import Ranked, main_country, rank
from generator.templating.selection.subject import Subject, holding
from generator.templating.slots import Brief, Form, Need, Role, Slot
from generator.templating.tense import is_dead
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity, Statement

_MAX_OCCUPATIONS, _MANY = 3, 5
# By salience: a further occupation is left out below the first, and must be said from the second,
# or from the third as a share of the best one's.
_LEAST, _MAIN, _RIVAL = 0.2, 0.5, 0.7
# What the famous also are: model, autobiographer, philanthropist, memoirist, art collector, diarist,
# voice actor, musician
_SIDELINES = {"Q4610556", "Q18814623", "Q12362622", "Q11774156", "Q10732476", "Q18939491", "Q2405480", "Q639669"}
# What outshines any other occupation: astronaut, monarch, ruler, sovereign
_DEFINING = {"Q11631", "Q116", "Q1097498", "Q2304859"}
_WRITER_AND_AUTHOR = {"Q36180", "Q482980"}


def brief_person(subject: Subject) -> Brief:
    language = subject.language
    name = subject.name_slot(_name(subject))
    feminine, dead = subject.is_feminine(), is_dead(subject.item)
    life = [
        *subject.date_slot(Role.BORN, wd.BIRTH_DATE, Need.ESSENTIAL),
        *subject.date_slot(Role.DIED, wd.DEATH_DATE, Need.ESSENTIAL),
        *subject.place_slot(Role.BIRTHPLACE, wd.BIRTH_PLACE, Need.WANTED),
        *subject.place_slot(Role.DEATHPLACE, wd.DEATH_PLACE, Need.WANTED),
    ]
    life = subject.allowed(life)
    statements = subject.facts.offered(wd.OCCUPATION)
    statements = statements if dead else holding(statements)
    ranked = _main_occupations(subject, statements)
    # With no occupation to be sure of, a birth and one more fact of a life still make a sentence.
    is_story = not ranked and len(life) > 1 and life[0].role is Role.BORN
    if not statements and not is_story:
        raise DeclinedError(Cause.NO_OCCUPATION)
    occupations = [] if is_story else _occupations(subject, ranked, feminine=bool(feminine))
    if feminine is None and language.morphology.agrees:
        raise DeclinedError(Cause.NO_GENDER)
    if dead is None and language.copula.past:
        raise DeclinedError(Cause.NO_DATES)
    if is_story:
        slots = [replace(name, forms={Form.ALONE: name.forms[Form.PLAIN]}), *life]
    else:
        slots = [
            name,
            *occupations,
            *_nationality(subject, occupations, feminine=bool(feminine), dead=bool(dead)),
            *life,
        ]
    return Brief(tuple(slots), feminine=bool(feminine), past=bool(dead))


def _nationality(subject: Subject, occupations: list[Slot], *, feminine: bool, dead: bool) -> list[Slot]:
    """The nationality, and the name in its language."""
    citizenships = subject.facts.offered(wd.CITIZENSHIP)
    countries = subject.candidates(citizenships if dead else holding(citizenships))
    birthplace = subject.sole(wd.BIRTH_PLACE)
    chosen = main_country(subject.item, countries, birthplace.entity.linked(wd.COUNTRY) if birthplace else ())
    slots = subject.original_name(subject.namer.proper_name(subject.item) or "", chosen[0] if chosen else None)
    if chosen:
        takes_adjective = all(
            subject.language.morphology.takes_adjective(each.forms[Form.PLAIN]) for each in occupations
        )
        slots += subject.country_slot(Role.NATIONALITY, *chosen, feminine=feminine, takes_adjective=takes_adjective)
    return slots


def _name(subject: Subject) -> str | None:
    name = subject.namer.proper_name(subject.item)
    if name and subject.language.family_name_in_capitals:
        families = subject.candidates(subject.facts.statements(wd.FAMILY_NAME))
        spellings = {term.value for _, family in families for term in family.labels.values()}
        if " " in name:
            return " ".join(word.upper() if word in spellings else word for word in name.split())
    return name


def _occupations(subject: Subject, ranked: Sequence[Ranked], *, feminine: bool) -> list[Slot]:
    morphology = subject.language.morphology
    slots: list[Slot] = []
    said: list[tuple[Entity, str]] = []
    for candidate, described, salience in ranked:
        noun = subject.namer.noun(candidate.entity)
        if not noun or any(_repeats(candidate.entity, morphology.head(noun), *earlier) for earlier in said):
            continue
        written = subject.namer.feminine_noun(candidate.entity, noun) if feminine else morphology.indefinite(noun)
        is_notable = salience >= _LEAST and candidate.entity.id not in _SIDELINES
        written = None if any(written in each.forms.values() for each in slots) else written
        # A lesser occupation is not worth losing the nationality's adjective for.
        if written and (not slots or (morphology.takes_adjective(written) and (described or is_notable))):
            # Where none stands out, naming only one would single it out all the same.
            is_unclear = len(ranked) >= _MANY and not subject.item.descriptions
            is_essential = described or is_unclear or not slots or salience >= min(_MAIN, _RIVAL * ranked[0].salience)
            need = Need.ESSENTIAL if is_essential else Need.WANTED
            slots += subject.entity_slot(Role.OCCUPATION, candidate, {Form.PLAIN: written}, need, rank=len(slots))
            said.append((candidate.entity, morphology.head(noun)))
    if not slots:
        raise DeclinedError(Cause.NO_OCCUPATION_LABEL)
    return slots[:_MAX_OCCUPATIONS]


def _main_occupations(subject: Subject, statements: Sequence[Statement]) -> list[Ranked]:
    ranked = rank(subject.item, subject.candidates(statements), subject.namer.lexicon.salience)
    if any(each.described for each in ranked):
        return [each for each in ranked if each.described]
    if not subject.item.description(["en"]) or len(statements) <= 1:
        has_office = bool(subject.item.statements(wd.POSITION_HELD))
        defining = _DEFINING | ({wd.POLITICIAN} if has_office else set())
        return sorted(ranked, key=lambda each: ((key := each.candidate.entity.id) not in defining, key in _SIDELINES))
    # The description names something else, most often an office. Any of these occupations may be a sideline.
    politician = [each for each in ranked if each.candidate.entity.id == wd.POLITICIAN]
    if politician and (subject.item.statements(wd.POSITION_HELD) or politician[0].candidate.statement is statements[0]):
        return politician
    is_clear = len(ranked) == len(statements) == 2 and ranked[0].candidate.statement is statements[0]
    return ranked[:1] if is_clear else []


def _repeats(occupation: Entity, head: str, earlier: Entity, earlier_head: str) -> bool:
    """As "film actor" does after "actor", or "writer" after "novelist"."""
    is_broader = occupation.id in earlier.linked(wd.SUBCLASS_OF) or {occupation.id, earlier.id} == _WRITER_AND_AUTHOR
    return is_broader or head.endswith(earlier_head) or earlier_head.endswith(head)
