"""One MediaWiki action API, through mwclient, with none of its long sleeps or silent retries."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
import mwclient
import requests

from generator.errors import UNDECODABLE

_CONNECT_TIMEOUT, _WRITE_TIMEOUT = 3, 25
_DEFAULT_PAUSE, _LONGEST_PAUSE = 10, 3600


class UnavailableError(Exception):
    """The site is slow, down or limiting us. `pause` is how many seconds it asked to be left alone."""

    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


class RefusedError(Exception):
    """The site understood the request and said no, in its own words."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text or code)
        self.code = code


class Wikis(NamedTuple):
    """Who is asking, and the `api.php` of a Wikipedia, unless that is off, and of Wikidata."""

    contact: str
    wikipedia: str | None
    wikidata: str


class _Complaint(msgspec.Struct):
    code: str
    info: str = ""
    text: str = ""


class _Outcome(msgspec.Struct):
    error: _Complaint | None = None
    errors: list[_Complaint] = []


def user_agent(contact: str) -> str:
    return f"Germo/{version('germo')} ({contact})"


class Api:
    read_timeout = 6

    def __init__(self, url: str, contact: str, access_token: str | None = None) -> None:
        self.url = url
        self._contact = contact
        self._headers = {"Authorization": f"Bearer {access_token}"} if access_token else {}
        # A Site is not safe to share between threads.
        self._local = threading.local()

    def read(self, **parameters: str | int) -> bytes:
        """The answer's JSON. A dropped connection or a passing 5xx is tried once more."""
        try:
            return self._call("GET", parameters)
        except UnavailableError as error:
            if error.pause or isinstance(error.__cause__, requests.Timeout):
                raise
            return self._call("GET", parameters)

    def query(self, **parameters: str | int) -> Any:
        return msgspec.json.decode(self.read(action="query", formatversion=2, **parameters)).get("query", {})

    def write(self, **parameters: str | int) -> Any:
        """Never sent twice, nor when logged out: a repeat would pass a filter's warning, or edit anonymously."""
        wording: dict[str, str | int] = {"assert": "user", "errorformat": "plaintext", "errorsuselocal": 1}
        wording["formatversion"] = 2
        tokens = msgspec.json.decode(self.read(action="query", meta="tokens", **wording))["query"]["tokens"]
        return msgspec.json.decode(self._call("POST", parameters | wording | {"token": tokens["csrftoken"]}))

    def _call(self, method: str, parameters: Mapping[str, str | int]) -> bytes:
        try:
            site = self._site()
            site.requests["timeout"] = (_CONNECT_TIMEOUT, self.read_timeout if method == "GET" else _WRITE_TIMEOUT)
            text = site.raw_call("api", {"format": "json", **parameters}, None, False, method)
            answer: bytes = text.encode()
            outcome = msgspec.json.decode(answer, type=_Outcome)
        except mwclient.errors.MaximumRetriesExceeded as error:
            # mwclient sees the header of a lagging database before we see the answer, and has no retries left.
            raise UnavailableError("maxlag", _DEFAULT_PAUSE) from error
        except (requests.RequestException, mwclient.errors.MwClientError, *UNDECODABLE) as error:
            raise unavailable(error) from error
        if complaint := outcome.error or next(iter(outcome.errors), None):
            if method == "GET" and complaint.code in ("ratelimited", "maxlag"):
                raise UnavailableError(complaint.code, _DEFAULT_PAUSE)
            raise RefusedError(complaint.code, complaint.info or complaint.text)
        return answer

    def _site(self) -> Any:
        if not hasattr(self._local, "site"):
            address = urlsplit(self.url)
            self._local.site = mwclient.Site(
                address.netloc,
                address.path.removesuffix("api.php"),
                scheme=address.scheme,
                do_init=False,
                max_retries=0,
                clients_useragent=user_agent(self._contact),
                custom_headers=self._headers,
            )
        return self._local.site


def unavailable(error: Exception) -> UnavailableError:
    """What a failed request means, with any Retry-After."""
    response = getattr(error, "response", None)
    if response is None:
        return UnavailableError(type(error).__name__)
    asked = response.headers.get("Retry-After", "")
    pause = float(asked) if asked.isdecimal() else _DEFAULT_PAUSE * (response.status_code == 429)
    with suppress(TypeError, ValueError):
        pause = (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
    return UnavailableError(f"HTTP {response.status_code}", min(max(pause, 0), _LONGEST_PAUSE))
