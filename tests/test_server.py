"""The API, on the real archive under the real TorchServe."""

import base64
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode

import pytest

from benchmarks.servers import PATH, send
from tests.samples import HOUSE, LIGHT, PAIRS, TOO_LONG

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
JSON = {"Content-Type": "application/json"}


def b64(data):
    return {"b64": base64.b64encode(data).decode()}


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (HOUSE, {}),
        (b"\xef\xbb\xbf" + HOUSE.encode(), {}),
        (urlencode({"data": HOUSE, "num_beams": 5, "dialect": "sahidic"}).encode(), FORM),
        (
            f'--b\r\nContent-Disposition: form-data; name="data"; filename="a"\r\n\r\n'
            f"{HOUSE}\r\n--b--\r\n".encode(),
            {"Content-Type": "multipart/form-data; boundary=b"},
        ),
        ({"text": HOUSE}, {}),
        (json.dumps(HOUSE).encode(), {"content-type": "Application/JSON; charset=utf-8"}),
        (HOUSE, {"describe": "True"}),
    ],
    ids=["text", "bytes", "form", "upload", "object", "string", "describe"],
)
def test_each_shape_gives_the_librarys_english(server, translator, body, headers):
    reply = server.send(body, headers=headers)
    assert (reply.status, reply.headers["content-type"]) == (200, "application/json")
    assert reply.json == {"code": 200} | translator.translate(HOUSE).to_dict()


def test_too_long(server):
    reply = server.send(TOO_LONG)
    assert reply.status == 422
    assert list(reply.json.items())[:3] == [
        ("code", 422),
        ("type", "MaxTokenLengthError"),
        ("message", "Max token length exceeded"),
    ]
    assert reply.json["tokens"] > reply.json["limit"] == 512
    assert (
        server.send({"text": TOO_LONG, "overflow": "split"}).json["translation"].count("house")
        == 80
    )


def test_lists_and_instances_answer_each_text(server):
    listed = server.send({"text": [LIGHT, TOO_LONG, "", 7]})
    assert (listed.status, [p["code"] for p in listed.json["predictions"]]) == (
        200,
        [200, 422, 400, 400],
    )
    instances = [
        {"data": b64(LIGHT.encode())},
        {"data": b64(b"\xff")},
        {"data": {"b64": "!"}},
        LIGHT,
        {"text": LIGHT, "num_beams": 0},
    ]
    predictions = server.send({"instances": instances, "parameters": {"prefix": "So"}}).json[
        "predictions"
    ]
    assert [p["code"] for p in predictions] == [200, 400, 400, 200, 400]
    assert re.match("So.*light", predictions[0]["translation"])


@pytest.mark.parametrize(
    ("body", "headers", "cause"),
    [
        ("", {}, "empty"),
        (b"\xff\xfe", {"Content-Type": "text/plain"}, "not UTF-8"),
        (b'{"text": ', JSON, "Broken JSON"),
        (b'{"text": "a", "top_p": NaN}', JSON, "NaN"),
        (b'{"text": "a", "text": "b"}', JSON, "twice"),
        ({"text": "ⲁ\ud800"}, {}, "surrogate"),
        ({"text": HOUSE, "\ud800": 1}, {}, "surrogate"),
        ({"text": HOUSE, "beams": 2}, {}, "Unknown name 'beams'"),
        ({"text": HOUSE, "num_beams": 5, "top_k": 3, "do_sample": True}, {}, "num_beams"),
        (HOUSE.encode(), FORM, "Content-Type: text/plain"),
        ("peje pjoeic", {}, "font"),
    ],
)
def test_a_bad_request_names_its_cause(server, body, headers, cause):
    reply = server.send(body, headers=headers)
    assert (reply.status, reply.json["code"]) == (400, 400)
    assert cause in reply.json["message"]


def nested(depth):
    return ("[" * depth + "]" * depth).encode()


LIMITS = {
    "max_request_bytes": b" " * 4_000_001,
    "max_text_characters": {"text": "ⲁ" * 500_001},
    "max_texts": {"text": ["ⲁ"] * 5_001},
    "max_segments": {"text": "ⲁ" + "\n" * 20_001},
    "max_work": {"text": [HOUSE] * 40, "num_beams": 32, "min_new_tokens": 500},
    "max_glossary_terms": {"text": "ⲁ", "glossary": {f"ⲁ{n}": "a" for n in range(1_001)}},
    "max_json_depth": nested(17),
    "max_json_depth ": nested(100_000),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_a_limit_is_named(server, limit):
    reply = server.send(LIMITS[limit], headers=JSON)
    assert (reply.status, reply.json["limit_name"]) == (413, limit.strip())


def test_concurrent_requests_share_batches_and_keep_their_own_status(server):
    kinds = [
        (200, lambda n: f"{n} {PAIRS[n][0]}"),
        (422, lambda n: TOO_LONG),
        (400, lambda n: b"\xff"),
    ]
    with ThreadPoolExecutor(32) as pool:
        # Slow requests keep every worker busy while the others queue up.
        for n in range(len(server.workers())):
            pool.submit(server.send, {"text": [c for c, _ in PAIRS], "min_new_tokens": 40 + n})
            time.sleep(0.05)
        explanation = pool.submit(send, server.port, "/explanations/coptic", HOUSE)
        replies = list(pool.map(lambda n: server.send(kinds[n % 3][1](n)), range(24)))
    assert [reply.status for reply in replies] == [200, 422, 400] * 8
    assert [reply.json["translation"].split()[0] for reply in replies[::3]] == [
        str(n) for n in range(0, 24, 3)
    ]
    assert {reply.status for reply in replies if int(reply.headers["x-batch-size"]) > 1} == {
        200,
        400,
        422,
    }
    assert explanation.result().status == 404


def test_metrics(server):
    server.send({"text": [LIGHT, "ⲝⲯⲑ ϫϭⲍⲫ ⲅⲇⲝⲯ"]})
    server.send("")
    names = [
        "requests_total{.*status=.400",
        "tokens_total{.*side=.target",
        "batch_size_count",
        "request_seconds_count",
        "sentences_total",
        "low_confidence_total",
    ]
    for _ in range(100):
        text = send(server.port + 2, "/metrics").body.decode()
        if not (
            missing := [name for name in names if not re.search(f"coptic_{name}.*}} [1-9]", text)]
        ):
            break
        time.sleep(0.1)
    assert not missing
    assert "coptic_cache_hits_total" in text


def test_a_users_text_reaches_no_log(server):
    marker = "ⲙⲁⲣⲕⲉⲣ MARKER"
    bodies = [
        marker,
        marker * 300,
        {"text": marker, marker: 1},
        {"text": marker, "dialect": marker},
        {"text": marker + "\ud800"},
    ]
    for body in bodies:
        server.send(body)
    server.send(f'{{"{marker}'.encode(), headers=JSON)
    server.send(marker.encode() + b"\xff", headers={"Content-Type": "text/plain"})
    server.send(f"data={marker}%zz".encode(), headers=FORM)
    server.send({"q": marker, "source": marker, "target": "en"}, "translate")
    send(server.port, f"{PATH}/1.0/{quote(marker)}?q={quote(marker)}")
    send(server.port, f"/models/coptic/invoke?q={quote(marker)}%zz", marker)
    assert server.send(route="ready").status == 200
    time.sleep(0.5)
    assert "Translating on" in server.log
    assert not re.search("MARKER|ⲙⲁⲣⲕ|μαρκ", server.log)


def test_the_model_api_is_off_and_ports_are_on_loopback(server):
    assert send(server.port + 1, "/models?url=coptic.mar", b"").status == 405
    listening = [
        c.laddr.ip for p in server.family() for c in p.net_connections() if c.status == "LISTEN"
    ]
    assert len(listening) == 5
    assert all(address.endswith("127.0.0.1") for address in listening)
