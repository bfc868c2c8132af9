"""`coptic-serve finetune`."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from coptic_serve.deploy.convert import convert, load_checkpoint, require_new_folder
from coptic_serve.deploy.locate import download
from coptic_serve.documents.pairs import Pair, read_pairs
from coptic_serve.engine.tokenizer import TOKENIZER_FILES
from coptic_serve.errors import InputError
from coptic_serve.learning.adapt import adapt, encode, hold_back
from coptic_serve.learning.calibration import calibrate
from coptic_serve.learning.scoring import chrf, translate_pairs
from coptic_serve.settings import shipped
from coptic_serve.translator import Translator


def _score(translator: Translator, pairs: list[Pair]) -> float:
    return chrf([result.translation for result in translate_pairs(translator, pairs)], pairs)


def finetune(
    file: Path, encoding: str, base: str | None, out: Path, epochs: float, minutes: float, seed: int
) -> None:
    """Write a model folder, with the adapted checkpoint inside it for further training."""
    require_new_folder(out)
    learning, held = hold_back(read_pairs(file, encoding), seed)
    checkpoint = download(base) if base else shipped("training/checkpoint")
    checkpoint = checkpoint / "checkpoint" if (checkpoint / "checkpoint").is_dir() else checkpoint
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".") as scratch:
        old, adapted, new = (Path(scratch, name) for name in ("old", "checkpoint", "new"))
        convert(checkpoint, old)
        translator = Translator(old)
        model, tokenizer = load_checkpoint(checkpoint)
        examples, unfit = encode(translator, tokenizer, learning)
        if unfit:
            places = ", ".join(pair.ref for pair in unfit[:10])
            print(
                f"Leaving out {len(unfit)} pairs that are too long, "
                f"or have a character that the model cannot write: {places}"
            )
        if not examples:
            raise InputError(f"{file}: no pair is left to learn from.")
        before = _score(translator, held)
        print(
            f"Learning from {len(examples)} pairs. chrF++ before, on {len(held)} held back: {before:.1f}",
            flush=True,
        )
        with Progress(console=Console(stderr=True)) as bar:
            task = bar.add_task("Training", total=1)
            adapt(
                model,
                examples,
                epochs,
                minutes * 60,
                seed,
                lambda now: bar.update(
                    task, completed=now.done, description=f"Training, loss {now.loss:.2f}"
                ),
            )

        model.half().save_pretrained(adapted)
        for name in (name for name in TOKENIZER_FILES if (checkpoint / name).exists()):
            shutil.copyfile(checkpoint / name, adapted / name)
        # The old calibration does not hold for the new weights.
        replace(translator.folder.manifest, checksums={}, confidence={}).write(adapted)
        convert(adapted, new)
        translator = Translator(new)
        after = _score(translator, held)
        print(
            f"chrF++ after: {after:.1f} ({after - before:+.1f})."
            f"{' That is no better; more pairs may help.' * (after <= before)}"
        )
        try:
            replace(translator.folder.manifest, confidence=calibrate(translator, held)).write(new)
        except InputError as error:
            print(f"This model will report no confidence. {error} See `coptic-serve calibrate`.")
        adapted.rename(new / "checkpoint")
        new.rename(out)
    print(f"Serve it with: coptic-serve serve --model {out}")
