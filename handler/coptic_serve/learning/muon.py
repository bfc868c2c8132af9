"""Muon, with the matrices of one shape orthogonalized together in a precision of our choice.

`torch.optim.Muon` takes a matrix at a time and always uses bfloat16, which some CPUs run a
hundred times slower than float32.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Keller Jordan's coefficients


def _orthogonalize(updates: torch.Tensor) -> torch.Tensor:  # (matrices, rows, columns)
    tall = updates.size(1) > updates.size(2)
    x = updates.mT if tall else updates
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    a, b, c = NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if tall else x


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[torch.Tensor], decay: float, dtype: torch.dtype) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        groups = [{"params": group} for group in by_shape.values()]
        super().__init__(groups, {"lr": 0.0, "weight_decay": decay})
        self._dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradients)
            state["momentum"].lerp_(gradients, 1 - MOMENTUM)
            updates = _orthogonalize(gradients.lerp_(state["momentum"], MOMENTUM).to(self._dtype))
            updates = updates.to(torch.float32, memory_format=torch.contiguous_format).contiguous()
            # This scale gives the update AdamW's size, so that both take one rate.
            scale = 0.2 * max(matrices[0].shape) ** 0.5
            torch._foreach_mul_(matrices, 1 - rate * group["weight_decay"])
            torch._foreach_add_(matrices, updates.unbind(), alpha=-rate * scale)
