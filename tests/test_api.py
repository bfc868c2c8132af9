"""LibreTranslate's routes, the OpenAPI document and the manual's examples."""

import json
import re
import subprocess

import jsonschema
import openapi_spec_validator
import pytest
from libretranslatepy import LibreTranslateAPI

from tests.samples import HOUSE, LIGHT, ROOT, TOO_LONG

ASK = {"source": "cop", "target": "en"}


def test_the_python_client_works_unmodified(server, translator):
    client = LibreTranslateAPI(f"{server.url}/1.0")
    assert client.translate(HOUSE, "cop", "en") == translator.translate(HOUSE).translation
    assert client.translate(TOO_LONG, "auto", "en").count("house") == 80
    assert client.detect(HOUSE) == [{"confidence": 100.0, "language": "cop"}]
    assert client.detect("Hello") == [{"confidence": 0.0, "language": "en"}]
    assert client.languages()[0] == {"code": "cop", "name": "Coptic", "targets": ["en"]}


def test_lists_and_alternatives(server):
    answer = server.send(
        ASK | {"q": [LIGHT, "", "Chapter 1"], "source": "auto", "alternatives": 2}, "translate"
    ).json
    assert answer["translatedText"][1:] == ["", "Chapter 1"]
    assert [len(others) for others in answer["alternatives"]] == [2, 0, 0]
    assert answer["translatedText"][0] not in answer["alternatives"][0]
    assert [found["language"] for found in answer["detectedLanguage"]] == ["cop"] * 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"q": ""}, "missing q"),
        ({"target": "fr"}, "fr is not supported"),
        ({"source": None}, "missing source"),
        ({"format": "html"}, "html format"),
        ({"alternatives": "x"}, "not a number"),
        ({"q": "Hello"}, "no Coptic"),
    ],
)
def test_errors_have_libretranslates_shape(server, change, cause):
    reply = server.send(ASK | {"q": LIGHT} | change, "translate")
    assert (reply.status, list(reply.json)) == (400, ["error"])
    assert cause in reply.json["error"]


def upload(name, data):
    parts = [(b'name="name"', name.encode()), (b'name="file"; filename="upload"', data)]
    return (
        b"".join(
            b"--b\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % part for part in parts
        )
        + b"--b--\r\n"
    )


def test_real_answers_fit_the_openapi_document(server):
    document = server.send(route="openapi.json").json
    openapi_spec_validator.validate(document)
    calls = [
        ("", {"text": f"1 {HOUSE} [...]", "details": True, "num_return_sequences": 2}, 200),
        ("", {"text": [LIGHT, TOO_LONG, "12"]}, 200),
        ("", {"instances": [{"data": LIGHT}], "parameters": {"num_beams": 1}}, 200),
        ("", {"text": TOO_LONG}, 422),
        ("", {"text": ""}, 400),
        ("", {"text": ["ⲁ"] * 5001}, 413),
        ("translate", ASK | {"q": [LIGHT], "source": "auto", "alternatives": 1}, 200),
        ("translate", ASK | {"q": "Hello"}, 400),
        ("detect", {"q": LIGHT}, 200),
        ("read", upload("a.txt", LIGHT.encode()), 200),
        ("read", upload("a.docx", b"PK"), 400),
        ("languages", None, 200),
        ("ready", None, 200),
    ]
    for route, body, status in calls:
        headers = {"Content-Type": "multipart/form-data; boundary=b"} if route == "read" else {}
        reply = server.send(body, route, headers)
        assert reply.status == status
        operation = document["paths"]["/predictions/coptic" + (route and f"/1.0/{route}")][
            "post" if body else "get"
        ]
        checks = [(reply.json, operation["responses"][str(status)])]
        checks += [(body, operation["requestBody"])] if isinstance(body, dict) else []
        for value, described in checks:
            schema = described["content"]["application/json"]["schema"]
            jsonschema.validate(value, schema | {"components": document["components"]})


def shape(value):
    """The keys and types of an answer, since its English may change with the model."""
    if isinstance(value, dict):
        return {
            key: item if key in ("code", "type") else shape(item) for key, item in value.items()
        }
    return [shape(item) for item in value] if isinstance(value, list) else type(value)


EXAMPLES = [
    example
    for page in ("README.md", "docs/api.md")
    for example in re.findall(
        r"```sh\n(curl [^`]*)```\s*```(\w+)\n([^`]*)```", (ROOT / page).read_text()
    )
]


@pytest.mark.parametrize(("command", "kind", "shown"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples(server, command, kind, shown, tmp_path):
    line = command.replace("localhost:8080", f"127.0.0.1:{server.port}")
    found = subprocess.run(
        ["bash", "-c", line], capture_output=True, text=True, check=True, cwd=tmp_path
    ).stdout
    assert (
        shape(json.loads(found)) == shape(json.loads(shown)) if kind == "json" else found == shown
    )


def test_the_manual_has_examples():
    assert len(EXAMPLES) >= 8
