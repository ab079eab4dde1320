"""The numbering of all that the network reads and writes."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import msgspec
import sentencepiece

from generator.systems import System
from generator.templating.examples import Example
from generator.templating.slots import Gap, Placeholder, Role, Slot, Template, Use

# SentencePiece's own numbering.
UNKNOWN, START, END = 0, 1, 2
_WORD_START = "▁"
# A rarer value would be learned by heart. It enters by its class instead.
_MIN_SYMBOL_COUNT = 12
_MOST_WORDS = 100_000


class Inventory(msgspec.Struct, frozen=True):
    """The part of a vocabulary that SentencePiece does not hold."""

    placeholders: tuple[Placeholder, ...]
    symbols: tuple[str, ...]
    traits: tuple[str, ...] = ()
    most_traits: int = 0
    most_slots: int = 0


class Vocabulary:
    """Output tokens are word pieces, then gaps, then placeholders."""

    def __init__(self, pieces: bytes, inventory: Inventory) -> None:
        self.pieces = pieces
        self.inventory = inventory
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=pieces)
        self._words: list[str | Gap] = [*map(self._processor.id_to_piece, range(len(self._processor))), *Gap]
        self.first_placeholder = len(self._words)
        self.size = self.first_placeholder + len(inventory.placeholders)
        self.placeholders = {each: token for token, each in enumerate(inventory.placeholders, self.first_placeholder)}
        roles = {role for role, _ in self.placeholders} or {Role.TRIPLE}
        self.roles = {role: number for number, role in enumerate(sorted(roles))}
        self._traits = {trait: number for number, trait in enumerate(inventory.traits, start=1)}
        self._symbols = {symbol: number for number, symbol in enumerate(inventory.symbols, start=1)}
        self.encode_word = cache(self._encode_word)

    @classmethod
    def learn(
        cls, examples: Sequence[Example], system: System, own_words: Iterable[str] = (), most_slots: int = 0
    ) -> "Vocabulary":
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=chain(own_words, (" ".join(_words(example.template)) for example in examples)),
            model_writer=model,
            model_type="bpe" if system.pieces else "word",
            vocab_size=system.pieces or _MOST_WORDS,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            num_threads=1,
            minloglevel=2,
        )
        placeholders = {placeholder for example in examples for placeholder in example.placeholders}
        slots = [slot for example in examples for slot in example.brief.slots]
        symbols, traits = _frequent(slot.symbols for slot in slots), _frequent(slot.traits for slot in slots)
        most_traits = max(len(slot.traits) for slot in slots)
        return cls(model.getvalue(), Inventory(tuple(sorted(placeholders)), symbols, traits, most_traits, most_slots))

    def can_spell(self, example: Example) -> bool:
        return example.placeholders <= self.placeholders.keys()

    def traits(self, slot: Slot) -> list[int]:
        """Always as many, so that they make a table."""
        most = self.inventory.most_traits
        numbers = [self._traits.get(each, UNKNOWN) for each in slot.traits[:most]]
        return numbers + [UNKNOWN] * (most - len(numbers))

    def symbol(self, slot: Slot) -> int:
        return next((self._symbols[each] for each in slot.symbols if each in self._symbols), UNKNOWN)

    def decode(self, steps: Iterable[tuple[int, int]]) -> Template:
        """Each token comes with the slot that it used, if it is a placeholder."""
        parts: list[str | Use | Gap] = []
        for token, slot in steps:
            first = self.first_placeholder
            part = self._words[token] if token < first else Use(slot, self.inventory.placeholders[token - first].form)
            if isinstance(part, (Use, Gap)):
                parts.append(part)
            elif part.startswith(_WORD_START) or not parts or isinstance(parts[-1], Use | Gap):
                parts.append(part.removeprefix(_WORD_START))
            else:
                parts[-1] += part
        return tuple(part for part in parts if part != "")

    def _encode_word(self, word: str, *, is_gap: bool = False) -> list[int]:
        if is_gap:
            return [self.first_placeholder - len(Gap) + list(Gap).index(Gap(word))]
        return list(self._processor.encode(word))


def _frequent(groups: Iterable[Sequence[str]]) -> tuple[str, ...]:
    return tuple(
        sorted(name for name, count in Counter(chain.from_iterable(groups)).items() if count >= _MIN_SYMBOL_COUNT)
    )


def _words(template: Template) -> Iterable[str]:
    return (part for part in template if not isinstance(part, Use | Gap))
