"""Answer a batch of requests, each by its route and whatever its neighbours do."""

import logging
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from coptic_serve.errors import BusyError, CopticServeError, LimitError, NotFoundError
from coptic_serve.serving import files, libretranslate, page
from coptic_serve.serving.messages import Answer, Request, Task
from coptic_serve.serving.openapi import openapi
from coptic_serve.serving.predict import predict
from coptic_serve.translator import Future, Translator

log = logging.getLogger(__name__)

PROBE = "ⲡⲉϫⲉ ⲡϫⲟⲉⲓⲥ ⲛⲁϥ"
LIBRETRANSLATE = ("translate", "detect", "languages")
# Requests up to this much work share engine calls, and go before larger ones.
LIGHT_WORK = 10_000


@dataclass(slots=True)
class Exchange:
    """A request on its way to an answer."""

    request: Request
    task: Task | None = None
    futures: list[Future] = field(default_factory=list)
    answer: Answer | None = None


class Service:
    def __init__(self, translator: Translator, name: str = "coptic", version: str = "1.0") -> None:
        self.translator, self._limits = translator, translator.settings.limits
        root = f"/predictions/{name}"
        self._prefix = f"{root}/{version}/"
        self._routes: dict[str, Callable[[Request, Translator], Task | Answer]] = {
            "": self._root,
            "translate": libretranslate.translate,
            "detect": libretranslate.detect,
            "languages": libretranslate.languages,
            "read": files.read,
            "write": files.write,
            "ready": self._ready,
            "openapi.json": lambda *_: openapi(root, self._prefix),
        }
        self._deadline = 0.0

    def _root(self, request: Request, translator: Translator) -> Task | Answer:
        # The handler is not told the method, but a browser's GET has no body and no content type.
        fetched = not request.media_type and not any(request.parts.values())
        if fetched and "text/html" in request.headers.get("accept", ""):
            return page.page(self._prefix)
        return predict(request, translator)

    def _ready(self, _: Request, translator: Translator) -> Task:
        options = {"do_sample": False, "num_beams": 1, "num_return_sequences": 1}
        plan = translator.planner(options).plan(PROBE)
        plan.sentences[0].job = plan.sentences[0].job._replace(fresh=True)
        return Task(
            [plan], lambda futures: Answer.of({"code": 200} | futures[0].result().to_dict())
        )

    def _route(self, request: Request) -> Task | Answer:
        request.check_size()
        if request.headers.get("explain") == "True":
            raise NotFoundError("This model gives no explanations. Use /predictions.")
        if request.path.startswith("web/"):
            return page.asset(request.path.removeprefix("web/"))
        if request.path not in self._routes:
            raise NotFoundError(
                f"No such route. The routes are: {', '.join(filter(None, self._routes))}."
            )
        return self._routes[request.path](request, self.translator)

    def _failure(self, request: Request, error: Exception) -> Answer:
        if not isinstance(error, CopticServeError):
            # The message may quote the user's text, so only the type and the place are logged.
            log.error(
                "%s in:\n%s",
                type(error).__name__,
                "".join(traceback.format_tb(error.__traceback__)),
            )
            error = CopticServeError("The server failed on this request.")
            error.code = 500
        if request.path in LIBRETRANSLATE:
            return libretranslate.error_answer(error)
        return Answer.of(error.to_dict(), error.code)

    def refuse(self, requests: list[Request], reason: str) -> list[Answer]:
        return [self._failure(request, BusyError(reason)) for request in requests]

    def prepare(self, requests: list[Request]) -> list[Exchange]:
        self._deadline = time.monotonic() + self._limits.max_seconds
        exchanges = [Exchange(request) for request in requests]
        for exchange in exchanges:
            try:
                if time.monotonic() > self._deadline:
                    raise BusyError("The server is busy with large requests. Try again.")
                outcome = self._route(exchange.request)
            except Exception as error:
                outcome = self._failure(exchange.request, error)
            exchange.task, exchange.answer = (
                (outcome, None) if isinstance(outcome, Task) else (None, outcome)
            )
        return exchanges

    def start(self, exchanges: list[Exchange]) -> None:
        tasks = sorted(
            ((e.task.work, e, e.task) for e in exchanges if e.task), key=lambda found: found[0]
        )
        light = [found for found in tasks if found[0] <= LIGHT_WORK]
        room = self._limits.max_work
        for group in (light, *([found] for found in tasks[len(light) :])):
            room -= sum(work for work, _, _ in group) * (group is not light)
            try:
                if room < 0:
                    raise BusyError("The server is busy with large requests. Try again.")
                futures = iter(
                    self.translator.start(
                        [p for _, _, task in group for p in task.plans], self._deadline
                    )
                )
                for _, exchange, task in group:
                    exchange.futures = list(islice(futures, len(task.plans)))
            except Exception as error:
                for _, exchange, _ in group:
                    exchange.answer = self._failure(exchange.request, error)

    def finish(self, exchanges: list[Exchange]) -> list[Answer]:
        alone = sum(exchange.task is not None for exchange in exchanges) == 1
        return [self._answer(exchange, alone) for exchange in exchanges]

    def _answer(self, exchange: Exchange, alone: bool) -> Answer:
        try:
            answer = exchange.answer or exchange.task.answer(exchange.futures)  # type: ignore[union-attr]
            LimitError.check(
                "max_answer_bytes",
                len(answer.body),
                self._limits.max_answer_bytes,
                "bytes of answer",
            )
        except BusyError as error:
            # A request that had all the time to itself would fail again.
            late = LimitError.over("max_seconds", "more", self._limits.max_seconds, "seconds")
            return self._failure(exchange.request, late if alone else error)
        except Exception as error:
            return self._failure(exchange.request, error)
        return answer
