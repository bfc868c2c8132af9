"""Coptic SCRIPTORIUM's annotated formats: TreeTagger SGML and CoNLL-U."""

import html
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import conllu
from conllu.exceptions import ParseException

from coptic_serve.documents.plain import read_text
from coptic_serve.documents.units import Reading, Unit
from coptic_serve.errors import DocumentError

_ATTRIBUTE = re.compile(r'\s([\w:]++)="([^"]*+)"')


def _words(groups: list[str]) -> str:
    return " ".join(filter(None, groups))


def read_treetagger(file: BinaryIO, reading: Reading) -> list[Unit]:
    """Its tags overlap, so it is read a line at a time and not as XML."""
    units: list[Unit] = []
    place: dict[str, str] = {}
    normal: list[str] = []
    written: list[str] = []
    in_group = False

    def end_sentence() -> None:
        if _words(normal):
            verse = ":".join(place[key] for key in ("chapter_n", "verse_n") if key in place)
            units.append(Unit(verse or str(len(units) + 1), _words(normal), _words(written)))
        normal.clear()
        written.clear()

    lines = read_text(file, reading.encoding).split("\n")
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("<") and not line.endswith(">"):
            raise DocumentError(f"line {number}: a tag is not closed.")
        if line.startswith(("</translation", "</verse")):
            end_sentence()
        elif line.startswith("</norm_group"):
            in_group = False
        elif line.startswith("<"):
            attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(line)}
            if not line.startswith("<meta") and attributes.keys() & {"translation", "verse_n"}:
                end_sentence()
            place |= {key: attributes[key] for key in ("chapter_n", "verse_n") if key in attributes}
            if "orig_group" in attributes:
                written.append(attributes["orig_group"])
            if "norm_group" in attributes:
                normal.append(attributes["norm_group"])
                in_group = True
        elif line and not in_group:
            normal.append(html.unescape(line.partition("\t")[0]))
    if in_group:
        raise DocumentError(f"line {len(lines)}: the file ends inside a word.")
    end_sentence()
    return units


def bound_groups(sentence: Any) -> Iterator[tuple[str, list[Any]]]:
    """Each written word of a parsed CoNLL-U sentence, with its tokens."""
    tokens = {token["id"]: token for token in sentence if isinstance(token["id"], int)}
    covered = 0
    for token in sentence:
        if isinstance(token["id"], int) and token["id"] > covered:
            yield token["form"], [token]
        elif isinstance(token["id"], tuple) and token["id"][1] == "-":
            first, _, covered = token["id"]
            yield (
                token["form"],
                [tokens[i] for i in range(first, min(covered, first + 99) + 1) if i in tokens],
            )


def as_written(tokens: list[Any]) -> str:
    return "".join((token.get("misc") or {}).get("Orig") or token["form"] for token in tokens)


def read_conllu(file: BinaryIO, reading: Reading) -> list[Unit]:
    units: list[Unit] = []
    block: list[str] = []
    for number, line in enumerate([*read_text(file, reading.encoding).split("\n"), ""], 1):
        if line := line.strip():
            if not line.startswith("#") and line.count("\t") != 9:
                raise DocumentError(
                    f"line {number}: a CoNLL-U token needs 10 columns between tabs."
                )
            block.append(line)
            continue
        try:
            sentences = conllu.parse("\n".join(block))
        except (ParseException, ValueError) as error:
            raise DocumentError(f"line {number - len(block)}: in this sentence: {error}") from None
        for sentence in sentences:
            groups = list(bound_groups(sentence))
            if text := sentence.metadata.get("text") or _words([form for form, _ in groups]):
                written = _words([as_written(tokens) for _, tokens in groups])
                units.append(
                    Unit(sentence.metadata.get("sent_id") or str(len(units) + 1), text, written)
                )
        block = []
    return units
