"""The training loss of an encoder-decoder model from transformers."""

from dataclasses import dataclass
from typing import Any, cast

import torch
from torch.nn import functional

from coptic_serve.learning.batches import Batch

SMOOTHING = 0.1
TEACHER_SHARE = 0.75
ALL = slice(None)


def _mask(visible: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """A term for the attention scores, which every implementation of attention reads alike."""
    return torch.where(visible, 0.0, -1e4).to(dtype)


def _states(model: Any, source: torch.Tensor, prefix: torch.Tensor) -> Any:
    """(tokens, width), where `prefix` is the target shifted right."""
    # Ready-made masks spare transformers a look at their values, which would stall a GPU.
    length = prefix.size(1)
    causal = torch.ones(length, length, dtype=torch.bool, device=prefix.device).tril()
    kind = source.device.type
    dtype = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else model.dtype
    return model.model(
        input_ids=source,
        attention_mask=_mask(source != model.config.pad_token_id, dtype)[:, None, None, :],
        decoder_input_ids=prefix,
        decoder_attention_mask=_mask(causal, dtype)[None, None],
        use_cache=False,
    ).last_hidden_state.flatten(0, 1)


def shifted(model: Any, target: torch.Tensor) -> torch.Tensor:
    return functional.pad(target[:, :-1], (1, 0), value=model.config.decoder_start_token_id)


class SmoothedCrossEntropy(torch.autograd.Function):
    """Written in place: on a CPU, the built-in one's copies take a fifth of a training step."""

    @staticmethod
    def forward(saved: Any, scores: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        saved.log_p = log_p = torch.log_softmax(scores, -1, out=scores)
        saved.target = target = target[:, None]
        return -(1 - SMOOTHING) * log_p.gather(1, target)[:, 0] - SMOOTHING * log_p.mean(-1)

    @staticmethod
    def backward(saved: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        weight = gradients[0][:, None]
        change = saved.log_p.exp_().sub_(SMOOTHING / saved.log_p.size(1)).mul_(weight)
        return change.scatter_add_(1, saved.target, (SMOOTHING - 1) * weight), None


def _token_losses(
    scores: torch.Tensor, taught: torch.Tensor | None, target: torch.Tensor, consistency: float
) -> torch.Tensor:  # scores: (tokens, vocabulary)
    if taught is None and not consistency:
        return cast(torch.Tensor, SmoothedCrossEntropy.apply(scores.float(), target))
    log_p = scores.float().log_softmax(-1)
    losses = -(1 - SMOOTHING) * log_p.gather(1, target[:, None])[:, 0] - SMOOTHING * log_p.mean(-1)
    if taught is not None:
        losses = losses.lerp(-(taught.float().softmax(-1) * log_p).sum(-1), TEACHER_SHARE)
    if consistency:
        first, second = log_p.view(2, -1, log_p.size(1))
        disagreement = ((first.exp() - second.exp()) * (first - second)).sum(-1) / 2
        losses = losses + consistency * disagreement.repeat(2)
    return losses


@dataclass
class Objective:
    """Smoothed cross-entropy, with three optional aids for a small corpus."""

    # A larger model with the same vocabulary, whose distribution is the target.
    teacher: Any = None
    # R-Drop: run each example twice, and penalize what dropout makes differ.
    consistency: float = 0.0
    # Hide this share of the English so far, so that the decoder must read the source.
    word_dropout: float = 0.0
    # Score only this many of the first pieces, if the model's bias rules out the others.
    outputs: int | None = None

    def _scores(self, model: Any, states: torch.Tensor) -> torch.Tensor:
        weight, bias = model.lm_head.weight, model.final_logits_bias[0]
        return functional.linear(states, weight[: self.outputs], bias[: self.outputs])

    def __call__(self, model: Any, batch: Batch) -> torch.Tensor:
        source, target = (side.repeat(2, 1) for side in batch) if self.consistency else batch
        pad = model.config.pad_token_id
        prefix = shifted(model, target)
        if self.word_dropout:
            hidden = torch.rand(prefix.shape, device=prefix.device) < self.word_dropout
            prefix = prefix.masked_fill(hidden, pad)
        real = target.flatten() != pad
        # A CPU gains by skipping the padding, but a GPU's recorded step needs fixed shapes.
        wanted = ALL if real.is_cuda else real
        taught = None
        if self.teacher is not None:
            with torch.no_grad():
                taught = self._scores(self.teacher, _states(self.teacher, source, prefix)[wanted])
        scores = self._scores(model, _states(model, source, prefix)[wanted])
        losses = _token_losses(scores, taught, (target.flatten() * real)[wanted], self.consistency)
        return torch.div((losses * real[wanted]).sum(), real.sum())
