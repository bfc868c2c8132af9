"""Learn the letter weights by which `text/dialect.py` tells the dialects apart.

python -m training.dialects CORPUS
"""

import json
import math
import random
import sys
from collections import defaultdict
from pathlib import Path

from coptic_serve.text.alphabet import bare_words
from coptic_serve.text.dialect import WEIGHTS_FILE, trigrams
from coptic_serve.text.normal import normalize
from training.corpus import is_literary, read_table, training_files

STEPS, RATE, SMALLEST_WEIGHT = 600_000, 0.05, 0.15


def learn(corpus: Path) -> dict[str, float]:
    """Logistic regression on runs of a few words, which are the hard cases."""
    rng = random.Random(1)
    texts: dict[bool, list[list[str]]] = defaultdict(list)
    for path in training_files(corpus, licensed_only=False):
        for row in read_table(path):
            if words := bare_words(normalize(row["coptic"])).split():
                texts[row["dialect"] == "bohairic"] += [words] * (4 if is_literary(path) else 1)
    weights: dict[str, float] = defaultdict(float)
    for step in range(STEPS):
        bohairic = bool(step % 2)
        words = rng.choice(texts[bohairic])
        start = rng.randrange(len(words))
        found = trigrams(" ".join(words[start : start + rng.randint(1, 5)]))
        odds = max(-30.0, min(30.0, sum(weights[trigram] for trigram in found)))
        change = RATE * (1 - step / STEPS) * (bohairic - 1 / (1 + math.exp(-odds)))
        for trigram in found:
            weights[trigram] += change
    return {k: round(w, 1) for k, w in sorted(weights.items()) if abs(w) >= SMALLEST_WEIGHT}


if __name__ == "__main__":
    learnt = json.dumps(learn(Path(sys.argv[1])), ensure_ascii=False, separators=(",", ":"))
    WEIGHTS_FILE.write_text(learnt + "\n", encoding="utf-8")
