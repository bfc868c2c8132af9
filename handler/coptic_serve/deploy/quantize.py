"""Round a model's weights to int8, in a range that every processor can multiply."""

from typing import Any

import numpy as np
from ctranslate2.specs.model_spec import visit_spec

# Without VNNI, x86 adds pairs of products in 16 bits, which weights near 127 often overflow.
# Below about this value, coarser rounding costs more than the overflows that are left.
LARGEST_WEIGHT = 96


def quantize(model_spec: Any) -> None:
    """As CTranslate2's converter does, with a scale for each row, but short of its 127."""

    def round_rows(layer: Any, path: str, value: Any) -> None:
        name = path.rpartition("/")[2]
        if hasattr(layer, f"{name}_scale"):
            weights = np.asarray(value.detach() if hasattr(value, "detach") else value)
            largest = np.abs(weights).max(axis=1)
            scale = LARGEST_WEIGHT / np.where(largest > 1e-30, largest, 1)
            setattr(layer, name, np.rint(weights * scale[:, None]).astype(np.int8))
            setattr(layer, f"{name}_scale", scale.astype(np.float32))

    visit_spec(model_spec, round_rows)
