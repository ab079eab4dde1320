"""Who may open which path. It goes by prefix, so a new route cannot forget to ask."""

from flask import g, request, session
from sqlalchemy import select
from werkzeug.exceptions import Forbidden

from webapp.accounts.identity import digest
from webapp.accounts.roles import Role
from webapp.services import services
from webapp.tables import Account
from webapp.translations import _

_API = "/api/v1/research"
PROTECTED = {"/research": set(Role), _API: set(Role), "/admin": {Role.ADMIN}}


def recognise() -> None:
    """The account is read anew for each request, so that signing out or revoking a role takes effect at once."""
    token = request.authorization and request.authorization.token if request.path.startswith(_API) else None
    if not token and "account" not in session:
        return
    with services().database() as database:
        who = Account.api_token == digest(token) if token else Account.id == session["account"]
        account = database.scalar(select(Account).where(who))
    if account and (token or account.sign_outs == session.get("sign_outs", 0)):
        g.account, g.role = account.id, account.role
    elif not token:
        session.clear()


def check_role() -> None:
    for prefix, allowed in PROTECTED.items():
        if request.path.startswith(prefix) and g.get("role") not in allowed:
            raise Forbidden(_("This needs a role that you do not have. The site’s operator grants roles."))
