"""The routes by which the page reads and writes files, with the command's readers and writers."""

import io
from dataclasses import dataclass, field
from typing import Literal

from pydantic import ConfigDict, TypeAdapter, ValidationError

from coptic_serve.documents.files import open_document
from coptic_serve.documents.units import Reading, Row, Unit
from coptic_serve.documents.writers import WRITERS
from coptic_serve.errors import InputError, LimitError
from coptic_serve.options import Dialect
from coptic_serve.results import Confidence, Notice, Translation
from coptic_serve.serving.messages import Answer, Request, decode
from coptic_serve.translator import Translator


@dataclass
class WrittenRow:
    __pydantic_config__ = ConfigDict(extra="forbid")

    source: str
    translation: str
    id: str = ""
    dialect: Dialect | None = None
    confidence: Confidence | None = None
    warnings: list[Notice] = field(default_factory=list)


@dataclass
class WriteRequest:
    """Rows to write as a file. `pairs` is the table that `coptic-serve finetune` takes."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    to: Literal["text", "tsv", "jsonl", "html", "docx", "pairs"]
    rows: list[WrittenRow]
    file: str = ""


_WRITE_REQUEST = TypeAdapter(WriteRequest)
LONGEST_NAME = 255


def read(request: Request, _: Translator) -> Answer:
    if not request.is_form or not {"file", "name"} <= request.parts.keys():
        raise InputError("Send a multipart form with the file in 'file' and its name in 'name'.")
    values = {
        name: decode(value, "A field") for name, value in request.parts.items() if name != "file"
    }
    if (
        values.keys() - {"name", "encoding", "column"}
        or max(map(len, values.values())) > LONGEST_NAME
    ):
        raise InputError(
            f"Beside 'file', the fields are name, encoding and column, of up to {LONGEST_NAME} characters."
        )
    limits = request.limits
    reading = Reading(
        None,
        values.get("encoding") or Reading.encoding,
        values.get("column") or Reading.column,
        limits,
    )
    document = open_document(io.BytesIO(request.parts["file"]), values["name"], reading)
    units: list[Unit] = []
    for chunk in document.chunks:
        units += chunk
        LimitError.check("max_segments", len(units), limits.max_segments, "or more lines")
    return Answer.of({"units": [unit._asdict() for unit in units], "running": document.running})


def write(request: Request, _: Translator) -> Answer:
    values = request.fields()
    if isinstance(rows := values.get("rows"), list):
        LimitError.check("max_segments", len(rows), request.limits.max_segments, "rows")
    try:
        wanted = _WRITE_REQUEST.validate_python(values)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))[:80]}: {first['msg']}.") from None
    written = []
    for row in wanted.rows:
        truncated = any(warning.code == "truncated" for warning in row.warnings)
        result = Translation(row.translation, row.dialect, row.confidence, truncated, row.warnings)
        written.append(Row(wanted.file[:LONGEST_NAME], row.id, row.source, result))
    writer = WRITERS[wanted.to]
    writer.write([written], file := io.BytesIO())
    headers = {"content-disposition": f'attachment; filename="translation{writer.suffix}"'}
    return Answer(file.getvalue(), 200, writer.media_type, headers)
