"""Train the bundled model from a corpus folder. Run the same command again to resume.

python -m training.recipe CORPUS --minutes 100 --out training/runs/new
"""

import argparse
import shutil
from pathlib import Path

import torch

from coptic_serve.commands.tune import calibrate_folder
from coptic_serve.deploy.convert import convert
from training import stages
from training.export import save_checkpoint
from training.prepare import prepare
from training.sentence import Prepared
from training.vocabulary import build_vocabulary, copy_vocabulary

TEACHER_SHARE = 0.45  # of the time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=Path("training/runs/new"))
    parser.add_argument(
        "--minutes", type=float, default=20, help="Training time, over all resumptions."
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--licensed-only", action="store_true", help="Leave out texts with no stated licence."
    )
    parser.add_argument(
        "--size",
        choices=["small", "large", "distilled"],
        help="By default, distilled on a GPU and small on a CPU.",
    )
    parser.add_argument(
        "--start-from",
        type=Path,
        metavar="CHECKPOINT",
        help="Go on from the weights and tokenizer of one of this recipe's checkpoints.",
    )
    arguments = parser.parse_args()
    work, seconds, seed = arguments.out, arguments.minutes * 60, arguments.seed

    if not (work / "prepared.json.gz").exists():
        print("Aligning the corpus", flush=True)
        prepared = prepare(arguments.corpus, arguments.licensed_only)
        if arguments.start_from:
            copy_vocabulary(arguments.start_from, work / "vocabulary")
        else:
            build_vocabulary(prepared, work / "vocabulary")
        prepared.save(work / "prepared.partial")
        (work / "prepared.partial").rename(work / "prepared.json.gz")
    prepared = Prepared.load(work / "prepared.json.gz")

    teacher = None
    size = arguments.size or ("distilled" if torch.cuda.is_available() else "small")
    if size == "distilled":
        teacher = stages.run_stage(stages.TEACHER, prepared, work, seconds * TEACHER_SHARE, seed)
        seconds *= 1 - TEACHER_SHARE
    stage = stages.SMALL if size == "small" else stages.STUDENT
    student = stages.run_stage(stage, prepared, work, seconds, seed, teacher, arguments.start_from)

    save_checkpoint(student, work / "vocabulary", work / "checkpoint")
    shutil.rmtree(work / "model", ignore_errors=True)
    convert(work / "checkpoint", work / "model")
    if dev_files := sorted((arguments.corpus / "dev").glob("*.tsv")):
        calibrate_folder(work / "model", dev_files)
    print(f"Wrote {work / 'checkpoint'} and {work / 'model'}")


if __name__ == "__main__":
    main()
