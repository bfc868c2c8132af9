"""Abbreviated sacred names and liturgical words, and when it is safe to write them out."""

import re
from typing import NamedTuple

from coptic_serve.text.alphabet import LETTER_CLASS, STROKE
from coptic_serve.text.patterns import Pattern

WORD_START = " "
ARTICLES = ("ⲡ", "ⲡⲉ", "ⲡⲓ")
POSSESSIVES = ("ⲡⲁ", "ⲡⲉⲕ", "ⲡⲉϥ", "ⲡⲉⲥ", "ⲡⲉⲛ", "ⲡⲉⲧⲉⲛ", "ⲡⲉⲧⲛ", "ⲡⲟⲩ", "ⲡⲉⲩ")
BEFORE_LORD = (
    *ARTICLES, *POSSESSIVES, WORD_START, WORD_START + "ⲛ", WORD_START + "ⲟⲩ",
    "ⲛⲓ", "ⲛⲁ", "ⲛⲉⲛ", "ⲛⲉⲧⲉⲛ", "ϩⲁⲛ", "ⲉⲣ", "ⲙⲉⲧ", "ⲧⲉⲛ",
)  # fmt: skip


class Abbreviation(NamedTuple):
    short: str
    full: str
    stroke_on: str | None  # one of these letters must carry a stroke; None: none need
    after: tuple[str, ...] = ("",)  # what may stand directly before it
    not_after: tuple[str, ...] = ()
    ends_word: bool = True


# Unmarked ⲓⲥ ("behold"), ⲓⲏⲥ ("hurry"), ⲡⲛⲁ ("the mercy") and -ⲡⲟⲥ are words, so they stay.
ABBREVIATIONS = (
    Abbreviation("ⲓⲏⲥ", "ⲓⲏⲥⲟⲩⲥ", "ⲓⲏⲥ"),
    Abbreviation("ⲓⲥ", "ⲓⲏⲥⲟⲩⲥ", "ⲓⲥ", not_after=("ϫⲟⲉ", "ⲣⲟⲉ", "ϭⲟ", "ϫⲟ", "ⲯ", "ⲡⲟⲗ")),
    Abbreviation("ⲭⲥ", "ⲭⲣⲓⲥⲧⲟⲥ", None, after=ARTICLES),
    Abbreviation("ⲭⲥ", "ⲭⲣⲓⲥⲧⲟⲥ", "ⲭⲥ", after=(*POSSESSIVES, WORD_START, "ⲛ", "ⲟⲩ", "ⲛϫ")),
    # After ⲟⲩ or ⲙⲉⲧ the same letters are ⲭⲣⲏⲥⲧⲟⲥ, "kind".
    Abbreviation("ⲭⲣⲥ", "ⲭⲣⲓⲥⲧⲟⲥ", None, after=(*ARTICLES, *POSSESSIVES)),
    Abbreviation("ⲡⲛⲁ", "ⲡⲛⲉⲩⲙⲁ", "ⲡⲛⲁ"),
    Abbreviation("ⲡⲛⲁ", "ⲡⲛⲉⲩⲙⲁ", "ⲁ", ends_word=False),
    Abbreviation("ⲡⲛⲓⲕ", "ⲡⲛⲉⲩⲙⲁⲧⲓⲕ", "ⲓ", ends_word=False),
    Abbreviation("ⲫϯ", "ⲫⲛⲟⲩϯ", None),
    Abbreviation("ϭⲥ", "ϭⲟⲓⲥ", None, after=("ⲡ", "ⲡⲉⲛ")),
    Abbreviation("ϭⲥ", "ϭⲟⲓⲥ", "ϭ", after=(*BEFORE_LORD, "ⲛⲉϥ", "ⲛⲉⲕ")),
    Abbreviation("ⲟⲥ", "ϭⲟⲓⲥ", "ⲟ", after=BEFORE_LORD, not_after=("ⲧⲟⲡ", "ⲕⲟⲡ", "ⲣⲟⲡ", "ⲁⲣⲡ")),
    Abbreviation("ϫⲥ", "ϫⲟⲉⲓⲥ", "ϫⲥ", after=("ⲡ", "ⲡⲁ", "ⲡⲉⲛ", "ⲡⲉⲕ", "ⲡⲉϥ"), not_after=("ⲥⲁⲡ",)),
    Abbreviation("ⲥⲱⲣ", "ⲥⲱⲧⲏⲣ", "ⲱ", after=(*ARTICLES, *POSSESSIVES, WORD_START)),
    Abbreviation("ⲥⲏⲣ", "ⲥⲱⲧⲏⲣ", "ⲏ", after=(*ARTICLES, *POSSESSIVES)),
    Abbreviation("ⲥⲣⲟⲥ", "ⲥⲧⲁⲩⲣⲟⲥ", "ⲣⲟ"),
    Abbreviation("ⲥϯⲟⲥ", "ⲥⲧⲁⲩⲣⲟⲥ", "ϯⲟ"),
    Abbreviation("ⲓⲗⲏⲙ", "ⲓⲉⲣⲟⲩⲥⲁⲗⲏⲙ", None),
    Abbreviation("ⲓⲉⲗⲏⲙ", "ⲓⲉⲣⲟⲩⲥⲁⲗⲏⲙ", None),
    Abbreviation("ⲓⲥⲗ", "ⲓⲥⲣⲁⲏⲗ", None, after=("ⲡ", WORD_START)),
    Abbreviation("ⲓⲏⲗ", "ⲓⲥⲣⲁⲏⲗ", "ⲓⲏⲗ", after=("ⲡ", "ⲡⲉ", WORD_START, WORD_START + "ⲉ")),
    Abbreviation("ⲓⲱⲥ", "ⲓⲱϩⲁⲛⲛⲏⲥ", "ⲱ", after=(WORD_START, "ⲛϭⲓ", "ⲡⲉϫⲉ", "ⲛ", "ⲁⲡⲁ")),
    Abbreviation("ⲇⲁⲇ", "ⲇⲁⲩⲉⲓⲇ", "ⲇⲁ"),
    Abbreviation("ⲉⲑⲩ", "ⲉⲑⲟⲩⲁⲃ", "ⲉⲑⲩ"),
    Abbreviation("ⲉⲑ", "ⲉⲑⲟⲩⲁⲃ", "ⲉ", after=(WORD_START,)),
    Abbreviation("ⲭⲉ", "ⲭⲉⲣⲉ", "ⲉ", after=(WORD_START,)),
    Abbreviation("ⲁⲗ", "ⲁⲗⲗⲏⲗⲟⲩⲓⲁ", "ⲁ", after=(WORD_START,)),
)

_NOT_LETTER = Pattern(f"[^{LETTER_CLASS}]")
_CONTEXT = 12  # characters: the longest of `after`, with a stroke on each letter


def _pattern(rule: Abbreviation) -> Pattern:
    letters = "".join(f"{letter}{STROKE}?+" for letter in rule.short)
    return Pattern(letters + (f"(?![{LETTER_CLASS}])" if rule.ends_word else ""))


_RULES = [(rule, _pattern(rule)) for rule in ABBREVIATIONS]


def _applies(rule: Abbreviation, found: re.Match[str]) -> bool:
    if rule.stroke_on and not any(letter + STROKE in found[0] for letter in rule.stroke_on):
        return False
    before = found.string[max(0, found.start() - _CONTEXT) : found.start()]
    before = WORD_START + _NOT_LETTER.sub(WORD_START, before.replace(STROKE, ""))
    return before.endswith(rule.after) and not before.endswith(rule.not_after)


def expand(text: str) -> str:
    """Write out the abbreviations of lower-case text whose only mark is `STROKE`, and drop it."""
    bare = text.replace(STROKE, "")
    stroked = len(bare) < len(text)
    for rule, pattern in _RULES:
        if (stroked or rule.stroke_on is None) and rule.short in bare:
            text = pattern.sub(lambda m: rule.full if _applies(rule, m) else m[0], text)  # noqa: B023
    return text.replace(STROKE, "")
