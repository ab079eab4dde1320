"""The API's OpenAPI description, drawn from its routes and from the types that they decode and encode."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from flask import Response, current_app

from generator.languages import language_codes
from webapp.responses import Refusal, as_json

_View = TypeVar("_View", bound=Callable[..., Any])
_REFERENCE = "#/components/schemas/{name}"
_PUBLIC_NAMES = {"code": "lang", "typed": "item", "draft_id": "draft"}
_PLACES: dict[str, dict[str, bool]] = {"path": {"required": True}, "query": {"allowEmptyValue": True}, "header": {}}
_SECURITY = {
    "session": {"type": "apiKey", "in": "header", "name": "X-CSRFToken", "description": "With the session's cookie."},
    "researcher": {"type": "http", "scheme": "bearer"},
}


@dataclass(frozen=True)
class _Operation:
    # A type for JSON, or else the media types.
    answer: type | tuple[str, ...]
    status: int = 200
    body: type | None = None
    query: Mapping[str, Any] = field(default_factory=dict)
    needs_role: bool = False


_operations: dict[Callable[..., Any], _Operation] = {}


def operation(answer: type | tuple[str, ...], **more: Any) -> Callable[[_View], _View]:
    """Describes a view of the API. Its docstring is the summary."""

    def describe(view: _View) -> _View:
        _operations[view] = _Operation(answer, **more)
        return view

    return describe


def description() -> Response:
    paths: dict[str, dict[str, object]] = {}
    schemas: dict[str, object] = {}

    def schema(kind: Any) -> dict[str, object]:
        (own,), named = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
        schemas.update(named)
        return own

    for rule in current_app.url_map.iter_rules():
        view = current_app.view_functions[rule.endpoint]
        if view in _operations and is_api(rule.rule):
            (method,) = (rule.methods or set()) - {"HEAD", "OPTIONS"}
            path = re.sub(r"<(\w+)>", lambda match: f"{{{_PUBLIC_NAMES[match[1]]}}}", rule.rule)
            about = {"operationId": view.__name__, "summary": view.__doc__}
            paths.setdefault(path, {})[method.lower()] = about | _described(_operations[view], path, schema)
    info = {"title": "Germo", "version": version("germo")}
    components = {"schemas": schemas, "securitySchemes": _SECURITY}
    return as_json({"openapi": "3.1.0", "info": info, "paths": paths, "components": components})


def is_api(path: str) -> bool:
    return path.startswith(("/api/", "/healthz"))


def _described(own: _Operation, path: str, schema: Callable[[Any], dict[str, object]]) -> dict[str, object]:
    def content(kind: type | tuple[str, ...]) -> dict[str, object]:
        if isinstance(kind, tuple):
            return {media_type: {} for media_type in kind}
        return {"application/json": {"schema": schema(kind)}}

    in_path = {
        "lang": Literal[tuple(language_codes())],
        "item": Annotated[str, msgspec.Meta(pattern="^Q[1-9][0-9]{0,17}$", examples=["Q615"])],
        "draft": str,
    }
    places = {
        "path": {name: kind for name, kind in in_path.items() if f"{{{name}}}" in path},
        "query": own.query,
        "header": {"Idempotency-Key": str} if own.body else {},
    }
    described: dict[str, object] = {
        "parameters": [
            {"name": name, "in": place, "schema": schema(kind)} | _PLACES[place]
            for place, parameters in places.items()
            for name, kind in parameters.items()
        ],
        "responses": {
            str(own.status): {"description": HTTPStatus(own.status).phrase, "content": content(own.answer)},
            "4XX": {"description": "Refused. A 429 has Retry-After.", "content": content(Refusal)},
            "503": {"description": "The database or a wiki does not answer.", "content": content(Refusal)},
        },
    }
    if own.body:
        described |= {"requestBody": {"required": True, "content": content(own.body)}, "security": [{"session": []}]}
    return described | ({"security": [{"researcher": []}]} if own.needs_role else {})
