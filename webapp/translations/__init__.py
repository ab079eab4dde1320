"""The interface's languages. Catalogues are compiled in memory, so there is no build step to forget."""

import io
from contextlib import suppress
from datetime import timedelta
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from flask import Response, g, has_request_context, request
from werkzeug.exceptions import HTTPException

INTERFACE_LANGUAGES = {"ar": "العربية", "eo": "Esperanto", "en": "English"}
CHOICE_COOKIE = "uselang"


def interface_language() -> str:
    """The reader's own choice, else the language being written, else the browser's."""
    if not has_request_context():
        return "en"
    written = g.get("content_language") or _language_of_sent_text()
    wishes = (request.args.get(CHOICE_COOKIE), request.cookies.get(CHOICE_COOKIE), written)
    chosen = next((code for code in wishes if code in INTERFACE_LANGUAGES), None)
    return chosen or request.accept_languages.best_match(["en", *INTERFACE_LANGUAGES], default="en")


def remember_choice(response: Response) -> Response:
    if (choice := request.args.get(CHOICE_COOKIE)) in INTERFACE_LANGUAGES:
        year = timedelta(days=365)
        response.set_cookie(CHOICE_COOKIE, choice, year, secure=request.is_secure, httponly=True, samesite="Lax")
    return response


def gettext(message: str) -> str:
    return _catalogue(interface_language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(interface_language()).ngettext(singular, plural, count)


def _(message: str, **values: object) -> str:
    return gettext(message) % values


def _language_of_sent_text() -> str | None:
    """An editor's form can be refused before any view has read it."""
    with suppress(HTTPException):
        return request.form.get("language") if "text" in request.form else None
    return None


@cache
def _catalogue(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    compiled = io.BytesIO()
    with (files("webapp.translations") / f"{code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return GNUTranslations(io.BytesIO(compiled.getvalue()))
