"""The numbering of all that the network reads and writes."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import msgspec
import sentencepiece

from generator.templating.examples import Example
from generator.templating.slots import Gap, Placeholder, Slot, Template, Use

# SentencePiece's own numbering.
UNKNOWN, START, END = 0, 1, 2
_WORD_START = "▁"
# A rarer value would be learned by heart. It enters by its class instead.
_MIN_SYMBOL_COUNT = 12


class Inventory(msgspec.Struct, frozen=True):
    """The part of a vocabulary that SentencePiece does not hold."""

    placeholders: tuple[Placeholder, ...]
    symbols: tuple[str, ...]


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
        self.roles = {role: number for number, role in enumerate(sorted({role for role, _ in self.placeholders}))}
        self._symbols = {symbol: number for number, symbol in enumerate(inventory.symbols, start=1)}
        self.encode_word = cache(self._encode_word)

    @classmethod
    def learn(cls, examples: Sequence[Example], own_words: Iterable[str], piece_count: int) -> "Vocabulary":
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=chain(own_words, (" ".join(_words(example.template)) for example in examples)),
            model_writer=model,
            model_type="bpe",
            vocab_size=piece_count,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            num_threads=1,
            minloglevel=2,
        )
        placeholders = {placeholder for example in examples for placeholder in example.placeholders}
        counts = Counter(symbol for example in examples for slot in example.brief.slots for symbol in slot.symbols)
        symbols = sorted(symbol for symbol, count in counts.items() if count >= _MIN_SYMBOL_COUNT)
        return cls(model.getvalue(), Inventory(tuple(sorted(placeholders)), tuple(symbols)))

    def symbol(self, slot: Slot) -> int:
        return next((self._symbols[each] for each in slot.symbols if each in self._symbols), UNKNOWN)

    def decode(self, steps: Iterable[int | Use]) -> Template:
        parts: list[str | Use | Gap] = []
        for step in steps:
            part = step if isinstance(step, Use) else self._words[step]
            if isinstance(part, Use | Gap):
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


def _words(template: Template) -> Iterable[str]:
    return (part for part in template if not isinstance(part, Use | Gap))
