"""A random checkpoint laid out like the published Coptic model."""

import json
import shutil
from pathlib import Path

import torch
from transformers import MarianConfig, MarianMTModel

from coptic_serve.settings import shipped

# The size of Helsinki-NLP's opus-mt-mul-en, from which the published model was tuned.
PUBLISHED_VOCABULARY = 64_172


def save_random_marian(
    folder: Path, width: int = 512, layers: int = 6, pieces: int = 0, spread: float = 0.02
) -> Path:
    """With the bundled tokenizer, and its vocabulary filled up to `pieces`."""
    ours = shipped("training/checkpoint")
    known = list(json.loads((ours / "vocab.json").read_bytes()))[:-1]
    vocabulary = [*known, *(f"▁filler{n}" for n in range(pieces - len(known) - 1)), "<pad>"]
    pad = len(vocabulary) - 1
    config = MarianConfig(
        vocab_size=len(vocabulary), d_model=width, encoder_layers=layers, decoder_layers=layers,
        encoder_ffn_dim=4 * width, decoder_ffn_dim=4 * width, encoder_attention_heads=8,
        decoder_attention_heads=8, max_position_embeddings=512, activation_function="swish",
        scale_embedding=True, pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0,
        init_std=spread,
    )  # fmt: skip
    torch.manual_seed(1)
    model = MarianMTModel(config)
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    for name in ("source.spm", "target.spm"):
        shutil.copyfile(ours / name, folder / name)
    (folder / "vocab.json").write_text(json.dumps({piece: n for n, piece in enumerate(vocabulary)}))
    (folder / "tokenizer_config.json").write_text(
        json.dumps({"tokenizer_class": "MarianTokenizer", "model_max_length": 512})
    )
    return folder
