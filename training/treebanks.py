"""Build the dev and test files from the two public treebanks.

python -m training.treebanks OUT [--sahidic URL_OR_CLONE] [--bohairic URL_OR_CLONE]
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import conllu

from coptic_serve.documents.treebanks import as_written, bound_groups

# The revisions behind the model card's figures. The Sahidic treebank is taken from the copy that
# the GPT-4.1 comparison used. UD_Coptic-Scriptorium itself works too, but its releases differ.
TREEBANKS = {
    "sahidic": (
        "https://github.com/gucorpling/in-context-coptic-translation",
        "9ed63066a0c0eb4fe3085dcdeea1c5710dd04074",
    ),
    "bohairic": (
        "https://github.com/UniversalDependencies/UD_Coptic-Bohairic",
        "5d96c3ee3af5a520f4ae4e58d4749191f0fc0bec",
    ),
}
FILE_ENDINGS = ("-ud-{}.conllu", "ud_coptic_{}_gold.conllu")
COLUMNS = ("dialect", "ref", "coptic", "english", "diplomatic", "segmented")


def table(dialect: str, treebank: str) -> str:
    rows = [COLUMNS]
    for sentence in conllu.parse(treebank):
        about, groups = sentence.metadata, [tokens for _, tokens in bound_groups(sentence)]
        english = " ".join((about.get("text_en") or "").split())
        if any(map(str.isalpha, english)):
            diplomatic = " ".join(map(as_written, groups))
            segmented = " ".join("|".join(token["form"] for token in tokens) for tokens in groups)
            rows.append((dialect, about["sent_id"], about["text"], english, diplomatic, segmented))
    return "".join("\t".join(row) + "\n" for row in rows)


def _git(*arguments: str) -> str:
    return subprocess.run(
        ["git", *arguments], stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def _parts(clone: str, pinned: str) -> Iterator[tuple[str, str]]:
    revision = pinned if pinned in _git("-C", clone, "rev-list", "--all") else "HEAD"
    if revision != pinned:
        print(
            f"{clone} lacks revision {pinned[:8]}, so its files may differ from the model card's."
        )
    names = _git("-C", clone, "ls-tree", "-r", "--name-only", revision).splitlines()
    for part in ("dev", "test"):
        found = [
            name for name in names if name.endswith(tuple(e.format(part) for e in FILE_ENDINGS))
        ]
        if not found:
            raise SystemExit(f"{clone} has no {part} file of a treebank.")
        yield part, _git("-C", clone, "show", f"{revision}:{found[0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    for dialect, (url, _) in TREEBANKS.items():
        parser.add_argument(f"--{dialect}", default=url, metavar="URL_OR_CLONE")
    arguments = vars(parser.parse_args())
    for dialect, (_, revision) in TREEBANKS.items():
        with tempfile.TemporaryDirectory() as scratch:
            clone = arguments[dialect]
            if not Path(clone).is_dir():
                _git("clone", "--bare", "--", clone, scratch)
                clone = scratch
            for part, treebank in _parts(clone, revision):
                path = arguments["out"] / part / f"{dialect}.tsv"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text := table(dialect, treebank), encoding="utf-8")
                print(f"{path}: {len(text.splitlines()) - 1} sentences")


if __name__ == "__main__":
    main()
