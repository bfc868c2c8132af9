"""A CTranslate2 model folder: its manifest, vocabulary and tokenizer."""

from pathlib import Path

from coptic_serve.engine.manifest import PUBLISHED_TAGS, infer_manifest, read_json, read_manifest
from coptic_serve.engine.tokenizer import load_tokenizer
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
    def __init__(self, path: Path) -> None:
        self.path = path
        manifest = read_manifest(path)
        if not (path / "model.bin").is_file():
            raise SetupError(f"{path / 'model.bin'}: the file is missing")
        self.target_pieces = _vocabulary(path, "target")
        self.tokenizer = load_tokenizer(path, _vocabulary(path, "source"), self.target_pieces)
        knows_tags = self.tokenizer.unknown not in self.tokenizer.source(
            " ".join(PUBLISHED_TAGS.values())
        )
        self.manifest = manifest or infer_manifest(path, knows_tags)
        config = read_json(path / "config.json") if (path / "config.json").exists() else {}
        # Some converters have CTranslate2 add the end token itself.
        self.source_end = () if config.get("add_source_eos") else self.tokenizer.end
        self.end_token: str = config.get("eos_token") or "</s>"
        # The shortest source that is really decoded: an end token alone counts as empty.
        self.probe = (self.tokenizer.unknown, *self.source_end)
        # CTranslate2 remembers a piece's place among the first batch's candidates, and reuses it
        # for other batches. Only pieces at the head of the vocabulary keep their place.
        framing = {config.get("decoder_start_token") or self.end_token, self.end_token}
        self.takes_vmap = framing <= set(self.target_pieces[:3])
        self.has_vmap = self.takes_vmap and (path / VMAP_FILE).exists()
