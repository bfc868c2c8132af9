"""An endless, varied stream of training pairs from the prepared corpus.

Fifty thousand verses are soon learnt by heart. Cutting them up and swapping their words makes
reading the Coptic the only way to get the English right.
"""

import random
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from training.sentence import PUNCTUATION, Prepared, Sentence, Slot
from training.spelling import VARIANTS, romanize


class Chances(NamedTuple):
    """The chance of each change to an example."""

    clauses: float = 0.33  # only some of its clauses
    fragment: float = 0.07  # cut anywhere, as a printed line is
    joined: float = 0.04  # followed by other sentences
    lone_word: float = 0.07
    swapped: float = 0.45  # some nouns and verbs replaced, on both sides
    name_swapped: float = 0.5
    name_made_up: float = 0.6
    hinted: float = 0.22  # a word's English given in the source, as a glossary gives it
    hint_contradicts: float = 0.6
    misspelt: float = 0.25
    wrong_dialect: float = 0.02
    resampled: float = 0.5  # cut into other pieces than the likeliest


class Hint(NamedTuple):
    coptic: str
    english: str


class Drawn(NamedTuple):
    dialect: str
    version: str
    source: list[str | Hint]
    english: str


def _as_sentence(words: list[str]) -> str:
    text = " ".join(words).rstrip(",;:")
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


class Augmenter:
    def __init__(self, prepared: Prepared, chances: Chances, seed: int) -> None:
        self._data, self._chance = prepared, chances
        self._random = random.Random(seed)
        self._stems = [
            w.coptic for words in prepared.words.values() for w in words if " " not in w.coptic
        ]

    def stream(self, literary_boost: float = 1.0) -> Iterator[Drawn]:
        sentences, rng = self._data.sentences, self._random
        weights = list(
            accumulate(s.copies * (literary_boost if s.literary else 1) for s in sentences)
        )
        while True:
            if self._data.glosses and rng.random() < self._chance.lone_word:
                dialect, coptic, english = rng.choice(self._data.glosses)
                yield Drawn(dialect, "", [coptic], english)
                continue
            drawn = self._vary(rng.choices(sentences, cum_weights=weights)[0])
            more = rng.choice((4, 4, 4, 8, 16)) if rng.random() < self._chance.joined else 0
            for other in rng.choices(sentences, cum_weights=weights, k=more):
                if (other.dialect, other.version) == drawn[:2] and drawn.english[-1] in ".?!":
                    *_, source, english = self._vary(other)
                    drawn = Drawn(*drawn[:2], drawn.source + source, f"{drawn.english} {english}")
            if rng.random() < self._chance.wrong_dialect:
                drawn = drawn._replace(dialect=rng.choice(("sahidic", "bohairic")))
            yield drawn

    def _vary(self, sentence: Sentence) -> Drawn:
        rng = self._random
        morphs: list[str | Hint] = list(sentence.morphs)
        words = list(sentence.words)
        roll = rng.random()
        fragment = roll < self._chance.fragment and bool(sentence.cuts)
        cuts = (
            sentence.cuts
            if fragment
            else sentence.clause_cuts
            if roll < self._chance.clauses + self._chance.fragment
            else []
        )
        start, end = sorted(rng.sample([(0, 0), *map(tuple, cuts), (len(morphs), len(words))], 2))
        if start[0] == end[0] or start[1] >= end[1]:
            start, end, fragment = (0, 0), (len(morphs), len(words)), False
        slots = [
            Slot(*slot)
            for slot in sentence.slots
            if start[0] <= slot[0] < end[0] and start[1] <= slot[1] < end[1]
        ]
        self._change_words(sentence.dialect, morphs, words, slots)
        source = self._runs(morphs[start[0] : end[0]], rng.random() < self._chance.misspelt)
        words = words[start[1] : end[1]]
        short = fragment and len(words) < 4
        english = " ".join(words).rstrip(PUNCTUATION) if short else _as_sentence(words)
        return Drawn(sentence.dialect, sentence.version, source, english or ".")

    def _change_words(
        self, dialect: str, morphs: list[str | Hint], words: list[str], slots: list[Slot]
    ) -> None:
        rng = self._random
        swap_rate = rng.uniform(0.15, 0.7) if rng.random() < self._chance.swapped else 0
        hint_rate = 1.5 / len(slots) if slots and rng.random() < self._chance.hinted else 0
        taken_morphs, taken_words = set(), set()
        for morph, at, tag in slots:
            if morph in taken_morphs or at in taken_words:
                continue
            written = str(morphs[morph])
            coptic, english = written.strip(), words[at].rstrip(PUNCTUATION)
            punctuation = words[at][len(english) :]
            hinted = rng.random() < hint_rate
            if tag and rng.random() < (self._chance.name_swapped if tag == "NNP" else swap_rate):
                coptic, english = self._other_word(dialect, tag) or (coptic, english)
            elif hinted and rng.random() < self._chance.hint_contradicts:
                other = self._other_word(dialect, tag or rng.choice(("NN", "NNP")))
                english = other[1] if other else english
            elif not hinted:
                continue
            taken_morphs.add(morph)
            taken_words.add(at)
            morphs[morph] = (
                Hint(coptic, english) if hinted else " " * written.startswith(" ") + coptic
            )
            words[at] = english + punctuation
            if at and words[at - 1] in ("a", "an"):
                words[at - 1] = "an" if english[0] in "aeiou" else "a"

    def _other_word(self, dialect: str, tag: str) -> tuple[str, str] | None:
        rng = self._random
        if tag == "NNP" and self._stems and rng.random() < self._chance.name_made_up:
            head, tail = rng.choices(self._stems, k=2)
            name = head[: rng.randint(2, 5)] + tail[-rng.randint(2, 5) :]
            return name, romanize(name)
        # The dialects share their names and Greek nouns, and the lexicon lists none of those.
        if tag.startswith("NN") and rng.random() < 0.15:
            dialect = rng.choice(("sahidic", "bohairic"))
        choices = self._data.words.get(f"{dialect} {tag if tag == 'NNP' else tag[:2]}")
        if not choices:
            return None
        word = rng.choice(choices)
        return word.coptic, word.forms[tag]

    def _runs(self, morphs: list[str | Hint], misspelt: bool) -> list[str | Hint]:
        """The morphs joined up, except around a hint."""
        runs: list[str | Hint] = []
        for morph in morphs:
            if isinstance(morph, str) and runs and isinstance(runs[-1], str):
                runs[-1] += morph
            else:
                runs.append(morph)
        return [self._misspell(run) if misspelt and isinstance(run, str) else run for run in runs]

    def _misspell(self, text: str) -> str:
        rng = self._random
        for _ in range(rng.randint(1, 1 + len(text) // 10)):
            old, new = rng.sample(rng.choice(VARIANTS), 2)
            if (at := text.find(old, rng.randrange(len(text)))) >= 0:
                text = text[:at] + new + text[at + len(old) :]
        return text
