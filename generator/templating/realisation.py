"""A template and its brief become text, with a span over every stretch that a fact gave."""

import re

from generator.languages import Language
from generator.summary import Span, Wording
from generator.templating.slots import Brief, Gap, Role, Template, Use

# Before a mark that takes no space on either side.
GLUE = "‿"
_NO_SPACE_BEFORE = frozenset(".,:;!?)]،؛")
_NO_SPACE_AFTER = frozenset("([")


def realise(template: Template, brief: Brief, language: Language) -> Wording:
    text, spans, prefix = "", [], ""
    for part, written in zip(template, _all_written(template, brief, language), strict=True):
        if isinstance(part, Use) and brief.slots[part.slot].role is Role.PRONOUN:
            text = text.removesuffix(".") + written
            continue
        is_word = not isinstance(part, Use | Gap)
        if not written or (is_word and written == "." and text.endswith(".")):
            continue
        if is_word and written.startswith(GLUE):
            text, prefix = text + written[1:], written[1:]
            continue
        if prefix:
            written = language.morphology.attach(prefix, written).removeprefix(prefix)
        elif text and text[-1] not in _NO_SPACE_AFTER and not (is_word and written in _NO_SPACE_BEFORE):
            text += " "
        start = len(text)
        text += written[:1].upper() + written[1:] if is_word and not text else written
        if isinstance(part, Gap):
            spans.append(Span(start, len(text), "gap"))
        elif isinstance(part, Use):
            slot = brief.slots[part.slot]
            spans.append(Span(start, len(text), "fact" if slot.property else "item", slot.property, slot.key, slot.via))
        word = language.words.get(written) if is_word else None
        prefix = written if word and word.attached else ""
    return Wording(text, tuple(spans))


def _all_written(template: Template, brief: Brief, language: Language) -> list[str]:
    texts = [_written(part, brief, language) for part in template]
    for at, part in enumerate(template[:-1]):
        if isinstance(part, str) and (word := language.words.get(part)):
            forms = (form for form, start in word.before.items() if re.match(start, texts[at + 1], re.IGNORECASE))
            texts[at] = next(forms, texts[at])
    return texts


def _written(part: str | Use | Gap, brief: Brief, language: Language) -> str:
    if isinstance(part, Use):
        return brief.slots[part.slot].forms[part.form]
    if isinstance(part, Gap):
        return language.gaps[part]
    if not (word := language.words.get(part)):
        return part
    if word.kind == "copula" and brief.genders_clash and not language.needs_copula:
        return ""
    return (brief.past and word.past) or (brief.feminine and word.feminine) or part
