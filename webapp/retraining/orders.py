"""What a job may be asked to do."""

from pathlib import Path
from typing import Annotated

import msgspec

from generator.orders import Plan, Recipe

EDITS_EACH = 50


class _Order(msgspec.Struct, frozen=True, tag=str.lower):
    """A file or corpus is named as it lies in the worker's home, or by an absolute path there."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Build(_Order, frozen=True):
    name: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,59}\Z")]
    plan: Plan

    @property
    def language(self) -> str:
        return self.plan.language


class Train(_Order, frozen=True):
    language: str
    corpus: str
    recipe: Recipe
    edits: bool = False
    edits_each: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = EDITS_EACH


class Compare(_Order, frozen=True):
    language: str
    corpus: str
    model: str


Order = Build | Train | Compare


def located(name: str) -> str:
    """What is here is given by its path. Any other name is looked for in the worker's home."""
    return str(Path(name).resolve()) if Path(name).exists() or "/" in name else name
