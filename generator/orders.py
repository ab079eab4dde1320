"""What a corpus build and a training run are asked for. The command line, the admin's form and a job share them."""

from collections.abc import Mapping
from typing import Annotated, TypeVar

import msgspec

from generator.errors import InputError
from generator.systems import DEFAULT_SYSTEM, System, system_named

_Order = TypeVar("_Order")


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    """A corpus to build. Text or facts for which no dump is given come from the API."""

    language: str
    articles: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    size: Annotated[int, msgspec.Meta(ge=1, le=10**8)] | None = None
    sentences: Annotated[int, msgspec.Meta(ge=1, le=2)] = 1
    workers: Annotated[int, msgspec.Meta(ge=1, le=1024)] | None = None
    scheduler: str | None = None


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """A model to train. What is None follows from the system, or from the corpus's size."""

    system: str = DEFAULT_SYSTEM
    epochs: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 30
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**32)] = 1
    device: str = "auto"
    hidden_size: Annotated[int, msgspec.Meta(ge=8, le=2048)] | None = None
    batch_size: Annotated[int, msgspec.Meta(ge=2, le=16384)] | None = None
    # The most sentences of one pattern, in per cent of the corpus.
    pattern_cap: Annotated[float, msgspec.Meta(gt=0, le=100)] = 2.0

    @property
    def chosen_system(self) -> System:
        return self.sized(system_named(self.system))

    def sized(self, system: System) -> System:
        """In the thesis, embeddings are as wide as the hidden state."""
        wide = self.hidden_size or system.hidden_size
        narrow = wide if system.concatenates else system.embedding_size
        return msgspec.structs.replace(system, hidden_size=wide, embedding_size=narrow)


def checked(fields: Mapping[str, object], kind: type[_Order]) -> _Order:
    """From a command's options or a form's fields. An empty one is not set."""
    try:
        return msgspec.convert({k: v for k, v in fields.items() if v not in ("", None)}, kind, strict=False)
    except msgspec.ValidationError as error:
        expected, _, field = str(error).partition(" - at `$.")
        name = field.strip("`").replace("_", " ").capitalize() or "A setting"
        raise InputError(f"{name} is not usable. {expected.replace('`', '')}.") from error
