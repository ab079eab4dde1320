"""What programs ask of any site."""

import msgspec
from flask import Response
from sqlalchemy import select
from werkzeug.exceptions import ServiceUnavailable

from generator.languages import language_codes
from webapp.openapi import operation
from webapp.responses import as_json
from webapp.services import services
from webapp.tables import Draft


class Health(msgspec.Struct):
    models: dict[str, str]


@operation(Health)
def healthz() -> Response:
    """Check that the database and the models answer."""
    with services().database() as session:
        session.execute(select(Draft.id).limit(1))
    if any(map(services().generators.is_broken, language_codes())):
        raise ServiceUnavailable("A model cannot be loaded. The log says why.")
    return as_json(Health({code: services().generators[code].id for code in language_codes()}))


def robots() -> Response:
    """A crawler would have Germo fetch all of Wikidata, and publish sentences that nobody checked."""
    return Response("User-agent: *\nAllow: /$\nDisallow: /\n", mimetype="text/plain")
