"""The start of an API session."""

from flask import Blueprint, Response

from webapp.accounts.identity import csrf_token
from webapp.responses import as_json

blueprint = Blueprint("accounts_api", __name__, url_prefix="/api/v1")


@blueprint.get("/session")
def session() -> Response:
    return as_json({"csrf_token": csrf_token()})
