"""`create_app`: the one place that wires things together."""

import secrets
from datetime import timedelta
from importlib.resources import files
from urllib.parse import urljoin

from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFProtect
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from werkzeug.exceptions import ServiceUnavailable

from generator.languages import language_codes, load_language
from webapp import translations
from webapp.accounts import api as accounts_api
from webapp.accounts import guard, identity
from webapp.accounts import views as accounts_views
from webapp.drafts import api as drafts_api
from webapp.drafts import views as drafts_views
from webapp.errors import handle_errors
from webapp.items import api as items_api
from webapp.items import presentation
from webapp.items import views as items_views
from webapp.publishing import views as publishing_views
from webapp.research import terms
from webapp.research import views as research_views
from webapp.responses import as_json
from webapp.retraining import views as retraining_views
from webapp.services import Services, services
from webapp.settings import Settings, page_url
from webapp.studies import taking as taking_views
from webapp.studies import views as studies_views
from webapp.studies.tasks import EXPERIENCE
from webapp.tables import Draft

_YEAR = timedelta(days=365)
# The longest text that a draft may hold, percent-encoded, with room to refuse a longer one without losing it.
_MAX_REQUEST_BYTES = 4 * 2**20
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def create_app(settings: Settings) -> Flask:
    package = files("webapp")
    app = Flask("webapp", template_folder=str(package / "templates"), static_folder=str(package / "static"))
    app.config.update(
        SECRET_KEY=settings.secret_key(),
        PERMANENT_SESSION_LIFETIME=_YEAR,
        # A slow answer would otherwise put back the cookie from before a sign-in or sign-out.
        SESSION_REFRESH_EACH_REQUEST=False,
        SESSION_COOKIE_NAME="germo",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=_MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=_MAX_REQUEST_BYTES,
        # A page may lie open for days, and scripts send no Referer.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,
    )
    app.session_interface = _Sessions()
    app.extensions["germo"] = Services.open(settings)
    CSRFProtect(app)
    _set_up_templates(app, settings)
    handle_errors(app)
    for module in (accounts_api, accounts_views, items_api, items_views, drafts_api, drafts_views, publishing_views):
        app.register_blueprint(module.blueprint)
    for module in (research_views, studies_views, taking_views, retraining_views):
        app.register_blueprint(module.blueprint)
    app.register_blueprint(guard.admin)
    app.before_request(guard.check_role)
    app.add_url_rule("/healthz", view_func=healthz)
    app.after_request(_finish)
    return app


def healthz() -> Response:
    try:
        with services().database() as session:
            session.execute(select(Draft.id).limit(1))
    except DBAPIError as error:
        raise ServiceUnavailable("The database does not answer.") from error
    if any(map(services().generators.is_broken, language_codes())):
        raise ServiceUnavailable("A model cannot be loaded. The log says why.")
    return as_json({"models": {code: services().generators[code].id for code in language_codes()}})


def _set_up_templates(app: Flask, settings: Settings) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.add_extension("jinja2.ext.i18n")
    jinja.install_gettext_callables(translations.gettext, translations.ngettext, newstyle=True)  # type: ignore[attr-defined]
    jinja.globals.update(
        interface_language=translations.interface_language,
        interface_languages=translations.INTERFACE_LANGUAGES,
        content_languages=[load_language(code) for code in language_codes()],
        form_token=identity.csrf_token,
        current_role=guard.current_role,
        private_key=identity.private_key,
        settings=settings,
        page_url=page_url,
        moment=presentation.moment,
        reference_counts=presentation.reference_counts,
        kind_names=presentation.kind_names,
        form_id=lambda: secrets.token_hex(8),
        stretches=presentation.stretches,
        by_property=presentation.by_property,
        reason_for=presentation.reason_for,
        term=terms.term,
        experiences=EXPERIENCE,
    )


def _finish(response: Response) -> Response:
    # Commons redirects to its upload server.
    commons = services().settings.commons_url
    images = f" {urljoin(commons, '/')} https://upload.wikimedia.org" if commons else ""
    policy = f"default-src 'self'; img-src 'self' data:{images}; base-uri 'none'; frame-ancestors 'none'"
    response.headers.update(_HEADERS | {"Content-Security-Policy": policy})
    if request.endpoint != "static":
        response.headers.setdefault("Cache-Control", "no-store")
    if (choice := request.args.get(translations.CHOICE_COOKIE)) in translations.INTERFACE_LANGUAGES:
        response.set_cookie(
            translations.CHOICE_COOKIE, choice, _YEAR, secure=request.is_secure, httponly=True, samesite="Lax"
        )
    return response
