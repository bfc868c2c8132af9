"""How far to trust a sentence's English. The weights and thresholds come with the model."""

import math
from collections.abc import Mapping

from coptic_serve.engine.decoding import Hypothesis
from coptic_serve.results import Confidence, Notice

# Whatever the model's score, these warnings allow no more than this confidence.
CEILINGS: dict[str, Confidence] = {
    **dict.fromkeys(("truncated", "repetition", "unreadable_output", "greek_language"), "low"),
    **dict.fromkeys(
        ("gap", "unknown_letter", "other_dialect", "long_sentence", "headword"), "medium"
    ),
}


def features(words: str, tokens: int, hypothesis: Hypothesis) -> dict[str, float]:
    letters = len(words) - words.count(" ")
    ratio = math.log((len(hypothesis.text) + 8) / (letters + 8))
    return {
        "bias": 1.0,
        "log_probability": hypothesis.log_probability,
        # Unknown words fall into many short pieces.
        "pieces_per_letter": (tokens + 1) / (letters + 3),
        "shortfall": max(0.0, 0.2 - ratio),
        "length": math.log(letters + 8),
    }


def estimate(weights: Mapping[str, float], found: Mapping[str, float]) -> float:
    """The chrF++ that such a sentence scores on average."""
    return sum(weights.get(name, 0.0) * value for name, value in found.items())


def rate(
    weights: Mapping[str, float], found: Mapping[str, float], warnings: list[Notice]
) -> Confidence:
    expected = estimate(weights, found)
    ceilings = {CEILINGS.get(warning.code) for warning in warnings}
    garbled = found["pieces_per_letter"] > weights.get("garbled_above", math.inf)
    if "low" in ceilings or garbled or expected < weights.get("low_below", -math.inf):
        return "low"
    return (
        "high"
        if expected >= weights.get("high_from", math.inf) and "medium" not in ceilings
        else "medium"
    )
