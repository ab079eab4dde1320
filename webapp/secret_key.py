"""Noticing a changed secret key. Editors without an account reach their drafts only by cookies that it has signed."""

import logging
from contextlib import suppress

from webapp.accounts.identity import digest
from webapp.notes import Notes
from webapp.outage import OutageError

_NOTE = "secret key"
CHANGED = "The site was last served with another secret key, and cookies from then are void."
MEND = "Give every instance the same GERMO_SECRET_KEY, or the same home."


def has_changed(key: str, notes: Notes) -> bool:
    return notes.read(_NOTE)[0] not in (None, _fingerprint(key))


def announce(key: str, notes: Notes) -> None:
    # A full disk is no reason not to start.
    with suppress(OutageError):
        if has_changed(key, notes):
            logging.getLogger(__name__).warning("%s %s", CHANGED, MEND)
        notes.write(_NOTE, _fingerprint(key), 0)


def _fingerprint(key: str) -> bytes:
    return digest(_NOTE, key).encode()
