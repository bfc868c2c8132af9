"""Convert a transformers checkpoint to a CTranslate2 model folder, or refuse if that spoils it."""

import shutil
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import ctranslate2

from coptic_serve.deploy.quantize import quantize
from coptic_serve.engine.folder import ModelFolder
from coptic_serve.engine.manifest import checksum, infer_manifest, read_manifest
from coptic_serve.engine.tokenizer import TOKENIZER_FILES
from coptic_serve.errors import SetupError
from coptic_serve.extras import require

# Transliterated Coptic on which both libraries must agree, and by how much they may differ.
PROBES = (
    ("πεjε πjοεισ ναf jε βωκ επεκηι", "The Lord said to him"),
    ("ανοκ πε πουοειν", "I am the light"),
)
TOLERANCE = 0.01  # in one token's log probability; faithful conversions stay under 0.0001
NEVER = -100.0  # an output bias that rules a piece out


def load_checkpoint(checkpoint: Path) -> tuple[Any, Any]:
    """The model in float32, and its tokenizer. No code that comes with a checkpoint is run."""
    torch, transformers = require("torch", "convert"), require("transformers", "convert")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")
    try:
        model, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            checkpoint,
            dtype=torch.float32,
            trust_remote_code=False,
            weights_only=True,
            output_loading_info=True,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint, trust_remote_code=False)
    except Exception as error:  # each file format has errors of its own
        raise SetupError(
            f"{checkpoint}: not a sequence-to-sequence checkpoint that loads: {error}"
        ) from None
    if missing := [name for name in report["missing_keys"] if "embed_positions" not in name]:
        raise SetupError(f"{checkpoint}: its weights lack {sorted(missing)[0]}")
    return model.eval(), tokenizer


def _check_marian(checkpoint: Path, model: Any) -> None:
    pad, embeddings = model.config.pad_token_id, model.model.decoder.embed_tokens.weight
    if pad != len(embeddings) - 1:
        raise SetupError(
            f"{checkpoint}: conversion would spoil it, since <pad> is not last in its vocabulary."
        )
    if embeddings[model.config.decoder_start_token_id].abs().max() > 1e-6:
        raise SetupError(
            f"{checkpoint}: conversion would spoil it. CTranslate2 starts a Marian decoder from "
            "zeros, but this one starts from a <pad> embedding that is not zero."
        )


def _check_agreement(checkpoint: Path, model: Any, tokenizer: Any, converted: Path) -> None:
    torch = require("torch", "convert")
    engine = ctranslate2.Translator(str(converted), compute_type="float32")
    for coptic, english in PROBES:
        inputs = tokenizer(coptic, text_target=english, return_tensors="pt")
        source, target = (
            tokenizer.convert_ids_to_tokens(inputs[k][0]) for k in ("input_ids", "labels")
        )
        with torch.no_grad():
            logits = model(input_ids=inputs["input_ids"], labels=inputs["labels"]).logits[0]
        if model.config.model_type == "marian":
            logits = logits[:, :-1]  # the converter drops <pad>
        expected = logits.log_softmax(-1).gather(1, inputs["labels"].T)[:, 0]
        found = torch.tensor(engine.score_batch([source], [target[:-1]])[0].log_probs)
        if found.shape != expected.shape or not (found - expected).abs().max() < TOLERANCE:
            raise SetupError(
                f"{checkpoint}: conversion would spoil it, as CTranslate2 computes other scores."
            )


def _drop_unwritable_pieces(spec: Any, special: set[str]) -> None:
    """Scoring the vocabulary is much of a small decoder's work, so it gets one of its own."""
    embeddings, projection = spec.decoder.embeddings, spec.decoder.projection
    if not projection.has_bias():
        return
    (pieces,) = spec._vocabularies["target"]
    biases = projection.bias.tolist()
    kept = [n for n, piece in enumerate(pieces) if biases[n] > NEVER or piece in special]
    kept.sort(key=lambda n: pieces[n] not in special)  # as a vocabulary map needs them
    spec._vocabularies["target"] = [[pieces[n] for n in kept]]
    embeddings.weight = embeddings.weight[kept]
    projection.weight, projection.bias = projection.weight[kept], projection.bias[kept]


def _write(model: Any, tokenizer: Any, checkpoint: Path, folder: Path, quantization: str) -> None:
    class Converter(ctranslate2.converters.TransformersConverter):  # type: ignore[misc]
        def load_model(self, *_: Any, **__: Any) -> Any:
            return model

        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            return tokenizer

        def _load(self) -> Any:
            spec = super()._load()
            _drop_unwritable_pieces(spec, set(tokenizer.all_special_tokens))
            if quantization == "int8":
                quantize(spec)
            return spec

    try:
        rest = None if quantization == "int8" else quantization
        Converter(str(checkpoint)).convert(str(folder), quantization=rest, force=True)
    except (ValueError, KeyError, AttributeError, NotImplementedError) as error:
        raise SetupError(f"{checkpoint}: CTranslate2 cannot convert it: {error}") from None


def require_new_folder(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise SetupError(f"{out}: it exists, and will not be replaced. Name a new folder.")


def convert(checkpoint: Path, out: Path, quantization: str = "int8") -> None:
    """Write the new folder `out`, whole or not at all."""
    require_new_folder(out)
    model, tokenizer = load_checkpoint(checkpoint)
    if model.config.model_type == "marian":
        _check_marian(checkpoint, model)
    if model.config.model_type == "pegasus":
        # The converter reads these, and transformers no longer sets them.
        model.config.normalize_before, model.config.normalize_embedding = True, False
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        folder = Path(scratch, "model")
        _write(model, tokenizer, checkpoint, folder, "float32")
        _check_agreement(checkpoint, model, tokenizer, folder)
        if quantization != "float32":
            _write(model, tokenizer, checkpoint, folder, quantization)
        marian = (checkpoint / "source.spm").exists()
        for name in ("source.spm", "target.spm") if marian else TOKENIZER_FILES:
            if (checkpoint / name).exists():
                shutil.copyfile(checkpoint / name, folder / name)
        manifest = read_manifest(checkpoint) or infer_manifest(
            checkpoint, bool(ModelFolder(folder).manifest.tags)
        )
        replace(manifest, checksums={p.name: checksum(p) for p in sorted(folder.iterdir())}).write(
            folder
        )
        folder.rename(out)
