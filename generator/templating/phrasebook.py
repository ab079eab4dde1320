"""The links between facts that real sentences use, and that the grammar accepts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from generator.templating.grammar import OPENING, Grammar
from generator.templating.mentions import Alignment, Mention
from generator.templating.slots import MAKERS, PREDICATES, Brief, Form, Placeholder, Role
from generator.templating.states import Owed, Stage, State
from generator.templating.transitions import Words

# One sentence may be a slip of the pen or of the aligner.
MIN_EVIDENCE = 2


class Link(NamedTuple):
    before: State
    words: Words
    placeholder: Placeholder
    after: State


# Words that lead to a placeholder, after another placeholder or, for None, after any.
Phrase = tuple[Placeholder | None, Words, Placeholder]


class Phrasebook:
    def __init__(self, grammar: Grammar, links: Iterable[Iterable[Link]]) -> None:
        """`links` are those of each sentence."""
        self._grammar = grammar
        counts = Counter(phrase for sentence in links for phrase in set(map(self._phrase, sentence)))
        for phrase in self._given():
            counts[phrase] += MIN_EVIDENCE
        self._phrases: dict[tuple[Placeholder | None, Placeholder], list[tuple[Words, int]]] = defaultdict(list)
        for (context, words, placeholder), count in sorted(counts.items(), key=str):
            if count >= MIN_EVIDENCE:
                self._phrases[context, placeholder].append((words, count))

    def links(self, state: State, placeholder: Placeholder) -> Iterator[tuple[Link, int]]:
        """Each way on to the placeholder, with the number of sentences that take it."""
        for context in dict.fromkeys((state.last, None)):
            for words, count in self._phrases.get((context, placeholder), ()):
                if after := self._grammar.advance(state, words, placeholder):
                    yield Link(state, words, placeholder, after), count

    def reachable(self, placeholders: Collection[Placeholder]) -> list[Link]:
        """Every link that a sentence of these placeholders could hold."""
        states, links = [OPENING], dict[Link, None]()
        for state in states:
            for link, _ in (each for placeholder in placeholders for each in self.links(state, placeholder)):
                links[link] = None
                if link.after not in states:
                    states.append(link.after)
        return list(links)

    def _phrase(self, link: Link) -> Phrase:
        # A clause with its own cue reads the same whatever came before it.
        is_clause = "cue" in self._grammar.kinds(link.words)
        return None if is_clause else link.before.last, link.words, link.placeholder

    def _given(self) -> Iterator[Phrase]:
        language = self._grammar.language
        for name, words in language.phrases.items():
            role, form = name.split(":")
            yield None, tuple(words.split()), Placeholder(Role(role), Form(form))
        conjunctions = (name for name, word in language.words.items() if word.kind == "conjunction")
        for conjunction, maker in product(conjunctions, sorted(MAKERS)):
            yield Placeholder(maker, Form.PLAIN), (conjunction,), Placeholder(maker, Form.PLAIN)


def attested_links(grammar: Grammar, alignment: Alignment, brief: Brief) -> Iterator[Link]:
    """The links that stand whole in a real sentence."""
    states, done, has_predicate, in_sequel = {OPENING}, 0, False, False
    for readings in disjoint(alignment.mentions):
        start, end = readings[0].start, readings[0].end
        placeholders = [Placeholder(brief.slots[m.use.slot].role, m.use.form) for m in readings if m.exact]
        links = []
        if (words := _clean(grammar, alignment.words[done:start])) is not None:
            steps = ((state, each, grammar.advance(state, words, each)) for state in states for each in placeholders)
            links = [Link(state, words, placeholder, after) for state, placeholder, after in steps if after]
        yield from links
        has_predicate |= any(each.role in PREDICATES for each in placeholders)
        opens_sequel = any(each.role is Role.PRONOUN for each in placeholders)
        in_sequel |= opens_sequel
        stage = Stage.SEQUEL if in_sequel else _stage(grammar, alignment.words[:start], has_predicate=has_predicate)
        # Where no link leads to the mention, reading starts afresh from it, inside a clause or not.
        owed, in_clause = (Owed.VERB, [False]) if opens_sequel else (Owed.NOTHING, [False, True])
        restarted = {State(stage, each, owed, flag) for each in placeholders for flag in in_clause}
        states, done = {link.after for link in links} or restarted, end


def _stage(grammar: Grammar, words: Sequence[str | None], *, has_predicate: bool) -> Stage:
    if words.count("(") > words.count(")"):
        return Stage.BRACKET
    has_copula = "copula" in grammar.kinds(tuple(filter(None, words)))
    return Stage.PREDICATE if has_predicate or has_copula else Stage.SUBJECT


def _clean(grammar: Grammar, between: Sequence[str | None]) -> Words | None:
    """The words between two mentions. Unknown ones are passed over only up to the start of a clause."""
    kept: list[str | None] = []
    for word in between:
        if word == ")" and "(" in kept:
            last_opened = max(at for at, each in enumerate(kept) if each == "(")
            del kept[last_opened:]
        else:
            kept.append(word)
    cut = max((at + 1 for at, word in enumerate(kept) if word is None), default=0)
    tail = tuple(filter(None, kept[cut:]))
    if not cut:
        return tail
    brackets = tuple(word for word in kept[:cut] if word in ("(", ")"))
    kinds = grammar.kinds(tail)
    opener = next((at for at, kind in enumerate(kinds) if kind not in ("mark", "conjunction")), None)
    if opener is None or kinds[opener] not in ("cue", "copula", "(", ")"):
        return None
    return (*brackets, *(tail[opener:] if brackets else tail))


def disjoint(mentions: Sequence[Mention]) -> Iterator[list[Mention]]:
    """The longest mentions from left to right, each as all the readings of its stretch."""
    done = 0
    for (start, end), readings in groupby(mentions, key=lambda mention: (mention.start, mention.end)):
        if start >= done:
            done = end
            yield list(readings)
