"""The speed benchmark's tables and plot."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from matplotlib import rcParams
from matplotlib.figure import Figure

from benchmarks.contenders import Run
from coptic_serve.documents.pairs import Pair
from coptic_serve.learning.scoring import chrf


def _spread(values: Sequence[float | None]) -> str:
    found = sorted(value for value in values if value is not None)
    if not found:
        return ""
    shown = [
        f"{value:.{1 if found[0] < 50 else 0}f}" for value in (median(found), found[0], found[-1])
    ]
    return shown[0] + (f" ({shown[1]}–{shown[2]})" if len(found) > 1 else "")


def table(runs: dict[str, list[Run]], pairs: list[Pair]) -> str:
    lines = [
        "| contender | sentences a second | median latency, ms | peak memory, MB | chrF++ |",
        "|---|--:|--:|--:|--:|",
    ]
    for name, found in sorted(
        runs.items(), key=lambda item: ("long" in item[0], item[0][0] != "r", item[0][0] != "o")
    ):
        score = (
            f"{chrf(found[0].english, pairs):.1f}" if len(found[0].english) == len(pairs) else ""
        )
        memory = f"{found[-1].megabytes:.0f}" if found[-1].megabytes else ""
        lines.append(
            f"| {name} | {_spread([r.rate for r in found])} | {_spread([r.latency for r in found])} "
            f"| {memory} | {score} |"
        )
    return "\n".join(lines) + "\n"


def targets(
    runs: dict[str, list[Run]], longest_wait: float, quality_loss: float, cold: tuple[float, float]
) -> str:
    rate = {name: median(run.rate for run in found) for name, found in runs.items()}
    latency = {name: median(run.latency or 0 for run in found) for name, found in runs.items()}
    served = rate["ours, 32 clients"]
    at_least = [
        (
            "throughput, 32 clients, times the reference's",
            served / rate["reference, 32 clients"],
            8,
        ),
        (
            "latency, one client, times lower",
            latency["reference, 1 client"] / latency["ours, 1 client"],
            6,
        ),
        ("throughput, 32 clients, % of the limit", 100 * served / rate["limit"], 80),
        (
            "a file of 20,000 lines, % of the limit",
            100 * rate["ours, command, long file"] / rate["limit, long file"],
            90,
        ),
    ]
    at_most = [
        ("longest wait beside a 2,000-sentence request, s", longest_wait, 1),
        ("chrF++ below float32", quality_loss, 0.3),
        (
            f"cold start ({cold[0] * 1000:.0f} ms), times CTranslate2's ({cold[1] * 1000:.0f} ms)",
            cold[0] / cold[1],
            2,
        ),
    ]
    lines = ["| measure | result | target | met |", "|---|--:|--:|---|"]
    lines += [
        f"| {name} | {found:.1f} | ≥ {wanted} | {'yes' if found >= wanted else 'no'} |"
        for name, found, wanted in at_least
    ]
    lines += [
        f"| {name} | {found:.2f} | ≤ {wanted} | {'yes' if found <= wanted else 'no'} |"
        for name, found, wanted in at_most
    ]
    return "\n".join(lines) + "\n"


def plot(curves: dict[str, list[Run]], clients: Sequence[int], path: Path) -> None:
    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(6.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, runs in curves.items():
        axes.plot([run.rate for run in runs], [run.latency for run in runs], "o-", label=name)
        for count, run in zip(clients, runs, strict=True):
            axes.annotate(
                count, (run.rate, run.latency), xytext=(6, -3), textcoords="offset points", size=8
            )
    axes.set(xlabel="sentences a second", ylabel="median latency, ms", yscale="log", xlim=(0, None))
    axes.set_title("Latency against throughput; labels are clients")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, metadata={"Date": None})
