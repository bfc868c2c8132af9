"""The model card's figures, for one of the files that `make treebanks` builds.

python -m benchmarks.quality corpus/dev/sahidic.tsv [LEXICON.tsv]
"""

import random
import re
import sys
from pathlib import Path

from coptic_serve.documents.pairs import Pair
from coptic_serve.learning.calibration import shuffled
from coptic_serve.learning.scoring import chrf, metrics, with_interval
from coptic_serve.results import CONFIDENCES, Translation
from coptic_serve.text.alphabet import LETTERS
from coptic_serve.translator import Translator
from training.corpus import read_table

BIBLE = re.compile("mark|corinthians|habakkuk")
ARCHAIC = re.compile(r"\b(thou|thee|thy|thine|ye|hath|hast|shalt|unto|saith|doth)\b", re.IGNORECASE)


def _english(results: list[Translation]) -> list[str]:
    return [result.translation for result in results]


def _glossary_use(
    translator: Translator, rows: list[dict[str, str]], plain: list[str], lexicon: Path
) -> None:
    """One term for each sentence: a morph whose gloss in the lexicon is a word of the reference."""
    glosses: dict[str, set[str]] = {}
    for entry in read_table(lexicon):
        if entry["pos"] in ("noun", "verb", "adjective") and re.fullmatch(
            f"[{LETTERS}]{{3,}}", entry["coptic"]
        ):
            glosses.setdefault(entry["coptic"], set()).update(entry["english"].split(", "))
    rng, pairs, before, after, used, had = random.Random(1), [], [], [], 0, 0
    for row, english in zip(rows, plain, strict=True):
        morphs, words = (
            re.split("[| ]", row["segmented"]),
            re.findall("[A-Za-z]{4,}", row["english"]),
        )
        if terms := [(m, w) for m in morphs for w in words if w.lower() in glosses.get(m, ())]:
            coptic, wanted = rng.choice(terms)
            steered = translator.translate(row["coptic"], glossary={coptic: wanted}).translation
            used, had = (
                used + (wanted.lower() in steered.lower()),
                had + (wanted.lower() in english.lower()),
            )
            pairs.append(Pair(row["coptic"], row["english"]))
            before.append(english)
            after.append(steered)
    print(
        f"glossary, {len(pairs)} sentences: term in {had / len(pairs):.0%} without it and {used / len(pairs):.0%} "
        f"with it; chrF++ {chrf(before, pairs):.1f} and {chrf(after, pairs):.1f}"
    )


def main(file: Path, lexicon: Path | None = None) -> None:
    translator, rows = Translator(), read_table(file)
    pairs = [Pair(row["coptic"], row["english"]) for row in rows]
    results = translator.translate([pair.coptic for pair in pairs])
    plain = _english(results)
    parts = {"all": [True] * len(rows), "Bible": [bool(BIBLE.search(row["ref"])) for row in rows]}
    parts["other"] = [not in_bible for in_bible in parts["Bible"]]
    parts |= {level: [result.confidence == level for result in results] for level in CONFIDENCES}
    for name, chosen in parts.items():
        if places := [at for at, taken in enumerate(chosen) if taken]:
            part = [plain[at] for at in places], [pairs[at] for at in places]
            scores = ", ".join(
                f"{kind} {with_interval(metric, *part)}" for kind, metric in metrics().items()
            )
            print(f"{name}, {len(places)} sentences ({len(places) / len(rows):.0%}): {scores}")
    forms = {
        "diplomatic": [row["diplomatic"] for row in rows],
        "capitals": [row["coptic"].upper() for row in rows],
        "segmented": [row["segmented"].replace("|", " ") for row in rows],
    }
    for name, texts in forms.items():
        print(f"{name}: chrF++ {chrf(_english(translator.translate(texts)), pairs):.1f}")
    rng = random.Random(2)
    nonsense = translator.translate([shuffled(pair.coptic, rng) for pair in pairs])
    right = [
        {s.dialect for s in r.segments} - {None} == {row["dialect"]}
        for r, row in zip(results, rows, strict=True)
    ]
    print(
        f"length: {sum(map(len, plain)) / sum(len(pair.english) for pair in pairs):.1%} of the references"
    )
    print(f"dialect right: {sum(right) / len(rows):.1%}")
    print(
        f"shuffled letters that come out low: {sum(r.confidence == 'low' for r in nonsense) / len(rows):.0%}"
    )
    print(f"archaic: {sum(bool(ARCHAIC.search(text)) for text in plain)}")
    print(
        f"loops: {sum(any(w.code in ('repetition', 'truncated') for w in r.warnings) for r in results)}"
    )
    if lexicon:
        _glossary_use(translator, rows, plain, lexicon)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
