"""Output files that appear whole or not at all, and never replace an input."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from coptic_serve.errors import DocumentError


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    def identity(path: Path) -> tuple[int, int]:
        status = os.fstat(0) if str(path) == "-" else path.stat()
        return status.st_dev, status.st_ino

    read = {identity(path) for path in inputs if str(path) == "-" or path.exists()}
    for path in outputs:
        if path.is_file() and identity(path) in read:
            raise DocumentError(
                f"{path}: this is an input, and will not be replaced. Choose another --out."
            )


@contextmanager
def whole_file(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output if there is no path."""
    if path is None:
        yield sys.stdout.buffer
        return
    special = path.exists() and not path.is_file()  # a device or a pipe cannot be renamed over
    path = path if special else path.resolve()
    partial = path if special else path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            yield file
        if not special:
            partial.replace(path)
    except OSError as error:
        raise DocumentError(f"{path}: {error.strerror}.") from None
    finally:
        if not special and partial.is_file():
            partial.unlink()
