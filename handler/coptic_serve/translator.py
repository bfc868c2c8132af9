"""Text in, translations out: the one path that the server, the command and the library share."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, overload

from coptic_serve.assembly import assemble_lines, join_lines
from coptic_serve.deploy.locate import locate_model
from coptic_serve.engine.decoding import Engine, Pending
from coptic_serve.engine.folder import ModelFolder
from coptic_serve.errors import CopticServeError, SetupError
from coptic_serve.options import Options, Settings, updated
from coptic_serve.planning import Plan, Planner
from coptic_serve.results import Translation
from coptic_serve.settings import read_settings


class Future:
    """A translation under way. An error in its text is raised by `result`."""

    def __init__(
        self, plan: Plan | CopticServeError, pendings: list[Pending], weights: dict[str, float]
    ) -> None:
        self._plan, self.pendings, self._weights = plan, pendings, weights
        self.answered: Translation | None = None

    def done(self) -> bool:
        return all(pending.done() for pending in self.pendings)

    def _planned(self) -> Plan:
        if isinstance(self._plan, CopticServeError):
            raise self._plan
        return self._plan

    def lines(self) -> list[Translation]:
        """Wait, and return a translation for each line."""
        return assemble_lines(
            self._planned(), [pending.result() for pending in self.pendings], self._weights
        )

    def result(self) -> Translation:
        """Wait, and return the translation."""
        if self.answered is None:
            self.answered = join_lines(
                self.lines(), [line.ending for line, _ in self._planned().lines]
            )
        return self.answered


class Translator:
    """Translates Coptic to English. Safe to share between threads.

    `model` is a CTranslate2 folder, a transformers folder or a Hugging Face id. The other
    keywords are the fields of `Settings`, and default to `settings` or else `setup_config.json`.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        settings: Settings | None = None,
        **overrides: Any,
    ) -> None:
        self.settings = updated(settings or read_settings(), overrides, SetupError)
        self.defaults = Options().but(self.settings.defaults)
        self.folder = ModelFolder(locate_model(os.fspath(model) if model else self.settings.model))
        with ThreadPoolExecutor(1) as pool:  # the weights load while the tokenizer does
            loading = pool.submit(Engine, self.folder, self.settings)
            self._default_planner = Planner(self.folder, self.defaults)
        self.engine = loading.result()

    @property
    def device(self) -> str:
        return str(self.engine.model.device)

    @overload
    def translate(self, text: str, **options: Any) -> Translation: ...
    @overload
    def translate(self, text: Iterable[str], **options: Any) -> list[Translation]: ...
    def translate(
        self, text: str | Iterable[str], **options: Any
    ) -> Translation | list[Translation]:
        """Translate a text, or each of several. The options are the fields of `Options`."""
        futures = self.submit(text, **options)
        return futures.result() if isinstance(futures, Future) else [f.result() for f in futures]

    @overload
    def submit(self, text: str, **options: Any) -> Future: ...
    @overload
    def submit(self, text: Iterable[str], **options: Any) -> list[Future]: ...
    def submit(self, text: str | Iterable[str], **options: Any) -> Future | list[Future]:
        """Like `translate`, but return at once, with a future for each text."""
        planner = self.planner(options)
        if isinstance(text, str | bytes) or not isinstance(text, Iterable):
            return self.start([planner.attempt(text)])[0]
        return self.start([planner.attempt(one) for one in text])

    def planner(self, options: dict[str, Any]) -> Planner:
        chosen = self.defaults.but(options)
        return self._default_planner if chosen is self.defaults else Planner(self.folder, chosen)

    def start(
        self, plans: Sequence[Plan | CopticServeError], deadline: float | None = None
    ) -> list[Future]:
        """Send the sentences of all the plans to the engine together."""
        jobs = [plan.jobs if isinstance(plan, Plan) else [] for plan in plans]
        pendings = iter(self.engine.submit([job for group in jobs for job in group], deadline))
        weights = self.folder.manifest.confidence
        return [
            Future(plan, list(islice(pendings, len(group))), weights)
            for plan, group in zip(plans, jobs, strict=True)
        ]
