"""`make bench`: our speed beside the reference's and the engine's limit. See docs/speed.md."""

import argparse
import json
import platform
import signal
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from benchmarks import contenders, report
from benchmarks.contenders import Limit, Run, Served, fastest, penalties
from benchmarks.marian import PUBLISHED_VOCABULARY, save_random_marian
from benchmarks.servers import COMMAND, Server, serving
from benchmarks.texts import spliced
from coptic_serve.deploy.convert import convert
from coptic_serve.documents.pairs import Pair, read_pairs
from coptic_serve.engine.device import gpu_count, usable_cores
from coptic_serve.learning.scoring import chrf
from coptic_serve.settings import BUNDLED_MODEL, read_settings, shipped
from coptic_serve.translator import Translator

CLIENTS = (1, 2, 4, 8, 16, 32, 64)
FILE_LINES, LONG_REQUEST, FIXED_LENGTH = 20_000, 2_000, 24
Runs = dict[str, list[Run]]


def _spread_over(texts: list[str], count: int) -> list[str]:
    return texts[:: max(1, len(texts) // count)][:count]


def _best_reference(
    stack: ExitStack,
    checkpoint: Path,
    generation: dict[str, Any],
    texts: list[str],
    shapes: list[tuple[int, int]],
) -> tuple[Served, Served]:
    """The reference at its best for many clients, and at its best for one."""
    servers = {}
    for shape in shapes:
        servers[shape] = server = stack.enter_context(
            contenders.reference(checkpoint, generation, *shape)
        )
        server.run(texts[:2], 2)
    many = fastest(shapes, lambda shape: servers[shape].run(_spread_over(texts, 192), 32).rate)
    one = fastest(shapes, lambda shape: servers[shape].run(_spread_over(texts, 10), 1).rate)
    print(
        f"The reference's (workers, batch size): {many} for many clients, {one} for one.",
        flush=True,
    )
    return servers[many], servers[one]


def _beside_a_long_request(server: Server, texts: list[str]) -> list[float]:
    waits = []
    with ThreadPoolExecutor(1) as pool:
        long = pool.submit(
            server.send, {"text": "\n".join(spliced(texts, LONG_REQUEST)), "overflow": "split"}
        )
        time.sleep(0.3)
        for text in texts[:60]:
            if not long.done():
                start = time.perf_counter()
                server.send(text)
                waits.append(time.perf_counter() - start)
        if long.result().status != 200:
            raise RuntimeError(long.result().body)
    return waits


def _cold_starts(text: str) -> tuple[float, float]:
    bare = [
        sys.executable,
        "-c",
        f"import ctranslate2; ctranslate2.Translator({str(BUNDLED_MODEL)!r})",
    ]
    ours = [*COMMAND, "translate", "-"]
    timings = [
        (contenders.cold_seconds(ours, text), contenders.cold_seconds(bare, "")) for _ in range(21)
    ]
    return statistics.median(t[0] for t in timings), statistics.median(t[1] for t in timings)


def _config(folder: Path, model: Path, options: dict[str, Any]) -> Path:
    """The settings that ship, without the cache."""
    settings = read_settings()
    settings = replace(
        settings, model=str(model), cache_size=0, defaults=settings.defaults | options
    )
    (path := folder / "setup_config.json").write_text(json.dumps(asdict(settings)))
    return path


def _compare(
    ours: Served,
    many: Served,
    one: Served,
    limit: Limit,
    config: Path,
    texts: list[str],
    alone: int,
    rounds: int,
    turns: int = 1,
) -> Runs:
    runs: Runs = defaultdict(list)
    for _ in range(rounds):
        runs["reference, 32 clients"].append(many.run(texts, 32))
        for _ in range(turns):
            runs["ours, 32 clients"].append(ours.run(texts, 32))
            runs["limit"].append(limit.run(texts))
        runs["reference, 1 client"].append(one.run(_spread_over(texts, alone), 1))
        runs["ours, 1 client"].append(ours.run(_spread_over(texts, alone), 1))
        runs["ours, command"].append(contenders.command(texts, "--config", config))
    return runs


def bundled(pairs: list[Pair], rounds: int, folder: Path, out: Path) -> str:
    texts, cores = [pair.coptic for pair in pairs], usable_cores()
    config, checkpoint = _config(folder, BUNDLED_MODEL, {}), shipped("training/checkpoint")
    translator = Translator(settings=read_settings(config))
    shapes = [(1, 8), (1, 32)] + ([] if gpu_count() else [(cores, n) for n in (2, 4, 8, 16)])
    with ExitStack() as stack:
        generation = penalties(translator.defaults)
        many, one = _best_reference(stack, checkpoint, generation, texts, shapes)
        server = stack.enter_context(serving("--config", config))
        ours, limit = Served(server.port), Limit(translator, texts)
        for _ in range(3):  # the JVM compiles as it goes
            ours.run(texts, 32)
        # Ours and the limit finish in seconds, too soon for one turn to outlast a machine's noise.
        runs = _compare(ours, many, one, limit, config, texts, 40, rounds, turns=6)
        curves = {
            name: [
                runs[f"{name}, {n} client{'s' * (n > 1)}"][-1]
                if n in (1, 32)
                else served.run(_spread_over(texts, max(least, 2 * n)), n)
                for n in CLIENTS
            ]
            for name, served, least in (("reference", many, 40), ("ours", ours, len(texts)))
        }
        waits = _beside_a_long_request(server, texts)
    report.plot(curves, CLIENTS, out / "speed.svg")
    lines = spliced(texts, FILE_LINES)
    runs["limit, long file"].append(limit.run(lines[: FILE_LINES // 2]))
    runs["ours, command, long file"].append(contenders.command(lines, "--config", config))
    runs["limit, long file"].append(limit.run(lines[FILE_LINES // 2 :]))
    exact = Translator(checkpoint, compute_type="float32").translate(texts)
    loss = chrf(list(map(str, exact)), pairs) - chrf(runs["ours, 32 clients"][0].english, pairs)
    typical = sorted(texts, key=len)[len(texts) // 2]
    targets = report.targets(runs, max(waits), loss, _cold_starts(typical))
    return f"{report.table(runs, pairs)}\nThe limit's settings: {limit.best}\n\n{targets}"


def published_size(pairs: list[Pair], rounds: int, folder: Path) -> str:
    texts = _spread_over([pair.coptic for pair in pairs], 32)
    fixed = {"min_new_tokens": FIXED_LENGTH, "max_new_tokens": FIXED_LENGTH}
    checkpoint = save_random_marian(folder / "marian", pieces=PUBLISHED_VOCABULARY)
    convert(checkpoint, folder / "converted")
    config = _config(folder, folder / "converted", fixed)
    with ExitStack() as stack:
        many, one = _best_reference(stack, checkpoint, fixed, texts, [(1, 32)])
        ours = Served(stack.enter_context(serving("--config", config)).port)
        ours.run(texts[:4], 4)
        limit = Limit(Translator(settings=read_settings(config)), texts[:16])
        return report.table(_compare(ours, many, one, limit, config, texts, 4, rounds), [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="`make treebanks` builds the default file.")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=["bundled", "published"])
    parser.add_argument("--out", type=Path, default=Path("benchmarks/results"))
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    if not arguments.pairs.is_file():
        parser.error(
            f"no file {arguments.pairs}. Run `make treebanks`, or `make bench PAIRS=FILE`."
        )
    pairs = list({pair.coptic: pair for pair in read_pairs(arguments.pairs)}.values())
    arguments.out.mkdir(parents=True, exist_ok=True)
    parts = [
        f"{usable_cores()} cores ({platform.machine()}), {gpu_count()} GPUs, {len(pairs)} sentences"
    ]
    with tempfile.TemporaryDirectory() as folder:
        if arguments.only != "published":
            parts.append(
                "## The bundled model\n\n"
                + bundled(pairs, arguments.rounds, Path(folder), arguments.out)
            )
            print(parts[-1], flush=True)
        if arguments.only != "bundled":
            parts.append(
                "## A model of the published size\n\n"
                + published_size(pairs, arguments.rounds, Path(folder))
            )
            print(parts[-1])
    (arguments.out / "speed.md").write_text("\n\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
