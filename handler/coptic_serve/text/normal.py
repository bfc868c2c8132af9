"""The normal form of a whole text."""

import re
from collections.abc import Iterator

from coptic_serve.text import alphabet as abc
from coptic_serve.text import apparatus
from coptic_serve.text.fonts import Font
from coptic_serve.text.lines import Line
from coptic_serve.text.patterns import Pattern
from coptic_serve.text.segment import Piece, segment

# Dropping one thing can uncover another, as in "(sic(sic))". Real text needs a single pass.
_MOST_PASSES = 8

_FURNITURE = Pattern(
    f"{apparatus.NOTE.pattern}|{apparatus.DELETION.pattern}|\\({apparatus.NUMERAL}\\)"
    f"|{apparatus.NUMERAL}[.)]?|[{re.escape(abc.ORNAMENTS)}]"
)


def _normal_piece(piece: Piece) -> str:
    if piece.kind == "coptic":
        return piece.normal
    if piece.kind == "gap":
        return apparatus.GAP_SIGN
    if not piece.text.isascii() or "(" in piece.text or not any(map(str.isalpha, piece.text)):
        return _FURNITURE.sub(" ", piece.text)
    return apparatus.NOTE.sub(" ", piece.text)


def _normal_line(line: Line, pieces: list[Piece]) -> str:
    parts, done = [], line.start
    for piece in pieces:
        parts += [" " if piece.start > done else "", _normal_piece(piece)]
        done = piece.end
    return " ".join("".join(parts).split())


def _normal_lines(text: str, font: Font) -> Iterator[str]:
    before = ""
    for line, pieces in segment(text, font):
        # Emptied, a line between these two endings would leave them as one.
        blank = " " if (before, line.ending) == ("\r", "\n") else ""
        yield (_normal_line(line, pieces) or blank) + line.ending
        before = line.ending


def normalize(text: str, font: Font = "unicode") -> str:
    """Plain lower-case Coptic, a line for each line. Words of other languages stay as they are."""
    for _ in range(_MOST_PASSES):
        normal = "".join(_normal_lines(text, font))
        if normal == text:
            break
        text, font = normal, "unicode"
    return text


def model_input(text: str) -> str:
    """What a model reads of a text, less the dialect tag."""
    return abc.transliterate(abc.bare_words(normalize(text)))
