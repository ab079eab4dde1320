"""What Germo believes of a request's origin, and what it lets a browser do with the answer."""

from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface
from werkzeug.exceptions import BadRequest
from werkzeug.middleware.proxy_fix import ProxyFix

from webapp.settings import Settings

# A supervisor asks these by the machine's address, and often.
PROBES = ("healthz", "robots")
_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def secure(app: Flask, settings: Settings) -> None:
    site, inner = urlsplit(settings.url or ""), app.wsgi_app
    headers = _HEADERS | {"Content-Security-Policy": _policy(settings)}

    def as_published(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # A proxy that forgets to name the scheme must not cost the cookies their Secure.
        if site.scheme:
            environ["wsgi.url_scheme"] = site.scheme
        return inner(environ, start_response)

    app.wsgi_app = ProxyFix(as_published, x_for=settings.proxies, x_proto=settings.proxies)  # type: ignore[method-assign]
    app.session_interface = _Sessions()

    @app.before_request
    def check_host() -> None:
        is_known = request.host.lower() in (site.netloc, site.hostname)
        if settings.url and not is_known and request.endpoint not in PROBES:
            raise BadRequest(f"This Germo is at {settings.url}, as its GERMO_URL says.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(headers)
        if request.is_secure:
            response.headers["Strict-Transport-Security"] = "max-age=31536000; includeSubDomains"
        if request.endpoint != "static":
            response.headers.setdefault("Cache-Control", "no-store")
        return response


def _policy(settings: Settings) -> str:
    # Commons redirects to its upload server, charts are data, and a draft can be handed to a wiki's edit form.
    commons = [urljoin(settings.commons_url, "/"), "https://upload.wikimedia.org"] if settings.commons_url else []
    wikis = [urljoin(url, "/") for url in settings.wikipedia_urls.values() if url]
    allowed = {
        **dict.fromkeys(("default-src", "object-src", "base-uri", "frame-ancestors"), "'none'"),
        **dict.fromkeys(("script-src", "style-src", "connect-src"), "'self'"),
        "img-src": " ".join(["'self'", "data:", *commons]),
        "form-action": " ".join(["'self'", *wikis]),
    }
    return "; ".join(f"{kind} {sources}" for kind, sources in allowed.items())
