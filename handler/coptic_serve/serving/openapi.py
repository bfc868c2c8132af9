"""The OpenAPI document, generated from the types of options and answers."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from coptic_serve import __version__
from coptic_serve.options import Options
from coptic_serve.results import Translation
from coptic_serve.serving.files import WriteRequest
from coptic_serve.serving.libretranslate import MOST_ALTERNATIVES
from coptic_serve.serving.messages import JSON, Answer

Schema = dict[str, Any]
STRING, NUMBER, BINARY = (
    {"type": "string"},
    {"type": "number"},
    {"type": "string", "format": "binary"},
)
FORM = "application/x-www-form-urlencoded"


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _one_or_list(schema: Schema) -> Schema:
    return {"anyOf": [schema, _list(schema)]}


def _object(required: Schema, optional: Schema | None = None, closed: bool = True) -> Schema:
    properties = required | (optional or {})
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": not closed,
    }


def _schemas() -> Schema:
    adapters: list[Any] = [
        (kind, "validation", TypeAdapter(kind)) for kind in (Options, Translation, WriteRequest)
    ]
    schemas: Schema = TypeAdapter.json_schemas(
        adapters, ref_template="#/components/schemas/{model}"
    )[1]["$defs"]
    options, answer = schemas["Options"]["properties"], schemas.pop("Translation")["properties"]
    always = {
        name: answer.pop(name) for name in ("translation", "dialect", "truncated", "warnings")
    }
    detected = _object({"confidence": NUMBER, "language": STRING})
    return schemas | {
        "Texts": _object({"text": _one_or_list(STRING)}, options),
        "Instances": _object(
            {"instances": _list({"type": ["string", "object"]})},
            {"parameters": _ref("Options")} | options,
        ),
        "Translation": _object({"code": {"const": 200}} | always, answer),
        "Error": _object(
            {"code": {"type": "integer"}, "type": STRING, "message": STRING},
            {"tokens": {"type": "integer"}, "limit": NUMBER, "limit_name": STRING, "hint": STRING},
        ),
        "Predictions": _object(
            {"predictions": _list({"oneOf": [_ref("Translation"), _ref("Error")]})}
        ),
        "Units": _object(
            {
                "units": _list(_object(dict.fromkeys(("id", "text", "original"), STRING))),
                "running": {"type": "boolean"},
            }
        ),
        "LibreRequest": _object(
            {
                "q": _one_or_list(STRING),
                "source": {"enum": ["cop", "auto"]},
                "target": {"enum": ["en"]},
            },
            {
                "format": {"enum": ["text"]},
                "alternatives": {"type": "integer", "maximum": MOST_ALTERNATIVES},
                "api_key": STRING,
            },
            closed=False,
        ),
        "LibreTranslation": _object(
            {"translatedText": _one_or_list(STRING)},
            {
                "detectedLanguage": _one_or_list(detected),
                "alternatives": _list(_one_or_list(STRING)),
            },
        ),
        "LibreDetections": _list(detected),
        "LibreLanguages": _list(
            _object({"code": STRING, "name": STRING, "targets": _list(STRING)})
        ),
        "LibreError": _object({"error": STRING}),
    }


def _content(bodies: dict[str, Schema]) -> Schema:
    return {"content": {media_type: {"schema": schema} for media_type, schema in bodies.items()}}


def _operation(
    summary: str, takes: dict[str, Schema], gives: dict[str, Schema], error: str = "Error"
) -> Schema:
    failure = _content({JSON: _ref(error)})
    responses = {"200": {"description": "Done."} | _content(gives)}
    if takes:
        responses["400"] = {
            "description": "The request cannot be read, or has a bad option."
        } | failure
        responses["413"] = {
            "description": "The request is over the limit that the message names."
        } | failure
    responses["503"] = {"description": "The server is busy or stopping. Try again."}
    return {"summary": summary, "responses": responses} | (
        {"requestBody": {"required": True} | _content(takes)} if takes else {}
    )


def _libre(summary: str, takes: Schema, gives: str) -> Schema:
    return {
        "post": _operation(
            summary, dict.fromkeys((JSON, FORM), takes), {JSON: _ref(gives)}, "LibreError"
        )
    }


@cache
def openapi(root: str, prefix: str) -> Answer:
    takes: dict[str, Schema] = {
        JSON: {"anyOf": [_ref("Texts"), _ref("Instances")]},
        "text/plain": STRING,
        FORM: _object({"data": STRING}, closed=False),
    }
    predict = _operation(
        "Translate Coptic to English",
        takes,
        {JSON: {"oneOf": [_ref("Translation"), _ref("Predictions")]}},
    )
    predict["responses"]["422"] = {
        "description": "The text is over the model's token limit."
    } | _content({JSON: _ref("Error")})
    upload = _object({"file": BINARY, "name": STRING}, {"encoding": STRING, "column": STRING})
    paths = {
        root: {"post": predict, "get": _operation("The web page", {}, {"text/html": STRING})},
        prefix + "translate": _libre(
            "Translate, as LibreTranslate does", _ref("LibreRequest"), "LibreTranslation"
        ),
        prefix + "detect": _libre(
            "Is it Coptic?", _object({"q": _one_or_list(STRING)}, closed=False), "LibreDetections"
        ),
        prefix + "languages": {
            "get": _operation("The one language pair", {}, {JSON: _ref("LibreLanguages")})
        },
        prefix + "read": {
            "post": _operation(
                "Read a file's text", {"multipart/form-data": upload}, {JSON: _ref("Units")}
            )
        },
        prefix + "write": {
            "post": _operation(
                "Write rows as a file", {JSON: _ref("WriteRequest")}, {"*/*": BINARY}
            )
        },
        prefix + "ready": {
            "get": _operation("Readiness, by a real translation", {}, {JSON: _ref("Translation")})
        },
        prefix + "openapi.json": {
            "get": _operation("This document", {}, {JSON: {"type": "object"}})
        },
    }
    info = {"title": "coptic-serve", "version": __version__}
    return Answer.of(
        {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": _schemas()}}
    )
