"""Lines as a reader takes them: a broken word made whole, or a printed paragraph joined."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from coptic_serve.text import alphabet as abc
from coptic_serve.text import apparatus
from coptic_serve.text.patterns import Pattern

LINE_BREAK = Pattern("\r\n|[\n\r\v\f\x85\u2028\u2029]")

_IN_WORD = f"{abc.LETTER_CLASS}{abc.MARK_CLASS}{abc.APOSTROPHES}\u2cef\\[\\]"
_HYPHENS = abc.HYPHENS + "\u00ad"
_BROKEN = Pattern(f"[{_IN_WORD}][{re.escape(_HYPHENS)}]$")
_REST_OF_WORD = Pattern(
    rf"\s*+(\[?[{abc.LETTER_CLASS}][{_IN_WORD}{abc.INVISIBLE_CLASS}|]*+"
    rf"[{re.escape(_HYPHENS)}]?(?: ?[{re.escape(abc.PUNCTUATION)}](?!\.))?)"
)
_BARE_NUMBER = Pattern(r"\s*\d{1,4}\s*")
_FOREIGN_WORD = Pattern(r"[^\W\d_]{3}")


@dataclass(slots=True)
class Line:
    """`text` is the input from `start` on, except that its tail may be moved up from below."""

    text: str
    start: int
    end: int
    ending: str  # the line break after it, as written
    moved: int = 0  # how many of its first characters went to the line above

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """The input offsets of a span of `text`."""
        return min(self.start + start, self.end), min(self.start + end, self.end)

    @property
    def is_foreign(self) -> bool:
        return not abc.has_coptic(self.text) and bool(_FOREIGN_WORD.search(self.text))


def is_furniture(line: str) -> bool:
    """Is the whole line a page number, line number or folio note?"""
    return bool(apparatus.NOTE.fullmatch(line.strip()) or _BARE_NUMBER.fullmatch(line))


def ends_in_broken_word(line: str) -> bool:
    return _BROKEN.search(line.rstrip()[-2:]) is not None


def _split(text: str) -> Iterator[Line]:
    start = 0
    for found in LINE_BREAK.finditer(text):
        yield Line(text[start : found.start()], start, found.start(), found[0])
        start = found.end()
    yield Line(text[start:], start, len(text), "")


def _mend_broken_words(lines: list[Line]) -> None:
    broken: Line | None = None
    tails: dict[int, list[str]] = {}
    for line in lines:
        if broken and is_furniture(line.text):
            continue
        rest = _REST_OF_WORD.match(line.text) if broken else None
        if broken and rest:
            tails.setdefault(broken.start, []).append(rest[1])
            line.moved = rest.end()
            line.text = " " * line.moved + line.text[line.moved :]
            if not line.text.strip() and ends_in_broken_word(rest[1]):
                continue
        broken = line if ends_in_broken_word(line.text) else None
    for line in lines:
        if line.start in tails:
            line.text = line.text.rstrip() + "".join(tails[line.start])


def _join_paragraphs(lines: list[Line]) -> Iterator[Line]:
    def joined(run: list[Line]) -> Line:
        text = "".join(line.text + "\n".rjust(len(line.ending)) for line in run[:-1])
        return Line(text + run[-1].text, run[0].start, run[-1].end, run[-1].ending)

    run: list[Line] = []
    for line in lines:
        if abc.has_coptic(line.text) or (run and apparatus.NOTE.fullmatch(line.text.strip())):
            run.append(line)
            continue
        if run:
            yield joined(run)
            run = []
        yield line
    if run:
        yield joined(run)


def read_lines(text: str, join_lines: bool = False) -> list[Line]:
    lines = list(_split(text))
    if len(lines) > 1 and join_lines:
        return list(_join_paragraphs(lines))
    if len(lines) > 1:
        _mend_broken_words(lines)
    return lines
