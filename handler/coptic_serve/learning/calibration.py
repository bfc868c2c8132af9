"""Fit a model's confidence: a linear estimate of chrF++, and where to cut it."""

import random
from collections.abc import Sequence

import numpy as np

from coptic_serve import confidence
from coptic_serve.documents.pairs import Pair
from coptic_serve.errors import InputError
from coptic_serve.learning.scoring import sentence_chrf
from coptic_serve.planning import Plan
from coptic_serve.translator import Future, Translator

FEWEST_PAIRS = 30
# The shares of the pairs that come out low and high. A text takes its sentences' lowest.
LOW_SHARE, HIGH_SHARE = 0.27, 0.27
# Shuffled letters can be spelled out like a name, with a good score. They show in their pieces.
SHUFFLED_CAUGHT, REAL_SPARED = 0.97, 0.97


def shuffled(text: str, rng: random.Random) -> str:
    letters = rng.sample([c for c in text if c.isalpha()], sum(map(str.isalpha, text)))
    return "".join(letters.pop() if c.isalpha() else c for c in text)


def _measure(
    translator: Translator, pairs: Sequence[Pair]
) -> list[tuple[list[dict[str, float]], float]]:
    """For each pair, the features of its sentences, and its chrF++."""
    plans = [translator.planner({"dialect": pair.dialect}).plan_part(pair.coptic) for pair in pairs]
    return [
        (_features(plan, future), sentence_chrf(future.result().translation, pair))
        for pair, plan, future in zip(pairs, plans, translator.start(plans), strict=True)
        if plan.sentences
    ]


def _features(plan: Plan, future: Future) -> list[dict[str, float]]:
    return [
        confidence.features(sentence.words, sentence.tokens, pending.result()[0])
        for sentence, pending in zip(plan.sentences, future.pendings, strict=False)
    ]


def calibrate(translator: Translator, pairs: Sequence[Pair]) -> dict[str, float]:
    """The manifest's `confidence`, from pairs that the model was not trained on."""
    measured = _measure(translator, pairs)
    single = [(found[0], score) for found, score in measured if len(found) == 1]
    if len(single) < FEWEST_PAIRS:
        raise InputError(
            f"Calibration needs {FEWEST_PAIRS} pairs of one sentence each, and has {len(single)}."
        )
    names = list(single[0][0])
    table = np.array([[found[name] for name in names] for found, _ in single])
    fitted = np.linalg.lstsq(table, np.array([score for _, score in single]), rcond=None)[0]
    weights = dict(zip(names, fitted.tolist(), strict=True))
    lowest = [min(confidence.estimate(weights, one) for one in found) for found, _ in measured]
    weights["low_below"], weights["high_from"] = np.quantile(lowest, [LOW_SHARE, 1 - HIGH_SHARE])

    rng = random.Random(1)
    nonsense = _measure(
        translator, [pair._replace(coptic=shuffled(pair.coptic, rng)) for pair in pairs[:300]]
    )
    real, garbled = (
        [max(one["pieces_per_letter"] for one in found) for found, _ in side]
        for side in (measured, nonsense)
    )
    weights["garbled_above"] = max(
        np.quantile(real, REAL_SPARED), np.quantile(garbled, 1 - SHUFFLED_CAUGHT)
    )
    return {name: round(float(value), 4) for name, value in weights.items()}
