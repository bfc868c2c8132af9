"""`coptic-serve calibrate` and `coptic-serve vmap`, which add to a model folder."""

from dataclasses import replace
from pathlib import Path

from coptic_serve.commands.output import whole_file
from coptic_serve.documents.pairs import Pair, read_pairs
from coptic_serve.engine.folder import VMAP_FILE, ModelFolder
from coptic_serve.engine.manifest import checksum
from coptic_serve.errors import SetupError
from coptic_serve.learning.calibration import calibrate
from coptic_serve.learning.vmap import build_vmap
from coptic_serve.translator import Translator


def _open(folder: Path, files: list[Path], encoding: str) -> tuple[Translator, list[Pair]]:
    ModelFolder(folder)  # not a checkpoint or a hub id, whose conversion lives in a cache
    return Translator(folder), [pair for file in files for pair in read_pairs(file, encoding)]


def calibrate_folder(folder: Path, files: list[Path], encoding: str = "utf-8-sig") -> None:
    translator, pairs = _open(folder, files, encoding)
    replace(translator.folder.manifest, confidence=calibrate(translator, pairs)).write(folder)
    print(f"Calibrated {folder} on {len(pairs)} pairs.")


def map_vocabulary(folder: Path, files: list[Path], encoding: str = "utf-8-sig") -> None:
    translator, pairs = _open(folder, files, encoding)
    if not translator.folder.takes_vmap:
        raise SetupError(f"{folder}: a map needs its start and end tokens first in its vocabulary.")
    with whole_file(folder / VMAP_FILE) as file:
        file.write(build_vmap(translator, pairs).encode())
    manifest = translator.folder.manifest
    replace(
        manifest, checksums=manifest.checksums | {VMAP_FILE: checksum(folder / VMAP_FILE)}
    ).write(folder)
    print(
        f"Wrote {folder / VMAP_FILE} from {len(pairs)} pairs. Compare `evaluate` with and without --no-use-vmap."
    )
