"""The recipe's tokenizer: two SentencePiece models with one vocabulary, in Marian's layout."""

import json
import random
import shutil
from pathlib import Path

import sentencepiece

from coptic_serve.engine.manifest import HINT_MARKERS, PUBLISHED_TAGS
from coptic_serve.learning.batches import Example
from training.augment import Drawn, Hint
from training.sentence import Prepared

FILES = ("source.spm", "target.spm", "vocab.json")
SOURCE_PIECES, TARGET_PIECES = 2600, 4800
# The other English versions help in training, but carry a tag that a user's text never has.
VERSION_TAGS = {"": "", "horner-bohairic": "ж", "bsb": "д", "asv": "ц"}


def build_vocabulary(prepared: Prepared, folder: Path) -> None:
    """Write `source.spm`, `target.spm` and `vocab.json`."""
    folder.mkdir(parents=True, exist_ok=True)
    # Editions divide words differently, so the source tokenizer deletes every space. Its pieces
    # are learnt from morphs and bound groups, and so seldom straddle two words.
    rules = folder / "no-spaces.tsv"
    rules.write_text("20\t\n")
    plain = [s for s in prepared.sentences if not s.version]
    coptic = [
        unit.strip()
        for i, s in enumerate(plain)
        for unit in ("".join(s.morphs).split() if i % 2 else s.morphs)
    ]
    english = [" ".join(s.words) for s in plain] + [gloss for *_, gloss in prepared.glosses]
    common = {"hard_vocab_limit": False, "character_coverage": 1.0, "bos_id": -1, "minloglevel": 2}
    with (folder / "source.spm").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(coptic), model_writer=file, vocab_size=SOURCE_PIECES,
            add_dummy_prefix=False, split_by_unicode_script=False, max_sentencepiece_length=12,
            normalization_rule_tsv=rules.as_posix(), required_chars="ϛ",
            user_defined_symbols=[*PUBLISHED_TAGS.values(), *filter(None, VERSION_TAGS.values())],
            **common,
        )  # fmt: skip
    rules.unlink()
    with (folder / "target.spm").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(english), model_writer=file, vocab_size=TARGET_PIECES,
            required_chars="".join(map(chr, range(33, 127))), **common,
        )  # fmt: skip
    pieces = ["</s>", "<unk>"]
    for name in ("target.spm", "source.spm"):
        model = sentencepiece.SentencePieceProcessor(str(folder / name))
        pieces += model.id_to_piece(list(range(model.get_piece_size())))
    pieces = [*dict.fromkeys(pieces), *HINT_MARKERS]
    # Matrix products are fastest when the vocabulary is a multiple of 64.
    pieces += [f"<unused{i}>" for i in range(-(len(pieces) + 1) % 64)] + ["<pad>"]
    numbered = {piece: i for i, piece in enumerate(pieces)}
    (folder / "vocab.json").write_text(json.dumps(numbered, ensure_ascii=False), encoding="utf-8")


def copy_vocabulary(checkpoint: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        shutil.copyfile(checkpoint / name, folder / name)


class Encoder:
    """Turns drawn pairs into ids. A share of the sources is `resampled` into other pieces."""

    def __init__(self, folder: Path, seed: int = 0, resampled: float = 0.0) -> None:
        self.ids: dict[str, int] = json.loads((folder / "vocab.json").read_text(encoding="utf-8"))
        self._source = sentencepiece.SentencePieceProcessor(str(folder / "source.spm"))
        self._target = sentencepiece.SentencePieceProcessor(str(folder / "target.spm"))
        self._source_ids, self._target_ids = (
            [self.ids[model.id_to_piece(i)] for i in range(model.get_piece_size())]
            for model in (self._source, self._target)
        )
        self.english_pieces = max(self._target_ids) + 1  # they come first
        self._random, self._resampled = random.Random(seed), resampled
        sentencepiece.set_random_generator_seed(seed)

    def _coptic(self, text: str, sampled: bool = False) -> list[int]:
        pieces = self._source.encode(text, enable_sampling=sampled, nbest_size=-1, alpha=0.4)
        return [self._source_ids[piece] for piece in pieces]

    def _english(self, text: str) -> list[int]:
        return [self._target_ids[piece] for piece in self._target.encode(text)]

    def __call__(self, drawn: Drawn) -> Example:
        sampled = self._random.random() < self._resampled
        source = self._coptic(PUBLISHED_TAGS[drawn.dialect] + VERSION_TAGS[drawn.version])
        for part in drawn.source:
            if isinstance(part, Hint):
                opens, means, closes = (self.ids[marker] for marker in HINT_MARKERS)
                source += [
                    opens,
                    *self._coptic(part.coptic),
                    means,
                    *self._english(part.english),
                    closes,
                ]
            else:
                source += self._coptic(part, sampled)
        end = self.ids["</s>"]
        return [*source, end], [*self._english(drawn.english), end]
