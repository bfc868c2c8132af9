"""Translate a document in bounded memory, reading and writing while the model works."""

import os
import queue
import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from coptic_serve.assembly import join_lines
from coptic_serve.documents.files import named_errors, read_document
from coptic_serve.documents.units import Document, Row, Unit
from coptic_serve.errors import DocumentError, MaxTokenLengthError, NoCopticError
from coptic_serve.options import Options
from coptic_serve.planning import Plan, Planner, lacks_coptic
from coptic_serve.text.alphabet import has_coptic
from coptic_serve.text.fonts import to_unicode
from coptic_serve.text.lines import ends_in_broken_word, is_furniture
from coptic_serve.translator import Future, Translator

CHUNKS_AHEAD = 2
LONGEST_PARAGRAPH = 2_000  # lines held back for the rest of their paragraph or word

Started = tuple[list[Unit], Plan, Future]


def self_contained(document: Document, options: Options) -> Iterator[list[Unit]]:
    """The document's chunks, less any last lines that depend on the lines to come."""
    held: list[Unit] = []
    for chunk in document.chunks:
        units = held + chunk
        cut = len(units)
        for at in reversed(range(cut if document.running else 0)):
            text = to_unicode(units[at].text, options.font)
            if ends_in_broken_word(text) or (options.join_lines and has_coptic(text)):
                cut = at
            elif not is_furniture(text):
                break
        cut = cut if len(units) - cut < LONGEST_PARAGRAPH else len(units)
        held = units[cut:]
        if cut:
            yield units[:cut]
    if held:
        yield held


def _refuse_long(units: list[Unit], planner: Planner) -> None:
    for unit in units:
        if isinstance(error := planner.attempt(unit.text), MaxTokenLengthError):
            raise DocumentError(
                f"line {unit.id}: {error.details['tokens']} tokens, and overflow is reject."
            )


def _start(translator: Translator, document: Document, planner: Planner) -> Iterator[Started]:
    context, coptic, letters = 0.0, False, False
    for units in self_contained(document, planner.options):
        with named_errors(document.name):
            if planner.options.overflow == "reject":
                _refuse_long(units, planner)
            plan = planner.plan_part(
                _separator(document).join(unit.text for unit in units), context
            )
        context, coptic = plan.dialect_context, coptic or bool(plan.sentences)
        letters = letters or (not coptic and lacks_coptic(plan.text))
        yield units, plan, translator.start([plan])[0]
        if coptic and planner.options.prefix:
            planner = Planner(translator.folder, replace(planner.options, prefix=""))
    if letters and not coptic:
        with named_errors(document.name):
            raise NoCopticError


def _separator(document: Document) -> str:
    return "\n" if document.running else "\n\n"


def _ahead(items: Iterator[Started]) -> Iterator[Started]:
    """Run `items` in a thread, so that waiting for input never holds back an answer."""
    ready: queue.Queue[Started | BaseException | None] = queue.Queue(CHUNKS_AHEAD)
    abandoned = threading.Event()

    def produce() -> None:
        try:
            for item in items:
                ready.put(item)
                if abandoned.is_set():
                    return
            ready.put(None)
        except BaseException as error:
            ready.put(error)

    threading.Thread(target=produce, daemon=True).start()
    try:
        while (item := ready.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        abandoned.set()
        while not ready.empty():
            ready.get()


def _rows(document: Document, units: list[Unit], plan: Plan, future: Future) -> Iterator[Row]:
    """A row for each unit, or for each run of units that were joined into one line."""
    gap = len(_separator(document))
    starts = [0, *accumulate(len(unit.text) + gap for unit in units)]
    lines = iter(zip((line for line, _ in plan.lines), future.lines(), strict=True))
    first = 0
    while first < len(units):
        taken, last = [], first
        for line, translation in lines:
            if line.start >= starts[first]:
                taken.append((line, translation))
                while line.end >= starts[last + 1]:
                    last += 1
                if line.end >= starts[last + 1] - gap:
                    break
        result = join_lines([t for _, t in taken], [line.ending for line, _ in taken[:-1]] + [""])
        for segment in result.segments:
            segment.start, segment.end = segment.start - starts[first], segment.end - starts[first]
        group = units[first : last + 1]
        ids = "–".join(dict.fromkeys((group[0].id, group[-1].id)))
        yield Row(
            document.name, ids, "\n".join(unit.original or unit.text for unit in group), result
        )
        first = last + 1


def translate_document(
    translator: Translator, document: Document, options: dict[str, Any]
) -> Iterator[list[Row]]:
    """The rows of each chunk, as soon as they are ready."""
    planner = translator.planner({"overflow": "split"} | options)
    for started in _ahead(_start(translator, document, planner)):
        yield list(_rows(document, *started))


def translate_file(
    translator: Translator, file: Document | str | os.PathLike[str], **options: Any
) -> Iterator[Row]:
    """Translate a file, or a document from `read_document`, giving a row for each of its units."""
    document = file if isinstance(file, Document) else read_document(file)
    return (row for rows in translate_document(translator, document, options) for row in rows)
