"""`coptic-serve evaluate`."""

from pathlib import Path
from typing import Any

from coptic_serve.documents.pairs import Pair, read_pairs
from coptic_serve.learning import scoring
from coptic_serve.results import CONFIDENCES, Translation
from coptic_serve.translator import Translator


def _groups(pairs: list[Pair], results: list[Translation]) -> dict[str, list[int]]:
    dialects = [
        r.dialect if p.dialect == "auto" else p.dialect for p, r in zip(pairs, results, strict=True)
    ]
    groups = {"all": list(range(len(pairs)))}
    for dialect in ("sahidic", "bohairic"):
        groups[dialect] = [at for at, found in enumerate(dialects) if found == dialect]
    for level in reversed(CONFIDENCES):
        groups[f"{level} confidence"] = [
            at for at, result in enumerate(results) if result.confidence == level
        ]
    return {name: places for name, places in groups.items() if places}


def _report(name: str, pairs: list[Pair], results: list[Translation], worst: int) -> None:
    metrics, outputs = scoring.metrics(), [result.translation for result in results]
    print(f"{name}\n{'':18}{'pairs':>7}" + "".join(f"{metric:>14}" for metric in metrics))
    for group, places in _groups(pairs, results).items():
        chosen = [outputs[at] for at in places], [pairs[at] for at in places]
        scores = "".join(
            f"{scoring.with_interval(metric, *chosen):>14}" for metric in metrics.values()
        )
        print(f"{group:18}{len(places):7}{scores}")
    length = sum(map(len, outputs)) / sum(len(pair.english) for pair in pairs)
    print(
        f"The English is {length:.0%} as long as the references. Intervals are 95%, by bootstrap."
    )
    for metric_name, metric in metrics.items():
        print(f"{metric_name} signature: {metric.get_signature()}")
    ranked = sorted(zip(map(scoring.sentence_chrf, outputs, pairs), pairs, outputs, strict=True))
    for score, pair, output in ranked[: max(0, worst)]:
        print(
            f"\nWorst: {pair.ref} (chrF++ {score:.1f})\n"
            f"  Coptic     {pair.coptic}\n"
            f"  reference  {pair.english}\n"
            f"  model      {output}"
        )
    print()


def evaluate(
    translators: dict[str, Translator],
    file: Path,
    encoding: str,
    worst: int,
    options: dict[str, Any],
) -> None:
    pairs = read_pairs(file, encoding)
    outputs = {}
    for name, translator in translators.items():
        results = scoring.translate_pairs(translator, pairs, options)
        outputs[name] = [result.translation for result in results]
        _report(name, pairs, results, worst)
    first, *others = outputs
    for metric, p_values in scoring.paired_p_values(outputs, pairs).items() if others else ():
        for other, p_value in zip(others, p_values, strict=True):
            verdict = "unlikely to be chance" if p_value < 0.05 else "may be chance"
            print(
                f"Paired bootstrap, {metric}: {other} against {first}, p = {p_value:.3f} ({verdict})"
            )
