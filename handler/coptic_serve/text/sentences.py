"""Where a stretch of Coptic is cut into sentences.

Lengths are counted in letters of the normal form, so that marks and word division move no cut.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from coptic_serve.text import alphabet as abc
from coptic_serve.text.patterns import Pattern
from coptic_serve.text.spelling import normal_spelling

# A raised dot ends a sentence only with this many letters on each side (docs/input.md).
SHORTEST_CLAUSE = 40
# A longer sentence is cut at its best pause, since models drop clauses from very long input.
LONGEST_SENTENCE = 250
CONJUNCTIONS = ("ⲁⲩⲱ", "ⲟⲩⲟϩ", "ⲁⲗⲗⲁ", "ϫⲉ", "ⲟⲩⲇⲉ")

_CLOSING = re.escape(abc.PUNCTUATION + abc.CLOSERS)
_CLAUSE = Pattern(rf"[^{re.escape(abc.PUNCTUATION)}]*+(?:[{_CLOSING}”»\"]|\s(?=[{_CLOSING}]))*+")
_LETTER = f"[{abc.LETTER_CLASS}][^{abc.LETTER_CLASS}\\s]*+"
_WORD = Pattern(rf"[^{abc.LETTER_CLASS}]*+(?:{_LETTER}){{1,40}}+(?:[^{abc.LETTER_CLASS}]*+$)?")
_NOT_LETTERS = " " + abc.PUNCTUATION + abc.QUOTES


class Part(NamedTuple):
    start: int
    end: int
    normal: str
    letters: int
    forced: bool = False  # does it end where the text has no pause?

    @property
    def pause(self) -> str:
        return self.normal[len(self.normal.rstrip(_NOT_LETTERS)) :]


def _parts(pattern: Pattern, text: str, start: int, end: int, forced: bool) -> Iterator[Part]:
    for found in pattern.finditer(text, start, end):
        if found[0]:
            normal = normal_spelling(found[0])
            letters = len(normal.strip(_NOT_LETTERS).replace(" ", ""))
            yield Part(*found.span(), normal, letters, forced and found.end() < end)


def _joined(text: str, parts: list[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    normal = "".join(" " * text[part.start].isspace() + part.normal for part in parts).strip()
    return Part(
        parts[0].start, parts[-1].end, normal, sum(p.letters for p in parts), parts[-1].forced
    )


def _fit(parts: list[Part], longest: int) -> Iterator[list[Part]]:
    """Runs of parts within `longest`, each ending at the strongest pause near an even share."""
    totals = [0, *accumulate(part.letters for part in parts)]
    first = 0
    while first < len(parts) - 1 and (left := totals[-1] - totals[first]) > longest:
        share = left / -(-left // longest)
        best, best_merit, cut = first + 1, float("-inf"), first + 1
        while cut < len(parts) and totals[cut] - totals[first] <= longest:
            strength = 2 * ("·" in parts[cut - 1].pause) + 2 * (not parts[cut - 1].forced)
            strength += 2 * parts[cut].normal.startswith(CONJUNCTIONS)
            merit = strength - 5 * abs(totals[cut] - totals[first] - share) / share
            if merit > best_merit:
                best, best_merit = cut, merit
            cut += 1
        yield parts[first:best]
        first = best
    yield parts[first:]


def _at_raised_dots(clauses: list[Part]) -> Iterator[list[Part]]:
    run: list[Part] = []
    behind, ahead = 0, sum(clause.letters for clause in clauses)
    for clause in clauses:
        run.append(clause)
        behind, ahead = behind + clause.letters, ahead - clause.letters
        if min(behind, ahead) >= SHORTEST_CLAUSE and "·" in clause.pause:
            yield run
            run, behind = [], 0
    if run:
        yield run


def sentences(text: str, start: int, end: int, longest: int) -> Iterator[Part]:
    """The sentences of `text[start:end]`, which together cover it."""
    clauses: list[Part] = []
    for clause in _parts(_CLAUSE, text, start, end, forced=False):
        too_long = clause.letters > longest
        clauses += (
            _parts(_WORD, text, clause.start, clause.end, forced=True) if too_long else [clause]
        )
        if clause.end == end or any(mark in ".;?!" for mark in clause.pause):
            for run in _at_raised_dots(clauses):
                yield from (_joined(text, parts) for parts in _fit(run, longest))
            clauses = []
