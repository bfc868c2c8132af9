"""Cut text into lines, and each line into Coptic sentences and what lies between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from coptic_serve.text import alphabet as abc
from coptic_serve.text import apparatus
from coptic_serve.text.fonts import Font, to_unicode
from coptic_serve.text.lines import Line, read_lines
from coptic_serve.text.patterns import Pattern
from coptic_serve.text.sentences import LONGEST_SENTENCE, sentences

Kind = Literal["coptic", "carried", "gap"]

# Same-length stand-ins, which keep offsets true while a pattern's find is out of the way.
_NOTE, _DELETED, _BREAK, _GAP = "\u2063", "\u2064", "\x00", "\x01"

_L = f"[{abc.LETTER_CLASS}]"
_OPENING = re.escape(abc.OPENERS + abc.QUOTES + abc.APOSTROPHES + abc.MORPH_BARS) + abc.MARK_CLASS
_INSIDE = f"{abc.LETTER_CLASS}{abc.INVISIBLE_CLASS}{_OPENING}\u2cef_\\s" + re.escape(
    abc.CLOSERS + abc.PUNCTUATION + abc.HYPHENS + abc.STATE_MARKS
)
_STRAY_LATIN = rf"(?<=[{abc.LETTER_CLASS}{abc.MARK_CLASS}])[A-Za-z]{{1,2}}(?={_L})"
_STAUROGRAM = f"(?<=[ⲥⲤ{abc.STROKE_CLASS}])⳨(?=[{abc.LETTER_CLASS}{abc.STROKE_CLASS}])"
_COPTIC_STRETCH = Pattern(
    rf"(?:\]-|[{_OPENING}{_DELETED}]){{0,8}}{_L}(?:[{_INSIDE}]++|{_STRAY_LATIN}|{_STAUROGRAM})*+"
)
_NOT_AN_ENDING = abc.OPENERS.replace("\\", "") + _NOTE
_BETWEEN = Pattern(rf"{_GAP}+|[^\s{_GAP}](?:[^{_GAP}]*[^\s{_GAP}])?")
# Most lines are only words and pauses, and need no search for apparatus.
_PLAIN = Pattern(rf"(?:[{abc.LETTERS.replace('ⲋ', '')}][\u0300 ,:;·]*+(?:\.(?: +|$))?)++")
_VISIBLE = Pattern(rf"[^\s{abc.INVISIBLE_CLASS}]")
_NOTES = Pattern(f"{_NOTE}+")


@dataclass(slots=True)
class Piece:
    """A sentence, a gap, or something to carry through. `start` and `end` are input offsets."""

    kind: Kind
    start: int
    end: int
    text: str  # as written, in Unicode Coptic
    normal: str = ""
    notes: tuple[str, ...] = ()  # found inside the sentence, and so to follow its English
    deleted: bool = False  # did it hold letters that were struck out?
    forced: bool = False  # was it cut off where the text has no pause?


def _blank(pattern: Pattern, stand_in: str, text: str) -> str:
    return pattern.sub(lambda found: stand_in * len(found[0]), text)


def _mask(line: str) -> str:
    line = line.replace(_GAP, _BREAK).replace(_NOTE, "\u200b").replace(_DELETED, "\u200b")
    line = _blank(apparatus.NOTE, _NOTE, line)
    line = _blank(apparatus.DELETION, _DELETED, line)
    line = _blank(apparatus.PLACEHOLDER, _BREAK, line)
    line = _blank(apparatus.VERSE_NUMBER, _BREAK, line)
    line = apparatus.ALTERNATIVES.sub(lambda found: re.sub("[(/)]", _BREAK, found[0]), line)
    return _blank(apparatus.GAP, _GAP, line)


def _between(line: Line, masked: str, start: int, end: int) -> Iterator[Piece]:
    if start == end or masked[start:end].isspace():
        return
    for found in _BETWEEN.finditer(masked, start, end):
        text = line.text[found.start() : found.end()]
        if _VISIBLE.search(text):
            kind: Kind = "gap" if found[0][0] == _GAP else "carried"
            yield Piece(kind, *line.offsets(*found.span()), text)


def _trimmed(masked: str, start: int, end: int) -> tuple[int, int]:
    while start < end and (masked[start].isspace() or masked[start] == _NOTE):
        start += 1
    end -= 2 * masked.endswith("</", start, end)  # a closing tag left in the text
    while start < end and (masked[end - 1].isspace() or masked[end - 1] in _NOT_AN_ENDING):
        end -= 1
    return start, end


def _cut(line: Line, longest: int) -> list[Piece]:
    if _PLAIN.fullmatch(line.text):
        masked, stretches = line.text, [(0, len(line.text))]
    else:
        masked = line.text.replace(_GAP, _BREAK) if line.is_foreign else _mask(line.text)
        stretches = [_trimmed(masked, *found.span()) for found in _COPTIC_STRETCH.finditer(masked)]
    pieces: list[Piece] = []
    done = 0
    for sentence in (part for span in stretches for part in sentences(masked, *span, longest)):
        if not abc.has_coptic(sentence.normal):
            continue
        start, end = _trimmed(masked, sentence.start, sentence.end)
        pieces += _between(line, masked, done, start)
        text, kept = line.text[start:end], masked[start:end]
        notes = (
            tuple(text[m.start() : m.end()] for m in _NOTES.finditer(kept)) if _NOTE in kept else ()
        )
        span = line.offsets(start, end)
        pieces.append(
            Piece("coptic", *span, text, sentence.normal, notes, _DELETED in kept, sentence.forced)
        )
        done = end
    pieces += _between(line, masked, done, len(masked))
    return pieces


def segment(
    text: str, font: Font = "unicode", join_lines: bool = False, longest: int = LONGEST_SENTENCE
) -> Iterator[tuple[Line, list[Piece]]]:
    """Each line of the text with its pieces, which hold all that is visible in it, in order."""
    for line in read_lines(to_unicode(text, font), join_lines):
        yield line, _cut(line, longest)
