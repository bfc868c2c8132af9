"""Tell Sahidic from Bohairic by runs of letters, whatever the word division."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Literal

WEIGHTS_FILE = Path(__file__).with_name("dialect_weights.json")
# Evidence is in log odds for Bohairic. From this much on, a sentence needs no context.
SURE = 4.0
FADING = 0.8  # the share of the context that reaches the next sentence


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_bytes()))


def trigrams(words: str) -> list[str]:
    letters = f"^{words.replace(' ', '')}$"
    return [letters[i : i + 3] for i in range(len(letters) - 2)]


def evidence(words: str) -> float:
    return sum(map(_weights().get, trigrams(words), repeat(0.0)))


def _running(evidences: Sequence[float], context: float) -> list[float]:
    contexts = [context]
    for own in evidences:
        contexts.append(max(-SURE, min(SURE, FADING * contexts[-1] + own)))
    return contexts


def choose_dialects(
    evidences: Sequence[float], context: float = 0.0
) -> tuple[list[Literal["sahidic", "bohairic"]], float]:
    """The dialect of each sentence of a text, and the context for the text that follows."""
    before = _running(evidences, context)
    after = _running(evidences[::-1], 0.0)[-2::-1]
    totals = (
        own if abs(own) >= SURE else own + behind + ahead
        for own, behind, ahead in zip(evidences, before, after, strict=False)
    )
    return ["bohairic" if total > 0 else "sahidic" for total in totals], before[-1]
