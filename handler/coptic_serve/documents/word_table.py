"""A Word file with Coptic and English side by side."""

import copy
import io
import re
from collections.abc import Iterable
from typing import BinaryIO

import docx
from docx.shared import Cm, Pt

HEADINGS = ("Place", "Coptic", "English", "Confidence and warnings")
WIDTHS_CM = (1.8, 6.3, 6.3, 3.2)
# The Coptic font that Windows has. Word falls back by itself elsewhere.
COPTIC_FONT = "Segoe UI Historic"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_table(notice: str, rows: Iterable[tuple[str, ...]], file: BinaryIO) -> None:
    """Each row is its file's name and then a text for each of `HEADINGS`."""
    document = docx.Document()
    document.sections[0].left_margin = document.sections[0].right_margin = Cm(2)
    document.add_paragraph(notice)
    table = document.add_table(2, len(HEADINGS), "Table Grid")
    table.autofit = False
    for column, heading, width in zip(table.columns, HEADINGS, WIDTHS_CM, strict=True):
        top, below = column.cells
        column.width = top.width = below.width = Cm(width)
        top.paragraphs[0].add_run(heading).bold = True
        font = below.paragraphs[0].add_run().font
        font.size = Pt(11 if heading in ("Coptic", "English") else 8)
        font.name = COPTIC_FONT if heading == "Coptic" else None
    # Copying one row is linear, where `add_row` and `cells` walk the whole table each time.
    blank = table.rows[1]._tr
    table._tbl.remove(blank)
    last_file = ""
    for name, *cells in rows:
        for texts in [["", "", name, ""]] * (name != last_file) + [cells]:
            table._tbl.append(row := copy.deepcopy(blank))
            for run, text in zip(list(row.iter("{*}r")), texts, strict=True):
                run.text = _NOT_XML.sub("\ufffd", text)
        last_file = name
    document.save(whole := io.BytesIO())
    file.write(whole.getvalue())
