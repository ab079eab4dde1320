"""What lies in a worker's home. The worker posts a list of it, as the site may run on another machine."""

from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from generator.corpus import Corpus
from generator.errors import InputError
from webapp.notes import Notes

CORPORA, DUMPS, CHECKPOINTS = "corpora", "dumps", "checkpoints"
_NOTE, _HOLDS_SECONDS = "workshop", 20


class Workshop(msgspec.Struct, frozen=True):
    # Each with its language, if it names one.
    corpora: dict[str, str | None] = {}
    dumps: tuple[str, ...] = ()
    is_staffed: bool = False

    @classmethod
    def at(cls, home: Path) -> Self:
        corpora: dict[str, str | None] = {}
        for folder in sorted(each.parent for each in (home / CORPORA).glob("[!.]*/train.jsonl")):
            corpora[folder.name] = None
            with suppress(InputError):
                corpora[folder.name] = Corpus(folder).language().code
        return cls(corpora, tuple(sorted(each.name for each in (home / DUMPS).glob("[!.]*") if each.is_file())))

    @classmethod
    def last_posted(cls, notes: Notes, home: Path) -> Self:
        content, holds = notes.read(_NOTE)
        posted = msgspec.json.decode(content, type=cls) if content else cls.at(home)
        return msgspec.structs.replace(posted, is_staffed=holds)

    def post(self, notes: Notes, *, is_leaving: bool = False) -> None:
        notes.write(_NOTE, msgspec.json.encode(self), 0 if is_leaving else _HOLDS_SECONDS)

    @property
    def corpus_names(self) -> dict[str, str]:
        return {name: f"{name} ({code})" if code else name for name, code in self.corpora.items()}

    def corpora_in(self, language_code: str) -> list[str]:
        return [name for name, own in self.corpora.items() if own in (language_code, None)]
