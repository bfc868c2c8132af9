"""Read a corpus folder's training files, and only those, into cleaned pairs."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from coptic_serve.text.alphabet import LETTERS, transliterate
from coptic_serve.text.normal import normalize
from training.english import lemma, modernize

UNLICENSED = "train-no-stated-licence"

# Copies of each file in an epoch. The two Bohairic New Testaments hold the same verses.
COPIES = {
    "sahidic-treebank": 4.0, "sahidic-literary": 4.0, "bohairic-treebank": 4.0,
    "sahidic-nt": 1.8, "sahidic-ot": 1.8,
    "bohairic-nt": 0.35, "bohairic-nt-church": 0.55, "bohairic-ot": 0.9,
}  # fmt: skip
# Other English versions, as a share of their New Testament's copies.
VERSIONS = {"horner-bohairic": 0.35, "bsb": 0.3, "asv": 0.15}


class Pair(NamedTuple):
    dialect: str
    coptic: str  # normal form, with punctuation
    english: str
    version: str  # empty for the English that users get
    copies: float
    literary: bool


class Entry(NamedTuple):
    dialect: str
    coptic: str  # transliterated
    part_of_speech: str
    gloss: str


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def training_files(corpus: Path, licensed_only: bool) -> list[Path]:
    folders = ["train"] if licensed_only else ["train", UNLICENSED]
    return [path for folder in folders for path in sorted((corpus / folder).glob("*.tsv"))]


def is_literary(path: Path) -> bool:
    return not re.search("-[no]t", path.stem)


def _other_versions(corpus: Path) -> dict[str, dict[str, str]]:
    versions = {
        path.stem: {row["ref"]: modernize(row["english"]) for row in read_table(path)}
        for path in sorted((corpus / "english").glob("*.tsv"))
    }
    # Horner's text was scanned: a verse with a word that occurs nowhere else has a misreading.
    seen = Counter(
        word for verses in versions.values() for word in set(" ".join(verses.values()).split())
    )

    def is_sound(verse: str) -> bool:
        return all(seen[word] > 1 or lemma(word.strip(",.;:?!").lower()) for word in verse.split())

    if "horner-bohairic" in versions:
        verses = versions["horner-bohairic"]
        versions["horner-bohairic"] = {ref: v for ref, v in verses.items() if is_sound(v)}
    return versions


def read_pairs(corpus: Path, licensed_only: bool = False) -> Iterator[Pair]:
    versions = _other_versions(corpus)
    for path in training_files(corpus, licensed_only):
        copies, literary = COPIES.get(path.stem, 1.0), is_literary(path)
        for row in read_table(path):
            coptic, english = normalize(row["coptic"]), modernize(row["english"])
            pair = Pair(row["dialect"], coptic, english, "", copies, literary)
            if (manuscript := normalize(row.get("diplomatic") or coptic)) != coptic:
                pair = pair._replace(copies=copies / 2)
                yield pair._replace(coptic=manuscript)
            yield pair
            for name, share in VERSIONS.items():
                if "-nt" in path.stem and (other := versions.get(name, {}).get(row["ref"])):
                    yield pair._replace(english=other, version=name, copies=copies * share)


def read_lexicon(corpus: Path) -> Iterator[Entry]:
    """Each sense of each headword, with its first gloss."""
    path = corpus / "lexicon.tsv"
    for row in read_table(path) if path.exists() else []:
        coptic = re.sub(r" \([^)]*\)|[()]", "", row["coptic"]).strip("-–⸗=+† ")
        gloss = re.split("[,;]", re.sub(r"\([^)]*\)|/\w+", "", row["english"]))[0]
        gloss = modernize(re.sub("^(?:act|state) of ", "", gloss.strip()))
        vague = re.search(
            "unknown|meaning|uncertain|prefix|particle|article|name of|kind of|^act of", gloss
        )
        if re.fullmatch(f"[{LETTERS} ]+", coptic) and re.fullmatch("[A-Za-z' -]+", gloss):
            if not vague and gloss.count(" ") < 4:
                dialect = "bohairic" if row["dialect"] == "bohairic" else "sahidic"
                yield Entry(dialect, transliterate(coptic), row["pos"], gloss)


def read_morphs(corpus: Path) -> Iterator[tuple[str, list[str]]]:
    """The dialect and morphs of each word that the treebanks' editors have segmented."""
    for path in training_files(corpus, licensed_only=True):
        for row in read_table(path):
            for word in (row.get("segmented") or "").split():
                if re.fullmatch(f"[{LETTERS}|]+", word):
                    yield row["dialect"], transliterate(word).split("|")
