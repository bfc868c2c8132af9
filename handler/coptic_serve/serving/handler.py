"""The TorchServe handler. It adapts `Service` to TorchServe, and holds no logic of its own."""

import gc
import json
import logging
import os
import time
from pathlib import Path
from typing import Any

from ts.torch_handler.base_handler import BaseHandler

from coptic_serve.deploy.drain import Drain
from coptic_serve.deploy.sizing import START_FAILURE, worker_settings
from coptic_serve.errors import CopticServeError
from coptic_serve.serving.messages import Answer, Request
from coptic_serve.serving.metrics import Metrics
from coptic_serve.serving.service import PROBE, Exchange, Service
from coptic_serve.settings import SETTINGS_FILE, read_settings
from coptic_serve.translator import Translator

log = logging.getLogger(__name__)


def _as_bytes(value: Any) -> bytes:
    """TorchServe decodes bodies itself only if the handler was loaded some other way."""
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    return (value if isinstance(value, str) else json.dumps(value)).encode(errors="surrogatepass")


class CopticHandler(BaseHandler):  # type: ignore[misc]
    def initialize(self, context: Any) -> None:
        # Bodies then arrive as bytes, so that a bad one gets our message and stays out of the log.
        os.environ["TS_DECODE_INPUT_REQUEST"] = "false"
        self.context = context
        folder = Path(context.system_properties["model_dir"])
        try:
            settings = worker_settings(
                read_settings(folder / SETTINGS_FILE), context.system_properties.get("gpu_id")
            )
            translator = Translator(
                folder / settings.model if settings.model else None, settings=settings
            )
            translator.translate(PROBE)
        except CopticServeError as error:
            log.error("%s %s", START_FAILURE, error)
            raise
        self.service = Service(
            translator, context.model_name, context.manifest["model"].get("modelVersion", "1.0")
        )
        self._metrics = Metrics(context.metrics, context.model_name)
        self._drain = Drain.of_this_worker()
        # TorchServe logs two lines for every batch.
        logging.getLogger().setLevel(logging.WARNING)
        logging.getLogger("ts.metrics").setLevel(logging.INFO)
        # torch brings a great many objects, which every full collection would otherwise visit.
        gc.freeze()
        self.initialized = True

    def handle(self, data: list[dict[str, Any]], context: Any) -> list[bytes]:
        """Replaces `BaseHandler.handle`, which lets a batch's first request set the mode for all."""
        self.context = context
        started = time.monotonic()
        exchanges: list[Exchange] = []
        with self._drain.working() as open_for_work:
            if open_for_work:
                exchanges = self.inference(self.preprocess(data))
                bodies = self.postprocess(exchanges)
            else:
                bodies = self._send(
                    self.service.refuse(self._requests(data), "The server is stopping. Try again.")
                )
        self._metrics.record(exchanges, self._answers, time.monotonic() - started)
        return bodies

    def preprocess(self, data: list[dict[str, Any]]) -> list[Exchange]:
        """Decode, normalize, transliterate, tokenize and check the length of each request."""
        return self.service.prepare(self._requests(data))

    def inference(self, data: list[Exchange], *_: Any, **__: Any) -> list[Exchange]:
        self.service.start(data)
        return data

    def postprocess(self, data: list[Exchange]) -> list[bytes]:
        return self._send(self.service.finish(data))

    def _requests(self, data: list[dict[str, Any]]) -> list[Request]:
        limits = self.service.translator.settings.limits
        return [
            Request(
                {name: _as_bytes(value) for name, value in parts.items()},
                self.context.get_all_request_header(index),
                limits,
            )
            for index, parts in enumerate(data)
        ]

    def _send(self, answers: list[Answer]) -> list[bytes]:
        self._answers = answers
        common = {"x-batch-size": str(len(answers)), "x-content-type-options": "nosniff"}
        for index, answer in enumerate(answers):
            self.context.set_response_status(answer.status, "", index)
            self.context.set_response_content_type(index, answer.media_type)
            for name, value in (common | dict(answer.headers)).items():
                self.context.set_response_header(index, name, value)
        return [answer.body for answer in answers]
