"""`create_app`: the one place that wires things together."""

import secrets
from datetime import timedelta
from importlib.resources import files

from flask import Flask, request
from flask_wtf.csrf import CSRFProtect

from generator.languages import language_codes, load_language
from webapp import openapi, probes, secret_key, translations
from webapp.accounts import admin, guard, identity
from webapp.accounts import api as accounts_api
from webapp.accounts import views as accounts_views
from webapp.drafts import api as drafts_api
from webapp.drafts import views as drafts_views
from webapp.errors import handle_errors
from webapp.items import api as items_api
from webapp.items import presentation
from webapp.items import views as items_views
from webapp.logs import log_requests, start_log
from webapp.perimeter import PROBES, secure
from webapp.publishing import views as publishing_views
from webapp.research import terms
from webapp.research import views as research_views
from webapp.retraining import views as retraining_views
from webapp.services import Services, services
from webapp.settings import Settings, page_url
from webapp.studies import taking as taking_views
from webapp.studies import views as studies_views
from webapp.studies.tasks import EXPERIENCE, MAX_ADDED_FACTS

# The longest text that a draft may hold, percent-encoded, with room to refuse a longer one without losing it.
_MAX_REQUEST_BYTES = 4 * 2**20


def create_app(settings: Settings) -> Flask:
    package = files("webapp")
    app = Flask("webapp", template_folder=str(package / "templates"), static_folder=str(package / "static"))
    app.config.update(
        SECRET_KEY=settings.secret_key(),
        PERMANENT_SESSION_LIFETIME=timedelta(days=365),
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
    start_log()
    app.extensions["germo"] = own = Services.open(settings)
    secret_key.announce(app.config["SECRET_KEY"], own.notes)
    # With `gunicorn --preload`, a connection would cross the fork.
    own.database.engine.dispose()

    # A request passes these in order.
    log_requests(app, is_behind_proxy=bool(settings.proxies))
    secure(app, settings)
    app.before_request(_admit)
    CSRFProtect(app)
    app.before_request(guard.check_role)
    app.after_request(translations.remember_choice)
    handle_errors(app)

    _set_up_templates(app, settings)
    for module in (accounts_api, accounts_views, items_api, items_views, drafts_api, drafts_views, publishing_views):
        app.register_blueprint(module.blueprint)
    for module in (research_views, studies_views, taking_views, retraining_views, admin):
        app.register_blueprint(module.blueprint)
    app.add_url_rule("/api/v1/openapi.json", view_func=openapi.description)
    app.add_url_rule("/healthz", view_func=probes.healthz)
    app.add_url_rule("/robots.txt", view_func=probes.robots)
    return app


def _admit() -> None:
    if request.endpoint not in ("static", *PROBES):
        guard.recognise()
        services().limits.admit()


def _set_up_templates(app: Flask, settings: Settings) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.add_extension("jinja2.ext.i18n")
    jinja.install_gettext_callables(translations.gettext, translations.ngettext, newstyle=True)  # type: ignore[attr-defined]
    jinja.filters["undirected"] = presentation.undirected
    jinja.globals.update(
        interface_language=translations.interface_language,
        interface_languages=translations.INTERFACE_LANGUAGES,
        content_languages=[load_language(code) for code in language_codes()],
        form_token=identity.csrf_token,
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
        max_added_facts=MAX_ADDED_FACTS,
    )
