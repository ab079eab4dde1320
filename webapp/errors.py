"""Turning a refusal or a failure into a page or JSON. A refused form comes back with its text."""

import logging
from dataclasses import replace

from flask import Flask, g, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import IntegrityError
from sqlalchemy.exc import TimeoutError as NoFreeConnectionError
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import (
    BadRequest,
    HTTPException,
    InternalServerError,
    RequestEntityTooLarge,
    ServiceUnavailable,
)

from generator.errors import InputError
from webapp.drafts.desk import StaleRevision
from webapp.drafts.form import EditorForm
from webapp.logs import described
from webapp.openapi import is_api
from webapp.outage import OutageError
from webapp.responses import Refusal, as_json
from webapp.translations import _

_log = logging.getLogger(__name__)


def handle_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(Exception, _failure)
    # For a failure within a handler, Flask would log the path and the message.
    app.log_exception = lambda info: _log.error("%s", described(info[1]))  # type: ignore[method-assign, assignment, arg-type]


def _failure(error: Exception) -> ResponseReturnValue:
    _log.error("%s", described(error))
    if isinstance(error, OutageError | NoFreeConnectionError | IntegrityError):
        message = _("Germo’s database is down, busy or full. Try again in a minute.")
        return _refusal(ServiceUnavailable(message, retry_after=3))
    # Views answer for their visitor's input, so what gets here is the operator's, such as a damaged model.
    if isinstance(error, InputError):
        return _refusal(ServiceUnavailable(_("Germo is not set up correctly. Its log says what is wrong.")))
    message = _("Something went wrong in Germo. The operator can find it in the log by this code:")
    return _refusal(InternalServerError(f"{message} {g.request_id}"))


def _refusal(error: HTTPException) -> ResponseReturnValue:
    """It must not need the database."""
    status = error.code or 500
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    current = error.current if isinstance(error, StaleRevision) else None
    # With a malformed host, no link of a page could be made.
    if is_api(request.path) or isinstance(request.routing_exception, BadRequest):
        message = _message(error) if status == 413 else error.description
        return as_json(Refusal(message or error.name, current)), status, headers

    try:
        fields = request.form
    except HTTPException:
        fields = ImmutableMultiDict()
    form = EditorForm.read(fields)
    form = replace(form, base_revision=current or form.base_revision)
    return render_template("error.html", message=_message(error), form=form, fields=fields), status, headers


def _message(error: HTTPException) -> str | None:
    if isinstance(error, CSRFError):
        return _("Your session had expired, so nothing was saved.")
    if error.code == 404 and request.url_rule is None:
        return _("There is no such page.")
    if error.description == RequestEntityTooLarge.description:
        return _("The request is larger than %(limit)s MB.", limit=(request.max_content_length or 0) >> 20)
    return error.description
