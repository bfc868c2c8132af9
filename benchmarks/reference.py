"""The steps of the handler that ours replaces: transformers in float32, one padded batch."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from coptic_serve.text.alphabet import transliterate

TOO_LONG = {"code": 422, "type": "MaxTokenLengthError", "message": "Max token length exceeded"}


class Reference:
    """`tag` goes before each text, as in the published pipeline. `generation` overrides its options."""

    def __init__(self, checkpoint: Path, tag: str, generation: dict[str, Any]) -> None:
        torch.manual_seed(42)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.tokenizer = AutoTokenizer.from_pretrained(checkpoint)
        model = AutoModelForSeq2SeqLM.from_pretrained(checkpoint, dtype=torch.float32)
        self.model = model.to(self.device).eval()
        self.tag = tag
        self.generation = {
            "num_beams": 5,
            "early_stopping": True,
            "min_new_tokens": 1,
            "max_new_tokens": 128,
        } | generation

    def translate(self, texts: list[str]) -> list[dict[str, Any]]:
        sources = [f"{self.tag} {transliterate(text)}" for text in texts]
        fits = [
            len(self.tokenizer(s)["input_ids"]) <= self.tokenizer.model_max_length for s in sources
        ]
        kept = [source for source, fit in zip(sources, fits, strict=True) if fit]
        english = []
        if kept:
            batch = self.tokenizer(kept, padding=True, return_tensors="pt").to(self.device)
            with torch.no_grad():
                output = self.model.generate(**batch, **self.generation)
            english = self.tokenizer.batch_decode(output, skip_special_tokens=True)
        return [{"code": 200, "translation": english.pop(0)} if fit else TOO_LONG for fit in fits]
