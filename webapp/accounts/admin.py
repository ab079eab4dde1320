"""The admin's list of roles. `accounts.guard` keeps everyone else out."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from webapp.services import services
from webapp.tables import Account

blueprint = Blueprint("admin", __name__, url_prefix="/admin")


@blueprint.get("/")
def people() -> ResponseReturnValue:
    with services().database() as database:
        accounts = database.scalars(select(Account).where(Account.role.is_not(None)).order_by(Account.username)).all()
    return render_template("research/people.html", accounts=accounts)
