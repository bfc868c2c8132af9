"""Turn a corpus folder into aligned sentences and swappable words. Takes a few minutes."""

from collections import Counter, defaultdict
from pathlib import Path

from coptic_serve.engine.manifest import PUBLISHED_TAGS
from coptic_serve.text.alphabet import bare_words, transliterate
from training import corpus
from training.align import align
from training.english import inflect, lemma
from training.links import bare, find_cuts, find_slots
from training.morphs import MorphSplitter
from training.sentence import Prepared, Sentence, Word

VERB_TAGS = ("VB", "VBZ", "VBG", "VBD", "VBN")
# A word aligned this often is better known from the corpus than from the lexicon's first sense.
WELL_ATTESTED = 6
# Below this share of aligned English, a verse is nearly always paired with the wrong one.
LEAST_ALIGNED = 0.16

Attested = dict[tuple[str, str], Counter[tuple[str, str]]]


def _split(pair: corpus.Pair, splitter: MorphSplitter) -> tuple[Sentence, set[int]]:
    morphs: list[str] = []
    pauses = set()
    for written in pair.coptic.split():
        for word in transliterate(bare_words(written)).split():
            first, *rest = splitter.split(word)
            morphs += [" " + first, *rest]
        if not written[-1].isalpha():
            pauses.add(len(morphs))
    words = pair.english.split()
    return Sentence(pair.dialect, pair.version, pair.copies, pair.literary, morphs, words), pauses


def _lemmas(words: list[str]) -> list[str]:
    return [lemma(word) or word for word in (bare(word).lower() for word in words)]


def _aligned_sentences(
    folder: Path, lexicon: list[corpus.Entry], licensed_only: bool
) -> list[Sentence]:
    segmented = list(corpus.read_morphs(folder))
    pairs = list(corpus.read_pairs(folder, licensed_only))
    splitters = {
        dialect: MorphSplitter(
            (morphs for of, morphs in segmented if of == dialect),
            (e.coptic for e in lexicon if e.dialect == dialect and " " not in e.coptic),
            {
                w
                for p in pairs
                if p.dialect == dialect
                for w in transliterate(bare_words(p.coptic)).split()
            },
        )
        for dialect in PUBLISHED_TAGS
    }
    split = [_split(pair, splitters[pair.dialect]) for pair in pairs]
    split = [(s, pauses) for s, pauses in split if s.morphs and 0 < len(s.words) < 130]
    matrices = align(
        [[s.dialect[0] + m.strip() for m in s.morphs] for s, _ in split]
        + [[e.dialect[0] + word for word in e.coptic.split()] for e in lexicon],
        [_lemmas(s.words) for s, _ in split] + [_lemmas(e.gloss.split()) for e in lexicon],
        [min(s.copies, 1) for s, _ in split] + [1] * len(lexicon),
    )
    cased = Counter(bare(word) for s, _ in split for word in s.words)

    def is_name(word: str) -> bool:
        return word.istitle() and not cased[word.lower()]

    kept = []
    for (sentence, pauses), links in zip(split, matrices, strict=False):
        ratio = (len(" ".join(sentence.words)) + 12) / (len("".join(sentence.morphs)) + 12)
        aligned = (links.max(axis=0) > 0.4).mean() >= LEAST_ALIGNED or len(sentence.words) < 6
        if 0.68 < ratio < 2.1 and (aligned or sentence.literary):
            sentence.slots = find_slots(sentence, links, is_name)
            find_cuts(sentence, links, pauses)
            kept.append(sentence)
    return kept


def _attested(sentences: list[Sentence]) -> Attested:
    """How often each morph of each dialect was aligned to each word class and English lemma."""
    attested: Attested = defaultdict(Counter)
    for sentence in sentences:
        for morph, at, tag in sentence.slots if not sentence.version else []:
            word = bare(sentence.words[at])
            kind = tag if tag == "NNP" else tag[:2]
            english = lemma(word, {"NN": "NOUN", "VB": "VERB"}.get(kind, "ADJ")) or word
            attested[sentence.dialect, sentence.morphs[morph].strip()][kind, english] += 1
    return attested


def _forms(kind: str, gloss: str) -> dict[str, str] | None:
    words = gloss.split()
    if kind == "NNP":
        return {"NNP": gloss}
    if kind == "NN" and words[0] not in ("a", "an", "the", "one", "who", "be") and len(words) < 4:
        head = words.index("of") - 1 if "of" in words[1:] else len(words) - 1
        plural = [*words[:head], inflect(words[head], "NNS"), *words[head + 1 :]]
        return {"NN": gloss, "NNS": " ".join(plural)}
    if kind == "VB" and lemma(words[0], "VERB") and len(words) < 4:
        # The infinitive of a verb glossed "be weak" means to become so.
        verb = "become" if words[0] == "be" else words[0]
        return {tag: " ".join([inflect(verb, tag), *words[1:]]) for tag in VERB_TAGS}
    return None


def prepare(folder: Path, licensed_only: bool = False) -> Prepared:
    lexicon = list(corpus.read_lexicon(folder))
    sentences = _aligned_sentences(folder, lexicon, licensed_only)
    attested = _attested(sentences)
    senses: dict[tuple[str, str, str], str] = {}
    glosses: dict[tuple[str, str], str] = {}
    for (dialect, coptic), counts in attested.items():
        (kind, english), count = counts.most_common(1)[0]
        if (
            kind
            and (count >= 2 or kind == "NNP")
            and count > counts.total() / 4
            and len(coptic) > 2
        ):
            senses[dialect, kind, coptic] = english
            if counts.total() >= WELL_ATTESTED or kind == "NNP":
                glosses[dialect, coptic] = english
    for dialect, coptic, part_of_speech, gloss in lexicon:
        glosses.setdefault((dialect, coptic), gloss)
        kind = {"noun": "NN", "verb": "VB"}.get(part_of_speech, "")
        if kind and len(coptic) > 2 and attested[dialect, coptic].total() < WELL_ATTESTED:
            senses.setdefault((dialect, kind, coptic), gloss)
    words = defaultdict(list)
    for (dialect, kind, coptic), english in senses.items():
        glosses.setdefault((dialect, coptic), english)
        if forms := _forms(kind, english):
            words[f"{dialect} {kind}"].append(Word(coptic, forms))
    return Prepared(sentences, dict(words), [(*key, gloss) for key, gloss in glosses.items()])
