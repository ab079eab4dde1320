"""A text as a plan: take up a triple, say it, take up the next.

The pointer picks the triple. <subject>, <object> and <property> then stand for its parts, and <root> for the entity
that the whole is about. So nothing that the network learns is tied to a name, and a property that it has never seen
is said in the words of its own name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import msgspec

from generator.templating.examples import Example
from generator.templating.realisation import GLUE
from generator.templating.slots import OBJECT_TOKENS, Brief, Form, Gap, Need, Role, Slot, Template, Use
from generator.webnlg.data import Entry, Triple
from generator.webnlg.names import Match, Words, kind_of, matches, names_of, property_words, split_words

_SUBJECT, _ROOT, _PROPERTY = ("<subject>", "<subject-short>"), ("<root>", "<root-short>"), "<property>"
_PREPOSITIONS = frozenset("by of in to at for with from as on".split())
_MOST_NODES, _MOST_WORDS, _LONGEST = 8, 4, 95
# What people write for a few entities that no likeness of spelling finds.
_ALIASES = {"United_States": ("US", "USA", "America", "American"), "United_Kingdom": ("UK", "British")}


class Mention(NamedTuple):
    start: int
    end: int
    node: str
    is_short: bool


class Spellings(msgspec.Struct, frozen=True):
    """How the training texts most often write each entity, whole and short."""

    whole: dict[str, str] = {}
    short: dict[str, str] = {}

    @classmethod
    def learn(cls, texts: Iterable[tuple[Words, Sequence[Mention]]]) -> Self:
        whole, short = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
        for words, mentions in texts:
            for each in mentions:
                seen = short if each.is_short else whole
                seen[each.node][joined(words[each.start : each.end])] += 1
        return cls(_commonest(whole), _commonest(short))

    def of(self, node: str, *, is_short: bool) -> str:
        names = names_of(node)
        if is_short and names.short != names.whole:
            return self.short.get(node) or names.short
        return self.whole.get(node) or names.whole


def _commonest(seen: Mapping[str, Counter[str]]) -> dict[str, str]:
    return {node: spellings.most_common(1)[0][0] for node, spellings in sorted(seen.items())}


def find_mentions(words: Words, triples: Sequence[Triple]) -> list[Mention]:
    """Where two overlap, the longer and likelier one stands."""
    nodes = dict.fromkeys(node for each in triples for node in (each.subject, each.object))
    found = [(match, node) for node in nodes for match in matches(node, words, _ALIASES.get(node, ()))]

    mentions, taken = [], set[int]()
    for (_, start, end, is_short), node in sorted(found, key=lambda pair: (-pair[0].weight, pair[0].is_short)):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            mentions.append(Mention(start, end, node, is_short))
    return _with_parts_freed(sorted(mentions), found, nodes)


def _with_parts_freed(mentions: list[Mention], found: list[tuple[Match, str]], nodes: Iterable[str]) -> list[Mention]:
    """ "Abilene, Texas" also mentions Texas, if nothing else does."""
    for node in [each for each in nodes if all(mention.node != each for mention in mentions)]:
        for match, _ in (pair for pair in found if pair[1] == node):
            outer = next((m for m in mentions if m.start + 1 < match.start and match.end == m.end), None)
            if outer and ", " in names_of(outer.node).whole:
                head = outer._replace(end=match.start - 1, is_short=True)
                part = Mention(match.start, match.end, node, match.is_short)
                mentions = sorted([*(each for each in mentions if each != outer), head, part])
                break
    return mentions


@dataclass(frozen=True)
class Graph:
    triples: Sequence[Triple]

    @property
    def root(self) -> str:
        subjects, objects = Counter(each.subject for each in self.triples), {each.object for each in self.triples}
        return max(subjects, key=lambda node: (node not in objects, subjects[node]))

    def brief(self) -> Brief:
        # Nodes are numbered outwards from the root, so that the network can tell which triples share one.
        nodes = [self.root]
        for node in nodes:
            nodes += dict.fromkeys(
                each.object for each in self.triples if each.subject == node and each.object not in nodes
            )
        subjects = list(
            dict.fromkeys(node for node in nodes + [each.subject for each in self.triples] if self._leads(node))
        )
        return Brief(tuple(self._slot(each, subjects) for each in self.triples))

    def template(self, words: Words, mentions: Sequence[Mention]) -> Template | None:
        """None if the text does not say every object, or names a node where no token could stand for it."""
        free, objects = list(mentions), {}
        for at, triple in enumerate(self.triples):
            if not (mention := next((each for each in free if each.node == triple.object), None)):
                return None
            free.remove(mention)
            objects[mention] = at
        order = sorted(objects)
        ends = [self._end(words, own, objects[own], following, free) for own, following in pairwise(order)]
        parts: list[str | Use] = []
        for own, start, end in zip(order, [0, *ends], [*ends, len(words)], strict=True):
            triple, stretch = self.triples[objects[own]], list[str | None](words[start:end])
            tokens = {self.root: _ROOT, triple.subject: _SUBJECT}
            for each in (each for each in mentions if start <= each.start < end):
                if not (names := OBJECT_TOKENS if each == own else tokens.get(each.node)):
                    return None
                whole, short = names
                # Blanks keep the later mentions in their places.
                blanks = [None] * (each.end - each.start - 1)
                stretch[each.start - start : each.end - start] = [short if each.is_short else whole, *blanks]
            parts += [Use(objects[own], Form.PLAIN), *_with_property(list(filter(None, stretch)), triple.property)]
        return tuple(parts) if len(parts) <= _LONGEST else None

    def realise(self, template: Template, spellings: Spellings) -> str:
        words, triple = [], self.triples[0]
        for part in template:
            if isinstance(part, Use):
                triple = self.triples[part.slot]
                continue
            nodes = {_SUBJECT: triple.subject, OBJECT_TOKENS: triple.object, _ROOT: self.root}
            named = (spellings.of(node, is_short=part == pair[1]) for pair, node in nodes.items() if part in pair)
            words.append(" ".join(property_words(triple.property)) if part == _PROPERTY else next(named, part))
        text = joined(words)
        return text[:1].upper() + text[1:]

    def _leads(self, node: str) -> bool:
        return any(each.subject == node for each in self.triples)

    def _slot(self, triple: Triple, subjects: list[str]) -> Slot:
        words, names = property_words(triple.property), (names_of(triple.subject), names_of(triple.object))
        twins = sum((each.subject, each.property) == (triple.subject, triple.property) for each in self.triples)
        traits = [
            f"subject {min(subjects.index(triple.subject), _MOST_NODES)}",
            f"object {min(subjects.index(triple.object), _MOST_NODES) if triple.object in subjects else 'leaf'}",
            f"kind {kind_of(triple.object)}",
            f"shape {_shape(words)}",
            f"twins {min(twins, 3)}",
            f"short {[each.short != each.whole for each in names]}",
            f"of {min(len(self.triples), 7)}",
            f"subject ends {names[0].whole.rpartition(' ')[2].lower()}",
            f"object ends {names[1].whole.rpartition(' ')[2].lower()}",
            *(f"word {word}" for word in words[-_MOST_WORDS:]),
        ]
        return Slot(Role.TRIPLE, {Form.PLAIN: ""}, Need.ESSENTIAL, symbols=(triple.property,), traits=tuple(traits))

    def _end(self, words: Words, own: Mention, at: int, following: Mention, free: Sequence[Mention]) -> int:
        """A triple is said up to its object, or to its subject if that comes after: "English is the language of X"."""
        opening = max((place for place in range(own.start) if words[place] == "."), default=0)
        subjects = [each for each in free if each.node == self.triples[at].subject and each.start >= opening]
        stops = [place + 1 for place in range(own.end, following.start) if words[place] == "."]
        stops = [place for place in stops if not any(each.start < place <= each.end for each in free)]
        if stops:
            return stops[0]
        return subjects[0].end if subjects and own.end <= subjects[0].start < following.start else own.end


def unnamed(example: Example) -> Example | None:
    """The example as if the properties that it spells out were new. From these the network learns to spell out."""
    spelled, current = set(), 0
    for part in example.template:
        if isinstance(part, Use):
            current = part.slot
        elif part == _PROPERTY:
            spelled.add(current)
    slots = (stranger(slot) if at in spelled else slot for at, slot in enumerate(example.brief.slots))
    return example._replace(brief=Brief(tuple(slots))) if spelled else None


def stranger(slot: Slot) -> Slot:
    """Only the form of its property's name is left."""
    return replace(slot, symbols=(), traits=tuple(each for each in slot.traits if not each.startswith("word ")))


def without_rare_words(examples: Sequence[Example], counts: Mapping[object, int]) -> Iterator[Example]:
    for example in examples:
        parts = (part if isinstance(part, Use) or counts.get(part, 0) > 2 else Gap.WORD for part in example.template)
        yield example._replace(template=tuple(parts))


def joined(words: Iterable[str]) -> str:
    text, is_glued = "", True
    for word in words:
        if word == "." and text.endswith("."):
            continue
        if not (is_glued or word.startswith(GLUE) or word in ".,:;!?)"):
            text += " "
        text += word.removeprefix(GLUE)
        is_glued = word.startswith(GLUE) or word == "("
    return text


def _with_property(words: list[str], name: str) -> list[str]:
    own = property_words(name)
    for at in range(len(words)):
        if [word.lower() for word in words[at : at + len(own)]] == [word.lower() for word in own]:
            return [*words[:at], _PROPERTY, *words[at + len(own) :]]
    return words


def _shape(words: list[str]) -> str:
    """How the name would fit a sentence: "is part of", "was designed by", "has members", "has an owner"."""
    if words[0] in ("is", "has", "was"):
        return "verb"
    if words[-1] in _PREPOSITIONS:
        return "preposition"
    return "participle" if words[-1].endswith("ed") else "plural" if words[-1].endswith("s") else "noun"


def read_text(entry: Entry, text: str) -> tuple[Words, list[Mention]]:
    words = split_words(text)
    return words, find_mentions(words, entry.triples)
