"""Many distinct lines from few sentences."""

import random
from collections.abc import Sequence


def spliced(sentences: Sequence[str], count: int, longest: int = 1000) -> list[str]:
    """Each line is the start of one sentence and the end of another, of at most `longest` words."""
    rng = random.Random(1)
    split = [[word for word in sentence.split() if word[0].isalpha()] for sentence in sentences]
    lines: dict[str, None] = {}
    for _ in range(100 * count):
        first, second = rng.choices(split, k=2)
        words = (
            first[: rng.randint(1, len(first))][-(longest // 2) :]
            + second[rng.randrange(len(second)) :]
        )
        lines[" ".join(words[:longest])] = None
        if len(lines) == count:
            return list(lines)
    raise SystemExit(f"Too few sentences to make {count} distinct lines.")
