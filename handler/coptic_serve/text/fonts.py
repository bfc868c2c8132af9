"""Coptic that was typed with other characters: legacy fonts, Greek letters and look-alikes.

Each conversion keeps the length of the text, so offsets in the result are offsets in the input.
"""

import re
import unicodedata
from typing import Literal

from coptic_serve.text.alphabet import LETTER_CLASS, LETTERS, MARK_CLASS, TRANSLITERATED
from coptic_serve.text.patterns import Pattern

Font = Literal["unicode", "cs", "greek"]

COPTIC_STANDARD = {
    **dict(zip("abgdezy;iklmnxoprctuv,'wsfqhj[]", LETTERS.replace("ⲋ", ""), strict=True)),
    **dict(zip('ABGDEZY:IKLMNXOPRCTUV<"WSFQHJ{}', LETTERS.replace("ⲋ", "").upper(), strict=True)),
    "`": "\u0300", "=": "\u0305", "@": ":", "&": ";", ">": ",", "^": "ⲋ",
    "¥": "⳩", "¢": "⳥", "¡": "⳪", "¤": "⳨", "½": "⳧", "|": "ⳉ",
    # Word processors curl the two quote keys.
    "‘": "ⲯ", "’": "ⲯ", "“": "Ⲯ", "”": "Ⲯ",
}  # fmt: skip

# What a Latin or Cyrillic letter inside a Coptic word was meant to be.
LOOK_ALIKES = {
    **dict(zip("oaecpxyiïÿèòàì", "ⲟⲁⲉⲥⲣⲭⲩⲓⲓⲩⲉⲟⲁⲓ", strict=True)),
    **dict(zip("OAECPXYIBHKMNTZ", "ⲞⲀⲈⲤⲢⲬⲨⲒⲂⲎⲔⲘⲚⲦⲌ", strict=True)),
    **dict(zip("аеорсхуіїкмнптвгфш", "ⲁⲉⲟⲣⲥⲭⲩⲓⲓⲕⲙⲏⲡⲧⲃⲅⲫϣ", strict=True)),
    **dict(zip("АЕОРСХУІКМНПТВГФШ", "ⲀⲈⲞⲢⲤⲬⲨⲒⲔⲘⲎⲠⲦⲂⲄⲪϢ", strict=True)),
}
# A longer run of Latin letters is a word of another language.
LONGEST_SLIP = 2


def _greek_letters() -> dict[str, str]:
    plain = dict(zip(TRANSLITERATED[:25] + "ςϲϑϕϵϐ", LETTERS[:25] + "ⲥⲥⲑⲫⲉⲃ", strict=True))
    table = {}
    for letter in map(chr, [*range(0x386, 0x400), *range(0x1F00, 0x1FFD)]):
        base = unicodedata.normalize("NFD", letter)[0]
        if coptic := plain.get(base.lower()):
            table[letter] = coptic.upper() if base.isupper() else coptic
    return table


GREEK_LETTERS = _greek_letters()

_FROM_CS = str.maketrans(COPTIC_STANDARD)
_FROM_GREEK = str.maketrans(GREEK_LETTERS)
_FROM_LATIN = str.maketrans(TRANSLITERATED[25:], LETTERS[25:])
_FROM_LOOK_ALIKE = str.maketrans(LOOK_ALIKES)

_GREEK_CLASS = "".join(GREEK_LETTERS)
_ALIKE_CLASS = "".join(LOOK_ALIKES)
_SUSPECT = Pattern(f"[{_GREEK_CLASS}{_ALIKE_CLASS}]")
_WORD = Pattern(rf"(?:[^\W\d_]|[{MARK_CLASS}\[\]])+")
_COPTIC = Pattern(f"[{LETTER_CLASS}]")
_DEMOTIC = Pattern("[\u03e2-\u03ef]")
_COPTIC_BLOCK = Pattern("[\u2c80-\u2cb1]")
_LATIN_RUN = Pattern("[A-Za-zÀ-ÿЀ-џ]+")
_OTHER_LATIN = Pattern("[abdegil-ru-zA-Z]")
_MARKS_FIRST = Pattern(r"([`=]{1,2})([^\s`=])")
# Some digital Bibles have a Latin x where the print has a staurogram.
_X_FOR_CROSS = Pattern("(?<=ⲥ)(\u0305?)x(?=\u0305?[ⲟⲱ])")


def _mend_word(found: re.Match[str]) -> str:
    word = found[0]
    if not _COPTIC.search(word):
        return word
    word = _X_FOR_CROSS.sub(r"\1⳨", word).translate(_FROM_GREEK)
    return _LATIN_RUN.sub(
        lambda run: run[0].translate(_FROM_LOOK_ALIKE) if len(run[0]) <= LONGEST_SLIP else run[0],
        word,
    )


def _from_transliteration(found: re.Match[str]) -> str:
    word = found[0]
    return word if _OTHER_LATIN.search(word) else word.translate(_FROM_GREEK).translate(_FROM_LATIN)


def _mend_line(line: str) -> str:
    # Before Unicode 4.1, Coptic was Greek letters plus the seven Demotic ones.
    if _DEMOTIC.search(line) and not _COPTIC_BLOCK.search(line):
        line = line.translate(_FROM_GREEK)
    return _WORD.sub(_mend_word, line)


def to_unicode(text: str, font: Font = "unicode") -> str:
    """Turn every character that stands for a Coptic letter into that letter."""
    if font == "cs":
        return "\n".join(
            line if _COPTIC.search(line) else _MARKS_FIRST.sub(r"\2\1", line).translate(_FROM_CS)
            for line in text.split("\n")
        )
    if font == "greek":
        text = _WORD.sub(_from_transliteration, text)
    if not _SUSPECT.search(text):
        return text
    return "\n".join(map(_mend_line, text.split("\n")))
