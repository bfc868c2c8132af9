"""Import what only an extra installs."""

import importlib
from typing import Any

from coptic_serve.errors import SetupError


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise SetupError(
            f"This needs {error.name}, which comes with the '{extra}' extra. "
            f"Install coptic-serve[{extra}], for example with: pip install '.[{extra}]'"
        ) from None
