"""The main route: a text, a list of texts, or Vertex AI's instances."""

import base64
import json
from dataclasses import fields
from typing import Any

from coptic_serve.errors import CopticServeError, InputError
from coptic_serve.options import Options
from coptic_serve.planning import Plan
from coptic_serve.serving.admission import Item, admit
from coptic_serve.serving.messages import Answer, Request, Task, decode, parse_json
from coptic_serve.translator import Future, Translator

TEXT_FIELDS = ("text", "data", "body")
LOST_TEXT = (
    "No text arrived. TorchServe reads a body without a content type, as `curl -d` sends it, as a "
    "form, and loses the text. Send the header 'Content-Type: text/plain', or a form field 'data'."
)
_STRING_OPTIONS = {field.name for field in fields(Options) if isinstance(field.default, str)}


def _text(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() == {"b64"}:
        try:
            data = base64.b64decode("".join(value["b64"].split()), validate=True)
        except (ValueError, AttributeError):
            raise InputError("b64 is not valid base64.") from None
        return decode(data, "The text in b64")
    return value


def _split(values: dict[str, Any], missing: str) -> tuple[Any, dict[str, Any]]:
    names = [name for name in TEXT_FIELDS if name in values]
    if len(names) != 1:
        raise InputError(f"Give one of {' and '.join(names)}, not both." if names else missing)
    return _text(values[names[0]]), {
        name: value for name, value in values.items() if name != names[0]
    }


def _form_options(values: dict[str, str], request: Request) -> dict[str, Any]:
    """A form has only strings, so numbers, lists and the like are written as JSON."""
    options: dict[str, Any] = dict(values)
    for name in values.keys() - _STRING_OPTIONS:
        try:
            options[name] = parse_json(values[name], request.limits)
        except InputError:
            continue  # as a string, it gets its option's own message
    return options


def _instances(body: dict[str, Any]) -> list[Item]:
    instances, parameters = body["instances"], body.get("parameters", {})
    if not isinstance(instances, list) or not isinstance(parameters, dict):
        raise InputError("instances must be a list, and parameters an object.")
    shared = {k: v for k, v in body.items() if k not in ("instances", "parameters")} | parameters
    option_sets = {"{}": shared}
    items: list[Item] = []
    for instance in instances:
        try:
            plain = not isinstance(instance, dict) or "b64" in instance
            text, own = (
                (_text(instance), {})
                if plain
                else _split(instance, "An instance needs 'data' or 'text'.")
            )
            if (key := json.dumps(own)) not in option_sets:
                option_sets[key] = shared | own
            items.append((text, option_sets[key]))
        except InputError as error:
            items.append(error)
    return items


def _read(request: Request) -> tuple[list[Item], bool]:
    """The request's texts, and whether it sent them as a list."""
    if request.is_form:
        text, values = _split(request.form(), LOST_TEXT)
        return [(text, _form_options(values, request))], False
    if not request.is_json:
        # Query parameters reach the handler on some of TorchServe's paths.
        query = (
            {
                name: value
                for name, value in request.form().items()
                if name not in ("body", "model_name")
            }
            if len(request.parts) > 1
            else {}
        )
        return [(request.text(), _form_options(query, request))], False
    body = request.json()
    if isinstance(body, dict) and "instances" in body:
        return _instances(body), True
    text, options = _split(body, "The JSON needs 'text'.") if isinstance(body, dict) else (body, {})
    return [(one, options) for one in (text if isinstance(text, list) else [text])], isinstance(
        text, list
    )


def _prediction(plan: Plan | CopticServeError, future: Future) -> dict[str, Any]:
    try:
        return {"code": 200} | future.result().to_dict(
            isinstance(plan, Plan) and plan.options.details
        )
    except CopticServeError as error:
        if error.code >= 500:
            raise
        return error.to_dict()


def predict(request: Request, translator: Translator) -> Task:
    items, listed = _read(request)
    if not items:
        raise InputError("The list of texts is empty.")
    plans = admit(translator, items)

    def answer(futures: list[Future]) -> Answer:
        predictions = list(map(_prediction, plans, futures))
        return (
            Answer.of({"predictions": predictions})
            if listed
            else Answer.of(predictions[0], predictions[0]["code"])
        )

    return Task(plans, answer)
