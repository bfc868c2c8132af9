"""Choose a device and a precision, and load the model there."""

import logging
import math
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import ctranslate2

from coptic_serve.engine.folder import ModelFolder
from coptic_serve.errors import SetupError
from coptic_serve.options import Device, Settings

log = logging.getLogger(__name__)

# The first that the device supports. float16 spares a GPU the work of quantizing each product.
PREFERRED = {"cpu": ("int8", "float32"), "cuda": ("float16", "int8_float16", "float32")}


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may use, within a container's CPU quota."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # no such file, or no quota ("max")
            quota, period = map(
                int, " ".join((cgroup / name).read_text() for name in files).split()
            )
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores


def gpu_count() -> int:
    return int(ctranslate2.get_cuda_device_count())


def _preload_cublas() -> None:
    """pip puts the `gpu` extra's libraries where the system's loader does not look."""
    import ctypes

    for folder in sys.path:
        for name in ("libcublasLt.so.12", "libcublas.so.12"):
            if (library := Path(folder, "nvidia", "cublas", "lib", name)).exists():
                ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)


def _compute_type(settings: Settings, device: Device) -> str:
    named = settings.compute_type
    wanted = named.get(device, "auto") if isinstance(named, dict) else named
    supported = ctranslate2.get_supported_compute_types(
        device, settings.gpus[0] * (device == "cuda")
    )
    if wanted == "auto":
        return next(name for name in PREFERRED[device] if name in supported)
    if wanted not in supported:
        raise SetupError(
            f"compute_type {wanted} does not run on this {device}. It has: {', '.join(sorted(supported))}."
        )
    return wanted


def _load(folder: ModelFolder, settings: Settings, device: Device) -> Any:
    on_gpu = device == "cuda"
    return ctranslate2.Translator(
        str(folder.path),
        device,
        device_index=list(settings.gpus) if on_gpu else 0,
        compute_type=_compute_type(settings, device),
        inter_threads=settings.replicas
        or (1 if on_gpu else max(1, usable_cores() // settings.threads)),
        intra_threads=settings.threads,
        max_queued_batches=-1,
    )


def _load_on_gpu(folder: ModelFolder, settings: Settings) -> Any:
    count = gpu_count()
    if not count:
        raise RuntimeError("CTranslate2 sees no GPU")
    if not all(0 <= index < count for index in settings.gpus):
        raise RuntimeError(f"gpus is {list(settings.gpus)}, but CTranslate2 sees {count}")
    _preload_cublas()
    model = _load(folder, settings, "cuda")
    # A missing library shows only in the first matrix product.
    model.translate_batch([folder.probe], max_decoding_length=2)
    return model


def load_model(folder: ModelFolder, settings: Settings) -> Any:
    """A `ctranslate2.Translator` on the device that the settings ask for."""
    model, reason = None, f"device is {settings.device}"
    if settings.device != "cpu":
        try:
            model = _load_on_gpu(folder, settings)
        except (RuntimeError, OSError, ValueError) as error:
            reason = f"{error}" + ("; install the 'gpu' extra" if "libcublas" in str(error) else "")
            if settings.device == "cuda":
                raise SetupError(f"device is cuda, but no GPU works: {reason}") from None
    try:
        model = model or _load(folder, settings, "cpu")
    except (RuntimeError, ValueError, MemoryError) as error:
        raise SetupError(f"{folder.path / 'model.bin'}: {error}") from None
    log.info(
        "Translating on %s in %s, replicas: %d (%s)",
        model.device,
        model.compute_type,
        model.num_translators,
        reason,
    )
    return model
