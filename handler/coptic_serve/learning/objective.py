"""The training loss of an encoder-decoder model from transformers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import functional

from coptic_serve.learning.batches import Batch

SMOOTHING = 0.1
TEACHER_SHARE = 0.75


def logits(model: Any, source: torch.Tensor, prefix: torch.Tensor) -> torch.Tensor:
    """(rows, target length, vocabulary), where `prefix` is the target shifted right."""
    # Ready-made masks spare transformers a look at their values, which would stall a GPU.
    length = prefix.size(1)
    causal = torch.ones(length, length, dtype=torch.bool, device=prefix.device).tril()
    hidden = model.model(
        input_ids=source,
        attention_mask=(source != model.config.pad_token_id)[:, None, None, :],
        decoder_input_ids=prefix,
        decoder_attention_mask=causal[None, None],
        use_cache=False,
    ).last_hidden_state
    return functional.linear(hidden, model.lm_head.weight, model.final_logits_bias[0])


def shifted(model: Any, target: torch.Tensor) -> torch.Tensor:
    return functional.pad(target[:, :-1], (1, 0), value=model.config.decoder_start_token_id)


def _token_losses(
    scores: torch.Tensor, taught: torch.Tensor | None, target: torch.Tensor, consistency: float
) -> torch.Tensor:  # scores: (tokens, vocabulary)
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
    token_losses: Callable[..., torch.Tensor] = _token_losses

    def __call__(self, model: Any, batch: Batch) -> torch.Tensor:
        source, target = (side.repeat(2, 1) for side in batch) if self.consistency else batch
        pad = model.config.pad_token_id
        prefix = shifted(model, target)
        if self.word_dropout:
            hidden = torch.rand(prefix.shape, device=prefix.device) < self.word_dropout
            prefix = prefix.masked_fill(hidden, pad)
        taught = None
        if self.teacher is not None:
            with torch.no_grad():
                taught = logits(self.teacher, source, prefix).flatten(0, 1)
        scores = logits(model, source, prefix).flatten(0, 1)
        losses = self.token_losses(scores, taught, target.flatten(), self.consistency)
        real = target.flatten() != pad
        return torch.div((losses * real).sum(), real.sum())
