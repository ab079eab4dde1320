"""JSON in and out."""

from typing import TypeVar

import msgspec
from flask import Response, request
from werkzeug.exceptions import BadRequest

from generator.errors import UNDECODABLE

_Body = TypeVar("_Body")


class Refusal(msgspec.Struct, omit_defaults=True):
    error: str
    # With a 409, the draft's last revision.
    revision: int | None = None


def as_json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, mimetype="application/json")


def json_body(shape: type[_Body]) -> _Body:
    data = request.get_data()
    # A chunked body is silently cut off at the limit. Reading on is what refuses it.
    request.stream.read(1)
    try:
        return msgspec.json.decode(data, type=shape)
    except UNDECODABLE as error:
        raise BadRequest(f"The request's JSON is not usable: {error}.") from error
