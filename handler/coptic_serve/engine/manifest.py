"""The small file that makes a folder of weights and tokenizer one versioned unit."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from coptic_serve.errors import SetupError

MANIFEST_FILE = "coptic_model.json"
FORMAT = 1
PUBLISHED_TAGS = {"sahidic": "з", "bohairic": "б"}
# A glossary hint in the source is: <term> Coptic <means> English </term>
HINT_MARKERS = ("<term>", "<means>", "</term>")
# Both are the normal form in Greek letters; the second keeps its punctuation.
PREPARATIONS = ("greek-letters", "greek-letters-punctuated")


@dataclass(frozen=True)
class Manifest:
    format: int = FORMAT
    max_tokens: int = 512
    tags: dict[str, str] = field(default_factory=dict)
    preparation: str = "greek-letters-punctuated"
    hints: bool = False  # was the model trained to follow glossary hints?
    confidence: dict[str, float] = field(default_factory=dict)
    checksums: dict[str, int] = field(default_factory=dict)  # CRC-32 by file name

    def __post_init__(self) -> None:
        if self.format != FORMAT:
            raise ValueError(f"its format is {self.format!r}, and this version reads {FORMAT}")
        if not isinstance(self.max_tokens, int) or self.max_tokens < 16:
            raise ValueError("max_tokens must be a whole number, at least 16")
        if self.preparation not in PREPARATIONS:
            raise ValueError(f"preparation must be one of {', '.join(PREPARATIONS)}")
        for name, kind in (("tags", str), ("confidence", int | float), ("checksums", int)):
            table = getattr(self, name)
            if not isinstance(table, dict) or not all(isinstance(v, kind) for v in table.values()):
                raise ValueError(f"{name} is malformed")

    def write(self, folder: Path) -> None:
        text = json.dumps(asdict(self), ensure_ascii=False, indent=2)
        (folder / MANIFEST_FILE).write_text(text + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise SetupError(f"{path}: {error}") from None


def checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(2**16):
            crc = zlib.crc32(block, crc)
    return crc


def read_manifest(folder: Path) -> Manifest | None:
    """The folder's manifest, once its files are found whole; None if it has none."""
    path = folder / MANIFEST_FILE
    if not path.exists():
        return None
    try:
        manifest = Manifest(**read_json(path))
    except (TypeError, ValueError) as error:
        raise SetupError(f"{path}: {error}") from None
    for name, expected in manifest.checksums.items():
        if not (folder / name).is_file():
            raise SetupError(f"{folder / name}: the file is missing")
        if checksum(folder / name) != expected:
            raise SetupError(
                f"{folder / name}: damaged, as it does not match its checksum in {MANIFEST_FILE}"
            )
    return manifest


def infer_manifest(folder: Path, knows_tags: bool) -> Manifest:
    """For a model that came without a manifest: the conventions of the published Coptic models."""
    limits = [512]
    for name, key in (
        ("tokenizer_config.json", "model_max_length"),
        ("config.json", "max_position_embeddings"),
    ):
        if (folder / name).exists():
            limits.append(int(read_json(folder / name).get(key) or 512))
    return Manifest(max_tokens=min(limits), tags=PUBLISHED_TAGS if knows_tags else {})
