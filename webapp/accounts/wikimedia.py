"""Signing in through Wikimedia's OAuth 2, with PKCE. Tokens stay in the database and never reach a browser."""

import secrets
import time
from dataclasses import dataclass
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.requests_client import OAuth2Session
from sqlalchemy import select

from generator.wikidata.api import unavailable, user_agent
from webapp.accounts.privacy import hand_down
from webapp.accounts.roles import awaited
from webapp.database import Database
from webapp.settings import OAuthClient
from webapp.tables import Account

_TIMEOUT = 8
# A token that would lapse in the middle of publishing is renewed first.
_MARGIN_SECONDS = 120


class SignedOutError(Exception):
    """Wikimedia no longer accepts this sign-in."""


@dataclass(frozen=True)
class Wikimedia:
    """Its methods raise SignedOutError or UnavailableError."""

    client: OAuthClient
    contact: str
    database: Database

    def begin(self, callback: str) -> tuple[str, dict[str, str]]:
        """Where to send the browser, and what to remember until it is back."""
        verifier = secrets.token_urlsafe(48)
        url, state = self._session(callback).create_authorization_url(
            f"{self.client.url}/authorize", code_verifier=verifier
        )
        return url, {"state": state, "verifier": verifier}

    def finish(self, callback: str, code: str, verifier: str, anonymous_editor: str) -> Account:
        """The account, which now also has the drafts that were written before signing in."""
        oauth = self._session(callback)
        try:
            token = oauth.fetch_token(f"{self.client.url}/access_token", code=code, code_verifier=verifier)
            answer = oauth.get(f"{self.client.url}/resource/profile")
            answer.raise_for_status()
            central_id, username = str(answer.json()["sub"]), answer.json()["username"]
        except AuthlibBaseError as error:
            raise SignedOutError from error
        except (requests.RequestException, KeyError) as error:
            raise unavailable(error) from error
        with self.database.begin() as session:
            known = (
                session.scalar(select(Account).filter_by(central_id=each)) for each in (central_id, awaited(username))
            )
            account = next(filter(None, known), None) or Account(id=secrets.token_hex(16))
            account.central_id, account.username, account.token = central_id, username, dict(token)
            session.add(account)
        hand_down(self.database, anonymous_editor, account.id)
        return account

    def access_token(self, account_id: str) -> str:
        # A refresh token works once, so two requests must not both use it.
        with self.database.exclusively("tokens") as session:
            account = session.get(Account, account_id)
            if not account or not account.token:
                raise SignedOutError
            if account.token.get("expires_at", 0) < time.time() + _MARGIN_SECONDS:
                account.token = self._refreshed(account.token)
            return str(account.token["access_token"])

    def _refreshed(self, token: dict[str, Any]) -> dict[str, Any]:
        try:
            return dict(self._session().refresh_token(f"{self.client.url}/access_token", token.get("refresh_token")))
        except AuthlibBaseError as error:
            raise SignedOutError from error
        except requests.RequestException as error:
            raise unavailable(error) from error

    def _session(self, callback: str | None = None) -> Any:
        oauth = OAuth2Session(
            self.client.id,
            self.client.secret,
            token_endpoint_auth_method="client_secret_post",
            redirect_uri=callback,
            code_challenge_method="S256",
            default_timeout=_TIMEOUT,
        )
        oauth.headers["User-Agent"] = user_agent(self.contact)
        return oauth
