"""Checking an installation, and saying how to mend it."""

import os
import shutil
from collections.abc import Iterator
from typing import Literal, NamedTuple

import requests
from sqlalchemy import func, insert, select

from generator.errors import InputError
from generator.languages import language_codes, load_language
from generator.model_folder import BUNDLED_LANGUAGES
from generator.models import load_model
from generator.neural.device import choose_device, describe_devices
from generator.wikidata.api import Api, RefusedError, UnavailableError, unavailable
from generator.wikidata.facts import gather
from webapp import limits, secret_key
from webapp.items.catalogue import Catalogue
from webapp.items.samples import sample_ids
from webapp.items.suggestions import ask_query_service
from webapp.outage import OutageError
from webapp.retraining.workshop import Workshop
from webapp.services import Services
from webapp.settings import SECRET_KEY_FILE, Settings, wikipedia_setting
from webapp.tables import Draft, OptOut

_LEAST_KEY_LENGTH = 32
_LEAST_FREE_BYTES = 10**9
_MOSTLY = 0.8


class Finding(NamedTuple):
    """A note is something that a public site should mend, and a fault something that any must."""

    state: Literal["ok", "note", "fault"]
    subject: str
    text: str
    mend: str = ""


def examine() -> Iterator[Finding]:
    try:
        settings = Settings.from_environment()
        for code in language_codes():
            load_language(code)
    except InputError as error:
        yield Finding("fault", "settings", str(error), "Mend it and run this again: nothing else was checked.")
        return
    yield from _settings(settings)
    try:
        services = Services.open(settings)
        yield from _database(services)
        yield from (_model(services, code) for code in language_codes())
    except (InputError, OutageError) as error:
        mend = "Start the server, and see that the database exists, has room, and lets this user make tables."
        yield Finding("fault", "database", str(error), mend)
    yield _device(settings)
    yield from _wikis(settings)


def _settings(settings: Settings) -> Iterator[Finding]:
    home, free = settings.home, shutil.disk_usage(settings.home).free
    if not os.access(home, os.W_OK):
        yield Finding("fault", "home", f"{home} cannot be written.", "Mend its owner, or set GERMO_HOME.")
    elif free < _LEAST_FREE_BYTES:
        yield Finding("note", "home", f"{home} has {free / 1e6:.0f} MB free.", "Free some space, or set GERMO_HOME.")
    else:
        yield Finding("ok", "home", f"{home}, with {free / 1e9:,.0f} GB free")
    if home.stat().st_mode & 0o007:
        yield Finding("note", "home", "Other users can look into it.", f"Run: chmod o= {home}")
    if settings.given_secret_key and len(settings.given_secret_key) < _LEAST_KEY_LENGTH:
        mend = "Set GERMO_SECRET_KEY to the output of `openssl rand -hex 32`. That ends every session."
        yield Finding("fault", "secret key", "It is so short that an admin's cookie could be forged.", mend)
    if not (settings.url or "").startswith("https:"):
        text = "No HTTPS address is set, which suits only a trial on your own machine."
        yield Finding("note", "settings", text, "Set GERMO_URL to the site's https:// address.")
    elif not settings.proxies:
        text = "Behind a proxy, all visitors would share one address's limits."
        yield Finding("note", "settings", text, "Set GERMO_PROXIES to the number of proxies.")
    elif settings.rate_limits:
        yield Finding("ok", "settings", f"served at {settings.url}")
    if not settings.rate_limits:
        yield Finding("note", "settings", "Rates and quotas are lifted.", "Unset GERMO_RATE_LIMITS on a public site.")


def _database(services: Services) -> Iterator[Finding]:
    settings = services.settings
    with services.database() as session:
        dialect = session.connection().dialect
        drafts = session.scalar(select(func.count(Draft.id)))
        # The write is rolled back.
        session.execute(insert(OptOut).values(editor="ĉ🌱"))
        is_lax = session.scalar(select(OptOut).filter_by(editor="c🌱"))
    name = f"{dialect.name} {'.'.join(map(str, dialect.server_version_info or ()))}"
    if is_lax:
        yield Finding("fault", "database", f"{name} takes ĉ for c.", "Back up, and restore into a new database.")
    else:
        yield Finding("ok", "database", f"{name}, up to date and writable; drafts: {drafts:,}")
    has_key = settings.given_secret_key or (settings.home / SECRET_KEY_FILE).exists()
    if secret_key.has_changed(settings.secret_key() if has_key else "", services.notes):
        yield Finding("fault", "secret key", secret_key.CHANGED, secret_key.MEND)
    for allowance in (limits.WRITTEN_BYTES, limits.CACHED_BYTES):
        if (used := services.limits.share_used(allowance)) > _MOSTLY:
            text = f"Anonymous visitors have used {used:.0%} of the site's quota of {allowance.name}."
            yield Finding("note", "limits", text, "If the disk has room, raise GERMO_RATE_LIMITS.")
    if not Workshop.last_posted(services.notes, settings.home).is_staffed:
        yield Finding("note", "jobs", "No worker is running, so jobs wait.", "Run `germo serve` or `germo worker`.")


def _model(services: Services, code: str) -> Finding:
    subject = f"model {code}"
    try:
        if not (files := services.lineups.live_files(code)):
            if code in BUNDLED_LANGUAGES:
                raise InputError("The bundled model is missing.")
            return Finding("note", subject, "None is live, so pages have no sentence.", "Train one, and promote it.")
        model = load_model(files, code, "cpu")
        summaries = model.summarise(list(gather(Catalogue(services.store, None), sample_ids()).values()))
    except InputError as error:
        return Finding("fault", subject, str(error), f"Run `germo models rollback --lang {code}`, or reinstall Germo.")
    written = sum(bool(each.text) for each in summaries)
    return Finding("ok", subject, f"{model.id} gave a sentence for {written} of {len(summaries)} samples")


def _device(settings: Settings) -> Finding:
    try:
        return Finding("ok", "device", f"the site uses {choose_device(settings.device)}; {describe_devices()}")
    except InputError as error:
        return Finding("fault", "device", str(error), "Unset GERMO_DEVICE to serve on the CPU.")


def _wikis(settings: Settings) -> Iterator[Finding]:
    if not settings.contact:
        text = "Germo asks no wiki, and has only its samples and imported items."
        yield Finding("note", "wikis", text, "Set GERMO_CONTACT to your e-mail address.")
        return
    wikidata = Api(settings.wikidata_url, settings.contact)
    yield _wiki("Wikidata", "WIKIDATA_URL", wikidata, action="wbgetentities", ids="Q1", props="info")
    for code, url in settings.wikipedia_urls.items():
        subject, setting = f"Wikipedia {code}", wikipedia_setting(code)
        if url:
            yield _wiki(subject, setting, Api(url, settings.contact), action="query", meta="siteinfo")
        else:
            yield Finding("note", subject, "It is off, so nothing can be published.", f"Set GERMO_{setting}.")
    if settings.query_url:
        yield _query_service(settings)
    if not settings.oauth:
        mend = "Register an OAuth client, and set GERMO_OAUTH_CLIENT_ID and GERMO_OAUTH_CLIENT_SECRET."
        yield Finding("note", "signing in", "It is off, so editors publish by the wiki's own form.", mend)


def _wiki(subject: str, setting: str, api: Api, **question: str) -> Finding:
    try:
        api.read(**question)
    except (UnavailableError, RefusedError) as error:
        return Finding("fault", subject, f"{api.url} failed ({error}).", f"Check GERMO_{setting} and the network.")
    return Finding("ok", subject, f"{api.url} answers")


def _query_service(settings: Settings) -> Finding:
    url = settings.query_url
    try:
        ask_query_service(settings, "ASK {}", seconds=8)
    except requests.RequestException as error:
        text = f"{url} failed ({unavailable(error)}), so work is suggested from the store."
        return Finding("note", "query service", text, "Check GERMO_QUERY_URL and the network.")
    return Finding("ok", "query service", f"{url} answers")
