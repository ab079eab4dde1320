"""Settings, read from the environment and checked once."""

import fcntl
import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self
from urllib.parse import urlencode

from generator.errors import InputError
from generator.folders import writing
from generator.home import home as home_in
from generator.languages import language_codes
from generator.wikidata.api import Wikis

_WIKIDATA = "https://www.wikidata.org/w/api.php"
_ORIGIN = r"https?://(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::[0-9]{1,5})?"
SECRET_KEY_FILE = "secret-key"


@dataclass(frozen=True)
class OAuthClient:
    url: str
    id: str
    secret: str = field(repr=False)


@dataclass(frozen=True)
class Settings:
    """An address that is None is a service that is off."""

    home: Path
    database: str | Path = field(repr=False)
    given_secret_key: str | None = field(repr=False)
    # Where visitors find the site, and how many proxies stand between.
    url: str | None
    proxies: int
    # What every rate and quota is multiplied by. 0 lifts them.
    rate_limits: int
    device: str
    # Without a contact, Germo makes no request to any of the addresses below.
    contact: str | None
    wikidata_url: str
    query_url: str | None
    commons_url: str | None
    wikipedia_urls: Mapping[str, str | None]
    oauth: OAuthClient | None

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        def setting(name: str) -> str | None:
            return environment.get(f"GERMO_{name}", "").strip() or None

        home = home_in(environment).resolve()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"GERMO_HOME: {home} cannot be made ({error.strerror}).") from error

        def number(name: str, default: int) -> int:
            if not re.fullmatch(r"[0-9]{1,4}", given := setting(name) or str(default)):
                raise InputError(f"GERMO_{name} is a whole number, such as {default}, and not {given[:20]!r}.")
            return int(given)

        url = setting("URL")
        if url and not re.fullmatch(rf"{_ORIGIN}/?", url, re.ASCII):
            raise InputError("GERMO_URL is not an address like https://germo.example.org, with no path.")

        def address(name: str, default: str) -> str | None:
            # Someone who points Germo at another Wikibase does not mean Wikimedia's other services to go with it.
            given = setting(name)
            return _checked(name, given, default) if given else None if setting("WIKIDATA_URL") else default

        contact, client_id, client_secret = (
            setting("CONTACT"),
            setting("OAUTH_CLIENT_ID"),
            setting("OAUTH_CLIENT_SECRET"),
        )
        if contact and not (contact.isascii() and contact.isprintable()):
            raise InputError("GERMO_CONTACT goes into an HTTP header, so it must be one line of ASCII.")
        oauth_url = address("OAUTH_URL", "https://meta.wikimedia.org/w/rest.php/oauth2")
        oauth = (
            OAuthClient(oauth_url, client_id, client_secret)
            if contact and oauth_url and client_id and client_secret
            else None
        )
        if (client_id or client_secret) and not oauth:
            raise InputError("OAuth needs all of GERMO_CONTACT, GERMO_OAUTH_URL, GERMO_OAUTH_CLIENT_ID and _SECRET.")
        return cls(
            home=home,
            database=setting("DATABASE_URL") or home / "germo.sqlite3",
            given_secret_key=setting("SECRET_KEY"),
            url=url and url.rstrip("/").lower(),
            proxies=number("PROXIES", 0),
            rate_limits=number("RATE_LIMITS", 1),
            device=setting("DEVICE") or "cpu",
            contact=contact,
            wikidata_url=address("WIKIDATA_URL", _WIKIDATA) or _WIKIDATA,
            query_url=address("QUERY_URL", "https://query.wikidata.org/sparql") if contact else None,
            commons_url=address("COMMONS_URL", "https://commons.wikimedia.org/w/api.php") if contact else None,
            wikipedia_urls={
                code: address(wikipedia_setting(code), f"https://{code}.wikipedia.org/w/api.php")
                for code in language_codes()
            },
            oauth=oauth,
        )

    def wikis(self, language_code: str) -> Wikis:
        if not self.contact:
            raise InputError("Without GERMO_CONTACT, Germo asks no wiki. Set it, or give --articles and --entities.")
        return Wikis(self.contact, self.wikipedia_urls[language_code], self.wikidata_url)

    def secret_key(self) -> str:
        """The given key, or one that is made on first use and kept."""
        if self.given_secret_key:
            return self.given_secret_key
        path = self.home / SECRET_KEY_FILE
        with writing(path), open(path, "a+", opener=partial(os.open, mode=0o600)) as file:
            # Of several workers that start at once, one makes it.
            fcntl.flock(file, fcntl.LOCK_EX)
            if not path.stat().st_size:
                file.write(secrets.token_hex(32))
                file.flush()
                os.fsync(file.fileno())
            return path.read_text()


def wikipedia_setting(language_code: str) -> str:
    return f"WIKIPEDIA_{language_code.upper().replace('-', '_')}_URL"


def page_url(api_url: str, title: str, **query: str | int) -> str:
    """A page on the site that has this API."""
    return f"{api_url.removesuffix('api.php')}index.php?{urlencode({'title': title, **query})}"


def _checked(name: str, url: str, example: str) -> str:
    is_address = re.fullmatch(rf"{_ORIGIN}(/[\w./~-]*)?", url, re.ASCII)
    if not is_address or example.endswith("api.php") != url.endswith("/api.php"):
        raise InputError(f"GERMO_{name} is not an address like {example}.")
    return url.rstrip("/")
