"""Find a glossary's terms inside Coptic's bound groups."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from coptic_serve.errors import OptionError
from coptic_serve.text.alphabet import bare_words
from coptic_serve.text.normal import normalize
from coptic_serve.text.patterns import Pattern

LONGEST_ENTRY = 100

# What can stand before a word in its group, in either dialect. A noun follows its determiner
# whatever comes before that. Any other word follows only a chain of these prefixes.
DETERMINERS = (
    "ⲡ ⲧ ⲛ ⲙ ⲫ ⲑ ϯ ⲡⲉ ⲧⲉ ⲛⲉ ⲡⲓ ⲛⲓ ⲟⲩ ⲉⲩ ϩⲉⲛ ϩⲁⲛ ⲕⲉ ⲡⲉⲓ ⲧⲉⲓ ⲛⲉⲓ ⲡⲁⲓ ⲧⲁⲓ ⲛⲁⲓ ⲡⲁ ⲧⲁ ⲛⲁ "
    "ⲡⲉⲕ ⲧⲉⲕ ⲛⲉⲕ ⲡⲉϥ ⲧⲉϥ ⲛⲉϥ ⲡⲉⲥ ⲧⲉⲥ ⲛⲉⲥ"
).split()
PREFIXES = (
    DETERMINERS
    + (
        "ⲁ ⲉ ⲓ ⲕ ⲅ ϥ ⲥ ⲩ ⲣ ⲉϣ ⲛⲁϣ ⲥⲉ ⲉⲣ ⲉⲑ ⲣⲉ ϣⲁ ⲙⲉ ⲙⲁ ϫⲉ ϫⲓ ϭⲓ ϥⲓ ϩⲓ ϩⲁ ϧⲁ ϩⲛ ϩⲙ ϧⲉⲛ ϫⲛ ϫⲙ ⲉⲧⲃⲉ ⲉⲑⲃⲉ ϩⲱⲥ "
        "ⲟⲩⲃⲉ ⲡⲁⲣⲁ ⲡⲣⲟⲥ ⲭⲁ ϭⲛ ϭⲙ ϣⲡ ϣⲛ ⲛⲁϩⲣ"
    ).split()
)
SUFFIXES = {"", *"ⲓ ⲧ ⲕ ⲉ ϥ ⲥ ⲛ ⲩ ⲟⲩ ⲧⲛ ⲧⲉⲛ ⲧⲏⲩⲧⲛ ⲑⲏⲛⲟⲩ".split()}
# Shorter terms occur inside other words too often to be taken after a determiner alone.
DISTINCTIVE = 4

_CHAIN = Pattern(f"(?:{'|'.join(PREFIXES)}){{0,7}}")


class Term(NamedTuple):
    coptic: str  # letters of the normal form, with no spaces
    english: str

    def used_in(self, english: str) -> bool:
        return re.search(rf"(?<!\w){re.escape(self.english)}", english, re.IGNORECASE) is not None


def read_terms(glossary: Mapping[str, str]) -> list[Term]:
    """The glossary's terms, longest first, so that a phrase wins over a word in it."""
    terms: dict[str, str] = {}
    for written, english in glossary.items():
        if max(len(written), len(english)) > LONGEST_ENTRY:
            raise OptionError(
                f"glossary: a term or its English is over {LONGEST_ENTRY} characters."
            )
        coptic, english = bare_words(normalize(written)).replace(" ", ""), " ".join(english.split())
        if not coptic or not english:
            raise OptionError(f"glossary: {written!r} needs a Coptic term and its English.")
        if terms.setdefault(coptic, english) != english:
            raise OptionError(f"glossary: {written!r} is given twice, with different English.")
    return sorted(map(Term._make, terms.items()), key=lambda term: -len(term.coptic))


def _occurrences(term: Term, words: str) -> Iterator[tuple[int, int]]:
    for found in re.finditer(" ?".join(term.coptic), words):
        before = words[: found.start()].rpartition(" ")[2]
        after = words[found.end() :].partition(" ")[0]
        determined = len(term.coptic) >= DISTINCTIVE and before.endswith(tuple(DETERMINERS))
        if after in SUFFIXES and (determined or (len(before) < 22 and _CHAIN.fullmatch(before))):
            yield found.span()


def mark_terms(words: str, terms: list[Term]) -> tuple[list[str | Term], list[Term]]:
    """The text in parts, with each term in its place, and the terms that the English should have."""
    letters = words.replace(" ", "")
    places: list[tuple[int, int, Term]] = []
    expected = []
    for term in (term for term in terms if term.coptic in letters):
        found = list(_occurrences(term, words))
        free = [(s, e, term) for s, e in found if all(e <= a or b <= s for a, b, _ in places)]
        places += free
        # A long term in a form that we cannot parse is not hinted, but is still looked for.
        if free or (not found and len(term.coptic) > DISTINCTIVE and term.coptic in words):
            expected.append(term)
    parts: list[str | Term] = []
    done = 0
    for start, end, term in sorted(places):
        parts += [words[done:start], term]
        done = end
    return [*parts, words[done:]], expected
