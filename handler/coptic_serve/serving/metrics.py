"""Prometheus counters. TorchServe reads each from a log line, so they are sent once a second."""

import threading
import time
from collections import Counter
from typing import Any

from ts.metrics.metric_type_enum import MetricTypes

from coptic_serve.serving.messages import Answer
from coptic_serve.serving.service import Exchange

SECONDS_BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120)
BATCH_BUCKETS = (1, 2, 4, 8, 16, 32, 64)


class Metrics:
    def __init__(self, cache: Any, model_name: str) -> None:
        self._cache, self._model_name = cache, model_name
        self._counts: Counter[tuple[str, ...]] = (
            Counter()
        )  # by name, and a label and its value if any
        self._known: dict[str, Any] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._send_forever, daemon=True).start()

    def record(self, exchanges: list[Exchange], answers: list[Answer], seconds: float) -> None:
        with self._lock:
            counts = self._counts
            counts.update(("requests_total", "status", str(answer.status)) for answer in answers)
            self._observe("batch_size", BATCH_BUCKETS, len(answers), 1)
            self._observe("request_seconds", SECONDS_BUCKETS, seconds, len(answers))
            for future in (
                future for exchange in exchanges for future in exchange.futures if future.answered
            ):
                counts["low_confidence_total",] += future.answered.confidence == "low"  # type: ignore[union-attr]
                for pending in future.pendings:
                    counts["sentences_total",] += 1
                    counts["cache_hits_total",] += pending.cached
                    counts["tokens_total", "side", "source"] += len(pending.job.source)
                    counts["tokens_total", "side", "target"] += pending.result()[0].length

    def _observe(self, name: str, buckets: tuple[float, ...], value: float, times: int) -> None:
        for bound in buckets:
            self._counts[f"{name}_bucket", "le", str(bound)] += times * (value <= bound)
        self._counts[f"{name}_bucket", "le", "+Inf"] += times
        self._counts[f"{name}_sum",] += value * times  # type: ignore[assignment]
        self._counts[f"{name}_count",] += times

    def _send_forever(self) -> None:
        while True:
            time.sleep(1)
            with self._lock:
                counts, self._counts = self._counts, Counter()
            for (name, *label), value in counts.items():
                if name not in self._known:
                    self._known[name] = self._cache.add_metric_to_cache(
                        f"coptic_{name}", "Count", ["ModelName", *label[:1]], MetricTypes.COUNTER
                    )
                self._known[name].add_or_update(round(value, 4), [self._model_name, *label[1:]])
