"""Tables of Coptic beside English: translation pairs, and glossaries."""

from pathlib import Path
from typing import NamedTuple

from coptic_serve.documents.files import named_errors
from coptic_serve.documents.plain import read_text
from coptic_serve.documents.tables import read_table
from coptic_serve.errors import DocumentError
from coptic_serve.text.alphabet import has_coptic


class Pair(NamedTuple):
    coptic: str
    english: str
    dialect: str = "auto"
    ref: str = ""


def read_pairs(path: Path, encoding: str = "utf-8-sig") -> list[Pair]:
    """Columns `coptic` and `english`, and perhaps `dialect` and `ref`; or the first two, with no header."""
    pairs = []
    with named_errors(str(path)), path.open("rb") as file:
        for line, row in read_table(
            read_text(file, encoding), ["coptic", "english"], header_optional=True
        ):
            dialect = row.get("dialect", "").lower()
            if not has_coptic(row["coptic"]) or not row["english"]:
                raise DocumentError(f"line {line}: needs both Coptic, in Unicode, and its English.")
            if dialect not in ("", "auto", "unspecified", "sahidic", "bohairic"):
                raise DocumentError(f"line {line}: the dialect must be sahidic, bohairic or empty.")
            dialect = dialect if dialect in ("sahidic", "bohairic") else "auto"
            pairs.append(Pair(row["coptic"], row["english"], dialect, row.get("ref") or str(line)))
        if not pairs:
            raise DocumentError("it has no rows.")
    return pairs


def read_glossary(path: Path, encoding: str = "utf-8-sig") -> dict[str, str]:
    glossary: dict[str, str] = {}
    for pair in read_pairs(path, encoding):
        if glossary.setdefault(pair.coptic, pair.english) != pair.english:
            raise DocumentError(f"{path}: {pair.coptic} is given twice, with different English.")
    return glossary
