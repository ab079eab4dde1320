"""The systems that `--system` names. docs/systems.md sets each beside the thesis."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from generator.errors import InputError


class System(msgspec.Struct, frozen=True):
    """A setting of the one network, trainer and search. The defaults are Germo's own."""

    # How facts and sentences become tokens: by their roles in a first sentence (`templating`), as raw triples
    # (`thesis`), or as a plan over a graph (`webnlg`).
    notation: Literal["roles", "triples", "plan"] = "roles"
    method: Literal["network", "random", "kneser-ney", "retrieval"] = "network"
    # Learn from sentences cut down to their facts.
    prunes: bool = True
    # Decode only along attested links, so that nothing can be invented.
    faithful: bool = True

    # For raw triples: what stands for a frequent entity (5.2.1), and for a rare one that a triple holds.
    entities: Literal["words", "ids", "tuples"] = "words"
    placeholders: Literal["verbatim", "none", "property", "property-type", "copy"] = "copy"

    cell: Literal["gru", "lstm"] = "gru"
    # The thesis's encoder: the triples side by side (5.4), with batch normalisation.
    concatenates: bool = False
    attends: bool = True
    points: bool = True
    embedding_size: int = 64
    hidden_size: int = 128
    # The most word pieces. With none, tokens are whole words.
    pieces: int | None = 2000
    beam: int = 8


DEFAULT_SYSTEM = "germo"
_THESIS = System("triples", prunes=False, faithful=False, concatenates=True, embedding_size=128, pieces=None)
_CHAPTER_5 = replace(_THESIS, placeholders="property-type", attends=False, points=False, beam=5)
_CHAPTER_6 = replace(_CHAPTER_5, entities="tuples", placeholders="property", beam=20)
_VERBATIM = replace(_CHAPTER_6, entities="words", placeholders="verbatim")
SYSTEMS = {
    DEFAULT_SYSTEM: System(),
    "no-pruning": System(prunes=False),
    "no-constraints": System(faithful=False),
    "no-pointer": System(points=False),
    "unpruned": System(prunes=False, faithful=False),
    "triples2gru-ids": replace(_CHAPTER_5, entities="ids"),
    "triples2gru-tuples": replace(_CHAPTER_5, entities="tuples"),
    "triples2lstm-ids": replace(_CHAPTER_5, entities="ids", cell="lstm"),
    "triples2lstm-tuples": replace(_CHAPTER_5, entities="tuples", cell="lstm"),
    "triples2gru": replace(_CHAPTER_6, placeholders="none"),
    "triples2gru-properties": _CHAPTER_6,
    "pointer-generator": _THESIS,
    "pointer-generator-tuples": replace(_THESIS, entities="tuples"),
    "random": replace(_VERBATIM, method="random"),
    "random+": replace(_CHAPTER_6, method="random"),
    "kn": replace(_VERBATIM, method="kneser-ney"),
    "kn+": replace(_CHAPTER_6, method="kneser-ney"),
    "ir": replace(_VERBATIM, method="retrieval"),
    "ir+": replace(_CHAPTER_6, method="retrieval"),
}
WEBNLG = System("plan", prunes=False, faithful=False, embedding_size=128, hidden_size=256, pieces=None)


def system_named(name: str) -> System:
    if name.lower() not in SYSTEMS:
        raise InputError(f"There is no system {name[:40]!r}. Use one of {', '.join(SYSTEMS)}.")
    return SYSTEMS[name.lower()]
