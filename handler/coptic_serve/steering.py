"""Hold the model to a glossary and to words to avoid, where its search alone did not."""

import re
from collections.abc import Mapping

from coptic_serve.engine.decoding import Hypothesis, Job
from coptic_serve.planning import Sentence
from coptic_serve.results import Notice
from coptic_serve.text.glossary import Term

# A gloss of a lone word can be one of these, which must never be taken for the term.
_GRAMMAR = frozenset(
    "the and that this you your his her him them they for from with not who which was are have "
    "has had will but out one all there".split()
)


def _faults(english: str, terms: list[Term], bad_words: tuple[str, ...]) -> list[Notice]:
    """CTranslate2 forbids a word's usual pieces, but a model can spell it with others."""
    unused = [term for term in terms if not term.used_in(english)]
    used = [
        word for word in bad_words if re.search(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", english)
    ]
    return [
        *(Notice.of("glossary_unused", f"{term.coptic}: {term.english}") for term in unused),
        *(Notice.of("bad_word_used", word) for word in used),
    ]


def _substitute(english: str, term: Term, glosses: list[Hypothesis]) -> str:
    """Put the term in place of the model's own word for it, if that stands in the English."""
    if term.used_in(english):
        return english
    for gloss in (found.text.strip(".,").lower() for found in glosses):
        if len(gloss) > 2 and gloss not in _GRAMMAR:
            stem = re.escape(gloss.removesuffix("e"))
            if found := re.search(rf"(?i)\b{stem}(?:e|e?s|ed|ing)?\b", english):
                word = term.english if found.start() else term.english[0].upper() + term.english[1:]
                return english[: found.start()] + word + english[found.end() :]
    return english


def _capitalized(english: str, term: Term) -> str:
    """The model follows a term's letters more surely than its capitals."""
    if term.english.islower():
        return english
    return re.sub(rf"(?i)(?<!\w){re.escape(term.english)}(?=s?\b)", lambda _: term.english, english)


def steer(
    sentence: Sentence,
    found: list[Hypothesis],
    looked_up: Mapping[Job, list[Hypothesis]],
    bad_words: tuple[str, ...],
) -> tuple[list[Hypothesis], list[Notice]]:
    """The hypotheses, the most obedient first, and warnings for what even that one breaks."""
    if not sentence.terms and not bad_words:
        return found, []
    kept = len(sentence.job.prefix) > 0  # a forced prefix must stay as it is
    for term, job in () if kept else sentence.lookups.items():
        texts = [_capitalized(_substitute(one.text, term, looked_up[job]), term) for one in found]
        found = [one._replace(text=text) for one, text in zip(found, texts, strict=True)]
    found = sorted(found, key=lambda one: len(_faults(one.text, sentence.terms, bad_words)))
    return found, _faults(found[0].text, sentence.terms, bad_words)
