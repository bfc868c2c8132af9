"""TEI as Coptic SCRIPTORIUM writes it. EpiDoc editions go on to their own reader."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from coptic_serve.documents.epidoc import read_edition, read_inline
from coptic_serve.documents.safe_xml import XML, parse_xml, tag_of
from coptic_serve.documents.units import Reading, Unit
from coptic_serve.errors import DocumentError

BLOCKS = ("s", "p", "ab", "l", "head", "item", "div", "div1", "div2", "lg")


def _units(element: Any, place: str) -> Iterator[Unit]:
    """Each innermost block, and any text that lies between blocks."""
    number = element.get(XML + "id") or ".".join(filter(None, (place, element.get("n"))))
    loose: list[Any] = [element.text or ""]
    for child in element:
        if tag_of(child) in BLOCKS or any(
            tag_of(inner) in BLOCKS for inner in child.iterdescendants()
        ):
            yield Unit(number, *read_inline(loose))
            yield from _units(child, number)
            loose = []
        else:
            loose.append(child)
        loose.append(child.tail or "")
    yield Unit(number, *read_inline(loose))


def read_tei(file: BinaryIO, reading: Reading) -> list[Unit]:
    root = parse_xml(file.read(), reading.limits)
    if editions := [div for div in root.iter("{*}div") if div.get("type") == "edition"]:
        if next(root.iter("{*}s"), None) is None:
            return [unit for edition in editions for unit in read_edition(edition)]
    text = next(root.iter("{*}text"), None)
    if text is None:
        raise DocumentError(f"line {root.sourceline}: not TEI or EpiDoc, as it has no <text>.")
    units = [unit for unit in _units(text, "") if unit.text]
    return [unit._replace(id=unit.id or str(n)) for n, unit in enumerate(units, 1)]
