"""How much a visitor may ask, fetch and store.

Each allowance is a leaky bucket at three levels, as an editor can drop their cookie and a class shares one address.
Editors' and addresses' are kept in the worker's memory, so that a flood costs no write and no address is stored. The
site's are in the database, where every worker draws on them.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_network
from typing import NamedTuple

import msgspec
from flask import g, has_request_context, request, session
from werkzeug.exceptions import TooManyRequests

from webapp.database import Database
from webapp.tables import Note, now
from webapp.translations import _

_MINUTE, _DAY, _WEEK, _MONTH = 60, 86_400, 7 * 86_400, 30 * 86_400
_MB, _GB = 10**6, 10**9
# What a row takes beyond its content, with its indexes.
ROW_BYTES = 500
_BYTES_A_REQUEST, _CHARACTERS_A_REQUEST = 100_000, 5000
_REMEMBERED = 50_000
# A worker draws on the site's allowance in shares of this size, so that a save is not two writes.
_ADVANCE = 1e-4


class Rate(NamedTuple):
    """So much at once, which comes back evenly in so many seconds."""

    amount: float
    seconds: float


class Allowance(NamedTuple):
    name: str
    editor: Rate
    address: Rate
    site: Rate | None = None
    # Someone who has signed in answers for what they store, but Wikimedia counts all our requests as one client's.
    is_shared_by_accounts: bool = False


REQUESTS = Allowance("requests", Rate(300, _MINUTE), Rate(3000, _MINUTE))
# An address gets back less than the site does, so that no one address can keep the others out.
WIKI_REQUESTS = Allowance("wiki requests", Rate(100, 120), Rate(400, 480), Rate(400, 180), True)
# What a page can do without, such as suggestions while typing, must not use up what it needs.
SPARE_WIKI_REQUESTS = Allowance("spare wiki requests", Rate(100, 240), Rate(150, 360), Rate(150, 150), True)
WRITTEN_BYTES = Allowance("written text", Rate(50 * _MB, _DAY), Rate(400 * _MB, _WEEK), Rate(5 * _GB, _MONTH))
CACHED_BYTES = Allowance("cached items", Rate(100 * _MB, _DAY), Rate(400 * _MB, _WEEK), Rate(5 * _GB, _MONTH))


class _Level(NamedTuple):
    used: float = 0
    at: float = 0

    def raised(self, cost: float, rate: Rate, scale: int) -> "_Level":
        amount, moment = rate.amount * scale, time.time()
        used = max(self.used - max(moment - self.at, 0) * amount / rate.seconds, 0) + cost
        if used > amount:
            raise _too_many(math.ceil((used - amount) * rate.seconds / amount))
        return _Level(used, moment)


class Limits:
    """One worker's account of all its visitors. Every allowance is multiplied by `scale`."""

    def __init__(self, database: Database, scale: int) -> None:
        self._database, self._scale = database, scale
        self._lock = threading.Lock()
        self._levels: dict[tuple[str, str], _Level] = {}
        self._advances = Counter[str]()

    def admit(self) -> None:
        """Before a request's body is read. Researchers and admins are not limited."""
        if self._scale and not g.get("role"):
            address = _network(request.remote_addr or "")
            editor = g.get("account") or session.get("key") or f"new at {address}"
            g.visitor = _Visitor(self, editor, address, "account" in g)
            size = min(request.content_length or 0, request.max_content_length or 0)
            spend(REQUESTS, 1 + size // _BYTES_A_REQUEST)

    def draw(self, visitor: "_Visitor", allowance: Allowance, cost: float) -> None:
        is_shared = allowance.is_shared_by_accounts or not visitor.is_signed_in
        keys = {(allowance.name, visitor.editor): allowance.editor}
        if is_shared:
            keys[allowance.name, visitor.address] = allowance.address
        self._draw_here(keys, cost)
        try:
            if is_shared and allowance.site:
                self._draw_on_site(allowance.name, allowance.site, cost)
        except Exception:
            self._draw_here(keys, -cost)
            raise

    def share_used(self, allowance: Allowance) -> float:
        """Of the site's allowance."""
        if not (self._scale and allowance.site):
            return 0
        with self._database() as database, suppress(TooManyRequests):
            level = _level_in(database.get(Note, allowance.name)).raised(0, allowance.site, self._scale)
            return level.used / allowance.site.amount / self._scale
        return 1

    def _draw_here(self, keys: Mapping[tuple[str, str], Rate], cost: float) -> None:
        with self._lock:
            levels = {
                key: self._levels.get(key, _Level()).raised(cost, rate, self._scale) for key, rate in keys.items()
            }
            # A dict keeps its order, so those who have been away longest are forgotten.
            for key in levels:
                self._levels.pop(key, None)
            self._levels |= levels
            while len(self._levels) > _REMEMBERED:
                del self._levels[next(iter(self._levels))]

    def _draw_on_site(self, name: str, rate: Rate, cost: float) -> None:
        if self._advances[name] < cost:
            advance = math.ceil(max(cost, rate.amount * _ADVANCE))
            with self._database.exclusively("limits") as database:
                level = _level_in(database.get(Note, name)).raised(advance, rate, self._scale)
                database.merge(Note(name=name, content=msgspec.json.encode(level), until=now()))
            self._advances[name] += advance
        self._advances[name] -= math.ceil(cost)


@dataclass(frozen=True)
class _Visitor:
    limits: Limits
    editor: str
    address: str
    is_signed_in: bool


def spend(allowance: Allowance, cost: float) -> None:
    """Raises TooManyRequests. It may write, so it stands outside any transaction. A command spends nothing."""
    if cost and has_request_context() and (visitor := g.get("visitor")):
        visitor.limits.draw(visitor, allowance, cost)


def spend_on_reading(wikitext: str, times: int = 1) -> None:
    """Parsing a long text takes as long as several requests."""
    spend(REQUESTS, times * len(wikitext) // _CHARACTERS_A_REQUEST)


def waive() -> None:
    """The rest of this request costs nothing."""
    g.pop("visitor", None)


def _level_in(note: Note | None) -> _Level:
    return msgspec.json.decode(note.content, type=_Level) if note else _Level()


def _network(address: str) -> str:
    """A household has a whole /64 of IPv6 to choose from."""
    with suppress(ValueError):
        return str(IPv6Address(address).ipv4_mapped or ip_network((address, 64), strict=False))
    return address


def _too_many(seconds: int) -> TooManyRequests:
    message = _("This is more than Germo allows for now. Seconds to wait: %(seconds)s.", seconds=seconds)
    return TooManyRequests(message, retry_after=seconds)
