"""`make soak`: many mixed requests, then a killed worker, then overload. Fails if a promise breaks."""

import argparse
import random
import time
from collections import Counter
from typing import Any

from benchmarks.load import Outcome, load
from benchmarks.servers import Server, serving
from benchmarks.texts import sentences

CLIENTS = 32


def mixed(count: int) -> list[tuple[Any, int]]:
    """Requests and the status that each must get. A good one holds its own number, which comes back."""
    rng, fresh = random.Random(1), sentences(min(count, 45_000))
    bad = [
        (b"\xff\xfe", 400),
        ("", 400),
        ({"text": "ⲁ", "num_beams": 0}, 400),
        ({"text": "\ud800"}, 400),
        ("no Coptic", 400),
        (fresh[0] * 150, 422),
        ({"text": ["ⲁ"] * 5001}, 413),
    ]
    requests: list[tuple[Any, int]] = []
    for number in range(count):
        text = f"#{number}# {rng.choice(fresh[:50]) if rng.random() < 0.1 else fresh[number % len(fresh)]}"
        good = [
            text,
            text,
            text,
            {"text": text, "details": True},
            {"text": [text, ""]},
            {"instances": [{"data": text}]},
            {"text": text, "num_beams": 1},
        ]
        requests.append(rng.choice(bad) if rng.random() < 0.1 else (rng.choice(good), 200))
    return requests


def _is_own(number: int, outcome: Outcome) -> bool:
    return outcome.status != 200 or f'"#{number}# '.encode() in outcome.body


def steady(server: Server, count: int) -> list[str]:
    requests, workers, before = mixed(count), server.workers(), list[int]()

    def after(done: int) -> None:
        if done == count * 2 // 3:  # by now each of two workers has filled its cache
            before.extend(worker.memory_info().rss for worker in workers)

    start = time.perf_counter()
    outcomes = load(server.url, (body for body, _ in requests), CLIENTS, after)
    wrong = sum(
        o.status != status or not _is_own(n, o)
        for n, (o, (_, status)) in enumerate(zip(outcomes, requests, strict=True))
    )
    growth = max(
        worker.memory_info().rss / old - 1 for worker, old in zip(workers, before, strict=True)
    )
    print(
        f"{count} requests in {time.perf_counter() - start:.0f} s: "
        f"{dict(Counter(o.status for o in outcomes))}, {wrong} wrong."
    )
    print(f"Worker memory: {max(before) / 2**20:.0f} MB, then {growth:+.1%} over the last third.")
    return ["wrong answers"] * bool(wrong) + ["memory grows"] * (growth >= 0.05)


def killed_worker(server: Server) -> list[str]:
    victim, killed = server.workers()[0], list[float]()

    def after(done: int) -> None:
        if done == 200:
            victim.kill()
            killed.append(time.perf_counter())

    outcomes = load(
        server.url, (f"#{n}# ⲁⲩⲱ {text}" for n, text in enumerate(sentences(1500))), CLIENTS, after
    )
    while not server.all_ready() and time.perf_counter() < killed[0] + 120:
        time.sleep(0.2)
    print(
        f"A killed worker: {dict(Counter(o.status for o in outcomes))}; "
        f"all back within {time.perf_counter() - killed[0]:.0f} s."
    )
    sound = all(o.status in (200, 500, 503, 507) and _is_own(n, o) for n, o in enumerate(outcomes))
    return ["a request was lost with its worker"] * (not sound) + ["no recovery"] * (
        not server.all_ready()
    )


def overload(server: Server) -> list[str]:
    outcomes = load(server.url, (f"ⲁⲗⲗⲁ {text} ⲉⲓⲥ {text}" for text in sentences(1500)), 300)
    refusals = [outcome.seconds for outcome in outcomes if outcome.status == 503]
    print(
        f"300 clients: {dict(Counter(o.status for o in outcomes))}; "
        f"the slowest 503 took {max(refusals, default=0):.2f} s."
    )
    return ["overload"] * (
        max(refusals, default=0) > 2 or any(o.status not in (200, 503) for o in outcomes)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=50_000)
    count = parser.parse_args().requests
    with serving("--workers", "2") as server:
        if failures := steady(server, count) + killed_worker(server) + overload(server):
            raise SystemExit(f"Failed: {', '.join(failures)}")


if __name__ == "__main__":
    main()
