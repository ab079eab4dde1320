"""Who is asking.

An anonymous editor is a random key in a cookie. Only its digest is stored, so the database cannot pose as anyone.
"""

import hashlib
import secrets

from flask import session
from flask_wtf.csrf import generate_csrf

from webapp.tables import Account, now


def digest(*parts: str | bytes) -> str:
    data = (part if isinstance(part, bytes) else part.encode() for part in parts)
    return hashlib.sha256(b"\0".join(data)).hexdigest()[:32]


def pseudonym(editor: str) -> str:
    """An editor's id is random, or the digest of something random, so a part of it says nothing about them."""
    return editor[:12]


def private_key() -> str:
    if "key" not in session:
        become(secrets.token_urlsafe(24))
    return str(session["key"])


def current_editor() -> str:
    return session.get("account") or digest(private_key())


def become(key: str) -> None:
    for name in ("account", "username", "sign_outs"):
        session.pop(name, None)
    session["key"] = key
    session.permanent = True


def sign_in_as(account: Account) -> None:
    become(secrets.token_urlsafe(24))
    session.update(account=account.id, username=account.username, sign_outs=account.sign_outs)


def csrf_token() -> str:
    """The editor's key is issued with the token, so that two first writes sent at once have one author."""
    private_key()
    # A change is what renews the cookie's year.
    if session.get("renewed") != (month := f"{now():%Y-%m}"):
        session["renewed"] = month
    return str(generate_csrf())
