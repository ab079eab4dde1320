"""Reading dumps line by line, past damaged lines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from generator.errors import InputError
from generator.progress import Stage, Step, Watcher
from generator.wikidata.dump import read_documents

_Parsed = TypeVar("_Parsed")
# A file that opens with this many bad lines is not damaged, but of another kind.
_TRIAL_LINES = 20


@dataclass
class Shards:
    files: Sequence[Path]
    expected: str
    threads: int
    damaged: int = 0

    def read(self, parse: Callable[[bytes], _Parsed | None], stage: Stage, watcher: Watcher) -> Iterator[_Parsed]:
        """`parse` gives None for a line that it cannot read."""
        total, before = sum(map(size_of, self.files)), 0

        def report(position: int) -> None:
            watcher(Step(stage, before + position, total))

        for path in self.files:
            report(0)
            good = bad = 0
            for _, line in read_documents(path, self.threads, report):
                if (parsed := parse(line)) is not None:
                    good += 1
                    yield parsed
                elif (bad := bad + 1) >= _TRIAL_LINES and not good:
                    break
            if not good:
                raise InputError(f"{path}: this is not {self.expected}. Check which file goes with which option.")
            self.damaged, before = self.damaged + bad, before + size_of(path)


def size_of(path: Path) -> int:
    if not path.is_file():
        cause = "it is a folder" if path.is_dir() else "there is no such file"
        raise InputError(f"{path}: cannot be read, as {cause}. Give the path of each dump file.")
    return path.stat().st_size
