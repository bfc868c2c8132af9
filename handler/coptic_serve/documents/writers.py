"""Write translated rows. Each writer takes them in chunks, and all but Word's stream."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, NamedTuple

from coptic_serve.documents.tables import as_cell
from coptic_serve.documents.units import Row

Chunks = Iterable[list[Row]]
DRAFT_NOTICE = "Machine translation: a draft for a reader to check."

_HTML_START = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Coptic and English</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 1rem/1.6 system-ui, sans-serif; margin: 2rem auto; max-width: 70rem; padding: 0 1rem }}
table {{ border-collapse: collapse; width: 100% }}
th, td {{ border-top: 1px solid #8886; padding: .5rem; text-align: start; vertical-align: top; white-space: pre-line }}
[lang=cop] {{ font: 1.1rem/1.7 Antinoou, "Noto Sans Coptic", "Segoe UI Historic", serif; width: 40% }}
td:first-child, td:last-child {{ font-size: .8rem; overflow-wrap: anywhere; min-width: 4rem }}
</style>
<p>{DRAFT_NOTICE}</p>
<table><tr><th>Place</th><th>Coptic</th><th>English</th><th>Confidence and warnings</th></tr>
"""


def remarks(row: Row) -> str:
    confidence = [f"{row.result.confidence} confidence"] if row.result.confidence else []
    return "\n".join(confidence + [warning.message for warning in row.result.warnings])


def _text(chunks: Chunks) -> Iterator[str]:
    for rows in chunks:
        yield "".join(row.result.translation.replace("\n", " ") + "\n" for row in rows)


def _table(records: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(
        map(as_cell, cells) for cells in records
    )
    return text.getvalue()


def _tsv(chunks: Chunks) -> Iterator[str]:
    yield "file\tid\tcoptic\tenglish\tdialect\tconfidence\twarnings\n"
    for rows in chunks:
        yield _table(
            (
                file,
                id,
                source,
                t.translation,
                t.dialect or "",
                t.confidence or "",
                " ".join(dict.fromkeys(w.code for w in t.warnings)),
            )
            for file, id, source, t in rows
        )


def _pairs(chunks: Chunks) -> Iterator[str]:
    yield "dialect\tcoptic\tenglish\n"
    for rows in chunks:
        yield _table(
            (row.result.dialect, row.source, row.result.translation)
            for row in rows
            if row.result.dialect
        )


def _jsonl(chunks: Chunks) -> Iterator[str]:
    for rows in chunks:
        records = (
            {"file": r.file, "id": r.id, "source": r.source}
            | r.result.to_dict(bool(r.result.segments))
            for r in rows
        )
        yield "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _html(chunks: Chunks) -> Iterator[str]:
    import html

    yield _HTML_START
    file = None
    for rows in chunks:
        parts = []
        for row in (row for row in rows if row.source.strip()):
            if row.file != file and (file := row.file):
                parts.append(f'<tr><th colspan="4">{html.escape(file)}</th></tr>\n')
            place, coptic, english, notes = map(
                html.escape, (row.id, row.source, row.result.translation, remarks(row))
            )
            parts.append(
                f'<tr><td>{place}</td><td lang="cop">{coptic}</td><td>{english}</td><td>{notes}</td></tr>\n'
            )
        yield "".join(parts)
    yield "</table></html>\n"


def _streamed(render: Callable[[Chunks], Iterator[str]]) -> Callable[[Chunks, BinaryIO], None]:
    def write(chunks: Chunks, file: BinaryIO) -> None:
        for text in render(chunks):
            file.write(text.encode(errors="replace"))
            file.flush()

    return write


def _docx(chunks: Chunks, file: BinaryIO) -> None:
    from coptic_serve.documents.word_table import write_table

    rows = (row for rows in chunks for row in rows if row.source.strip())
    write_table(
        DRAFT_NOTICE,
        ((r.file, r.id, r.source, r.result.translation, remarks(r)) for r in rows),
        file,
    )


class Writer(NamedTuple):
    write: Callable[[Chunks, BinaryIO], None]
    suffix: str
    media_type: str


WRITERS = {
    "text": Writer(_streamed(_text), ".txt", "text/plain; charset=utf-8"),
    "tsv": Writer(_streamed(_tsv), ".tsv", "text/tab-separated-values; charset=utf-8"),
    "jsonl": Writer(_streamed(_jsonl), ".jsonl", "application/jsonl"),
    "html": Writer(_streamed(_html), ".html", "text/html; charset=utf-8"),
    "docx": Writer(
        _docx, ".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    ),
    "pairs": Writer(_streamed(_pairs), ".tsv", "text/tab-separated-values; charset=utf-8"),
}
