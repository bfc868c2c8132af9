"""Many distinct lines from few words or sentences."""

import random
from collections.abc import Sequence
from itertools import product

_NOUNS = "ⲡⲣⲱⲙⲉ ⲧⲉⲥϩⲓⲙⲉ ⲡⲣⲣⲟ ⲡϩⲗⲗⲟ ⲡⲥⲟⲛ ⲡⲉⲓⲱⲧ ⲧⲙⲁⲁⲩ ⲡϣⲏⲣⲉ ⲡⲗⲁⲟⲥ ⲡⲟⲩⲏⲏⲃ ⲡϩⲙϩⲁⲗ ⲡⲥⲁϩ ⲡⲙⲏⲏϣⲉ ⲡϫⲁϫⲉ ⲡϣⲱⲥ ⲡϩⲏⲕⲉ".split()
_VERBS = "ⲃⲱⲕ ⲛⲁⲩ ⲡⲱⲧ ⲥⲱⲧⲙ ⲙⲟⲩⲧⲉ ⲥⲙⲟⲩ ϩⲉ ϩⲱⲛ ϩⲁⲣⲉϩ ϭⲱϣⲧ ϫⲱϩ ⲣⲓⲙⲉ ⲉⲓ ⲡⲓⲥⲧⲉⲩⲉ ϣⲗⲏⲗ".split()
_STARTS = (
    "ⲁ",
    "ⲁⲩⲱ ⲁ",
    "ⲙⲡⲉ",
    "ϣⲁⲣⲉ",
    "ⲙⲁⲣⲉ",
    "ⲧⲟⲧⲉ ⲁ",
    "ⲛⲧⲉⲣⲉ",
    "ⲉⲣϣⲁⲛ",
    "ⲁⲗⲗⲁ ⲁ",
    "ⲙⲡⲁⲧⲉ",
    "ϣⲁⲛⲧⲉ",
    "ⲙⲉⲣⲉ",
)


def sentences(count: int) -> list[str]:
    """Distinct short sentences, up to 700,000."""
    parts = list(product(_STARTS, _NOUNS, _VERBS, _NOUNS, _NOUNS if count > 45_000 else [""]))
    return [
        f"{a}{who} {does} ⲉ{whom}{other and ' ⲙⲛ' + other}."
        for a, who, does, whom, other in random.Random(1).sample(parts, count)
    ]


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
