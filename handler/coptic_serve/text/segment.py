"""Cut text into lines, and each line into Coptic sentences and what lies between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from coptic_serve.text import alphabet as abc
from coptic_serve.text import apparatus
from coptic_serve.text.fonts import Font, to_unicode
from coptic_serve.text.lines import Line, read_lines
from coptic_serve.text.spelling import normal_spelling

Kind = Literal["coptic", "carried", "gap"]

# A raised dot ends a sentence only with this many characters on each side of it (docs/input.md).
SHORTEST_CLAUSE = 60

# Same-length stand-ins, which keep offsets true while a pattern's find is out of the way.
_NOTE, _DELETED, _BREAK, _GAP = "\u2063", "\u2064", "\x00", "\x01"

_L = f"[{abc.LETTER_CLASS}]"
_OPENING = re.escape(abc.OPENERS + abc.QUOTES + abc.APOSTROPHES + abc.MORPH_BARS) + abc.MARK_CLASS
_INSIDE = (
    f"{abc.LETTER_CLASS}{abc.INVISIBLE_CLASS}{_OPENING}\u2cef_\\s"
    + re.escape(abc.CLOSERS + abc.PUNCTUATION + abc.HYPHENS + abc.STATE_MARKS)
)
_STRAY_LATIN = rf"(?<=[{abc.LETTER_CLASS}{abc.MARK_CLASS}])[A-Za-z]{{1,2}}(?={_L})"
_STAUROGRAM = f"(?<=[ⲥⲤ{abc.STROKE_CLASS}])⳨(?=[{abc.LETTER_CLASS}{abc.STROKE_CLASS}])"
_COPTIC_STRETCH = re.compile(
    rf"(?:\]-|[{_OPENING}{_DELETED}]){{0,8}}{_L}(?:[{_INSIDE}]++|{_STRAY_LATIN}|{_STAUROGRAM})*+"
)
_NOT_AN_ENDING = abc.OPENERS + _NOTE
_CLOSING = re.escape(abc.PUNCTUATION + abc.CLOSERS)
_PAUSE = re.compile(
    rf"[{re.escape(abc.SENTENCE_ENDS + abc.RAISED_DOTS)}](?:[{_CLOSING}”»\"]|\s[{_CLOSING}])*+"
)
_SENTENCE_END = re.compile(f"[{re.escape(abc.SENTENCE_ENDS)}]")
_BETWEEN = re.compile(rf"{_GAP}+|[^\s{_GAP}](?:[^{_GAP}]*[^\s{_GAP}])?")
_PLAIN = re.compile(
    rf"[{abc.LETTER_CLASS}][{abc.LETTER_CLASS}\u0300 ,:;·]*+(?:\. ?{_L}{{2}}[{abc.LETTER_CLASS}\u0300 ,:;·]*+)*+\.?"
)
_VISIBLE = re.compile(rf"[^\s{abc.INVISIBLE_CLASS}]")


@dataclass(slots=True)
class Piece:
    """A sentence, a gap, or something to carry through. `start` and `end` are input offsets."""

    kind: Kind
    start: int
    end: int
    text: str  # as written, in Unicode Coptic
    normal: str = ""
    notes: tuple[str, ...] = ()  # found inside the sentence, and so to follow its English
    deleted: bool = False


def _blank(pattern: re.Pattern[str], stand_in: str, text: str) -> str:
    return pattern.sub(lambda found: stand_in * len(found[0]), text)


def _mask(line: str) -> str:
    line = line.replace(_GAP, _BREAK)
    line = _blank(apparatus.NOTE, _NOTE, line)
    line = _blank(apparatus.DELETION, _DELETED, line)
    line = _blank(apparatus.PLACEHOLDER, _BREAK, line)
    line = _blank(apparatus.VERSE_NUMBER, _BREAK, line)
    line = apparatus.ALTERNATIVES.sub(lambda found: re.sub("[(/)]", _BREAK, found[0]), line)
    return _blank(apparatus.GAP, _GAP, line)


def _sentences(masked: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Offsets of the sentences in one unbroken stretch of Coptic."""
    pauses = list(_PAUSE.finditer(masked, start, end))
    full_stops = iter([p.end() for p in pauses if _SENTENCE_END.search(p[0])] + [end])
    stop = next(full_stops, end)
    for pause in pauses:
        cut = pause.end()
        if cut == stop or min(cut - start, stop - cut) >= SHORTEST_CLAUSE:
            yield start, cut
            start = cut
        if cut == stop:
            stop = next(full_stops, end)
    yield start, end


def _coptic_spans(masked: str) -> Iterator[tuple[int, int]]:
    for stretch in _COPTIC_STRETCH.finditer(masked):
        for start, end in _sentences(masked, *stretch.span()):
            while start < end and (masked[start].isspace() or masked[start] == _NOTE):
                start += 1
            while start < end and (masked[end - 1].isspace() or masked[end - 1] in _NOT_AN_ENDING):
                end -= 1
            if abc.has_coptic(masked[start:end]):
                yield start, end


def _between(line: Line, masked: str, start: int, end: int) -> Iterator[Piece]:
    for found in _BETWEEN.finditer(masked, start, end):
        text = line.text[found.start() : found.end()]
        if _VISIBLE.search(text):
            is_gap = found[0][0] == _GAP and line.has_coptic_or_no_words
            yield Piece("gap" if is_gap else "carried", *line.offsets(*found.span()), text)


def _cut(line: Line) -> list[Piece]:
    masked = line.text if _PLAIN.fullmatch(line.text) else _mask(line.text)
    pieces: list[Piece] = []
    done = 0
    for start, end in _coptic_spans(masked):
        pieces += _between(line, masked, done, start)
        text, kept = line.text[start:end], masked[start:end]
        notes = tuple(text[m.start() : m.end()] for m in re.finditer(f"{_NOTE}+", kept))
        span = line.offsets(start, end)
        pieces.append(Piece("coptic", *span, text, normal_spelling(kept), notes, _DELETED in kept))
        done = end
    pieces += _between(line, masked, done, len(masked))
    return pieces


def segment(
    text: str, font: Font = "unicode", join_lines: bool = False
) -> Iterator[tuple[Line, list[Piece]]]:
    """Each line of the text with its pieces, which hold all that is visible in it, in order."""
    for line in read_lines(to_unicode(text, font), join_lines):
        yield line, _cut(line)
