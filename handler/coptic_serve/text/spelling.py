"""The normal spelling of a stretch that is known to be Coptic."""

import re

from coptic_serve.text import abbreviations
from coptic_serve.text import alphabet as abc
from coptic_serve.text.patterns import Pattern

_L = f"[{abc.LETTER_CLASS}]"
_SILENT = abc.OPENERS + abc.CLOSERS + abc.HYPHENS + abc.MORPH_BARS + abc.STATE_MARKS
_FOLDS = {**abc.SYMBOLS, **abc.DIALECT_LETTERS, **abc.PUNCTUATION_VARIANTS, "_": " "}

# Each rule is a pattern and its replacement, applied in this order to lower-case text.
RULES = (
    # A word that a hyphen broke at the end of a line.
    (rf"[{re.escape(abc.HYPHENS)}\u00ad][ \t\r]{{0,8}}\n[\s\u2063]*+", ""),
    # Left by font converters: ]- for ϯ, and a slash for a stroke (ⲓⲏ/ⲥ/).
    (rf"\](?<![{abc.LETTER_CLASS}{abc.MARK_CLASS}]\])-", "ϯ"),
    (rf"/(?<={_L}/)({_L})/", rf"{abc.STROKE}\1{abc.STROKE}"),
    # Strokes are the clue to abbreviations, so they outlive the other marks.
    (f"[{abc.STROKE_CLASS}]", abc.STROKE),
    (f"(?!{abc.STROKE})[{abc.MARK_CLASS}{abc.INVISIBLE_CLASS}{abc.APOSTROPHES}]", ""),
    (f"[{re.escape(_SILENT)}]", ""),
    (f"{abc.STROKE}{{2,}}", abc.STROKE),
    # The staurogram, or sampi in its place, inside a word.
    (f"ⲥ{abc.STROKE}?[⳨ⳁ]{abc.STROKE}?(?=[ⲟⲱ])", "ⲥⲧⲁⲩⲣ"),
    (f"ⲥ{abc.STROKE}?[⳨ⳁ](?:{abc.STROKE}?ⲥ)?", "ⲥⲧⲁⲩⲣⲟⲥ"),
    ("⳨", "ⲧⲁⲩⲣ"),
)

_RULES = [(Pattern(pattern), replacement) for pattern, replacement in RULES]
_FOLDED = Pattern(f"[{''.join(_FOLDS)}]")
_NEEDS_RULES = Pattern(f"[^{abc.LETTERS} .,:;·]")


def normal_spelling(coptic: str) -> str:
    """Lower case, with no marks, editors' signs or abbreviations. Punctuation stays."""
    text = coptic.lower()
    if _NEEDS_RULES.search(text):
        for pattern, replacement in _RULES:
            text = pattern.sub(replacement, text)
        text = _FOLDED.sub(lambda found: _FOLDS[found[0]], text)
    return " ".join(abbreviations.expand(text).split())
