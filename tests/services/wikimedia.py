"""Wikibase, the query service and OAuth 2 on loopback, kept to their documented behaviour. None is packaged."""

import base64
import hashlib
import json
import logging
import secrets
import time
from contextlib import contextmanager
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request

from tests.services.site import served_here

CLIENT = {"client_id": "germo-test", "client_secret": "not-a-secret"}
HIGHEST_ID = 10**9
logging.getLogger("werkzeug").setLevel(logging.ERROR)


def error(code, **more):
    return {"error": {"code": code, "info": code, **more}}


class Wikimedia:
    def __init__(self, token_file):
        self.entities, self.merged, self.suggestions, self.pages = {}, {}, [], []
        self.requests, self.agents = [], set()
        # A function that answers in Wikibase's place, for outages, unless it gives None.
        self.fault = None
        self.username, self.token_lifetime = "Redaktanto", 4 * 3600
        self._token_file, self._grants, self._refresh_tokens = token_file, {}, set()
        self.revoke_tokens()

    def add(self, *documents):
        self.entities |= {each["id"]: each | {"lastrevid": 1} for each in documents}

    def publish(self, articles):
        for item, text in articles:
            self.add(item)
            self.pages.append({"title": item["id"], "extract": text, "pageprops": {"wikibase_item": item["id"]}})

    def revoke_tokens(self):
        self._token_file.write_text("{}")

    def forget_refresh_tokens(self):
        self._refresh_tokens.clear()

    @contextmanager
    def serving(self):
        app = Flask(__name__)
        app.add_url_rule("/w/api.php", view_func=self.api, methods=["GET", "POST"])
        app.add_url_rule("/wiki/api.php", view_func=self.api)
        app.add_url_rule("/sparql", view_func=self.sparql)
        app.add_url_rule("/oauth2/authorize", view_func=self.authorize)
        app.add_url_rule("/oauth2/access_token", view_func=self.access_token, methods=["POST"])
        app.add_url_rule("/oauth2/resource/profile", view_func=self.profile)
        with served_here(app) as self.url:
            yield self

    def api(self):
        self.requests.append(request.values.to_dict())
        self.agents.add(request.user_agent.string)
        answer = self.wikipedia if request.path.startswith("/wiki/") else getattr(self, request.values["action"])
        return (self.fault and self.fault()) or answer(request.values)

    def wikipedia(self, query):
        """Enough of a Wikipedia to list hundreds of openings, which a real one takes a minute to be given."""
        if query.get("meta") == "siteinfo":
            return {"query": {"statistics": {"articles": len(self.pages)}}}
        start = int(query.get("continue", 0))
        more = {"continue": {"continue": start + 20}} if start + 20 < len(self.pages) else {}
        return {"query": {"pages": self.pages[start : start + 20]}} | more

    def wbgetentities(self, query):
        if "titles" in query:
            link = {"site": query["sites"], "title": query["titles"]}
            found = {key: each for key, each in self.entities.items() if link in each["sitelinks"].values()}
            return {"entities": found or {"-1": link | {"missing": ""}}}
        ids = query["ids"].split("|")
        if len(ids) > 50:
            return error("toomanyvalues")
        if bad := next((each for each in ids if int(each[1:]) > HIGHEST_ID), None):
            return error("no-such-entity", id=bad)
        return {"entities": {each: self._entity(each, query) for each in ids}}

    def _entity(self, asked, query):
        found = self.entities.get(self.merged.get(asked, asked))
        if not found:
            return {"id": asked, "missing": ""}
        if query.get("props") == "labels":
            languages = query["languages"].split("|")
            found = {"id": found["id"], "labels": {k: v for k, v in found["labels"].items() if k in languages} or []}
        return found | ({"redirects": {"from": asked, "to": found["id"]}} if asked in self.merged else {})

    def wbsearchentities(self, query):
        typed = query["search"].casefold()
        labels = ((key, term["value"]) for key, each in self.entities.items() for term in each["labels"].values())
        return {"search": [{"id": key, "label": label} for key, label in labels if label.casefold().startswith(typed)]}

    def query(self, query):
        return {"query": {"tokens": {"csrftoken": "t+\\"}}} if self._user() else error("mwoauth-invalid-authorization")

    def wbsetsitelink(self, query):
        assert (request.method, query["token"], bool(self._user())) == ("POST", "t+\\", True)
        link = {"site": query["linksite"], "title": query["linktitle"]}
        self.entities[query["id"]]["sitelinks"][query["linksite"]] = link
        return {"success": 1}

    def sparql(self):
        self.requests.append(request.values.to_dict())
        if self.fault:
            return self.fault()
        rows = [
            {"item": {"value": f"http://www.wikidata.org/entity/{key}"}, "itemLabel": {"value": label}}
            for key, label in self.suggestions
        ]
        return {"results": {"bindings": rows}}

    def authorize(self):
        query, code = request.args, secrets.token_hex(8)
        assert (query["client_id"], query["code_challenge_method"]) == (CLIENT["client_id"], "S256")
        self._grants[code] = query["code_challenge"]
        return redirect(f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}")

    def access_token(self):
        form = request.form
        if form["grant_type"] == "authorization_code":
            proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            is_good = self._grants.pop(form["code"], None) == proof.decode().rstrip("=")
        else:
            is_good = form["refresh_token"] in self._refresh_tokens
            self._refresh_tokens.discard(form["refresh_token"])
        if not is_good or any(form.get(name) != value for name, value in CLIENT.items()):
            return {"error": "invalid_grant"}, 400
        access, refresh = secrets.token_hex(16), secrets.token_hex(16)
        self._refresh_tokens.add(refresh)
        # The real MediaWiki of the tests reads this file.
        self._token_file.write_text(json.dumps({access: self.username}))
        lifetime = self.token_lifetime
        return {"token_type": "Bearer", "access_token": access, "refresh_token": refresh, "expires_in": lifetime}

    def profile(self):
        return {"sub": f"id-{self._user() or abort(401)}", "username": self._user()}

    def _user(self):
        return json.loads(self._token_file.read_text()).get(request.authorization and request.authorization.token)


def limiting():
    return Response("slow down", 429, {"Retry-After": "120"})


def lagging():
    return error("maxlag"), {"X-Database-Lag": "7", "Retry-After": "5"}


def down():
    return Response("down", 503)


def garbled():
    return "<html>not JSON</html>"


def hanging():
    time.sleep(3)
    return down()
