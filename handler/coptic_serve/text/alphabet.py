"""The characters of written Coptic, by what the normal form does with them.

Names that end in `_CLASS` are the inside of a regular expression's `[...]`.
"""

from coptic_serve.text.patterns import Pattern

LETTERS = "ⲁⲃⲅⲇⲉⲋⲍⲏⲑⲓⲕⲗⲙⲛⲝⲟⲡⲣⲥⲧⲩⲫⲭⲯⲱϣϥϧϩϫϭϯ"
TRANSLITERATED = "αβγδεϛζηθικλμνξοπρστυφχψωsfkhjct"

# Akhmimic and other dialects' khei. Sahidic mostly has ϩ in its place.
DIALECT_LETTERS = {"ⳉ": "ϩ", "ⳋ": "ϩ"}

# Signs that stand for letters wherever they occur.
SYMBOLS = {
    "\u2cef": "ⲛ",  # ni above, at the end of a line: ⲡⲉ⳯ⲉⲓⲱⲧ
    "⳪": "ϭⲟⲓⲥ",
    "⳧": "ⲥⲧⲁⲩⲣⲟⲥ",
    "⳥": "ⲙⲁⲣⲧⲩⲣⲟⲥ",
    "ⳤ": "ⲕⲁⲓ",
    "⳦": "ⲡⲣⲟⲥ",
    "⳩": "ⲭⲣⲓⲥⲧⲟⲥ",
}

# Punctuation that has a commoner equal. Unicode calls ⲻ a letter; editors use it as a break.
PUNCTUATION_VARIANTS = {
    **dict.fromkeys("\u0387\u2e31\u2027\u2219\u22c5\u2e33\u02d9ⲻ", "·"),
    **dict.fromkeys("⳾⳹", "."),
    **dict.fromkeys("\u037e⳺⳻", ";"),
    "⳼": ":",
}

RAISED_DOTS = "·Ⲻ" + "".join(k for k, v in PUNCTUATION_VARIANTS.items() if v == "·")
SENTENCE_ENDS = ".;?!" + "".join(k for k, v in PUNCTUATION_VARIANTS.items() if v in ".;")
PUNCTUATION = SENTENCE_ENDS + RAISED_DOTS + ":,⳼"
QUOTES = '"“”„«»'
OPENERS = "[(⟨‹\u3008\u2329<⌈⸢\\"
CLOSERS = "])⟩›\u3009\u232a>⌉⸣/"
HYPHENS = "-\u2010\u2011"
MORPH_BARS = "|‖¦"
STATE_MARKS = "⸗="
APOSTROPHES = "`⳿’‘'ʼʾ´\u0374\u02b9\u1fbd\u1fbf\u1fef"
ORNAMENTS = "⳨☧†‡✝✠☩+*⁛⁘⁙⁚⁝⁖—–═◈▢⸓⸖♫♪•"

STROKE = "\u0305"
STROKE_CLASS = "\u0304\u0305\u033f\u035e\u0361\ufe20-\ufe26"
MARK_CLASS = "\u0300-\u036f\u0483-\u0487\u1dc0-\u1dff\ufe20-\ufe2f\u2cf0\u2cf1"
INVISIBLE_CLASS = "\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
# Every letter of the two Coptic blocks in both cases, and the signs that stand for letters.
LETTER_CLASS = "\u03e2-\u03ef\u2c80-\u2cb9\u2cbc-\u2ce7\u2ce9-\u2cee\u2cf2\u2cf3"

_TO_GREEK = str.maketrans(LETTERS, TRANSLITERATED)
_NOT_LETTERS = Pattern(f"[^{LETTERS}]+")
_COPTIC_LETTER = Pattern(f"[{LETTER_CLASS}]")


def transliterate(text: str) -> str:
    """Write Coptic in the models' Greek and Latin letters. Other characters pass through."""
    return text.lower().translate(_TO_GREEK)


def bare_words(normal: str) -> str:
    """The words of a text in normal form, without punctuation or anything that is not Coptic."""
    return _NOT_LETTERS.sub(" ", normal).strip()


def has_coptic(text: str) -> bool:
    return _COPTIC_LETTER.search(text) is not None
