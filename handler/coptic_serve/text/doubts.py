"""What in a sentence's own spelling should make a reader doubt its English."""

from collections.abc import Iterator

from coptic_serve.text import alphabet as abc
from coptic_serve.text.patterns import Pattern
from coptic_serve.text.segment import Piece

# The longest real word in the surveyed editions has 30 letters.
LONGEST_WORD = 40

# The liturgy keeps some Greek, which no test of the script can find. Written without spaces.
GREEK_PHRASES = (
    "ⲕⲩⲣⲓⲉⲉⲗⲉⲏⲥⲟⲛ", "ⲕⲩⲣⲓⲉⲗⲉⲏⲥⲟⲛ", "ⲕⲩⲣⲓⲉⲉⲩⲗⲟⲅⲏⲥⲟⲛ", "ⲉⲗⲉⲏⲥⲟⲛⲏⲙⲁⲥ", "ⲇⲟⲝⲁⲡⲁⲧⲣⲓ", "ⲇⲟⲝⲁⲥⲓ", "ⲇⲟⲝⲁⲥⲟⲓ",
    "ⲁⲅⲓⲟⲥⲟⲑⲉⲟⲥ", "ⲁⲅⲓⲟⲥⲓⲥⲭⲩⲣⲟⲥ", "ⲁⲅⲓⲟⲥⲁⲑⲁⲛⲁⲧⲟⲥ", "ⲁⲅⲓⲟⲥⲁⲅⲓⲟⲥ", "ⲛⲩⲛⲕⲉⲁⲓ", "ⲛⲩⲛⲕⲁⲓⲁⲉⲓ",
    "ⲧⲱⲛⲉⲱⲛⲱⲛ", "ⲧⲱⲛⲁⲓⲱⲛⲱⲛ", "ⲓⲣⲏⲛⲏⲡⲁⲥⲓ", "ⲧⲱⲡⲛⲉⲩⲙⲁⲧⲓⲥⲟⲩ", "ⲡⲣⲟⲥⲉⲩⲝⲁⲥⲑⲉ", "ⲭⲣⲓⲥⲧⲟⲥⲁⲛⲉⲥⲧⲏ",
    "ⲉⲡⲓⲡⲣⲟⲥⲉⲩⲭⲏⲥⲧⲁⲑⲏⲧⲉ", "ⲁⲝⲓⲟⲛⲕⲉⲇⲓⲕⲉⲟⲛ",
)  # fmt: skip

_S = f"[{abc.STROKE_CLASS}]+"
# Only numerals that cannot be syllables: Sahidic ⲙ̅, ⲛ̅ⲅ̅ and ⲧ̅ⲛ̅ are nearly always words.
_NUMERAL = Pattern(
    rf"(?:(?:[ⲣⲥⲧ]{_S})?(?:(?:[ⲓⲕⲗⲙⲛⲝⲟⲡϥ]{_S})?ⲋ(?:{_S})?|[ⲓⲕⲗⲝⲟ]{_S}[ⲁⲃⲅⲇⲉⲍⲏⲑ]{_S}"
    rf"|(?<!ⲡ)(?<!ⲡ[{abc.STROKE_CLASS}])[ⲙⲛⲡϥ]{_S}[ⲁⲇⲉⲍⲏ]{_S})|(?:(?<!\S)[ⲁⲃⲅⲇⲍⲑⲝ]|(?<=[ⲁⲩ])[ⲅⲍⲝ]){_S})"
    rf"(?![{abc.LETTER_CLASS}])"
)
_VALUES = {
    letter: (place + 1) * unit
    for unit, letters in ((1, "ⲁⲃⲅⲇⲉⲋⲍⲏⲑ"), (10, "ⲓⲕⲗⲙⲛⲝⲟⲡϥ"), (100, "ⲣⲥⲧ"))
    for place, letter in enumerate(letters)
}
_GREEK = Pattern("|".join(GREEK_PHRASES))
_UNSPACED = Pattern(f"[^ ]{{{LONGEST_WORD + 1}}}")
_UNUSUAL = Pattern(f"[^{abc.LETTERS.replace('ⲋ', '')} .,:;·\u0300]")
_UNKNOWN = Pattern(rf"[^{abc.LETTERS} .,:;·?!{abc.QUOTES}]")
_STATE_MARK = Pattern(f"[{abc.LETTER_CLASS}][{abc.STATE_MARKS}]")


def doubts(piece: Piece, words: str) -> Iterator[tuple[str, str]]:
    """Warning codes, each with a detail or none. `words` are the piece's bare words."""
    if len(words) > LONGEST_WORD and _UNSPACED.search(words):
        yield "no_word_spaces", ""
    if _GREEK.search(words.replace(" ", "")):
        yield "greek_language", ""
    if piece.forced:
        yield "long_sentence", ""
    written = piece.text.lower()
    if not _UNUSUAL.search(written):
        return
    if unknown := _UNKNOWN.findall(piece.normal):
        yield "unknown_letter", " ".join(dict.fromkeys(unknown))
    if any(letter in written for letter in abc.DIALECT_LETTERS):
        yield "other_dialect", ""
    if _STATE_MARK.search(written):
        yield "headword", ""
    if piece.deleted:
        yield "deleted_text", ""
    for numeral in _NUMERAL.findall(written)[:3]:
        yield "numeral", f"{numeral} is {sum(_VALUES.get(letter, 0) for letter in numeral)}"
