"""Group training examples of like length into padded batches."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch

# Few distinct shapes, so that a GPU can record a step once for each and replay it.
LENGTHS = (*range(4, 48, 4), 48, 56, 64, 80, 96, 128, 192, 256, 512)

Example = tuple[list[int], list[int]]  # source and target ids, each with its end token


class Batch(NamedTuple):
    source: torch.Tensor  # (rows, source length)
    target: torch.Tensor  # (rows, target length)


def _shape(example: Example) -> tuple[int, int]:
    source, target = (LENGTHS[bisect_left(LENGTHS, len(side))] for side in example)
    return source, target


def _padded(rows: Iterable[list[int]], length: int, pad: int) -> torch.Tensor:
    return torch.from_numpy(np.array([row + [pad] * (length - len(row)) for row in rows]))


def _batch(examples: list[Example], shape: tuple[int, int], pad: int) -> Batch:
    sources, targets = zip(*examples, strict=True)
    return Batch(_padded(sources, shape[0], pad), _padded(targets, shape[1], pad))


def batches(examples: Iterable[Example], tokens: int, pad: int) -> Iterator[Batch]:
    """Batches of about `tokens` source and target tokens. No side may exceed 512."""
    waiting: dict[tuple[int, int], list[Example]] = defaultdict(list)
    for example in examples:
        shape = _shape(example)
        waiting[shape].append(example)
        if (len(waiting[shape]) + 1) * sum(shape) > tokens:
            yield _batch(waiting.pop(shape), shape, pad)
    rest: list[Example] = []
    widest = (0, 0)
    for shape in sorted(waiting, key=sum):
        for example in waiting[shape]:
            widest = max(widest[0], shape[0]), max(widest[1], shape[1])
            rest.append(example)
            if (len(rest) + 1) * sum(widest) > tokens:
                yield _batch(rest, widest, pad)
                rest, widest = [], (0, 0)
    if rest:
        yield _batch(rest, widest, pad)
