"""Coptic to English, as a library, a command and a TorchServe model archive."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coptic_serve.documents.files import read_document
    from coptic_serve.documents.pipeline import translate_file
    from coptic_serve.errors import CopticServeError, MaxTokenLengthError
    from coptic_serve.options import Options, Settings
    from coptic_serve.results import Segment, Translation
    from coptic_serve.text.alphabet import transliterate
    from coptic_serve.text.normal import normalize
    from coptic_serve.translator import Translator

__version__ = "1.0.0"
__all__ = [
    "CopticServeError", "MaxTokenLengthError", "Options", "Segment", "Settings", "Translation",
    "Translator", "normalize", "read_document", "translate_file", "transliterate",
]  # fmt: skip

# Imported on first use, so that reading text or training needs no CTranslate2.
_MODULES = (
    "errors",
    "options",
    "results",
    "text.alphabet",
    "text.normal",
    "translator",
    "documents.files",
    "documents.pipeline",
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in (import_module(f"{__name__}.{path}") for path in _MODULES):
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
