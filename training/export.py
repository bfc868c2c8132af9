"""Write a trained model as a checkpoint that transformers loads, with its manifest."""

import warnings
from pathlib import Path
from typing import Any

from transformers import MarianTokenizer

from coptic_serve.engine.manifest import PUBLISHED_TAGS, Manifest
from training.stages import MAX_TOKENS
from training.vocabulary import FILES


def save_checkpoint(model: Any, vocabulary: Path, folder: Path) -> None:
    warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")
    model.half().save_pretrained(folder)
    files = (str(vocabulary / name) for name in FILES)
    MarianTokenizer(*files, model_max_length=MAX_TOKENS).save_pretrained(folder)
    manifest = Manifest(
        max_tokens=MAX_TOKENS, tags=PUBLISHED_TAGS, preparation="greek-letters", hints=True
    )
    manifest.write(folder)
