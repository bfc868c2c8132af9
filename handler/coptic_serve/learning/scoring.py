"""Score translations against references, with sacreBLEU."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest

from coptic_serve.documents.pairs import Pair
from coptic_serve.results import Translation
from coptic_serve.translator import Translator

RESAMPLES = 1000
logging.getLogger("sacrebleu").setLevel(logging.ERROR)


def metrics() -> dict[str, Any]:
    return {"chrF++": CHRF(word_order=2), "BLEU": BLEU()}


def chrf(outputs: Sequence[str], pairs: Sequence[Pair]) -> float:
    return float(CHRF(word_order=2).corpus_score(outputs, [[pair.english for pair in pairs]]).score)


def sentence_chrf(output: str, pair: Pair) -> float:
    return chrf([output], [pair])


def translate_pairs(
    translator: Translator, pairs: Sequence[Pair], options: dict[str, Any] | None = None
) -> list[Translation]:
    """Each pair's Coptic in its own dialect, unless the options name one."""
    by_dialect = defaultdict(list)
    for at, pair in enumerate(pairs):
        by_dialect[pair.dialect].append(at)
    results: dict[int, Translation] = {}
    for dialect, places in by_dialect.items():
        chosen = {"overflow": "split", "dialect": dialect} | (options or {})
        results |= zip(
            places, translator.translate([pairs[at].coptic for at in places], **chosen), strict=True
        )
    return [results[at] for at in range(len(pairs))]


def with_interval(metric: Any, outputs: Sequence[str], pairs: Sequence[Pair]) -> str:
    """The score, and half the width of its 95% bootstrap interval."""
    score = metric.corpus_score(outputs, [[pair.english for pair in pairs]], n_bootstrap=RESAMPLES)
    return f"{score.score:.1f} ± {score._ci:.1f}"


def paired_p_values(outputs: dict[str, list[str]], pairs: Sequence[Pair]) -> dict[str, list[float]]:
    """For each metric, how likely each later system's difference from the first is by chance."""
    references = [[pair.english for pair in pairs]]
    test = PairedTest(
        list(outputs.items()), metrics(), references, test_type="bs", n_samples=RESAMPLES
    )
    results: list[Any] = list(test()[1].values())[1:]
    first, *others = outputs.values()
    # The bootstrap calls two systems with the same output different.
    return {
        name: [
            1.0 if other == first else float(result.p_value or 0)
            for other, result in zip(others, found[1:], strict=True)
        ]
        for name, found in zip(metrics(), results, strict=True)
    }
