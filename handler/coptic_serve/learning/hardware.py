"""Where, and in what precision, to train."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import torch

from coptic_serve.learning.batches import Batch

Step = Callable[[Batch], torch.Tensor]
MOST_PARTS = 4  # beyond this, the threads would queue for the interpreter


def _product_seconds(dtype: torch.dtype) -> float:
    matrix = torch.randn(256, 256).to(dtype)
    timings = []
    for _ in range(3):
        start = time.perf_counter()
        matrix @ matrix
        timings.append(time.perf_counter() - start)
    return min(timings)


def choose_hardware() -> tuple[torch.device, torch.dtype]:
    if torch.cuda.is_available():
        # cuDNN's attention plans anew for every shape.
        torch.backends.cuda.enable_cudnn_sdp(False)
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.device("cuda"), torch.bfloat16 if native else torch.float32
    # On a CPU, bfloat16 is anything from three times faster to a hundred times slower.
    faster = _product_seconds(torch.bfloat16) < 0.6 * _product_seconds(torch.float32)
    return torch.device("cpu"), torch.bfloat16 if faster else torch.float32


def across_cores(backward: Step) -> Step:
    """Give each core some of a batch's rows. Sharing every small product leaves them waiting.

    The parts' gradients add up, and the optimizers ignore their scale.
    """
    cores = min(torch.get_num_threads(), MOST_PARTS)
    threads = torch.get_num_threads() // cores
    pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(threads,))

    def step(batch: Batch) -> torch.Tensor:
        parts = map(Batch, batch.source.chunk(cores), batch.target.chunk(cores))
        return torch.stack(list(pool.map(backward, parts))).mean()

    return step


class Replayed:
    """Runs a step on a GPU from a CUDA graph, since launching a small model's kernels one by one
    takes longer than running them. A shape runs plainly once, and is recorded when it returns."""

    def __init__(self, step: Step) -> None:
        self._step = step
        self._stream = torch.cuda.Stream()
        self._pool = torch.cuda.graph_pool_handle()
        self._seen: set[tuple[int, ...]] = set()
        self._graphs: dict[tuple[int, ...], tuple[torch.cuda.CUDAGraph, Batch, torch.Tensor]] = {}

    def __call__(self, batch: Batch) -> torch.Tensor:
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            loss = self._run(batch)
        torch.cuda.current_stream().wait_stream(self._stream)
        return loss

    def _run(self, batch: Batch) -> torch.Tensor:
        shape = (*batch.source.shape, *batch.target.shape)
        if shape not in self._seen:
            self._seen.add(shape)
            return self._step(batch)
        if shape not in self._graphs:
            graph, inputs = torch.cuda.CUDAGraph(), Batch(*map(torch.clone, batch))
            torch.cuda.synchronize()
            graph.capture_begin(self._pool, capture_error_mode="thread_local")
            loss = self._step(inputs)
            graph.capture_end()
            self._graphs[shape] = graph, inputs, loss
        graph, inputs, loss = self._graphs[shape]
        inputs.source.copy_(batch.source)
        inputs.target.copy_(batch.target)
        graph.replay()
        return loss.clone()
