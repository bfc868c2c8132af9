"""Read an alignment: which words can be swapped, and where a pair can be cut in two."""

from collections.abc import Callable
from difflib import SequenceMatcher

import numpy as np

from training.align import Matrix
from training.english import inflect, lemma
from training.sentence import PUNCTUATION, Sentence, Slot
from training.spelling import romanize

SURE_LINK = 0.55

# The morph before a noun, and before a verb, transliterated.
ARTICLES = frozenset(
    "π τ ν πε τε νε φ θ πι t νι ου hεν hαν πα τα να πεκ τεκ νεκ πεf τεf νεf πεσ τεσ νεσ πεν τεν "
    "νεν πευ τευ νευ που του νου πετν τετν νετν πετεν νετεν πει τει νει παι ται ναι κε μ".split()
)
SUBJECTS = frozenset("ι κ f σ ν υ ου σε τν τετν τεν τετεν t να ε ετ εθ ερ ρ μπρ μπερ γ τα".split())
# Words that start a clause, and words that never do.
OPENERS = frozenset("αυω ουοh jε αλλα ουδε jεκασ jεκαασ hινα".split())
ENCLITICS = frozenset("δε γαρ μεν cε ον αν πε τε νcι νjε εβολ".split())
FUNCTION_WORDS = frozenset(
    "a an the and or but for of to in on at by with from as that this these those who which what "
    "i you he she it we they me him her us them my your his its our their not no be have do will "
    "shall may might would should can could let so if when then there all one also because into "
    "out up down upon now o say come go make give take put get".split()
)
AUXILIARIES = frozenset("be is are was were been being am has have had having".split())


def bare(word: str) -> str:
    return word.strip(PUNCTUATION)


def _verb_tag(words: list[str], at: int) -> str:
    word = bare(words[at])
    verb = lemma(word, "VERB")
    tags = ["VB", "VBZ", "VBG", "VBD", "VBN"]
    if AUXILIARIES & set(words[max(0, at - 2) : at]):
        tags = ["VBN", "VBG"]
    elif verb and inflect(verb, "VBD") == verb:
        return ""  # "put" and "cut" hide their tense
    return next((tag for tag in tags if verb and inflect(verb, tag) == word), "")


def _spells(coptic: str, name: str) -> bool:
    """Is the morph this name, with no prefix left on it?"""

    def likeness(letters: str) -> float:
        spelled = romanize(letters).lower().replace("k", "c").replace("y", "i")
        return SequenceMatcher(
            None, spelled, name.lower().replace("j", "i").replace("k", "c")
        ).ratio()

    return likeness(coptic) >= max(0.55, *(likeness(coptic[cut:]) for cut in range(1, 6)))


def _tag(sentence: Sentence, morph: int, at: int, is_name: Callable[[str], bool]) -> str:
    coptic, word = sentence.morphs[morph], bare(sentence.words[at])
    after = sentence.morphs[morph + 1 : morph + 2]
    if after and not after[0].startswith(" "):
        return ""
    if is_name(word):
        return "NNP" if _spells(coptic.strip(), word) else ""
    if coptic.startswith(" ") or not word.islower():
        return ""
    before = sentence.morphs[morph - 1].strip()
    noun, verb = lemma(word, "NOUN"), lemma(word, "VERB")
    determined = {"the", "a", "an", "of", "his", "my", "your", "their", "our", "her", "this"}
    after_article = at > 0 and sentence.words[at - 1].lower() in determined
    if before in ARTICLES and noun and (after_article or not (verb or lemma(word, "ADJ"))):
        return "NN" if noun == word else "NNS"
    return _verb_tag(sentence.words, at) if before in SUBJECTS and not after_article else ""


def find_slots(sentence: Sentence, links: Matrix, is_name: Callable[[str], bool]) -> list[Slot]:
    slots = []
    for morph, at in np.argwhere(links > SURE_LINK).tolist():
        word = bare(sentence.words[at]).lower()
        rivals = links[morph].sum() + links[:, at].sum() - 2 * links[morph, at]
        content = word.isalpha() and (lemma(word) or word) not in FUNCTION_WORDS
        if content and len(sentence.morphs[morph].strip()) > 1:
            tag = _tag(sentence, morph, at, is_name) if rivals < 0.45 else ""
            slots.append(Slot(morph, at, tag))
    return slots


def find_cuts(sentence: Sentence, links: Matrix, pauses: set[int]) -> None:
    """Note the places that almost no link crosses. `pauses` are morphs that follow punctuation."""
    morphs, words = sentence.morphs, sentence.words
    starts = [i for i, morph in enumerate(morphs) if i and morph.startswith(" ")]
    if not starts:
        return
    before = np.square(links).cumsum(0).cumsum(1)
    crossing = (before[:, -1:] + before[-1:, :] - 2 * before)[np.array(starts) - 1]
    fitness = [
        (start in pauses)
        + (morphs[start].strip() in OPENERS)
        - 2 * (morphs[start].strip() in ENCLITICS)
        for start in starts
    ]
    favoured = crossing - 0.25 * np.array(fitness)[:, None]
    for at in range(1, len(words)):
        best = int(favoured[:, at - 1].argmin())
        start, crossed = starts[best], crossing[best, at - 1]
        balanced = abs(start / len(morphs) - at / len(words)) < 0.17
        ends_clause = words[at - 1][-1] in PUNCTUATION or words[at] in ("and", "but")
        if balanced and ends_clause and crossed < 0.45 and 2 < at < len(words) - 2:
            sentence.clause_cuts.append((start, at))
        if (
            balanced
            and crossed < 0.1
            and links[start:, at].max() > 0.4 < links[:start, at - 1].max()
        ):
            sentence.cuts.append((start, at))
