"""The one training loop."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch

from coptic_serve.learning.batches import Batch
from coptic_serve.learning.hardware import Replayed, Step, across_cores, choose_hardware
from coptic_serve.learning.muon import Muon
from coptic_serve.learning.objective import Objective

SAVE_EVERY_SECONDS = 300
DECAY_SHARE = 0.6  # the rate falls to zero over this last part of the run


@dataclass(frozen=True)
class Schedule:
    """A run ends after `seconds` or `steps`, whichever is first. Only `steps` repeats exactly."""

    seconds: float
    steps: int | None = None
    rate: float = 0.003
    warm_up_steps: int = 200
    weight_decay: float = 0.05
    report_every: int = 1
    replay: bool = False  # use CUDA graphs, which pays if the batches have few shapes
    split: bool = False  # split batches between a CPU's cores, which does not repeat exactly


class Progress(NamedTuple):
    done: float  # from 0 to 1
    steps: int
    sentences: int
    seconds: float
    loss: float


def _optimizers(model: Any, decay: float, dtype: torch.dtype) -> list[torch.optim.Optimizer]:
    matrices: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for name, weights in model.named_parameters():
        if weights.requires_grad and "embed_positions" not in name:
            (matrices if weights.ndim == 2 and ".layers." in name else others).append(weights)
            weights.grad = torch.zeros_like(weights)
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=decay / 5, fused=True)
    return [Muon(matrices, decay, dtype), adam]


def _gradient_step(model: Any, objective: Objective, dtype: torch.dtype, split: bool) -> Step:
    weights = [w for w in model.parameters() if w.grad is not None]

    def backward(batch: Batch) -> torch.Tensor:
        mixed = dtype != torch.float32
        with torch.autocast(model.device.type, torch.bfloat16, mixed, cache_enabled=False):
            loss = objective(model, batch)
        loss.backward()
        return loss.detach()

    add_gradients = across_cores(backward) if split else backward

    def step(batch: Batch) -> torch.Tensor:
        torch._foreach_zero_([w.grad for w in weights])
        loss = add_gradients(batch)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        return loss

    return step


def _save(path: Path, parts: list[Any], progress: Progress) -> None:
    partial = path.with_suffix(".partial")
    torch.save(([part.state_dict() for part in parts], tuple(progress)), partial)
    partial.replace(path)


def _resume(path: Path | None, parts: list[Any]) -> Progress:
    if path is None or not path.exists():
        return Progress(0.0, 0, 0, 0.0, 0.0)
    states, progress = torch.load(path, map_location="cpu")
    for part, state in zip(parts, states, strict=True):
        part.load_state_dict(state)
    return Progress(*progress)


def train(
    model: Any,
    stream: Callable[[Progress], Iterable[Batch]],
    schedule: Schedule,
    objective: Objective,
    report: Callable[[Progress], None],
    state: Path | None = None,
) -> Progress:
    """Train `model` in place. With `state`, a stopped run goes on from its last save."""
    device, dtype = choose_hardware()
    model.to(device).train()
    if device.type == "cpu" and dtype == torch.bfloat16:
        model.set_attn_implementation("eager")  # the fused kind's backward pass is far slower
    if objective.teacher is not None:
        objective.teacher.to(device, dtype).eval()
    optimizers = _optimizers(model, schedule.weight_decay, dtype)
    progress = _resume(state, [model, *optimizers])
    step = _gradient_step(model, objective, dtype, schedule.split)
    step = Replayed(step) if schedule.replay else step
    done, steps, sentences, seconds, _ = progress
    saved, started, losses = time.monotonic(), time.monotonic() - seconds, []
    for batch in stream(progress) if done < 1 else ():
        steps, sentences = steps + 1, sentences + len(batch.source)
        losses.append(step(Batch(*(side.to(device, non_blocking=True) for side in batch))))
        rate = schedule.rate * min(1, steps / schedule.warm_up_steps, (1 - done) / DECAY_SHARE)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()
        # The decoder starts from the pad embedding, which CTranslate2 takes to be zero for Marian.
        model.get_input_embeddings().weight.data[model.config.pad_token_id].zero_()
        seconds = time.monotonic() - started
        done = min(1.0, max(seconds / schedule.seconds, steps / (schedule.steps or float("inf"))))
        if steps % schedule.report_every == 0 or done == 1:
            progress = Progress(done, steps, sentences, seconds, torch.stack(losses).mean().item())
            losses.clear()
            report(progress)
            if state and (done == 1 or time.monotonic() - saved > SAVE_EVERY_SECONDS):
                _save(state, [model, *optimizers], progress)
                saved = time.monotonic()
        if done == 1:
            break
    model.eval()
    return progress
