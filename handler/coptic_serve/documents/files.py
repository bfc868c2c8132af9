"""Open a file of any format that we read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path, PurePath
from typing import BinaryIO

from coptic_serve.documents import plain
from coptic_serve.documents.units import Document, Reading, Unit
from coptic_serve.errors import CopticServeError, DocumentError

SUFFIXES = {
    ".txt": "text", ".docx": "docx", ".xml": "xml", ".tei": "xml", ".tt": "tt",
    ".conllu": "conllu", ".csv": "csv", ".tsv": "tsv",
}  # fmt: skip
NOT_READ = (".doc", ".odt", ".rtf", ".pdf", ".xls", ".xlsx", ".ods", ".html", ".htm", ".zip", ".gz")
# Each is imported only when its format is met, so that plain text starts quickly.
READERS = {
    "docx": ("word", "read_docx"),
    "xml": ("tei", "read_tei"),
    "tt": ("treebanks", "read_treetagger"),
    "conllu": ("treebanks", "read_conllu"),
    "csv": ("tables", "read_column"),
    "tsv": ("tables", "read_column"),
}
FORMATS = ("text", *READERS)
CHUNK_UNITS = 400


@contextmanager
def named_errors(name: str) -> Iterator[None]:
    """Put the file's name before the message of any error."""
    try:
        yield
    except OSError as error:
        raise DocumentError(f"{name}: {error.strerror or error}.") from None
    except CopticServeError as error:
        raise type(error)(f"{name}: {error.message}", **error.details) from None


def _format(name: str, reading: Reading) -> str:
    suffix = PurePath(name).suffix.lower()
    if not reading.format and suffix in NOT_READ:
        raise DocumentError(
            f"{suffix} files are not read. Save it as one of: {', '.join(SUFFIXES)}."
        )
    return reading.format or SUFFIXES.get(suffix, "text")


def _chunks(file: BinaryIO, name: str, reading: Reading) -> Iterator[list[Unit]]:
    with named_errors(name), file:
        if reading.format == "text":
            if file.seekable():  # find a bad byte before any line is answered
                start = file.tell()
                for _ in plain.decoded(file, reading.encoding):
                    pass
                file.seek(start)
            yield from plain.read_lines(file, reading.encoding)
            return
        module, function = READERS[reading.format or ""]
        units = getattr(import_module(f"{__package__}.{module}"), function)(file, reading)
        if not units:
            raise DocumentError("it has no text.")
    for start in range(0, len(units), CHUNK_UNITS):
        yield units[start : start + CHUNK_UNITS]


def open_document(file: BinaryIO, name: str, reading: Reading) -> Document:
    """Takes over `file`, and closes it when the document has been read."""
    with named_errors(name):
        reading = replace(reading, format=_format(name, reading))
    return Document(name, _chunks(file, name, reading), running=reading.format in ("text", "docx"))


def read_document(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str = "utf-8-sig",
    column: str = "coptic",
) -> Document:
    """A file's units, each with its `id`, `text` and `original` spelling."""
    return open_path(Path(path), Reading(format, encoding, column))


def open_path(path: Path, reading: Reading) -> Document:
    with named_errors(str(path)):
        if reading.format not in (None, *FORMATS):
            raise DocumentError(f"the format must be one of: {', '.join(FORMATS)}.")
        _format(path.name, reading)
        file = path.open("rb", buffering=0)
    return open_document(file, str(path), reading)
