"""CSV and TSV files, as spreadsheets and scripts write them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

from coptic_serve.documents.plain import LONGEST_LINE, read_text
from coptic_serve.documents.units import Reading, Unit
from coptic_serve.errors import DocumentError
from coptic_serve.text.alphabet import has_coptic

HEADER_WITHIN = 20  # rows, since a title may stand above it
ID_COLUMNS = ("id", "ref", "sent_id", "verse", "line")
FORMULA_STARTS = ("=", "+", "-", "@")

Record = tuple[int, list[str]]  # a line number and its cells
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def as_cell(text: str) -> str:
    """On one line, and never a formula to a spreadsheet."""
    text = " ".join(text.split())
    return "'" + text if text.startswith(FORMULA_STARTS) else text


def _records(text: str, delimiter: str, quoted: bool = True) -> Iterator[Record]:
    csv.field_size_limit(LONGEST_LINE)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=quoting,
        strict=True,
        skipinitialspace=quoted,
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells if quoted else [_unquoted(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise DocumentError(f"line {line}: a quotation mark is out of place ({error}).") from None


def _unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _QUOTED.fullmatch(cell)) else cell


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().strip('"').casefold() for cell in cells]


def _find_header(text: str, columns: Sequence[str], delimiters: str) -> tuple[str, int] | None:
    for delimiter in delimiters:
        for line, cells in islice(_records(text, delimiter, quoted=False), HEADER_WITHIN):
            if set(columns) <= set(_names(cells)):
                return delimiter, line
    return None


def _split(text: str, delimiter: str) -> list[Record]:
    if delimiter == "\t":
        # Scripts write TSV with no quoting, so there a quotation mark is just text. Spreadsheets
        # quote a cell that has a line break, and then the lines differ in their number of cells.
        records = list(_records(text, delimiter, quoted=False))
        if len({len(cells) for _, cells in records}) == 1:
            return records
    return list(_records(text, delimiter))


def read_table(
    text: str, columns: Sequence[str], tabs: bool = True, header_optional: bool = False
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number and cells, by the lower-case names of a header that has `columns`."""
    columns = [column.strip().casefold() for column in columns]
    found = _find_header(text, columns, "\t,;|" if tabs else ",;\t|")
    first = text.lstrip().partition("\n")[0]
    if found:
        delimiter, line = found
        (_, header), *records = _split(
            "\n" * (line - 1) + text.split("\n", line - 1)[-1], delimiter
        )
    elif header_optional and "\t" in first and has_coptic(first.partition("\t")[0]):
        header, records = list(columns), _split(text, "\t")
    else:
        wanted = " and ".join(map(repr, columns))
        hint = " Name the column with --column." if len(columns) == 1 else ""
        raise DocumentError(
            f"line 1: no header with {wanted}; the file starts {first[:80]!r}.{hint}"
        )
    names = _names(header)
    if doubled := [column for column in columns if names.count(column) > 1]:
        raise DocumentError(f"two columns are named {doubled[0]!r}.")
    rows = []
    for line, cells in records:
        if any(cell.strip() for cell in cells[len(names) :]):
            raise DocumentError(
                f"line {line}: {len(cells)} cells, but the header has {len(names)}."
            )
        if _names(cells) != names:
            cells = [
                c[1:] if c[:1] == "'" and c[1:].startswith(FORMULA_STARTS) else c.strip()
                for c in cells
            ]
            rows.append((line, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))))
    return rows


def read_column(file: BinaryIO, reading: Reading) -> list[Unit]:
    rows = read_table(read_text(file, reading.encoding), [reading.column], reading.format == "tsv")
    column = reading.column.strip().casefold()
    return [
        Unit(
            next((row[name] for name in ID_COLUMNS if name != column and row.get(name)), str(line)),
            row[column],
        )
        for line, row in rows
    ]
