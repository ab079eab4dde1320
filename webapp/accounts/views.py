"""Signing in and out, and the private link that stands in for an account."""

import re
import secrets

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, NotFound, ServiceUnavailable

from generator.wikidata.api import UnavailableError
from webapp.accounts.identity import become, digest, private_key
from webapp.accounts.wikimedia import SignedOutError, Wikimedia
from webapp.drafts.desk import Desk, current_desk
from webapp.services import services
from webapp.translations import _

blueprint = Blueprint("accounts", __name__, url_prefix="/account")
# Only a path on this site, so that signing in can lead nowhere else.
_LOCAL_PATH = re.compile(r"(/[\w-]+)*/?", re.ASCII)


def wikimedia() -> Wikimedia:
    settings = services().settings
    if not settings.oauth or not settings.contact:
        raise NotFound(_("Signing in is not set up on this Germo."))
    return Wikimedia(settings.oauth, settings.contact, services().database, settings.lock("tokens"))


@blueprint.get("/sign-in")
def sign_in() -> ResponseReturnValue:
    url, pending = wikimedia().begin(url_for(".callback", _external=True))
    back = request.args.get("next", "")
    session["signing_in"] = pending | {"next": back if _LOCAL_PATH.fullmatch(back) else ""}
    return redirect(url)


@blueprint.get("/callback")
def callback() -> ResponseReturnValue:
    pending, refusal = session.pop("signing_in", {}), BadRequest(_("You were not signed in. Please try again."))
    if "code" not in request.args or not pending or digest(pending["state"]) != digest(request.args.get("state", "")):
        raise refusal
    try:
        account = wikimedia().finish(
            url_for(".callback", _external=True), request.args["code"], pending["verifier"], digest(private_key())
        )
    except SignedOutError:
        raise refusal from None
    except UnavailableError:
        raise ServiceUnavailable(_("Wikimedia is not answering. Try again in a minute.")) from None
    become(secrets.token_urlsafe(24), account=account.id, username=account.username)
    return redirect(pending["next"] or url_for("items.home"))


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if account := session.get("account"):
        wikimedia().keep_token(account, None)
        session.clear()
    response = redirect(url_for("items.home"), 303)
    # The browser's copies of drafts must not be left for its next user.
    response.headers["Clear-Site-Data"] = '"storage"'
    return response


@blueprint.route("/return/<key>", methods=["GET", "POST"])
def private_link(key: str) -> ResponseReturnValue:
    """Opening the link changes nothing, so a stranger's link cannot silently take over a browser's later drafts."""
    drafts = Desk(services().database, digest(key)).latest()
    if not drafts:
        raise NotFound(_("This link leads to no drafts. If you have signed in since, they are in your account."))
    if request.method != "POST" and current_desk().editor != digest(key):
        return render_template("private_link.html", drafts=drafts, has_own=bool(current_desk().latest()))
    become(key)
    return redirect(url_for("items.home"), 303)
