"""A taxon: its scientific name, rank, and the taxa above it."""

import re

from generator.summary import Cause, DeclinedError
from generator.templating.naming import tidy
from generator.templating.selection.ranking import Candidate
from generator.templating.selection.subject import Subject
from generator.templating.slots import Brief, Form, Need, Role, Slot
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity
from generator.wikidata.values import Text

_MAX_PARENTS = 3
_SPECIES, _GENUS = wd.MAIN_RANKS[:2]


def brief_taxon(subject: Subject) -> Brief:
    language, morphology = subject.language, subject.language.morphology
    scientific, vernacular = _scientific_name(subject.item), _vernacular_name(subject, subject.item)
    if vernacular:
        vernacular = vernacular if language.has_article else morphology.as_name(vernacular) or vernacular
        name = subject.name_slot(vernacular[0].upper() + vernacular[1:], common=vernacular)
    else:
        name = subject.name_slot(scientific if scientific and language.is_in_script(scientific) else None)
    rank = subject.sole(wd.TAXON_RANK)
    if not rank or not subject.facts.offered(wd.TAXON_RANK):
        raise DeclinedError(Cause.NO_CLASS)
    if not (noun := subject.namer.noun(rank.entity)):
        raise DeclinedError(Cause.NO_CLASS_LABEL)

    slots = [name, *subject.entity_slot(Role.RANK, rank, {Form.PLAIN: noun}, Need.ESSENTIAL)]
    if vernacular and scientific:
        key = subject.item.values(wd.TAXON_NAME, Text)[0].text
        slots.append(Slot(Role.SCIENTIFIC, {Form.PLAIN: scientific}, Need.ESSENTIAL, property=wd.TAXON_NAME, key=key))
    ancestors = _ancestors(subject)
    if group := next((each for each in ancestors if each.entity.id in language.taxon_groups), None):
        word = language.taxon_groups[group.entity.id]
        plural = morphology.plural(word) or word
        forms = {Form.PLAIN: word if rank.entity.id == _SPECIES else plural}
        slots += subject.entity_slot(Role.GROUP, group, forms, Need.WANTED, via=ancestors[0].entity.id)
        ancestors = ancestors[: ancestors.index(group)]
    parents = _parents(subject, ancestors, name.forms[Form.PLAIN])
    if not parents and scientific and rank.entity.id == _SPECIES:
        parents = _genus_in_name(subject, scientific)
    feminine = morphology.is_feminine(noun)
    clash = morphology.is_feminine(name.forms[Form.PLAIN]) != feminine
    return Brief((*slots, *parents), feminine, genders_clash=clash)


def _scientific_name(taxon: Entity) -> str | None:
    names = taxon.values(wd.TAXON_NAME, Text)
    return tidy(names[0].text) if names else None


def _genus_in_name(subject: Subject, binomial: str) -> list[Slot]:
    """A species' scientific name begins with its genus."""
    genus, kind = re.fullmatch(r"([A-Z][a-z]+) [a-z-]+", binomial), subject.language.nouns.get(_GENUS)
    if not genus or not kind:
        return []
    forms = {Form.TITLED: subject.language.patterns.unit.format(kind=kind, name=genus[1])}
    return [Slot(Role.PARENT, forms, Need.ESSENTIAL, property=wd.TAXON_NAME, key=binomial)]


def _vernacular_name(subject: Subject, taxon: Entity) -> str | None:
    label = subject.namer.label(taxon)
    return label if label and label.casefold() != (_scientific_name(taxon) or "").casefold() else None


def _ancestors(subject: Subject) -> list[Candidate]:
    """The chain upwards. Where sources disagree on a parent, each is true by one of them, and the first is taken."""
    chain: dict[str, Candidate] = {}
    taxon = subject.item
    while parents := subject.candidates(taxon.statements(wd.PARENT_TAXON)):
        taxon = parents[0].entity
        if taxon.id in chain:
            break
        chain[taxon.id] = parents[0]
    return list(chain.values())


def _parents(subject: Subject, ancestors: list[Candidate], own_name: str) -> list[Slot]:
    slots: list[Slot] = []
    ranks_said = set(subject.item.linked(wd.TAXON_RANK))
    for parent in ancestors:
        rank = next(iter(subject.candidates(parent.entity.statements(wd.TAXON_RANK))), None)
        if not rank or rank.entity.id not in wd.MAIN_RANKS or rank.entity.id in ranks_said:
            continue
        kind, titled = subject.namer.noun(rank.entity), None
        vernacular = _vernacular_name(subject, parent.entity)
        name = subject.language.morphology.as_name(vernacular) if vernacular else None
        if kind and name and name != own_name:
            titled = subject.language.patterns.vernacular_taxon.format(kind=kind, name=name)
        elif kind and (name := _scientific_name(parent.entity) or subject.namer.proper_name(parent.entity)):
            titled = subject.language.patterns.unit.format(kind=kind, name=name)
        ranks_said.add(rank.entity.id)
        slots += subject.entity_slot(
            Role.PARENT,
            parent,
            {Form.TITLED: titled},
            Need.ESSENTIAL if len(slots) < 2 else Need.OPTIONAL,
            rank=len(slots),
            via=ancestors[0].entity.id if parent is not ancestors[0] else None,
            aliases=[f"{kind} {name}", f"{kind} {vernacular}"],
        )
    return slots[:_MAX_PARENTS]
