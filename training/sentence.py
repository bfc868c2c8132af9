"""The prepared corpus: aligned sentences, and the words that can be swapped into them."""

import gzip
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

PUNCTUATION = ",.;:?!"  # what may end an English word


class Slot(NamedTuple):
    """A morph, the English word that translates it, and that word's Penn Treebank tag."""

    morph: int
    word: int
    tag: str  # empty if the word can be hinted but not swapped


class Word(NamedTuple):
    coptic: str
    forms: dict[str, str]  # English by Penn Treebank tag


@dataclass
class Sentence:
    dialect: str
    version: str
    copies: float
    literary: bool
    morphs: list[str]  # transliterated; one that starts a word starts with a space
    words: list[str]
    slots: list[Slot] = field(default_factory=list)
    # Places (morph, word) where both sides can be cut: between clauses, and anywhere.
    clause_cuts: list[tuple[int, int]] = field(default_factory=list)
    cuts: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Prepared:
    sentences: list[Sentence]
    words: dict[str, list[Word]]  # by dialect and the tag's class: "sahidic NN", "bohairic VB"
    glosses: list[tuple[str, str, str]]  # dialect, lone word, its one gloss

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(json.dumps(asdict(self), ensure_ascii=False).encode(), 6))

    @classmethod
    def load(cls, path: Path) -> "Prepared":
        data = json.loads(gzip.decompress(path.read_bytes()))
        sentences = [Sentence(**sentence) for sentence in data["sentences"]]
        words = {kind: [Word(*word) for word in words] for kind, words in data["words"].items()}
        return cls(sentences, words, data["glosses"])
