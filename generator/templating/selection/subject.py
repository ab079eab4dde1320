"""The slots that items of every topic are built from."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from generator.languages import Language
from generator.languages.dates import write_date
from generator.languages.nations import nation_of, sole_language
from generator.summary import Cause, DeclinedError
from generator.templating.naming import Namer, tidy
from generator.templating.selection.ranking import Candidate
from generator.templating.slots import Form, Need, Role, Slot
from generator.templating.tense import has_ended
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity, Statement
from generator.wikidata.facts import MAX_VALUES, Facts
from generator.wikidata.topics import Topic
from generator.wikidata.values import Precision, Text, Time

# sourcing circumstances, nature of statement, earliest date, latest date
_DOUBTS = (wd.SOURCING_CIRCUMSTANCES, "P5102", "P1319", "P1326")
_CIRCA = "Q5727902"


def is_country(entity: Entity) -> bool:
    # England and Wales are nations, and called countries, yet they lie in a state.
    if nation := nation_of(entity.id):
        return nation.isupper() or not entity.linked(wd.LOCATED_IN)
    classes = entity.linked(wd.INSTANCE_OF)
    is_part = set(entity.linked(wd.COUNTRY)) - {entity.id}
    return not wd.COUNTRY_CLASSES.isdisjoint(classes) and not is_part


def holding(statements: Sequence[Statement], *, past: bool = False) -> list[Statement]:
    """Those that hold now, of the whole item, beyond doubt. What is gone keeps its ended ones if it has no other."""
    certain = [
        statement
        for statement in statements[:MAX_VALUES]
        if statement.qualifiers.keys().isdisjoint((wd.APPLIES_TO_PART, wd.SOURCING_CIRCUMSTANCES))
    ]
    return [each for each in certain if not has_ended(each)] or (certain if past else [])


@dataclass(frozen=True)
class Subject:
    facts: Facts
    namer: Namer

    @property
    def item(self) -> Entity:
        return self.facts.item

    @property
    def language(self) -> Language:
        return self.namer.language

    def candidates(self, statements: Sequence[Statement]) -> list[Candidate]:
        """Each distinct value that is at hand and is not the item itself."""
        found = ((statement, self.facts.target(statement)) for statement in statements[:MAX_VALUES])
        distinct = {entity.id: Candidate(statement, entity) for statement, entity in found if entity}
        return [candidate for value, candidate in distinct.items() if value != self.item.id]

    def distinct_values(self, statements: Iterable[Statement]) -> set[str]:
        """The key of each value, whether or not it is at hand."""
        return {self.facts.key(each.value) for each in statements}

    def sole(self, property_id: str, *, past: bool = False) -> Candidate | None:
        """The property's value, if it has just one."""
        statements = holding(self.facts.statements(property_id), past=past)
        is_sole = len(self.distinct_values(statements)) == 1
        return next(iter(self.candidates(statements)), None) if is_sole else None

    def is_feminine(self) -> bool | None:
        """None if the item's gender is unknown, or neither of the two that grammar has."""
        genders = self.distinct_values(holding(self.facts.statements(wd.SEX_OR_GENDER)))
        return genders <= wd.FEMALE if genders and (genders <= wd.FEMALE or genders <= wd.MALE) else None

    def allowed(self, slots: Iterable[Slot]) -> list[Slot]:
        return [slot for slot in slots if (slot.property, slot.via or slot.key) not in self.facts.withheld]

    def name_slot(self, name: str | None, common: str | None = None) -> Slot:
        if not name:
            raise DeclinedError(Cause.NO_NAME)
        forms = {Form.PLAIN: name} | ({Form.COMMON: common} if common else {})
        return Slot(Role.NAME, forms, Need.ESSENTIAL, aliases=self.namer.aliases(self.item))

    def pronoun_slot(self, topic: Topic) -> list[Slot]:
        """It brings the first sentence's full stop along. Someone of unknown gender gets one sentence."""
        if not (pronouns := self.language.pronouns):
            return []
        genders = {True: pronouns.get("female"), False: pronouns.get("male"), None: None}
        pronoun = genders[self.is_feminine()] if topic is Topic.PERSON else pronouns.get("thing")
        return [Slot(Role.PRONOUN, {Form.PLAIN: f". {pronoun}"})] if pronoun else []

    def entity_slot(
        self,
        role: Role,
        candidate: Candidate,
        forms: Mapping[Form, str | None],
        need: Need,
        *,
        rank: int = 0,
        via: str | None = None,
        aliases: Sequence[str] = (),
    ) -> list[Slot]:
        """A list of one slot, or of none if the value has no form."""
        statement, entity = candidate
        usable = {form: text for form, text in forms.items() if text}
        symbols = (entity.id, *entity.linked(wd.TAXON_RANK), *entity.linked(wd.INSTANCE_OF))
        spellings = (*aliases, *self.namer.aliases(entity))
        fact = (statement.property, entity.id, via, statement.value)
        return [Slot(role, usable, need, rank, *fact, symbols, spellings)] if usable else []

    def place_slot(self, role: Role, property_id: str, need: Need) -> list[Slot]:
        place = self.sole(property_id)
        return self.entity_slot(role, place, {Form.PLAIN: self.namer.place_name(place.entity)}, need) if place else []

    def country_slot(
        self, role: Role, country: Candidate, nation: str | None, *, feminine: bool, takes_adjective: bool
    ) -> list[Slot]:
        name, base = self.namer.proper_name(country.entity), self.namer.demonym(country.entity, nation)
        adjective = self.language.morphology.feminine_adjective(base) if base and feminine else base
        forms = {
            Form.PLAIN: self.language.morphology.in_phrase(name) if name else None,
            Form.DEMONYM: adjective if takes_adjective else None,
        }
        return self.entity_slot(role, country, forms, Need.ESSENTIAL, aliases=[base] if base else [])

    def date_slot(self, role: Role, property_id: str, need: Need, finest: int = Precision.DAY) -> list[Slot]:
        """The date, as precisely as all of its statements agree on it."""
        dated = [(each.value, each) for each in self.facts.statements(property_id) if isinstance(each.value, Time)]
        if not dated:
            return []
        # A work comes out once in each country, and its year is the first.
        time, statement = min(dated, key=lambda pair: pair[0] if role is Role.PUBLISHED else -pair[0].precision)
        shown: Time | None = time.at_most(finest)
        if role is not Role.PUBLISHED:
            shown = _agreed(time.at_most(finest), [other for other, _ in dated])
        doubts = [value for doubt in _DOUBTS for value in statement.qualifiers.get(doubt, ())]
        if not shown or shown.precision < Precision.CENTURY:
            return []
        if shown.precision >= Precision.YEAR and any(self.facts.key(value) != _CIRCA for value in doubts):
            return []
        circa = bool(doubts) and shown.precision >= Precision.YEAR
        forms = {
            form: write_date(shown, self.language, adverbial=form is Form.ADVERBIAL, circa=circa)
            for form in (Form.PLAIN, Form.ADVERBIAL)
        }
        symbols = (f"precision {shown.precision}",)
        return [Slot(role, forms, need, 0, property_id, self.facts.key(time), value=time, symbols=symbols)]

    def original_name(self, name: str, country: Candidate | None) -> list[Slot]:
        """The name in the item's own language, where it differs from the one used."""
        originals: list[tuple[str | None, Text]] = [
            (native, texts[0]) for native in wd.NATIVE_NAMES if len(texts := self.item.values(native, Text)) == 1
        ]
        if country and (term := self.item.label([sole_language(country.entity.id) or ""])):
            originals.append((None, Text(term.value.split(", ")[0], term.language)))
        if not originals:
            return []
        property_id, original = originals[0]
        language_name = self.language.locale.languages.get(original.language or "", "")
        introduction, text = self.language.morphology.in_language(language_name), tidy(original.text)
        if not introduction or not text or original.language == self.language.code or _letters(name) in _letters(text):
            return []
        slot = Slot(
            Role.ORIGINAL,
            {Form.PLAIN: self.language.patterns.original_name.format(language=introduction, name=text)},
            property=property_id,
            key=original.text if property_id else None,
            symbols=(f"language {original.language}",),
            aliases=(f"{introduction} {text}", f"{introduction}: {text}", text),
        )
        return [slot]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _agreed(time: Time, others: Sequence[Time]) -> Time | None:
    for precision in range(time.precision, min(time.precision, Precision.YEAR) - 1, -1):
        pairs = ((time.at_most(min(precision, each.precision)), each.at_most(precision)) for each in others)
        if all((a.year, a.month, a.day) == (b.year, b.month, b.day) for a, b in pairs):
            return time.at_most(precision)
    return None
