"""What readers give and writers take."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from coptic_serve.options import Limits
from coptic_serve.results import Translation


class Unit(NamedTuple):
    """A line, sentence, verse or cell, under the id that its file gives it."""

    id: str
    text: str
    original: str = ""  # the manuscript's spelling, where the file also has a corrected one


@dataclass
class Document:
    """`chunks` may read its file as it goes, and so can be iterated only once."""

    name: str
    chunks: Iterable[list[Unit]]
    running: bool = False  # are the units lines of one text, which a word or sentence may cross?

    def __iter__(self) -> Iterator[Unit]:
        return (unit for chunk in self.chunks for unit in chunk)


@dataclass(frozen=True)
class Reading:
    """How to read a file."""

    format: str | None = None  # by default, told from its name
    encoding: str = "utf-8-sig"
    column: str = "coptic"
    limits: Limits = field(default_factory=Limits)


class Row(NamedTuple):
    file: str
    id: str
    source: str
    result: Translation
