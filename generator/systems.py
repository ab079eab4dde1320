"""The systems that `--system` names. Each is a setting of the same network, trainer and search."""

import msgspec

from generator.errors import InputError


class System(msgspec.Struct, frozen=True):
    # Learn from sentences cut down to their facts, and decode only along the links that they attest.
    faithful: bool = True
    embedding_size: int = 64
    hidden_size: int = 128
    pieces: int = 2000


DEFAULT_SYSTEM = "germo"
SYSTEMS = {
    DEFAULT_SYSTEM: System(),
    # As in the thesis's chapter 6: whole sentences and a free decoder, which leaves gaps and may invent.
    "unpruned": System(faithful=False),
}


def system_named(name: str) -> System:
    if name not in SYSTEMS:
        raise InputError(f"There is no system {name[:40]!r}. Use {' or '.join(SYSTEMS)}.")
    return SYSTEMS[name]
