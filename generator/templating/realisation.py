"""A template and its brief become text, with a span over every stretch that a fact gave."""

import re
from collections.abc import Iterable, Sequence

from generator.languages import Language
from generator.summary import Cause, Span, Summary, Wording, summary_of
from generator.templating.slots import Brief, Gap, Role, Template, Use
from generator.wikidata.facts import Facts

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


def summaries_of(
    items: Sequence[Facts],
    briefs: Sequence[Brief | Cause],
    written: Iterable[Sequence[Wording]],
    language: Language,
    model: str,
    *,
    may_invent: bool,
) -> list[Summary]:
    """Each item has a brief, or the cause for which it was declined. `written` holds the briefs' wordings, in order."""
    wordings = iter(written)
    outcomes = (next(wordings) if isinstance(brief, Brief) else brief for brief in briefs)
    return [
        summary_of(facts, language.code, model, outcome, may_invent=may_invent)
        for facts, outcome in zip(items, outcomes, strict=True)
    ]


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
