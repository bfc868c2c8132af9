"""A CTranslate2 model folder: its manifest, vocabulary and tokenizer."""

from functools import cached_property
from pathlib import Path

from coptic_serve.engine.manifest import PUBLISHED_TAGS, infer_manifest, read_json, read_manifest
from coptic_serve.engine.tokenizer import Tokenizer, load_tokenizer
from coptic_serve.errors import SetupError

VMAP_FILE = "vmap.txt"


def _vocabulary(folder: Path, side: str) -> list[str]:
    for name in ("shared", side):
        if (path := folder / f"{name}_vocabulary.json").exists():
            return list(read_json(path))
        if (path := folder / f"{name}_vocabulary.txt").exists():
            return path.read_text(encoding="utf-8").split("\n")
    raise SetupError(f"{folder}: it has no shared_vocabulary.json or {side}_vocabulary.json")


class ModelFolder:
    """The tokenizer loads on first use, so that the engine can warm up meanwhile."""

    # A source that every model really decodes: an end token alone counts as empty.
    probe = ("<unk>", "<unk>")

    def __init__(self, path: Path) -> None:
        self.path = path
        manifest = read_manifest(path)
        if not (path / "model.bin").is_file():
            raise SetupError(f"{path / 'model.bin'}: the file is missing")
        self.target_pieces = _vocabulary(path, "target")
        self.manifest = manifest or infer_manifest(path, self._knows_tags())
        config = read_json(path / "config.json") if (path / "config.json").exists() else {}
        # Some converters have CTranslate2 add the end token itself.
        self._adds_end = bool(config.get("add_source_eos"))
        self.end_token: str = config.get("eos_token") or "</s>"
        # CTranslate2 remembers a piece's place among the first batch's candidates, and reuses it
        # for other batches. Only pieces at the head of the vocabulary keep their place.
        framing = {config.get("decoder_start_token") or self.end_token, self.end_token}
        self.takes_vmap = framing <= set(self.target_pieces[:3])
        self.has_vmap = self.takes_vmap and (path / VMAP_FILE).exists()

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return load_tokenizer(self.path, _vocabulary(self.path, "source"), self.target_pieces)

    @property
    def source_end(self) -> tuple[str, ...]:
        return () if self._adds_end else self.tokenizer.end

    def _knows_tags(self) -> bool:
        pieces = self.tokenizer.source(" ".join(PUBLISHED_TAGS.values()))
        return self.tokenizer.unknown not in pieces
