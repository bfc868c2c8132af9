"""Adapt a checkpoint to a user's own pairs."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from coptic_serve.documents.pairs import Pair
from coptic_serve.errors import InputError, SetupError
from coptic_serve.learning.batches import LENGTHS, Batch, Example, batches
from coptic_serve.learning.loop import Progress, Schedule, train
from coptic_serve.learning.objective import Objective
from coptic_serve.text.alphabet import bare_words
from coptic_serve.text.normal import normalize
from coptic_serve.translator import Translator

FEWEST_PAIRS = 5
HELD_BACK, MOST_HELD_BACK = 0.1, 500
BATCH_TOKENS, RATE = 1_200, 0.001
ARCHITECTURES = ("pegasus", "marian", "bart")


def hold_back(pairs: Sequence[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Pairs to learn from, and pairs to score on. A repeated sentence falls on one side only."""
    keys = [bare_words(normalize(pair.coptic)).replace(" ", "") for pair in pairs]
    distinct = list(dict.fromkeys(keys))
    if len(distinct) < FEWEST_PAIRS:
        raise InputError(
            f"Fine-tuning needs at least {FEWEST_PAIRS} different pairs, and has {len(distinct)}."
        )
    held = set(
        random.Random(seed).sample(
            distinct, min(MOST_HELD_BACK, max(1, round(HELD_BACK * len(distinct))))
        )
    )
    learning = [pair for pair, key in zip(pairs, keys, strict=True) if key not in held]
    return learning, [pair for pair, key in zip(pairs, keys, strict=True) if key in held]


def encode(
    translator: Translator, tokenizer: Any, pairs: Sequence[Pair]
) -> tuple[list[Example], list[Pair]]:
    """The pairs as ids, their Coptic read just as serving reads it; and those that do not fit."""
    folder, examples, unfit = translator.folder, [], []
    longest = min(folder.manifest.max_tokens, LENGTHS[-1])
    for pair in pairs:
        source = translator.planner({"dialect": pair.dialect}).as_one_source(pair.coptic)
        english = pair.english.translate(_PLAIN_PUNCTUATION)
        target = [*folder.tokenizer.start, *folder.tokenizer.target(english), folder.end_token]
        if (
            source
            and max(len(source), len(target)) <= longest
            and folder.tokenizer.unknown not in target
        ):
            examples.append(
                (
                    tokenizer.convert_tokens_to_ids(list(source)),
                    tokenizer.convert_tokens_to_ids(target),
                )
            )
        else:
            unfit.append(pair)
    return examples, unfit


_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")


def adapt(
    model: Any,
    examples: list[Example],
    epochs: float,
    seconds: float,
    seed: int,
    report: Callable[[Progress], None],
) -> None:
    if model.config.model_type not in ARCHITECTURES:
        raise SetupError(f"Fine-tuning takes these architectures: {', '.join(ARCHITECTURES)}.")
    torch.manual_seed(seed)
    rng = random.Random(seed)

    def epoch() -> list[Batch]:
        found = list(
            batches(rng.sample(examples, len(examples)), BATCH_TOKENS, model.config.pad_token_id)
        )
        return rng.sample(found, len(found))

    def stream(_: Progress) -> Iterator[Batch]:
        while True:
            yield from epoch()

    steps = max(1, round(epochs * len(epoch())))
    schedule = Schedule(seconds, steps, RATE, warm_up_steps=max(1, steps // 10), weight_decay=0.0)
    train(model, stream, schedule, Objective(), report)
    model.cpu()
