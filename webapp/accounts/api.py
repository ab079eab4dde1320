"""The start of an API session."""

import msgspec
from flask import Blueprint, Response

from webapp.accounts.identity import csrf_token
from webapp.openapi import operation
from webapp.responses import as_json

blueprint = Blueprint("accounts_api", __name__, url_prefix="/api/v1")


class Session(msgspec.Struct):
    csrf_token: str


@blueprint.get("/session")
@operation(Session)
def session() -> Response:
    """Start a session. Keep its cookie, and send its token with every write."""
    return as_json(Session(csrf_token()))
