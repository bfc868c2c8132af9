"""Limits that are quickest to reach with settings of their own."""

import json

from coptic_serve import Translator
from coptic_serve.serving.messages import Request
from coptic_serve.serving.service import Service
from tests.samples import HOUSE, LIGHT, PAIRS


def answers(limits, *bodies):
    service = Service(Translator(device="cpu", limits=limits))
    headers = {"Content-Type": "application/json"}
    exchanges = service.prepare(
        [
            Request({"body": json.dumps(b).encode()}, headers, service.translator.settings.limits)
            for b in bodies
        ]
    )
    service.start(exchanges)
    return [
        (answer.status, json.loads(answer.body).get("limit_name"))
        for answer in service.finish(exchanges)
    ]


def test_an_answer_cannot_outgrow_its_limit():
    assert answers({"max_answer_bytes": 1000}, [HOUSE] * 20, LIGHT) == [
        (413, "max_answer_bytes"),
        (200, None),
    ]


def test_a_request_cannot_outlast_its_time():
    slow = {"text": [coptic for coptic, _ in PAIRS], "min_new_tokens": 200}
    assert answers({"max_seconds": 0.2}, slow) == [(413, "max_seconds")]


def test_large_requests_in_one_batch_share_the_work_limit():
    large = {"text": [HOUSE] * 300}
    assert answers({"max_work": 25_000}, large, large, LIGHT) == [
        (200, None),
        (503, None),
        (200, None),
    ]
