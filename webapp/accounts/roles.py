"""Researchers and admins. Germo keeps no passwords: they sign in through Wikimedia or by a one-time link."""

import secrets
from datetime import timedelta
from enum import StrEnum, auto

from sqlalchemy import select, update

from generator.errors import InputError
from webapp.accounts.identity import digest
from webapp.database import Database
from webapp.tables import Account, now

LINK_LIFETIME = timedelta(hours=1)
_LOCAL = "local:"


class Role(StrEnum):
    RESEARCHER = auto()
    ADMIN = auto()


def awaited(username: str) -> str:
    """The `central_id` of a Wikimedia user who was granted a role before their first sign-in."""
    return f"awaited:{username}"


def grant(database: Database, name: str, role: Role | None, *, wikimedia: bool) -> str:
    """Gives the account's id. A local name and a Wikimedia user of the same name are different people."""
    name = " ".join(name.replace("_", " ").split() if wikimedia else name.split())
    name = name[:1].upper() + name[1:] if wikimedia else name
    if not 0 < len(name) < 256:
        raise InputError("A name has 1 to 255 characters.")
    with database.begin() as session:
        is_kind = Account.central_id.startswith(_LOCAL)
        account = session.scalar(select(Account).where(Account.username == name, ~is_kind if wikimedia else is_kind))
        if not role and not (account and account.role):
            raise InputError(f"{name} has no role. For a Wikimedia user, add --wikimedia.")
        central_id = awaited(name) if wikimedia else _LOCAL + name
        account = account or Account(id=secrets.token_hex(16), central_id=central_id, username=name)
        account.role = role
        if not role:
            account.link = account.api_token = None
            account.sign_outs += 1
        session.add(account)
    return account.id


def issue_link(database: Database, account_id: str) -> str:
    """The path of a link that works once. It replaces any earlier one."""
    secret = secrets.token_urlsafe(32)
    with database.begin() as session:
        link = {"link": digest(secret), "link_expires": now() + LINK_LIFETIME}
        session.execute(update(Account).filter_by(id=account_id).values(link))
    return f"/account/link/{secret}"


def redeem(database: Database, secret: str) -> Account | None:
    is_valid = (Account.link == digest(secret)) & (Account.link_expires > now())
    with database.begin() as session:
        account = session.scalar(select(Account).where(is_valid))
        # Of two requests at once, only one changes the row.
        is_spent = session.connection().execute(update(Account).where(is_valid).values(link=None)).rowcount
    return account if is_spent else None


def issue_api_token(database: Database, account_id: str) -> str:
    token = secrets.token_urlsafe(32)
    with database.begin() as session:
        session.execute(update(Account).filter_by(id=account_id).values(api_token=digest(token)))
    return token


def first_admin_link(database: Database) -> str | None:
    """A link for a site that has no admin yet."""
    with database() as session:
        if session.scalar(select(Account.id).filter_by(role=Role.ADMIN).limit(1)):
            return None
    return issue_link(database, grant(database, "admin", Role.ADMIN, wikimedia=False))
