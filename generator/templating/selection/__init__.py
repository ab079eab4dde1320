"""Which of an item's facts a first sentence may say, and in what words."""

from dataclasses import replace

from generator.summary import Cause, DeclinedError
from generator.templating.naming import Namer
from generator.templating.selection.people import brief_person
from generator.templating.selection.subject import Subject
from generator.templating.selection.taxa import brief_taxon
from generator.templating.selection.things import brief_thing
from generator.templating.slots import Brief
from generator.wikidata import vocabulary as wd
from generator.wikidata.facts import Facts
from generator.wikidata.topics import Topic, topic_of


def select(facts: Facts, namer: Namer) -> Brief:
    """Raises DeclinedError if no true and grammatical sentence can be made of the facts."""
    classes = facts.item.linked(wd.INSTANCE_OF)
    if classes and classes[0] in wd.WIKIMEDIA_PAGES:
        raise DeclinedError(Cause.NOT_A_TOPIC)
    subject = Subject(facts, namer)
    topic = topic_of(facts.item)
    if topic is Topic.PERSON:
        brief = brief_person(subject)
    else:
        brief = brief_taxon(subject) if topic is Topic.TAXON else brief_thing(subject, topic)
    return replace(brief, slots=(*subject.allowed(brief.slots), *subject.pronoun_slot(topic)))
