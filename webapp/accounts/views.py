"""Signing in and out, and the private link that stands in for an account."""

import re
from itertools import chain

import msgspec
from flask import Blueprint, Response, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import update
from werkzeug.exceptions import BadRequest, NotFound, ServiceUnavailable

from generator.wikidata.api import UnavailableError
from webapp.accounts import privacy, roles
from webapp.accounts.identity import become, current_editor, digest, private_key, sign_in_as
from webapp.accounts.wikimedia import SignedOutError, Wikimedia
from webapp.drafts.desk import Desk, current_desk
from webapp.limits import REQUESTS, ROW_BYTES, WIKI_REQUESTS, WRITTEN_BYTES, spend
from webapp.services import services
from webapp.tables import Account
from webapp.translations import _

blueprint = Blueprint("accounts", __name__, url_prefix="/account")
_REQUESTS_A_DOWNLOAD = 50
# One for the token, and one for the profile.
_REQUESTS_TO_SIGN_IN = 2
# Only a path on this site, so that signing in can lead nowhere else.
_LOCAL_PATH = re.compile(r"(/[\w-]{1,40}){0,5}/?", re.ASCII)


def wikimedia() -> Wikimedia:
    settings = services().settings
    if not settings.oauth or not settings.contact:
        raise NotFound(_("Signing in is not set up on this Germo."))
    return Wikimedia(settings.oauth, settings.contact, services().database)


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
    spend(WIKI_REQUESTS, _REQUESTS_TO_SIGN_IN)
    try:
        account = wikimedia().finish(
            url_for(".callback", _external=True), request.args["code"], pending["verifier"], digest(private_key())
        )
    except SignedOutError:
        raise refusal from None
    except UnavailableError:
        raise ServiceUnavailable(_("Wikimedia is not answering. Try again in a minute.")) from None
    sign_in_as(account)
    return redirect(pending["next"] or url_for("items.home"))


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if not (account := session.get("account")):
        return redirect(url_for("items.home"), 303)
    with services().database.begin() as database:
        database.execute(update(Account).filter_by(id=account).values(token=None, sign_outs=Account.sign_outs + 1))
    return _forgetting()


def _forgetting() -> ResponseReturnValue:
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


@blueprint.route("/link/<secret>", methods=["GET", "POST"])
def one_time_link(secret: str) -> ResponseReturnValue:
    """Only a POST spends the link, so a chat program that previews it does not."""
    if request.method != "POST":
        return render_template("one_time_link.html")
    if not (account := roles.redeem(services().database, secret)):
        raise NotFound(_("This link has been used or has expired. Ask for a new one."))
    privacy.hand_down(services().database, digest(private_key()), account.id)
    sign_in_as(account)
    return redirect(url_for("research.dashboard"), 303)


@blueprint.route("/privacy", methods=["GET", "POST"])
def privacy_page() -> ResponseReturnValue:
    if request.method == "POST":
        spend(WRITTEN_BYTES, ROW_BYTES)
        privacy.set_opt_out(services().database, current_editor(), is_out=request.form.get("research") == "out")
        return redirect(url_for(".privacy_page"), 303)
    with services().database() as database:
        is_out = privacy.has_opted_out(database, current_editor())
    return render_template("privacy.html", has_opted_out=is_out)


@blueprint.get("/data.json")
def own_data() -> ResponseReturnValue:
    spend(REQUESTS, _REQUESTS_A_DOWNLOAD)
    with services().database() as database:
        rest = msgspec.json.encode(privacy.collect(database, current_editor()))
    revisions = map(msgspec.json.encode, privacy.collect_revisions(services().database, current_editor()))
    listed = (b"," + each if number else each for number, each in enumerate(revisions))
    pieces = chain([rest.removesuffix(b"}"), b',"revisions":['], listed, [b"]}"])
    return Response(pieces, mimetype="application/json", headers={"Content-Disposition": "attachment"})


@blueprint.post("/delete")
def delete_own_data() -> ResponseReturnValue:
    if "sure" not in request.form:
        raise BadRequest(_("Please confirm that you want everything deleted."))
    privacy.erase(services().database, current_editor())
    return _forgetting()
