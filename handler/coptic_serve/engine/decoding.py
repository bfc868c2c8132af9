"""Run token sequences through CTranslate2: once each, in batches of like length, in the background."""

import logging
import threading
import time
import weakref
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import ctranslate2

from coptic_serve.engine.device import load_model
from coptic_serve.engine.folder import ModelFolder
from coptic_serve.errors import BusyError, EngineError
from coptic_serve.options import Settings

log = logging.getLogger(__name__)

Tokens = tuple[str, ...]


def _batch_tokens(folder: ModelFolder, device: str) -> int:
    """Source tokens times beams in a call.

    On a CPU, a small model's batch must stay in the cache, while a large model needs more
    sentences to repay each pass over its weights.
    """
    megabytes = (folder.path / "model.bin").stat().st_size // 2**20
    return 80_000 if device == "cuda" else min(8000, max(1000, 100 * megabytes))


class Search(NamedTuple):
    """The options that hold for a whole call, under CTranslate2's names."""

    beam_size: int = 1
    num_hypotheses: int = 1
    min_decoding_length: int = 1
    max_decoding_length: int | None = None
    length_penalty: float = 1.0
    repetition_penalty: float = 1.0
    no_repeat_ngram_size: int = 0
    sampling_topk: int = 1
    sampling_topp: float = 1.0
    sampling_temperature: float = 1.0
    suppress_sequences: tuple[Tokens, ...] = ()


class Job(NamedTuple):
    source: Tokens
    search: Search
    prefix: Tokens = ()
    fresh: bool = False  # decode it even if the same job was done before

    @property
    def repeatable(self) -> bool:
        return self.search.sampling_topk == 1 and not self.fresh


class Hypothesis(NamedTuple):
    text: str
    length: int  # in tokens
    score: float  # what the search ranks by
    log_probability: float  # for each token, on average
    finished: bool


class Pending:
    """The hypotheses of one job, best first, once they are ready."""

    __slots__ = ("_engine", "_outcome", "_running", "cached", "job")

    def __init__(self, engine: "Engine", job: Job, remembered: list[Hypothesis] | None) -> None:
        self._engine, self.job = engine, job
        self._outcome: list[Hypothesis] | Exception | None = remembered
        self._running: Any = None
        self.cached = remembered is not None

    def done(self) -> bool:
        return self._outcome is not None or self._running.done()

    def wait(self) -> None:
        if self._outcome is None:
            try:
                self._outcome = self._engine._collect(self.job, self._running)
            except EngineError as error:
                self._outcome = error

    def result(self) -> list[Hypothesis]:
        self.wait()
        if not isinstance(self._outcome, list):
            raise self._outcome or EngineError("The job was never started.")
        return self._outcome


def _wait_until_idle(model: Any) -> None:
    while model.num_active_batches:
        time.sleep(0.001)


class Engine:
    def __init__(self, folder: ModelFolder, settings: Settings) -> None:
        if settings.seed is not None:
            ctranslate2.set_random_seed(settings.seed)
        self.folder = folder
        self.model = load_model(folder, settings)
        # A process that exits while CTranslate2's threads are at work crashes. This runs at exit too.
        weakref.finalize(self, _wait_until_idle, self.model)
        if self.model.device == "cpu":
            # On some CPUs the first product compiles its kernels. Begin that while the tokenizer loads.
            self.model.translate_batch(
                [folder.probe], beam_size=1, max_decoding_length=1, asynchronous=True
            )
        self._batch_tokens = settings.batch_tokens or _batch_tokens(folder, self.model.device)
        self._use_vmap = settings.use_vmap and folder.has_vmap and self.model.device == "cpu"
        self._cache: OrderedDict[Job, list[Hypothesis]] = OrderedDict()
        self._cache_size = settings.cache_size
        self._lock = threading.Lock()

    def submit(self, jobs: Sequence[Job], deadline: float | None = None) -> list[Pending]:
        """Start the jobs and return at once, or with a `deadline` when the last has been started.

        CTranslate2 cannot cancel work, so under a deadline it gets only a little at a time, and
        jobs that are still waiting when the time is up fail with `BusyError`.
        """
        shared: dict[Job, Pending] = {}
        waiting: dict[tuple[Search, bool], list[Pending]] = defaultdict(list)
        pendings = []
        for job in jobs:
            if not job.repeatable or (pending := shared.get(job)) is None:
                pending = shared[job] = Pending(self, job, self._recall(job))
                if not pending.cached:
                    waiting[job.search, bool(job.prefix)].append(pending)
            pendings.append(pending)
        running: deque[Pending] = deque()
        for batch in (batch for group in waiting.values() for batch in self._batches(group)):
            if deadline and len(running) >= 2 * self.model.num_translators:
                running.popleft().wait()
            if deadline and time.monotonic() > deadline:
                for pending in batch:
                    pending._outcome = BusyError("There was no time left for this request.")
                continue
            for pending, result in zip(batch, self._start([p.job for p in batch]), strict=True):
                pending._running = result
            running.append(batch[0])
        return pendings

    def _batches(self, group: list[Pending]) -> Iterator[list[Pending]]:
        search = group[0].job.search
        width = max(search.beam_size, search.num_hypotheses)
        # Smaller batches than the budget allows, if that keeps every replica at work.
        most = -(-len(group) // self.model.num_translators)
        batch: list[Pending] = []
        for pending in sorted(group, key=lambda pending: len(pending.job.source)):
            length = max(len(pending.job.source), search.min_decoding_length)
            if batch and (
                len(batch) == most or (len(batch) + 1) * length * width > self._batch_tokens
            ):
                yield batch
                batch = []
            batch.append(pending)
        yield batch

    def _start(self, jobs: list[Job]) -> list[Any]:
        search = jobs[0].search
        # English has at most about twice its source's tokens. Far past that, the model is looping.
        ample = (
            max(3 * len(job.source) + len(job.prefix) for job in jobs)
            + search.min_decoding_length
            + 16
        )
        longest = min(search.max_decoding_length or ample, self.folder.manifest.max_tokens)
        # Under a map, CTranslate2 can force or forbid the wrong piece (see `takes_vmap`).
        plain = not (jobs[0].prefix or search.suppress_sequences) and search.sampling_topk == 1
        results: list[Any] = self.model.translate_batch(
            [job.source for job in jobs],
            [job.prefix for job in jobs] if jobs[0].prefix else None,
            **search._replace(max_decoding_length=longest)._asdict(),
            use_vmap=self._use_vmap and plain,
            max_input_length=0,
            disable_unk=True,
            return_end_token=True,
            return_scores=True,
            asynchronous=True,
        )
        return results

    def _collect(self, job: Job, running: Any) -> list[Hypothesis]:
        try:
            result = running.result()
        except Exception:  # whatever failed the batch, GPU memory included, may not fail this job
            try:
                result = self._start([job])[0].result()
            except Exception as error:
                log.error(
                    "CTranslate2 failed on %d tokens: %s", len(job.source), type(error).__name__
                )
                raise EngineError(f"The engine failed on this text: {error}") from None
        hypotheses = [
            self._hypothesis(tokens, score, job.search)
            for tokens, score in zip(result.hypotheses, result.scores, strict=True)
        ]
        if self._cache_size and job.repeatable:
            with self._lock:
                self._cache[job] = hypotheses
                if len(self._cache) > self._cache_size:
                    self._cache.popitem(last=False)
        return hypotheses

    def _hypothesis(self, tokens: list[str], score: float, search: Search) -> Hypothesis:
        finished = tokens[-1:] == [self.folder.end_token]
        length = max(1, len(tokens))
        score = score if score > -1e9 else -1e9  # JSON has no infinity
        mean = score * length ** (search.length_penalty - 1)
        text = self.folder.tokenizer.text(tokens[:-1] if finished else tokens)
        return Hypothesis(text, length, score, mean, finished)

    def _recall(self, job: Job) -> list[Hypothesis] | None:
        with self._lock:
            if (hypotheses := self._cache.get(job)) is not None:
                self._cache.move_to_end(job)
            return hypotheses
