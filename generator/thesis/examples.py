"""Real sentences in the thesis's tokens."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from generator.corpus import Article
from generator.languages import Language
from generator.progress import Stage, Watcher, counted
from generator.summary import DeclinedError
from generator.systems import System
from generator.templating.examples import Example
from generator.templating.realisation import GLUE
from generator.templating.slots import SURFACE_FORMS, Brief, Form, Use
from generator.thesis.annotation import ITEM, Annotator, Found, split_words
from generator.thesis.notation import RARE, SPACE, Glossary, Notation, placeholder
from generator.thesis.triples import NUMBER, RESOURCE, YEAR, Dictionary, Triple, triples_of
from generator.wikidata.entities import Entity

# The thesis keeps its 15,000 to 33,000 commonest tokens. A count does the same for a corpus of any size.
_FREQUENT, _MOST_TOKENS = 5, 30_000
_FREQUENT_VALUE = _FREQUENT_PLACEHOLDER = 20
_LONGEST = 80


class Scribe:
    """Learns from the training articles which tokens there are, and then spells any article in them."""

    def __init__(self, training: Sequence[Article], system: System, language: Language, watcher: Watcher) -> None:
        self._system, self._annotator = system, Annotator(language)
        self._annotator.know(_values(training))
        counts, forms = Counter[str](), defaultdict[str, Counter[str]](Counter)
        mentions = []
        for article in counted(training, Stage.ALIGNING, watcher):
            parts = list(self._annotated(article))
            mentions.append({each.key for each in parts if isinstance(each, Found)})
            for part in parts:
                if isinstance(part, Found):
                    forms[part.key][_surface(part)] += 1
                    counts.update([*part.words, *self._entity_tokens(part)])
                else:
                    counts[part] += 1
        self._frequent = {token for token, count in counts.most_common(_MOST_TOKENS) if count >= _FREQUENT}
        items = zip(training, mentions, strict=True)
        dictionary = Dictionary.learn((_with_years(article, said) for article, said in items), system)
        known = {
            key: [form for form, _ in own.most_common(len(SURFACE_FORMS))]
            for key, own in sorted(forms.items())
            if own.total() >= _FREQUENT
        }
        self.notation = Notation(system, language, Glossary(dictionary, known))
        self._placeholders: set[str] | None = None

    def training_examples(self, articles: Iterable[Article]) -> list[Example]:
        """Less items with too few triples (5.2.2), and sentences that do not name their item (4.2)."""
        fewest, is_verbatim = self.notation.glossary.dictionary.fewest, self._system.placeholders == "verbatim"
        examples = [
            each for each in self(articles) if len(each.brief.slots) > fewest and (is_verbatim or ITEM in each.template)
        ]
        if self._placeholders is None:
            counts = Counter(part for each in examples for part in each.template if _is_placeholder(part))
            self._placeholders = {str(token) for token, count in counts.items() if count >= _FREQUENT_PLACEHOLDER}
        return list(map(self._without_rare_placeholders, examples))

    def __call__(self, articles: Iterable[Article]) -> Iterator[Example]:
        for article in articles:
            try:
                brief = self.notation.brief(article.facts)
            except DeclinedError:
                continue
            if self._system.placeholders == "verbatim":
                template: tuple[str | Use, ...] = tuple(split_words(article.sentence))
            else:
                template = tuple(token for part in self._annotated(article) for token in self._tokens(part, brief))
            if 0 < len(template) <= _LONGEST:
                yield self._without_rare_placeholders(Example(brief, template))

    def _annotated(self, article: Article) -> Iterator[str | Found]:
        return self._annotator.annotate(article.sentence, article.facts.item, list(triples_of(article.facts)))

    def _entity_tokens(self, found: Found) -> list[str]:
        own = {"words": [], "ids": [f"⟨{found.key}⟩"], "tuples": [f"⟨{found.key}|{_surface(found)}⟩"]}
        return [*own[self._system.entities], found.kind]

    def _tokens(self, part: str | Found, brief: Brief) -> Iterator[str | Use]:
        if isinstance(part, str):
            yield self._word(part, brief)
            return
        system, text = self._system, _surface(part).replace(SPACE, " ")
        at, slot = next(((at, each) for at, each in enumerate(brief.slots) if each.key == part.key), (0, None))
        *own, kind = self._entity_tokens(part)
        if part.key == ITEM:
            yield ITEM
        elif (
            slot
            and slot.forms
            and system.placeholders == "copy"
            and (text in slot.forms.values() or not self._is_frequent(part))
        ):
            yield Use(at, next((form for form, each in slot.forms.items() if each == text), Form.PLAIN))
        elif not own:
            yield from (self._word(word, brief) for word in part.words)
        elif own[0] in self._frequent:
            yield own[0]
        elif slot and system.placeholders in ("property", "property-type"):
            yield placeholder(slot, system)
        else:
            yield kind if system.placeholders in ("property-type", "copy") and kind in self._frequent else RESOURCE

    def _is_frequent(self, found: Found) -> bool:
        return found.key in self.notation.glossary.dictionary.objects

    def _word(self, word: str, brief: Brief) -> str | Use:
        if not word[0].isdecimal():
            return word if word in self._frequent else RARE
        if self._system.placeholders == "copy":
            for at, slot in enumerate(brief.slots):
                if slot.symbols == (YEAR,) and slot.forms.get(Form.PLAIN) == word:
                    return Use(at, Form.PLAIN)
        return YEAR if len(word) == 4 and word.isdecimal() and 1000 <= int(word) < 2100 else NUMBER

    def _without_rare_placeholders(self, example: Example) -> Example:
        known = self._placeholders
        parts = (
            RESOURCE if known is not None and _is_placeholder(part) and part not in known else part
            for part in example.template
        )
        return example._replace(template=tuple(parts))


def _values(training: Sequence[Article]) -> Iterator[tuple[Entity, bool]]:
    counts, entities = Counter[str](), {}
    for article in training:
        for triple in triples_of(article.facts):
            if triple.entity:
                counts[triple.key] += 1
                entities[triple.key] = triple.entity
    return ((entities[key], count >= _FREQUENT_VALUE) for key, count in counts.most_common())


def _with_years(article: Article, said: set[str]) -> tuple[Sequence[Triple], set[str]]:
    triples = list(triples_of(article.facts))
    return triples, said | {each.key for each in triples if each.year and str(abs(each.year)) in article.sentence}


def _surface(found: Found) -> str:
    return SPACE.join(found.words).replace(f"{SPACE}{GLUE}-{SPACE}", "-").replace(GLUE, "")


def _is_placeholder(part: object) -> bool:
    return isinstance(part, str) and part.startswith("[[")
