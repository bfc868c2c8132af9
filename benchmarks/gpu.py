"""The library on a GPU in each precision, beside the reference's steps. Needs no Java.

    python -m benchmarks.gpu PAIRS.tsv MANY.tsv

Quality and latency are measured on PAIRS, and throughput on the distinct sentences of MANY.
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.contenders import penalties
from benchmarks.reference import Reference
from coptic_serve.documents.pairs import Pair
from coptic_serve.learning.scoring import chrf
from coptic_serve.settings import shipped
from coptic_serve.text.alphabet import bare_words
from coptic_serve.text.normal import normalize
from coptic_serve.translator import Translator
from training.corpus import read_table

Translate = Callable[[list[str]], list[str]]


def _seconds(translate: Translate, texts: list[str]) -> float:
    start = time.perf_counter()
    translate(texts)
    return time.perf_counter() - start


def _report(name: str, translate: Translate, pairs: list[Pair], many: list[str]) -> None:
    texts = [pair.coptic for pair in pairs]
    score = chrf(translate(texts), pairs)
    latency = statistics.median(_seconds(translate, [text]) for text in texts[::15])
    rates = sorted(len(many) / _seconds(translate, many) for _ in range(3))
    print(
        f"| {name} | {rates[1]:.0f} ({rates[0]:.0f} to {rates[2]:.0f}) | {latency * 1000:.0f} | {score:.1f} |",
        flush=True,
    )


def _ours(translator: Translator) -> Translate:
    return lambda texts: [t.translation for t in translator.translate(texts, overflow="split")]


def main(pairs_file: str, many_file: str) -> None:
    pairs = [Pair(row["coptic"], row["english"]) for row in read_table(Path(pairs_file))]
    many = list(dict.fromkeys(row["coptic"] for row in read_table(Path(many_file))))[:3000]
    print("| contender | sentences a second | one sentence, ms | chrF++ |\n|---|--:|--:|--:|")
    for precision in ("float16", "int8_float16", "bfloat16", "float32"):
        translator = Translator(device="cuda", compute_type=precision, cache_size=0)
        _report(f"ours, {precision}", _ours(translator), pairs, many)
    reference = Reference(shipped("training/checkpoint"), "з", penalties(translator.defaults))

    def by_reference(texts: list[str]) -> list[str]:
        clean = [bare_words(normalize(text)) for text in texts]
        batches = (reference.translate(clean[i : i + 128]) for i in range(0, len(clean), 128))
        return [answer["translation"] for batch in batches for answer in batch]

    _report("the reference's steps, batches of 128", by_reference, pairs, many[:384])


if __name__ == "__main__":
    main(*sys.argv[1:])
