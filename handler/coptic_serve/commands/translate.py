"""`coptic-serve translate` and `coptic-serve normalize`."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from coptic_serve.commands.output import protect_inputs, whole_file
from coptic_serve.documents.files import SUFFIXES, named_errors, open_document, open_path
from coptic_serve.documents.pipeline import self_contained, translate_document
from coptic_serve.documents.units import Document, Reading, Row
from coptic_serve.documents.writers import WRITERS
from coptic_serve.errors import CopticServeError, DocumentError, NoCopticError
from coptic_serve.options import Options
from coptic_serve.planning import lacks_coptic
from coptic_serve.results import CONFIDENCES
from coptic_serve.text.alphabet import has_coptic
from coptic_serve.text.normal import normalize
from coptic_serve.translator import Translator

WORTH_A_BAR = 20_000  # bytes
PLACES_SHOWN = 8


class _NothingToWriteError(Exception):
    pass


def say(message: str) -> None:
    print(message, file=sys.stderr)


def find_inputs(paths: list[Path]) -> dict[Path, Path]:
    """Each file to read, with its name inside an output folder."""
    inputs = {}
    for path in paths:
        if not path.is_dir():
            inputs[path] = Path(path.name if str(path) != "-" else "input")
            continue
        files = [p for p in sorted(path.rglob("*")) if p.is_file()]
        files = [
            p
            for p in files
            if not any(part.startswith((".", "~$")) for part in p.relative_to(path).parts)
        ]
        if unread := [p.name for p in files if p.suffix.lower() not in SUFFIXES]:
            say(f"{path}: passing over {', '.join(unread)}")
        if len(unread) == len(files):
            raise DocumentError(f"{path}: it has no file ending in {', '.join(SUFFIXES)}.")
        inputs |= {p: p.relative_to(path) for p in files if p.suffix.lower() in SUFFIXES}
    return inputs


def _open(path: Path, reading: Reading) -> Document:
    if str(path) != "-":
        return open_path(path, reading)
    return open_document(open(0, "rb", buffering=0, closefd=False), "standard input", reading)


@contextmanager
def _progress(inputs: list[Path], to_terminal: bool) -> Iterator[Callable[[list[Row]], None]]:
    size = sum(path.stat().st_size for path in inputs if path.is_file())
    if not sys.stderr.isatty() or to_terminal or 0 < size < WORTH_A_BAR:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    plain = all(path.suffix.lower() == ".txt" for path in inputs)
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Translating", total=size if plain else None)
        yield lambda rows: bar.advance(task, sum(len(row.source.encode()) + 1 for row in rows))


class _Run:
    def __init__(self, translator: Translator, reading: Reading, options: dict[str, Any]) -> None:
        self.translator, self.reading, self.options = translator, reading, options
        self.details = translator.defaults.but(options).details
        self.started = time.perf_counter()
        self.failures = 0
        self.confidences: Counter[str | None] = Counter()
        self.warnings: Counter[str] = Counter()
        self.doubtful: list[str] = []

    def chunks(
        self, paths: list[Path], advance: Callable[[list[Row]], None]
    ) -> Iterator[list[Row]]:
        before = self.failures
        for path in paths:
            try:
                for rows in translate_document(
                    self.translator, _open(path, self.reading), self.options
                ):
                    self._count(rows)
                    advance(rows)
                    yield rows
            except CopticServeError as error:
                self.failures += 1
                say(f"coptic-serve: {error}")
        if self.failures - before == len(paths):
            raise _NothingToWriteError

    def _count(self, rows: list[Row]) -> None:
        for row in rows:
            self.confidences.update(s.confidence for s in row.result.segments if s.kind == "coptic")
            self.warnings.update(warning.code for warning in row.result.warnings)
            if row.result.confidence == "low" and len(self.doubtful) <= PLACES_SHOWN:
                self.doubtful.append(row.id)
            if not self.details:
                row.result.segments = []

    def summary(self) -> str:
        seconds, total = time.perf_counter() - self.started, self.confidences.total()
        parts = [
            f"{total} sentence{'s' * (total != 1)} in {seconds:.1f} s ({total / seconds:.0f} a second)."
        ]
        if levels := [
            f"{self.confidences[c]} {c}" for c in reversed(CONFIDENCES) if self.confidences[c]
        ]:
            places = ", ".join(self.doubtful[:PLACES_SHOWN]) + ", …" * (
                len(self.doubtful) > PLACES_SHOWN
            )
            parts.append(f"Confidence: {', '.join(levels)}{f' (at {places})' if places else ''}.")
        listed = ", ".join(f"{count} {code}" for code, count in self.warnings.most_common())
        return " ".join([*parts, f"Warnings: {listed or 'none'}."])


def translate(
    translator: Translator,
    paths: list[Path],
    out: str | None,
    to: str | None,
    reading: Reading,
    options: dict[str, Any],
) -> int:
    inputs = find_inputs(paths)
    to = to or next(
        (name for name, w in WRITERS.items() if (out or "").lower().endswith(w.suffix)), "text"
    )
    targets: dict[Path | None, list[Path]] = {
        Path(out) if out and out != "-" else None: list(inputs)
    }
    if out and (out.endswith("/") or Path(out).is_dir()):
        targets = {
            Path(out, f"{name}.en{WRITERS[to].suffix}"): [path] for path, name in inputs.items()
        }
        if len(targets) < len(inputs):
            raise DocumentError(
                "Two inputs have the same name, so one output would replace the other."
            )
    to_terminal = None in targets and sys.stdout.isatty()
    if to == "docx" and to_terminal:
        raise DocumentError("A Word file needs --out.")
    protect_inputs(filter(None, targets), inputs)
    translator.planner(options)  # a bad option stops the run before any file is read
    run = _Run(translator, reading, options)
    with _progress(list(inputs), to_terminal) as advance:
        for target, sources in targets.items():
            with suppress(_NothingToWriteError), whole_file(target) as file:
                WRITERS[to].write(run.chunks(sources, advance), file)
    if run.confidences or not run.failures:
        say(run.summary())
    return 1 if run.failures else 0


def print_normal_form(paths: list[Path], reading: Reading, options: Options) -> int:
    failed = False
    for path in find_inputs(paths):
        try:
            document = _open(path, reading)
            coptic = letters = False
            for units in self_contained(document, options):
                texts = [unit.text.replace("\n", " ") for unit in units]
                runs = ["\n".join(texts)] if document.running else texts
                normal = "".join(normalize(run, options.font) + "\n" for run in runs)
                coptic, letters = coptic or has_coptic(normal), letters or lacks_coptic(normal)
                sys.stdout.buffer.write(normal.encode())
                sys.stdout.flush()
            if letters and not coptic:
                with named_errors(document.name):
                    raise NoCopticError
        except CopticServeError as error:
            failed = True
            say(f"coptic-serve: {error}")
    return int(failed)
