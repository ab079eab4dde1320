"""The log: a line for each request, and its id on every line. It never holds a path, an address or anyone's text."""

import logging
import re
import secrets
import time
import traceback

from flask import Flask, Response, g, has_request_context, request, session

from generator.errors import InputError
from webapp.accounts.identity import pseudonym
from webapp.outage import OutageError

REQUEST_ID = "X-Request-ID"
_log = logging.getLogger("webapp.requests")


def start_log() -> None:
    """To standard error, unless whoever runs the app has set up a log of their own."""
    handler = logging.StreamHandler()
    handler.addFilter(_stamp)
    layout = "[%(asctime)s] [%(process)d] [%(levelname)s] [%(request_id)s] %(message)s"
    logging.basicConfig(handlers=[handler], format=layout, datefmt="%Y-%m-%d %H:%M:%S %z")
    logging.getLogger("webapp").setLevel(logging.INFO)
    # It quotes the wiki's answers, which may quote a draft. Germo logs each failure's cause itself.
    logging.getLogger("mwclient").setLevel(logging.CRITICAL)
    logging.getLogger("gunicorn.error").addFilter(_quotes_no_request)


def log_requests(app: Flask, *, is_behind_proxy: bool) -> None:
    @app.before_request
    def begin() -> None:
        given = request.headers.get(REQUEST_ID, "") if is_behind_proxy else ""
        g.request_id = given if re.fullmatch(r"[\w-]{8,64}", given, re.ASCII) else secrets.token_hex(8)
        g.started = time.perf_counter()

    @app.after_request
    def end(response: Response) -> Response:
        # The route stands in for the path, as a private link's path is a secret.
        route, taken = request.url_rule or "-", 1000 * (time.perf_counter() - g.started)
        account = g.get("account") or (session.get("account") if session.modified else None)
        who = f"account {pseudonym(account)}" if account else "anonymous"
        _log.info("%.8s %s %d %.0f ms %s", request.method, route, response.status_code, taken, who)
        response.headers[REQUEST_ID] = g.request_id
        return response


def described(error: BaseException) -> str:
    """Germo's own errors in their words. Any other by its type and trace, as its message may quote a draft."""
    if isinstance(error, InputError | OutageError):
        return str(error)
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__)).rstrip()}"


def _quotes_no_request(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith("Invalid request from")


def _stamp(record: logging.LogRecord) -> bool:
    record.request_id = g.get("request_id", "-") if has_request_context() else "-"
    return True
