"""Plain text, read as it arrives."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

from coptic_serve.documents.units import Unit
from coptic_serve.errors import DocumentError

BLOCK_BYTES = 1 << 16
LONGEST_LINE = 1_000_000


def decoded(file: BinaryIO, encoding: str) -> Iterator[str]:
    """The file's text in blocks, with `\\n` for every kind of line end."""
    try:
        b"a".decode(encoding, "ignore")
        decoder = io.IncrementalNewlineDecoder(
            codecs.getincrementaldecoder(encoding)(), translate=True
        )
    except (LookupError, ValueError):
        raise DocumentError(f"--encoding {encoding[:40]!r} is not a known text encoding.") from None
    line, block = 1, b" "
    while block:
        block = file.read(BLOCK_BYTES)
        try:
            text = decoder.decode(block, final=not block)
            text.encode()
        except UnicodeError as error:
            line += block[: getattr(error, "start", 0)].count(b"\n")
            raise DocumentError(
                f"line {line}: not {encoding.removesuffix('-sig').upper()} text. Save it as UTF-8, "
                "or name its encoding with --encoding, such as utf-16 or cp1252."
            ) from None
        if "\0" in text:
            line += text.partition("\0")[0].count("\n")
            raise DocumentError(f"line {line}: a NUL character. UTF-16 needs --encoding utf-16.")
        line += text.count("\n")
        yield text


def read_text(file: BinaryIO, encoding: str) -> str:
    return "".join(decoded(file, encoding))


def read_lines(file: BinaryIO, encoding: str) -> Iterator[list[Unit]]:
    """The whole lines that have arrived, a block at a time. An unbuffered pipe is not waited for."""
    number, rest = 1, ""
    for text in decoded(file, encoding):
        *lines, rest = (rest + text).split("\n")
        if len(rest) > LONGEST_LINE:
            raise DocumentError(f"line {number}: longer than {LONGEST_LINE:,} characters.")
        if lines:
            yield [Unit(str(n), line) for n, line in enumerate(lines, number)]
            number += len(lines)
    if rest:
        yield [Unit(str(number), rest)]
