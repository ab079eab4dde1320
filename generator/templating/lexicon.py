"""Learning from a corpus the words that no label or rule gives, and which values sentences prefer."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from generator.languages import Language
from generator.languages.nations import nation_of
from generator.templating.mentions import Aligner, tokenize
from generator.templating.naming import Lexicon, Namer
from generator.templating.salience import Features, english_head, features, learn_salience
from generator.wikidata import vocabulary as wd
from generator.wikidata.entities import Entity
from generator.wikidata.facts import Facts

Examples = Sequence[tuple[Facts, str]]

_MIN_NOUN_SENTENCES, _MIN_FORM_SENTENCES = 10, 2
_CLEAR_MAJORITY = 0.7
# Co-occurrence alone would make "railway" the adjective of Japan, so a demonym must look like its country.
_MIN_SHARED_LETTERS = 4


def learn_lexicon(examples: Examples, language: Language) -> Lexicon:
    plain = Namer(language, Lexicon())
    words = _demonyms(examples, plain), _nouns(examples, plain), _titles(examples, plain)
    return Lexicon(*words, salience=learn_salience(_choices(examples, Namer(language, Lexicon(*words)))))


def _values(facts: Facts, *properties: str) -> list[Entity]:
    statements = (statement for each in properties for statement in facts.statements(each))
    return list(filter(None, map(facts.target, statements)))


def _demonyms(examples: Examples, namer: Namer) -> dict[str, str]:
    morphology = namer.language.morphology
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for facts, sentence in examples:
        for country in _values(facts, wd.CITIZENSHIP, wd.COUNTRY, wd.COUNTRY_OF_ORIGIN):
            name = namer.label(country)
            if name and " " not in name and nation_of(country.id) not in namer.language.demonyms:
                stem = morphology.stem_of(name)
                seen[country.id].update(
                    word
                    for word in dict.fromkeys(tokenize(sentence))
                    if morphology.demonym([word]) == word
                    and morphology.fold(word) != morphology.fold(name)
                    and morphology.fold(word).startswith(stem[:_MIN_SHARED_LETTERS])
                )
    return _agreed(seen, _MIN_FORM_SENTENCES)


def _nouns(examples: Examples, namer: Namer) -> dict[str, str]:
    """For a class with no noun, the predicate that the sentences of its sole members agree on."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for facts, sentence in examples:
        classes = _values(facts, wd.INSTANCE_OF)
        if len(facts.statements(wd.INSTANCE_OF)) == len(classes) == 1 and not namer.class_noun(classes[0]):
            seen[classes[0].id][_predicate(tokenize(sentence), namer.language)] += 1
    return _agreed(seen, _MIN_NOUN_SENTENCES)


def _predicate(tokens: list[str], language: Language) -> str:
    """The word after the copula, if it is a noun that is complete by itself."""
    kinds = {form: word.kind for name, word in language.words.items() for form in (name, word.past, word.feminine)}
    for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if kinds.get(before) == "copula":
            is_noun = word.isalpha() and word not in kinds and language.morphology.is_singular(word)
            return word if is_noun and (after == "." or kinds.get(after) in ("preposition", "cue")) else ""
    return ""


def _titles(examples: Examples, namer: Namer) -> dict[str, str]:
    """The noun that sentences put before a unit's name: "subŝtato" for Serĝipo."""
    language, aligner = namer.language, Aligner(namer.language)
    nouns = {aligner.stems(prefix + noun)[0]: noun for noun in language.unit_nouns for prefix in _prefixes(language)}
    # After any other word the noun may be only the end of a title, as in "aŭtonoma komunumo".
    openers = {stem for word in (*language.words, *language.demonyms.values()) for stem in aligner.stems(word)}
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for facts, sentence in examples:
        stems, units = aligner.stems(sentence), _values(facts, wd.LOCATED_IN)
        above = (facts.related[up] for each in units for up in each.linked(wd.LOCATED_IN) if up in facts.related)
        # Each with the place where a name would begin, past any genitive.
        titles = [
            (nouns[stem], at + 2 if stems[at + 1 : at + 2] == (language.genitive,) else at + 1)
            for at, stem in enumerate(stems)
            if stem in nouns and (stems[at - 1] in openers or stem not in language.unit_nouns)
        ]
        for unit in (*units, *above):
            if name := aligner.stems(namer.place_name(unit) or ""):
                seen[unit.id].update(noun for noun, after in titles if stems[after : after + len(name)] == name)
    return _agreed(seen, _MIN_FORM_SENTENCES)


def _agreed(seen: Mapping[str, Counter[str]], least: int) -> dict[str, str]:
    agreed = {}
    for key, words in seen.items():
        for word, count in words.most_common(1):
            if word and count >= max(least, _CLEAR_MAJORITY * words.total()):
                agreed[key] = word
    return agreed


def _choices(examples: Examples, namer: Namer) -> Iterator[tuple[Features, bool]]:
    """Each class or occupation that a sentence could have named, and whether it did."""
    aligner, prefixes = Aligner(namer.language), _prefixes(namer.language)
    occupations = {each.id: each for facts, _ in examples for each in _values(facts, wd.OCCUPATION)}
    by_english = {term.value: each for each in occupations.values() if (term := each.label(["en"]))}

    def is_named(value: Entity, stems: str) -> bool:
        # A sentence that says "actress" has chosen the film actor's occupation, not a sideline.
        nouns = map(namer.class_noun, {value, by_english.get(english_head(value), value)})
        return any(
            f" {prefix}{' '.join(aligner.stems(noun))} " in stems for noun in nouns if noun for prefix in prefixes
        )

    for facts, sentence in examples:
        stems = f" {' '.join(aligner.stems(sentence))} "
        for values in (_values(facts, wd.INSTANCE_OF), _values(facts, wd.OCCUPATION)):
            named = [is_named(value, stems) for value in values] if len(values) > 1 else []
            # Where all are named, the facts may have been read off the sentence, and show no choice.
            if any(named) and not all(named):
                yield from zip(features(facts.item, values), named, strict=True)


def _prefixes(language: Language) -> list[str]:
    return ["", *(name for name, word in language.words.items() if word.attached)]
