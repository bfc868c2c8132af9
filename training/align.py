"""Word alignment: IBM model 1 with a preference for the diagonal, run in both directions."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROUNDS = 7
DIAGONAL = 5.0  # how sharply links near the diagonal are preferred
UNLINKED = 0.15  # the prior that a word has no partner

Matrix = NDArray[Any]  # of float32


def _numbered(sentences: Sequence[Sequence[str]]) -> list[NDArray[np.int64]]:
    numbers: dict[str, int] = {}
    return [np.array([numbers.setdefault(t, len(numbers)) for t in s]) for s in sentences]


@cache
def _nearness(rows: int, columns: int) -> Matrix:
    distance = (np.arange(rows)[:, None] + 0.5) / rows - (np.arange(columns) + 0.5) / columns
    return np.asarray(np.exp(-DIAGONAL * np.abs(distance)), np.float32)


@cache
def _neighbours(length: int) -> Matrix:
    distance = np.abs(np.arange(length)[:, None] - np.arange(length))
    return np.asarray(np.exp(-distance / 2.5) * (distance > 0), np.float32)


def _cohesion(links: Matrix) -> Matrix:
    """A prior for each link, from the links of the words around it."""
    rows, columns = links.shape
    support = 0.1 + _neighbours(rows) @ links @ _neighbours(columns)
    return np.asarray(support * np.sqrt(_nearness(rows, columns)))


def align(
    sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]], weights: Sequence[float]
) -> list[Matrix]:
    """For each pair, a (source, target) matrix of how surely two tokens translate each other."""
    left, right = _numbered(sources), _numbered(targets)
    shapes = [(len(a), len(b)) for a, b in zip(left, right, strict=True)]
    width = max(map(max, right)) + 1
    # A cell is one source token beside one target token. All cells lie in one flat array.
    cells = np.concatenate(
        [(a[:, None] * width + b).ravel() for a, b in zip(left, right, strict=True)]
    )
    couples, couple_of = np.unique(cells, return_inverse=True)
    sizes = [rows * columns for rows, columns in shapes]
    weight = np.repeat(np.array(weights, np.float32), sizes)
    nearness = np.concatenate([_nearness(*shape).ravel() for shape in shapes])
    starts = np.cumsum([(0, 0), *shapes], axis=0, dtype=np.int32)
    row_of = np.concatenate(
        [np.repeat(np.arange(s[0], s[0] + r), c) for s, (r, c) in zip(starts, shapes, strict=False)]
    )
    column_of = np.concatenate(
        [np.tile(np.arange(s[1], s[1] + c), r) for s, (r, c) in zip(starts, shapes, strict=False)]
    )

    # Each direction explains the tokens of one side, given the words of the other.
    directions = []
    for explained, tokens, given in (
        (column_of, right, couples // width),
        (row_of, left, couples % width),
    ):
        flat = np.concatenate(tokens)
        directions.append((explained, given, UNLINKED * np.bincount(flat)[flat] / len(flat)))

    counts: Matrix = np.ones(len(couples))
    matrices: list[Matrix] = []
    for done in range(ROUNDS):
        if done >= ROUNDS - 2:
            nearness = np.concatenate([_cohesion(links).ravel() for links in matrices])
        agreed = np.ones(len(cells), np.float32)
        for explained, given, unlinked in directions:
            # The added constant keeps a rare word from claiming its whole sentence.
            table = (counts / (np.bincount(given, counts)[given] + 2)).astype(np.float32)
            score = table[couple_of] * nearness
            total = np.bincount(explained, score) + unlinked * np.bincount(explained, nearness)
            agreed *= score / total.astype(np.float32)[explained]
        np.sqrt(agreed, out=agreed)
        counts = np.bincount(couple_of, agreed * weight) + 1e-9
        parts = np.split(agreed, np.cumsum(sizes)[:-1])
        matrices = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
    return matrices
