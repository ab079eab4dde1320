"""Settings, read from the environment and checked once."""

import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import urlencode

from filelock import FileLock

from generator.errors import InputError
from generator.home import home as home_in
from generator.languages import language_codes
from generator.wikidata.api import Wikis

_WIKIDATA = "https://www.wikidata.org/w/api.php"


@dataclass(frozen=True)
class OAuthClient:
    url: str
    id: str
    secret: str = field(repr=False)


@dataclass(frozen=True)
class Settings:
    """An address that is None is a service that is off."""

    home: Path
    database_url: str = field(repr=False)
    given_secret_key: str | None = field(repr=False)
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
            (home / "setup.lock").touch()
        except OSError as error:
            raise InputError(f"GERMO_HOME: {home} cannot be written ({error.strerror}).") from error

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
            database_url=setting("DATABASE_URL") or f"sqlite:///{home / 'germo.sqlite3'}",
            given_secret_key=setting("SECRET_KEY"),
            contact=contact,
            wikidata_url=address("WIKIDATA_URL", _WIKIDATA) or _WIKIDATA,
            query_url=address("QUERY_URL", "https://query.wikidata.org/sparql") if contact else None,
            commons_url=address("COMMONS_URL", "https://commons.wikimedia.org/w/api.php") if contact else None,
            wikipedia_urls={
                code: address(
                    f"WIKIPEDIA_{code.upper().replace('-', '_')}_URL", f"https://{code}.wikipedia.org/w/api.php"
                )
                for code in language_codes()
            },
            oauth=oauth,
        )

    def wikis(self, language_code: str) -> Wikis:
        if not self.contact:
            raise InputError("Without GERMO_CONTACT, Germo asks no wiki. Set it, or give --articles and --entities.")
        return Wikis(self.contact, self.wikipedia_urls[language_code], self.wikidata_url)

    def lock(self, name: str = "setup") -> FileLock:
        """For what only one of the workers may do at a time."""
        return FileLock(self.home / f"{name}.lock")

    def secret_key(self) -> str:
        """The given key, or one that is made on first use and kept."""
        if self.given_secret_key:
            return self.given_secret_key
        path = self.home / "secret-key"
        with self.lock():
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(secrets.token_hex(32))
            return path.read_text()


def page_url(api_url: str, title: str, **query: str | int) -> str:
    """A page on the site that has this API."""
    return f"{api_url.removesuffix('api.php')}index.php?{urlencode({'title': title, **query})}"


def _checked(name: str, url: str, example: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~-]*)?", url, re.ASCII) or example.endswith(
        "api.php"
    ) != url.endswith("/api.php"):
        raise InputError(f"GERMO_{name} is not an address like {example}.")
    return url.rstrip("/")
