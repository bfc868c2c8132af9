"""Make the corpus's English one modern style, so that the model never writes "thou hast"."""

import re
from functools import cache

from lemminflect import getAllLemmas, getInflection

_REPLACEMENTS = """
    thou:you thee:you ye:you thy:your thyself:yourself hath:has hast:have wilt:will shalt:shall
    dost:do doth:does doeth:does doest:do didst:did wast:were wert:were canst:can saith:says
    unto:to spake:spoke brake:broke sware:swore begat:fathered brethren:brothers shew:show
    shewed:showed shewn:shown shewing:showing shews:shows sheweth:shows whither:where
    thither:there hither:here yea:yes nay:no lo:behold verily:truly whosoever:whoever
    whatsoever:whatever whomsoever:whomever wheresoever:wherever whithersoever:wherever
    whensoever:whenever amongst:among whilst:while forasmuch:inasmuch kine:cows raiment:clothing
    wroth:angry hearken:listen hearkened:listened hearkens:listens hearkening:listening
    thereof:of_it therein:in_it thereon:on_it therewith:with_it thereto:to_it thereby:by_it
    wherein:in_which whereof:of_which wherewith:with_which whereon:on_which whereby:by_which
    whence:from_where thence:from_there aught:anything nought:nothing naught:nothing
    shouldest:should shouldst:should wouldest:would wouldst:would couldest:could couldst:could
    mayest:may mayst:may mightest:might to-day:today to-morrow:tomorrow any_one:anyone
    every_one:everyone for_ever:forever an_hundred:a_hundred jehovah:the_Lord
    straightway:immediately haply:perhaps peradventure:perhaps howbeit:however privily:secretly
    fulness:fullness stedfast:steadfast stedfastly:steadfastly whereunto:to_which durst:dared
    digged:dug builded:built holden:held aforetime:formerly forthwith:immediately intreat:entreat
    travaileth:labors travailest:labor swarest:swore spakest:spoke shewest:show ensample:example
    threescore:sixty fourscore:eighty husbandmen:farmers husbandman:farmer the_morrow:the_next_day
"""
REPLACEMENTS = {
    old.replace("_", " "): new.replace("_", " ")
    for old, new in (entry.split(":") for entry in _REPLACEMENTS.split())
}

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\((?:[A-Z]:)?[\d:]+[a-z]?\)|\(i\.\s?e\.[^)]*\)|\((?:or|lit\.),? [^)]*\)", " "),
        (r"(?<!\w)\[[^\]]*\](?!\w)", " "),  # a translator's addition has no Coptic
        (r"(?<=\w)[’‘](?=\w)|(?<=s)’(?= [a-z])", "\0"),
        (r"(?<=\w)'(?=\w)|(?<=s)'(?= [a-z])", "\0"),
        (r"[\"“”‘’'`«»^*\[\]<>{}_()]", ""),
        ("\0", "'"),
        (r"\s*(?:—|–|--| - )\s*", ", "),
        (r"\s+([,.;:?!])", r"\1"),
        (r"([,.;:?!])[,.;:]+", r"\1"),
        (r"([,;:])(?=[A-Za-z])", r"\1 "),
        (r"\b([Tt]hou (?:\w+ )?|[Ww]ho |that |which )art\b", r"\1are"),
        (r"\b([Aa])rt(?= (?:thou|not|a|an|the|my|our|in)\b)", r"\1re"),
        (r"\b([Tt])hine(?= (?!is|are|and|shall|be|in|to|for|they|O\b)\w)", r"\1hy"),
        (r"\b[Tt]hine\b", "yours"),
        (r"\b([Mm])ine(?= (?!is|are|and|in|also|as|a\b|an\b|at|on|or|if|he|has|have)[aeiouh])", r"\1y"),
        (r"\b(hon|lab|neighb|fav|sav|col|vap|od|arm|val|rum|splend|vig|behavi|dishon)our", r"\1or"),
        ("Saviour", "Savior"), ("æ", "ae"), ("Æ", "Ae"), (r"[^\x20-\x7e]|[|/]", ""),
        (r"(?<=[a-z,] )(He|Him|His|Himself|You|Your|Yours|Yourself|Me|My|Mine|Myself|Who|Whom|Whose"
         r"|Thou|Thee|Thy|Thyself|One)\b(?<!, He)(?<!, You)(?<!, Thou)(?<!, Who)(?<!, My)",
         lambda found: found[0].lower()),
    )
]  # fmt: skip
_LISTED = re.compile(rf"\b(?:{'|'.join(REPLACEMENTS)})\b", re.IGNORECASE)
_OLD_VERB = re.compile(r"\b([A-Za-z]+(?:eth|est|dst))\b( thou\b)?")


@cache
def lemma(word: str, part_of_speech: str | None = None) -> str | None:
    """The dictionary form of a lower-case word, or None if it is not that part of speech."""
    lemmas = getAllLemmas(word)
    choices = [part_of_speech] if part_of_speech else ["VERB", "NOUN", "ADJ", "AUX", "ADV"]
    return next((lemmas[choice][0] for choice in choices if choice in lemmas), None)


@cache
def inflect(word: str, tag: str) -> str:
    """The form of a lemma for a Penn Treebank tag, such as VBD."""
    return str((getInflection(word, tag) or (word,))[0])


def _verb_under(word: str) -> str | None:
    stem = word[:-3]
    stems = [word[:-2], stem, stem[:-1] + "y" * stem.endswith("i")]
    return next((s for s in stems if len(s) > 1 and lemma(s, "VERB")), None)


def _same_case(old: str, new: str) -> str:
    return new[0].upper() + new[1:] if old[0].isupper() else new


def _modern_verb(found: re.Match[str]) -> str:
    word, thou = found[1].lower(), found[2] or ""
    verb = _verb_under(word)
    if word in REPLACEMENTS or lemma(word) or not verb or len(word) < 5 or word == "midst":
        return found[0]
    if word.endswith("eth"):
        return _same_case(found[1], inflect(lemma(verb, "VERB") or verb, "VBZ")) + thou
    if thou and lemma(verb, "VERB") == verb:
        return _same_case(found[1], f"do you {verb}")
    return _same_case(found[1], verb) + thou


def modernize(english: str) -> str:
    english = english.capitalize() if english.isupper() else english
    for pattern, replacement in _REWRITES:
        english = pattern.sub(replacement, english)
    english = _OLD_VERB.sub(_modern_verb, english)
    english = _LISTED.sub(lambda m: _same_case(m[0], REPLACEMENTS[m[0].lower()]), english)
    return " ".join(english.split()).lstrip(",.;: ")
