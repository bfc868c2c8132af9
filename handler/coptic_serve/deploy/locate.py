"""Turn whatever names a model into a CTranslate2 folder, downloading and converting once."""

import os
import re
from pathlib import Path

from coptic_serve.errors import SetupError
from coptic_serve.extras import require
from coptic_serve.settings import BUNDLED_MODEL

# Weights and tokenizers, but no code and no other framework's copy.
HUB_FILES = ["*.json", "*.spm", "*.model", "*.txt", "*.safetensors", "*model*.bin"]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "coptic-serve"


def download(model: str) -> Path:
    """The folder that `model` names, on this machine or on the Hugging Face hub."""
    if (path := Path(model).expanduser()).is_dir():
        return path
    if not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", model):
        raise SetupError(f"{model}: there is no such model folder.")
    hub = require("huggingface_hub", "convert")
    try:
        return Path(hub.snapshot_download(model, allow_patterns=HUB_FILES))
    except Exception as error:  # the hub's own errors, and its HTTP library's
        cause = " ".join(str(error).split())[:300]
        raise SetupError(
            f"{model}: no such folder, and Hugging Face did not provide it: {cause}"
        ) from None


def locate_model(model: str | None) -> Path:
    if model is None:
        return BUNDLED_MODEL
    folder = download(model)
    if not any(folder.glob("*.safetensors")) and not any(folder.glob("pytorch_model*.bin")):
        return folder
    import hashlib

    from coptic_serve.deploy.convert import convert

    files = [
        (str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in sorted(folder.iterdir())
    ]
    converted = cache_folder() / hashlib.sha256(repr(files).encode()).hexdigest()[:16]
    if not converted.exists():
        # In float32, so that every compute_type has its full precision.
        convert(folder, converted, "float32")
    return converted
