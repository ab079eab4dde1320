"""The tokens in which the thesis's systems write, and how they turn back into a sentence.

⟨Q38⟩ is an entity and ⟨Q38|itala⟩ a surface form tuple (5.2.1). [[P17]] is a property placeholder (6.1.1), and
[[P17|<Q6256>]] a property-type placeholder (5.1.3). <item>, <year>, 0, <rare>, <resource> and a type such as <Q515>
are as in 4.2.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec

from generator.languages import Language
from generator.summary import Cause, DeclinedError, Wording
from generator.systems import System
from generator.templating.naming import tidy
from generator.templating.realisation import realise
from generator.templating.slots import SURFACE_FORMS, Brief, Form, Gap, Role, Slot, Template, Use
from generator.thesis.annotation import ITEM
from generator.thesis.triples import NUMBER, YEAR, Dictionary, Triple, triples_of, type_of
from generator.wikidata.entities import Entity
from generator.wikidata.facts import Facts

RARE = "<rare>"
# A token holds no space.
SPACE = "␣"
_SPECIAL = re.compile(r"⟨(?P<entity>\w+)(?:\|(?P<form>.+))?⟩|\[\[(?P<placeholder>.+)\]\]|<\w+>")


class Glossary(msgspec.Struct, frozen=True):
    """What the corpus taught."""

    dictionary: Dictionary
    # Each frequent entity's surface forms, the commonest first.
    forms: dict[str, list[str]]


def placeholder(slot: Slot, system: System) -> str:
    return (
        f"[[{slot.property}|{slot.aliases[0]}]]" if system.placeholders == "property-type" else f"[[{slot.property}]]"
    )


@dataclass(frozen=True)
class Notation:
    system: System
    language: Language
    glossary: Glossary

    def brief(self, facts: Facts) -> Brief:
        """The triples, then the item's name."""
        if not (triples := self.glossary.dictionary.chosen(triples_of(facts))):
            raise DeclinedError(Cause.UNSURE)
        name = self._label(facts.item)
        return Brief((*map(self._slot, triples), Slot(Role.NAME, {Form.PLAIN: name} if name else {})))

    def realise(self, template: Template, brief: Brief, item: str) -> Wording:
        """Which triple a placeholder stands for is drawn by lot, though always alike for the same item."""
        unused = random.Random(item).sample(brief.slots[:-1], len(brief.slots) - 1)
        slots: list[Slot] = []
        parts: list[str | Use | Gap] = []
        for part in (each for token in template for each in self._read(token, brief, unused)):
            if isinstance(part, Slot):
                parts.append(Use(len(slots), Form.PLAIN))
                slots.append(part)
            else:
                parts.append(part)
        return realise(tuple(parts), Brief(tuple(slots)), self.language)

    def _read(self, token: str | Use | Gap, brief: Brief, unused: list[Slot]) -> Iterator[str | Gap | Slot]:
        if isinstance(token, Use):
            yield _saying(brief.slots[token.slot], brief.slots[token.slot].forms[token.form])
        elif token in (YEAR, NUMBER) and self.system.placeholders != "verbatim":
            yield Gap.NUMBER
        elif not (special := _SPECIAL.fullmatch(token)):
            yield token
        elif token == ITEM and brief.slots[-1].forms:
            yield brief.slots[-1]
        elif special["entity"]:
            text = special["form"] or next(iter(self.glossary.forms.get(special["entity"], ())), Gap.WORD)
            held = next((slot for slot in brief.slots if slot.key == special["entity"]), None)
            yield _saying(held, text.replace(SPACE, " ")) if held else text.replace(SPACE, " ")
        elif slot := next((s for s in unused if s.aliases and s.forms and placeholder(s, self.system) == token), None):
            unused.remove(slot)
            yield slot
        else:
            yield Gap.WORD

    def _slot(self, triple: Triple) -> Slot:
        """An entity's slot has its type as its one alias."""
        texts = [str(abs(triple.year))] if triple.year else list(filter(None, [self._label(triple.entity)]))
        if self.system.placeholders == "copy" and triple.object in self.glossary.dictionary.objects:
            texts = [each.replace(SPACE, " ") for each in self.glossary.forms.get(triple.object, ())] or texts
        return Slot(
            Role.TRIPLE,
            dict(zip(SURFACE_FORMS, texts, strict=False)),
            property=triple.property,
            key=triple.key,
            symbols=(self.glossary.dictionary.symbol(triple, self.system),),
            traits=(triple.predicate,),
            aliases=(type_of(triple.entity),) if triple.object[0] == "Q" else (),
        )

    def _label(self, entity: Entity | None) -> str | None:
        """With Wikidata's own fallback, which the thesis follows (4.4.3)."""
        term = entity.label(self.language.chain) if entity else None
        return tidy(term.value) if term else None


def _saying(slot: Slot, text: str) -> Slot:
    return replace(slot, forms={Form.PLAIN: text})
