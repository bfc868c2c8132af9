"""What the speed benchmark compares, each able to translate a list of texts and say how fast."""

import json
import statistics
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil

from benchmarks.load import load
from benchmarks.servers import COMMAND, PATH, all_ready, free_ports, workers
from coptic_serve.deploy.torchserve import TorchServe
from coptic_serve.engine.device import usable_cores
from coptic_serve.options import Options
from coptic_serve.translator import Translator

Choice = TypeVar("Choice")


class Run(NamedTuple):
    rate: float  # sentences a second
    latency: float | None  # median, in milliseconds
    megabytes: float | None
    english: list[str]


def fastest(choices: Sequence[Choice], speed: Callable[[Choice], float]) -> Choice:
    """By the median of three turns, since a rival set up on one noisy trial would flatter us."""
    if len(choices) == 1:
        return choices[0]
    turns = [[speed(choice) for choice in choices] for _ in range(3)]
    medians = [statistics.median(speeds) for speeds in zip(*turns, strict=True)]
    return choices[medians.index(max(medians))]


def peak_megabytes(process: psutil.Process) -> float:
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


@dataclass
class Served:
    port: int

    def run(self, texts: list[str], clients: int) -> Run:
        start = time.perf_counter()
        outcomes = load(f"http://127.0.0.1:{self.port}{PATH}", texts, clients)
        rate = len(texts) / (time.perf_counter() - start)
        processes = workers(self.port)
        memory = sum(map(peak_megabytes, [*processes, processes[0].parents()[0]]))  # and Java's
        latency = 1000 * statistics.median(outcome.seconds for outcome in outcomes)
        return Run(rate, latency, memory, [outcome.json["translation"] for outcome in outcomes])


def penalties(options: Options) -> dict[str, Any]:
    """Ours, for the reference to use too."""
    return {name: getattr(options, name) for name in ("length_penalty", "repetition_penalty")}


@contextmanager
def reference(
    checkpoint: Path, generation: dict[str, Any], count: int, batch: int
) -> Iterator[Served]:
    """Under the same TorchServe settings as ours, its `count` workers sharing the cores."""
    with tempfile.TemporaryDirectory() as temporary:
        folder, port = Path(temporary), free_ports()
        model = {
            "modelName": "coptic",
            "handler": "entry.py",
            "modelVersion": "1.0",
            "configFile": "serving.yaml",
        }
        manifest = {"archiverVersion": "0.12.0", "createdOn": time.strftime("%d/%m/%Y %H:%M:%S")}
        setup = {
            "checkpoint": str(checkpoint),
            "generation": generation,
            "threads": max(1, usable_cores() // count),
        }
        with zipfile.ZipFile(folder / "coptic.mar", "w") as archive:
            archive.writestr(
                "MAR-INF/MANIFEST.json",
                json.dumps(manifest | {"runtime": "python", "model": model}),
            )
            archive.writestr(
                "serving.yaml", f"batchSize: {batch}\nmaxBatchDelay: 1\nresponseTimeout: 600\n"
            )
            archive.writestr("reference.json", json.dumps(setup))
            archive.write(Path(__file__).with_name("reference_entry.py"), "entry.py")
            archive.write(Path(__file__).with_name("reference.py"), "benchmarks/reference.py")
        server = TorchServe(folder / "coptic.mar", "coptic", "127.0.0.1", port, folder, count, {})
        try:
            while not all_ready(port):
                if server.failure or not server.running:
                    raise RuntimeError(server.failure)
                time.sleep(0.3)
            yield Served(port)
        finally:
            server.stop()


def command(texts: list[str], *flags: str | Path) -> Run:
    """`coptic-serve translate` on a file, start-up included."""
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.txt"), Path(folder, "out.txt")
        source.write_text("".join(text + "\n" for text in texts), encoding="utf-8")
        start, memory = time.perf_counter(), 0.0
        process = psutil.Popen(
            [*COMMAND, "translate", source, "--out", out, *flags], stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(OSError, StopIteration):
                memory = peak_megabytes(process)
            time.sleep(0.02)
        rate = len(texts) / (time.perf_counter() - start)
        return Run(rate, None, memory, out.read_text(encoding="utf-8").splitlines())


class Limit:
    """Bare `translate_batch` on ready tokens, with a replica on each core."""

    def __init__(self, translator: Translator, sample: list[str]) -> None:
        self._translator = translator
        sizes = (64, 256, 1024) if translator.device == "cuda" else (2, 4, 8, 16, 32)
        choices = [
            {"max_batch_size": size, "use_vmap": translator.folder.has_vmap} for size in sizes
        ]
        self.best = fastest(choices, lambda choice: self.run(sample, choice).rate)

    def run(self, texts: list[str], choice: dict[str, Any] | None = None) -> Run:
        translator = self._translator
        plans = [translator.planner({}).plan_part(text) for text in texts]
        jobs = [sentence.job for plan in plans for sentence in plan.sentences]
        search = jobs[0].search._replace(
            max_decoding_length=jobs[0].search.max_decoding_length or 256
        )
        sources = [job.source for job in jobs]
        start = time.perf_counter()
        results = translator.engine.model.translate_batch(
            sources, **search._asdict(), **(choice or self.best)
        )
        rate = len(texts) / (time.perf_counter() - start)
        found = (translator.folder.tokenizer.text(result.hypotheses[0]) for result in results)
        return Run(
            rate, None, None, [" ".join(next(found) for _ in plan.sentences) for plan in plans]
        )


def cold_seconds(line: list[str], text: str) -> float:
    start = time.perf_counter()
    subprocess.run(line, input=text.encode(), capture_output=True, check=True)
    return time.perf_counter() - start
