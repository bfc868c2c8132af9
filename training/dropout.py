"""Dropout for a CPU, where drawing fresh masks takes a tenth of a training step."""

from typing import Any

import torch

POOL = 2**24  # more values than any layer's output has


def use_cheap_dropout(model: Any, rate: float) -> None:
    """Replace the model's dropout with slices of one random mask, cut at random places."""
    masks = ((torch.rand(POOL) >= rate) / (1 - rate)).bfloat16()

    def drop(module: torch.nn.Module, _: Any, output: torch.Tensor) -> torch.Tensor:
        if not module.training:
            return output
        start = int(torch.randint(POOL - output.numel(), ()))
        return output * masks[start : start + output.numel()].view_as(output)

    for name, module in model.named_modules():
        if hasattr(module, "dropout"):
            module.dropout = 0.0
        if name.endswith(("out_proj", "fc2")):
            module.register_forward_hook(drop)
