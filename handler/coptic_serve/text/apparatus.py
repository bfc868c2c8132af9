"""What editions and hymn books print around the Coptic: notes, numbers, gaps and deletions.

Every pattern is bounded or possessive, so a search takes linear time.
"""

import re

from coptic_serve.text import alphabet as abc
from coptic_serve.text.patterns import Pattern

GAP_SIGN = "[…]"

_L = f"[{abc.LETTER_CLASS}]"
_IN_WORD = f"[{abc.LETTER_CLASS}{abc.MARK_CLASS}]"


def _digit(letters: str) -> str:
    return f"(?:[{letters}{letters.upper()}][{abc.STROKE_CLASS}]{{1,2}})"


# Hundreds, tens, units. Sou is only ever a numeral, so it needs no stroke.
_UNITS = f"(?:{_digit('ⲁⲃⲅⲇⲉⲋⲍⲏⲑ')}|[ⲋⲊ])"
_TENS = _digit("ⲓⲕⲗⲙⲛⲝⲟⲡϥ")
NUMERAL = f"(?:{_digit('ⲣⲥⲧ')}{_TENS}?{_UNITS}?|{_TENS}{_UNITS}?|{_UNITS})"

# Notes interrupt a sentence, or even a word, without ending it.
NOTE = Pattern(
    r"\(\d{1,4}[a-z]?/\d{1,4}\)"  # page and line: (6/12)
    r"|[\[(](?:[Ff]ol|[Pp]age|[Pp]|[Cc]ol)\.? ?\d[^\])\n]{0,40}[\])]"  # [Fol. 27b ⲛ̅ⲇ̅]
    rf"|Fol\. ?\d{{1,4}} ?[ab]?(?: col\. ?\d)?(?: {NUMERAL}(?!{_IN_WORD})(?= *$))?"
    r"|[\[(]sic!?[\])]|(?<![A-Za-z] )\bsic\b(?! [A-Za-z])"
    rf"|(?<={_IN_WORD})(?:[⁰¹²³⁴-⁹]{{1,3}}|\(\?\))"  # a footnote's number, or a doubt
)

# What the scribe struck out, or the editor calls superfluous.
DELETION = Pattern(r"⟦[^⟦⟧\n]{0,200}⟧|〚[^〚〛\n]{0,200}〛|\{[^{}\nA-Za-z]{0,200}\}")

GAP = Pattern(
    r"\[(?:[ .…\-–—_?\u0323]{1,200}|(?:ca?\.|±|\+-|[.\- ]{1,8}) ?\d{1,3}[ .\-]{0,8})\]"
    r"|\[?(?:\.\u0323|\.\u0323?\.|\. \. \.|…)(?:[.…\u0323]| \.)*+\]?"
    rf"|\[\.(?={_L})|\.\](?<={_IN_WORD}\.\])(?={_L})"
)

# A name to be filled in, "three times", and a numeral with its value as an editor read it.
PLACEHOLDER = Pattern(rf"\((?:\.{{2,8}}|…|{NUMERAL})\)|(?<!\S)[^\s(]{{0,12}}+\(=[\d/]{{1,12}}\)")

# At the start of a line or a sentence, or between two verses that run on.
VERSE_NUMBER = Pattern(
    rf"(?:^|(?<=\n)|(?<=[{re.escape(abc.PUNCTUATION)}+] )|(?<=^ )){NUMERAL}(?:[.)](?!\.)|(?=\s*+$))"
    rf"|(?<={_IN_WORD} ){NUMERAL}\.(?= [{abc.LETTERS.upper()}][{abc.MARK_CLASS}]?[{abc.LETTERS}])"
)

# Seasonal wordings of a hymn: (ⲁⲕⲧⲱⲛⲕ/ⲁⲕⲓ̀).
ALTERNATIVES = Pattern(rf"\((?:{_IN_WORD}| ){{2,80}}+(?:/(?:{_IN_WORD}| ){{2,80}}+){{1,5}}\)")
