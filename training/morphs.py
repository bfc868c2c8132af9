"""Split Coptic's bound groups into morphs, well enough to align them with English words."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache

# Costs are negative log probabilities. An unknown stem must beat a chain of one-letter prefixes.
UNKNOWN_STEM, UNKNOWN_LETTER = 6.0, 2.9
UNSEEN_PLACE = 0.02  # count for a known morph in a place (inside, or last) where it was not seen
HEADWORD = 0.08  # count for a stem of the lexicon, or one found in the text


def _find_stems(words: set[str], prefixes: set[str], known: set[str]) -> set[str]:
    """Word endings that follow several different prefixes, and do not start with one."""

    def endings(word: str) -> list[str]:
        return [word[cut:] for cut in range(1, len(word) - 2) if word[:cut] in prefixes]

    support = Counter(words) + Counter(ending for word in words for ending in endings(word))
    return {
        stem
        for stem, count in support.items()
        if count > 1
        and len(stem) > 3
        and not any(end in known or support[end] > count for end in endings(stem))
    }


class MorphSplitter:
    """The cheapest reading of a word as known morphs, where a word's last morph has own counts."""

    def __init__(
        self, segmented: Iterable[list[str]], headwords: Iterable[str], words: set[str]
    ) -> None:
        inner: Counter[str] = Counter()
        last: Counter[str] = Counter()
        chains: Counter[str] = Counter()
        self._parts: dict[str, list[str]] = {}
        for morphs in segmented:
            inner.update(morphs[:-1])
            last[morphs[-1]] += 1
            for cut in range(1, len(morphs)):
                chains[chain := "".join(morphs[:cut])] += 1
                self._parts.setdefault(chain, morphs[:cut])
        prefixes = {chain for chain, count in chains.items() if count > 2}
        listed = {word for word in headwords if len(word) > 2}
        listed |= _find_stems(
            words, prefixes | {m for m in inner if inner[m] > 5}, listed | set(last)
        )
        total = inner.total() + last.total() + 1
        known = inner.keys() | last.keys() | listed
        self._inner = {m: -math.log((inner[m] + UNSEEN_PLACE) / total) for m in known}
        # Prefixes come in fixed chains, such as ⲁ|ϥ, so a chain costs less than its parts.
        self._inner |= {c: -math.log((chains[c] + inner[c]) / total) for c in prefixes}
        self._last = {
            m: -math.log((last[m] + UNSEEN_PLACE + HEADWORD * (m in listed)) / total) for m in known
        }
        self.split = cache(self._split)

    def _split(self, word: str) -> tuple[str, ...]:
        best: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
        for end in range(1, len(word) + 1):
            costs = self._last if end == len(word) else self._inner
            unknown = UNKNOWN_STEM + 4 * (end < len(word))
            cost, start = min(
                (best[s][0] + costs.get(word[s:end], unknown + UNKNOWN_LETTER * (end - s)), s)
                for s in range(end)
            )
            best.append((cost, (*best[start][1], word[start:end])))
        *before, stem = best[-1][1]
        return (*(part for chain in before for part in self._parts.get(chain, [chain])), stem)
