"""The OpenAPI description, made from the app's routes and the game's actions."""

import inspect
import re
from importlib.metadata import version
from typing import Any

from flask import Flask
from pydantic import TypeAdapter
from werkzeug.routing import Rule

from hub.rules.actions import Actions
from hub.web.auth import COOKIE
from hub.web.description.shapes import OPERATIONS, Error, Operation

Schema = dict[str, Any]

ERRORS = {
    "400": "The request cannot be read.",
    "401": "No sign-in, or a revoked one.",
    "403": "The role may not do that.",
    "404": "There is no such thing.",
    "409": "The press was for something that has changed since.",
    "413": "The request is too large.",
    "429": "Too many requests.",
    "503": "It could not be stored, so it did not count.",
}
HEADERS = {
    "Idempotency-Key": "A retry with the same key gets the first answer, and does nothing.",
    "Pfahler-Round": "The state's `round`. In another round, the input is refused as stale.",
    "Pfahler-Age": "How many seconds ago a player did this, if the phone was out of reach.",
}
CODE = {
    "description": "Printed codes that a player has scanned. They are checked, and not stored.",
    "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}],
}
_VARIABLE = re.compile(r"<(?:(\w+)(?:\(.*?\))?:)?(\w+)>")


def describe(app: Flask, actions: Actions) -> Schema:
    """Return the OpenAPI 3.1 document of `/healthz` and of every route under `/api`."""
    schemas: dict[str, Schema] = {}
    paths: dict[str, Schema] = {}
    for rule in sorted(app.url_map.iter_rules(), key=str):
        if rule.rule.startswith(("/api/", "/healthz")):
            path = _VARIABLE.sub(r"{\2}", rule.rule)
            for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
                about = inspect.getdoc(app.view_functions[rule.endpoint]) or ""
                known = OPERATIONS.get(f"{method} {path}") or Operation(
                    about.partition("\n")[0], dict[str, Any]
                )
                paths.setdefault(path, {})[method.lower()] = _operation(rule, method, known, schemas)
    posting = paths["/api/actions"]["post"]
    posting["requestBody"] = {"required": True, **_json(_inputs(actions, schemas))}
    posting["parameters"] = [
        {"name": name, "in": "header", "description": about, "schema": {"type": "string"}}
        for name, about in HEADERS.items()
    ]
    health, stream = paths["/healthz"]["get"], paths["/api/stream"]["get"]["responses"]["200"]
    health |= {"security": [], "responses": dict.fromkeys(("200", "503"), health["responses"]["200"])}
    stream["content"] = {"text/event-stream": {"schema": {"type": "string"}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Pfahler", "version": version("pfahler")},
        "security": [{"token": []}, {"cookie": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE},
            },
        },
    }


def _operation(rule: Rule, method: str, known: Operation, schemas: dict[str, Schema]) -> Schema:
    whole_number = {"type": "integer", "minimum": 0}
    parameters = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": whole_number if kind == "int" else {"type": "string"},
        }
        for kind, name in _VARIABLE.findall(rule.rule)
    ]
    parameters += [{"name": name, "in": "query", "schema": whole_number} for name in known.query]
    error = _json(_schema(Error, schemas))
    operation = {
        "operationId": f"{method.lower()}_{rule.endpoint.replace('.', '_')}",
        "summary": known.summary,
        "parameters": parameters,
        "responses": {
            "200": {"description": known.summary, **_json(_schema(known.gives, schemas))},
            **{status: {"description": about, **error} for status, about in ERRORS.items()},
        },
    }
    if known.takes:
        operation["requestBody"] = {"required": True, **_json(_schema(known.takes, schemas))}
    return operation


def _inputs(actions: Actions, schemas: dict[str, Schema]) -> Schema:
    names = {name: f"Do{name.title().replace('_', '')}" for name in actions}
    for name, action in actions.items():
        schema = _hoisted(action.json_schema(), schemas)
        schema["properties"] = {"code": CODE, **schema["properties"], "do": {"const": name}}
        schemas[names[name]] = schema
    references = {name: f"#/components/schemas/{title}" for name, title in names.items()}
    return {
        "oneOf": [{"$ref": reference} for reference in references.values()],
        "discriminator": {"propertyName": "do", "mapping": references},
    }


def _schema(shape: Any, schemas: dict[str, Schema]) -> Schema:
    schema = _hoisted(TypeAdapter(shape).json_schema(), schemas)
    if "title" not in schema:
        return schema
    schemas[schema["title"]] = schema
    return {"$ref": f"#/components/schemas/{schema['title']}"}


def _hoisted(schema: Schema, schemas: dict[str, Schema]) -> Schema:
    """Move a schema's own definitions to the document's."""
    moved: Schema = _repointed(schema)
    schemas.update(moved.pop("$defs", {}))
    return moved


def _repointed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _repointed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_repointed(inner) for inner in value]
    return value.replace("#/$defs/", "#/components/schemas/") if isinstance(value, str) else value


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}
