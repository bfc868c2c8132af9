"""EpiDoc as papyri.info writes it, turned into the Leiden signs of a printed edition."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from coptic_serve.documents.safe_xml import XML, tag_of
from coptic_serve.documents.units import Unit
from coptic_serve.text.alphabet import PUNCTUATION, has_coptic

BRACKETS = {"supplied": "[]", "ex": "()", "del": "⟦⟧", "surplus": "{}", "add": "\\/", "note": "()"}
MARKS = {"supraline": "\u0305", "diaeresis": "\u0308", "unclear": "\u0323"}
LEFT_OUT = ("figure", "figDesc", "rdg", "desc", "certainty", "am")
# Signs by a word in their type. A sign of another type is shown by its name.
SIGNS = {
    "dot": "·",
    "punct": "·",
    "cross": "⳨",
    "stauro": "⳨",
    "chirho": "☧",
    "apostrophe": "⳿",
    "stroke": "—",
}

# Around a line's number. XML text cannot hold these characters.
_BREAK, _JOIN, _NUMBERED = "\x01", "\x02", "\x03"
_LINE_START = re.compile(f"([{_BREAK}{_JOIN}])([^{_NUMBERED}]*){_NUMBERED}")


def _choice(element: Any, corrected: bool) -> Any:
    """A <reg> in Greek is only a dictionary form. One in Coptic is a corrected spelling."""
    better = [
        c
        for c in element
        if tag_of(c) in ("reg", "corr", "expan") and has_coptic("".join(c.itertext()))
    ]
    written = [child for child in element if tag_of(child) in ("orig", "sic", "abbr")]
    return next(iter((better if corrected else []) + written + list(element)), "")


def _text(node: Any, corrected: bool) -> str:
    if isinstance(node, str):
        return node
    tag = tag_of(node)
    if tag in LEFT_OUT:
        return ""
    if tag in ("lb", "pb", "cb"):
        number = node.get("n", "") if tag == "lb" else ""
        return (_JOIN if node.get("break") == "no" else _BREAK) + number + _NUMBERED
    if tag == "choice":
        return _text(_choice(node, corrected), corrected)
    if tag == "gap":
        return "[...]"
    text = (node.text or "") + "".join(
        _text(child, corrected) + (child.tail or "") for child in node
    )
    if tag == "g" and not text:
        kind = node.get("type", "sign")
        return f" {next((sign for word, sign in SIGNS.items() if word in kind), f'({kind})')} "
    if tag == "phr" or (tag == "w" and "\n" in text):
        return "".join(_LINE_START.sub("", text).split()) + " "
    if tag == "num" and re.fullmatch(r"[\d/]{1,12}", node.get("value", "")):
        return f" {text.strip()}(={node.get('value')}) "
    if mark := MARKS.get(tag) or MARKS.get(node.get("rend")):
        return "".join(c + mark * has_coptic(c) for c in text)
    if brackets := "⟨⟩" if node.get("reason") == "omitted" else BRACKETS.get(tag):
        return brackets[0] + text + brackets[1]
    return text + " " * (tag in ("space", "l", "p", "head"))


def _lines(nodes: Iterable[Any], corrected: bool) -> list[tuple[str, bool, str]]:
    """Each line's number, whether it finishes the word before it, and its text."""
    parts = _LINE_START.split(
        _BREAK + _NUMBERED + "".join(_text(node, corrected) for node in nodes)
    )
    return [
        (parts[i + 1], parts[i] == _JOIN, " ".join(parts[i + 2].split()))
        for i in range(1, len(parts), 3)
    ]


def _joined(lines: list[tuple[str, bool, str]]) -> str:
    return " ".join("".join(" " * (not joins) + text for _, joins, text in lines).split())


def read_inline(nodes: list[Any]) -> tuple[str, str]:
    """The corrected and the written text of some elements and strings."""
    return _joined(_lines(nodes, True)), _joined(_lines(nodes, False))


def _passages(nodes: list[Any], place: str) -> Iterator[Unit]:
    """A papyrus's lines end anywhere, so they are gathered until one ends with a pause."""
    corrected, written = _lines(nodes, True), _lines(nodes, False)
    ends = [
        at + 1
        for at, (line, following) in enumerate(pairwise(written))
        if line[2].endswith(tuple(PUNCTUATION)) and not following[1]
    ]
    if len(corrected) != len(written):  # a line break in only one side of a <choice>
        ends = []
    for start, end in zip([0, *ends], [*ends, None], strict=True):
        numbers = [number for number, _, _ in written[start:end] if number]
        lines = "–".join(dict.fromkeys(numbers[:1] + numbers[-1:]))
        if text := _joined(corrected[start:end]):
            yield Unit(f"{place} {lines}".strip(), text, _joined(written[start:end]))


def read_edition(division: Any, place: str = "") -> Iterator[Unit]:
    place = f"{place} {division.get('n') or division.get(XML + 'id') or ''}".strip()
    loose: list[Any] = [division.text or ""]
    for child in division:
        if tag_of(child) == "div":
            yield from _passages(loose, place)
            yield from read_edition(child, place)
            loose = []
        else:
            loose += [child, " "]
        loose.append(child.tail or "")
    yield from _passages(loose, place)
