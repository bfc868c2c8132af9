"""Text to pieces and back, with only pieces that the model knows."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from coptic_serve.errors import SetupError
from coptic_serve.extras import require

TOKENIZER_FILES = (
    "source.spm", "target.spm", "vocab.json", "target_vocab.json", "tokenizer.json", "spiece.model",
    "tokenizer_config.json", "special_tokens_map.json", "merges.txt", "sentencepiece.bpe.model",
)  # fmt: skip


class Tokenizer:
    """Marian's pair of SentencePiece models."""

    start: tuple[str, ...] = ()
    end: tuple[str, ...] = ("</s>",)
    unknown = "<unk>"

    def __init__(
        self, folder: Path, source_pieces: Collection[str], target_pieces: Collection[str]
    ) -> None:
        self._known_source, self._known_target = frozenset(source_pieces), frozenset(target_pieces)
        self._load(folder)

    def _load(self, folder: Path) -> None:
        self._source, self._target = (
            _sentencepiece(folder / f"{side}.spm") for side in ("source", "target")
        )

    def _pieces(self, text: str, english: bool) -> list[str]:
        if english:  # by way of ids, so that a letter of the source side alone becomes <unk>
            return list(map(self._target.id_to_piece, self._target.encode(text)))
        return list(self._source.encode(text, out_type=str))

    def _only(self, known: frozenset[str], pieces: list[str]) -> list[str]:
        """A fine-tuned model's vocabulary can lack pieces of its tokenizer. Those are spelled out."""
        if known.issuperset(pieces):
            return pieces
        parts = (part for piece in pieces for part in ([piece] if piece in known else piece))
        return [part if part in known else self.unknown for part in parts]

    def source(self, text: str) -> list[str]:
        return self._only(self._known_source, self._pieces(text, english=False))

    def target(self, text: str) -> list[str]:
        return self._only(self._known_target, self._pieces(text, english=True))

    def text(self, pieces: list[str]) -> str:
        return "".join(pieces).replace("▁", " ").strip()


class TransformersTokenizer(Tokenizer):
    """Any other tokenizer, through transformers."""

    def _load(self, folder: Path) -> None:
        transformers = require("transformers", "convert")
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )
        except (
            Exception
        ) as error:  # transformers has no one type for a tokenizer that will not load
            raise SetupError(f"{folder}: its tokenizer cannot be loaded: {error}") from None
        framing = self._tokenizer.convert_ids_to_tokens(self._tokenizer("")["input_ids"])
        self.start, self.end = tuple(framing[:-1]), tuple(framing[-1:])
        self.unknown = self._tokenizer.unk_token

    def _pieces(self, text: str, english: bool) -> list[str]:
        return list(self._tokenizer.tokenize(text))

    def text(self, pieces: list[str]) -> str:
        pieces = [piece for piece in pieces if piece not in self.start]
        return str(self._tokenizer.convert_tokens_to_string(pieces)).strip()


def _sentencepiece(path: Path) -> Any:
    import sentencepiece

    try:
        return sentencepiece.SentencePieceProcessor(str(path))
    except (OSError, RuntimeError, ValueError) as error:
        raise SetupError(f"{path}: {error}") from None


def load_tokenizer(
    folder: Path, source_pieces: Collection[str], target_pieces: Collection[str]
) -> Tokenizer:
    if not any((folder / name).exists() for name in TOKENIZER_FILES):
        raise SetupError(
            f"{folder}: no tokenizer. Copy source.spm and target.spm, or tokenizer.json, into it."
        )
    marian = (folder / "source.spm").exists() or (folder / "target.spm").exists()
    return (Tokenizer if marian else TransformersTokenizer)(folder, source_pieces, target_pieces)
