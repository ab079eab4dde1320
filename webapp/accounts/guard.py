"""Who may open which path. It goes by prefix, so a new route cannot forget to ask."""

from flask import Blueprint, render_template, request, session
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from werkzeug.exceptions import Forbidden

from webapp.accounts.identity import digest
from webapp.accounts.roles import Role
from webapp.services import services
from webapp.tables import Account
from webapp.translations import _

_API = "/api/v1/research"
PROTECTED = {"/research": set(Role), _API: set(Role), "/admin": {Role.ADMIN}}

admin = Blueprint("admin", __name__, url_prefix="/admin")


def current_role() -> str | None:
    """Read anew for each request, so that revoking a role takes effect at once."""
    token = request.authorization and request.authorization.token if request.path.startswith(_API) else None
    if not token and "account" not in session:
        return None
    with services().database() as database:
        who = Account.api_token == digest(token) if token else Account.id == session["account"]
        return database.scalar(select(Account.role).where(who))


def check_role() -> None:
    for prefix, allowed in PROTECTED.items():
        if request.path.startswith(prefix) and current_role() not in allowed:
            raise Forbidden(_("This needs a role that you do not have. The site’s operator grants roles."))


@admin.get("/")
def people() -> ResponseReturnValue:
    with services().database() as database:
        accounts = database.scalars(select(Account).where(Account.role.is_not(None)).order_by(Account.username)).all()
    return render_template("research/people.html", accounts=accounts)
