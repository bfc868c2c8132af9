"""The text of a Word file: its paragraphs, tables, text boxes, notes, headers and footers.

python-docx's reader passes over tracked insertions, text boxes and notes, so this reads the XML.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

from coptic_serve.documents.safe_xml import parse_xml, tag_of
from coptic_serve.documents.units import Reading, Unit
from coptic_serve.errors import DocumentError, LimitError

BODY = "word/document.xml"
_OTHER_PART = re.compile(r"word/(footnotes|endnotes|header\d*|footer\d*)\.xml")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
# A text box's second copy for old versions, text that was moved or deleted, and formatting.
_PASSED_OVER = ("Fallback", "moveFrom", "del", "pPr")


def _text(element: Any) -> Iterator[str]:
    for child in element:
        tag = tag_of(child)
        if tag == "t":
            yield child.text or ""
        elif tag == "sym":  # a character of a symbol font, which says nothing of what it shows
            yield "\ufffd"
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag not in (*_PASSED_OVER, "p"):
            yield from _text(child)


def _paragraphs(element: Any) -> Iterator[str]:
    for child in element:
        if tag_of(child) == "p":
            yield "".join(_text(child))
        if tag_of(child) not in _PASSED_OVER:
            yield from _paragraphs(child)


def read_docx(file: BinaryIO, reading: Reading) -> list[Unit]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.read())) as archive:
            size = sum(member.file_size for member in archive.infolist())
            LimitError.check(
                "max_docx_bytes", size, reading.limits.max_docx_bytes, "unpacked bytes"
            )
            names = [BODY, *sorted(set(filter(_OTHER_PART.fullmatch, archive.namelist())))]
            # `read` with a size never unpacks more than the archive declared.
            parts = {name: archive.open(name).read(size + 1) for name in names}
    except LimitError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError, RuntimeError, OSError):
        raise DocumentError(
            "not a Word .docx file, or damaged, or locked with a password."
        ) from None
    units = []
    for name, data in parts.items():
        label = "" if name == BODY else name.removeprefix("word/").removesuffix(".xml") + " "
        paragraphs = [
            text for text in _paragraphs(parse_xml(data, reading.limits)) if text or not label
        ]
        units += [Unit(f"{label}{number}", text) for number, text in enumerate(paragraphs, 1)]
    return units
