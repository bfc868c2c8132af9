"""How many workers, replicas and requests in a batch suit a machine."""

import os
from dataclasses import replace
from typing import NamedTuple

from coptic_serve.engine.device import gpu_count, usable_cores
from coptic_serve.options import Settings

WORKERS_VARIABLE = "COPTIC_SERVE_WORKERS"
START_FAILURE = "coptic-serve cannot start:"
# A worker costs about 300 MB, and one can keep several replicas busy.
MOST_WORKERS = 16
REQUESTS_PER_REPLICA, REQUESTS_PER_GPU = 8, 64


class Sizing(NamedTuple):
    workers: int
    replicas: int
    batch_size: int


def size(settings: Settings, cores: int, gpus: int) -> Sizing:
    """At least two workers, so that a short request need not wait for a long one."""
    if gpus and settings.device != "cpu":
        return Sizing(
            settings.workers or 2 * gpus,
            settings.replicas or 1,
            settings.batch_size or REQUESTS_PER_GPU,
        )
    slots = max(1, cores // settings.threads)
    workers = settings.workers or max(2, slots // (settings.replicas or -(-slots // MOST_WORKERS)))
    replicas = settings.replicas or max(1, slots // workers)
    return Sizing(workers, replicas, settings.batch_size or REQUESTS_PER_REPLICA * replicas)


def size_here(settings: Settings) -> Sizing:
    return size(settings, usable_cores(), gpu_count())


def worker_settings(settings: Settings, gpu: int | None) -> Settings:
    """The settings of one worker, which TorchServe has given `gpu`."""
    # Plain TorchServe starts a worker for each core, unless the archive says otherwise.
    workers = settings.workers or int(os.environ.get(WORKERS_VARIABLE) or usable_cores())
    replicas = size_here(replace(settings, workers=workers)).replicas
    return replace(settings, replicas=replicas, gpus=settings.gpus if gpu is None else (int(gpu),))
