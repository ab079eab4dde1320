"""Turning a refusal into a page or JSON. A refused form comes back with its text."""

from dataclasses import replace

from flask import Flask, current_app, g, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, ServiceUnavailable

from generator.errors import InputError
from webapp.drafts.desk import StaleRevision
from webapp.drafts.form import EditorForm
from webapp.responses import as_json
from webapp.translations import _


def handle_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(InputError, _unavailable)


def _unavailable(error: InputError) -> ResponseReturnValue:
    """Views answer for their visitor's input, so what gets here is the operator's, such as a damaged model."""
    current_app.logger.error("%s", error)
    return _refusal(ServiceUnavailable(_("Germo is not set up correctly. Its log says what is wrong.")))


def _refusal(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    if request.path.startswith(("/api/", "/healthz")):
        extra = {"revision": error.current} if isinstance(error, StaleRevision) else {}
        return as_json({"error": error.description} | extra), status, headers

    try:
        fields = request.form
    except RequestEntityTooLarge:
        fields = ImmutableMultiDict()
    g.content_language = fields.get("language") or g.get("content_language")
    form = EditorForm.read(fields)
    if isinstance(error, StaleRevision):
        form = replace(form, base_revision=error.current)
    return render_template("error.html", message=_message(error), form=form, fields=fields), status, headers


def _message(error: HTTPException) -> str | None:
    if isinstance(error, CSRFError):
        return _("Your session had expired, so nothing was saved.")
    if error.code == 404 and request.url_rule is None:
        return _("There is no such page.")
    return error.description
