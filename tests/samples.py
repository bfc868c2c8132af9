"""Small texts of our own."""

from pathlib import Path

ROOT = Path(__file__).parents[1]

HOUSE = "ⲡⲉϫⲉ ⲡϫⲟⲉⲓⲥ ⲛⲁϥ ϫⲉ ⲃⲱⲕ ⲉⲡⲉⲕⲏⲓ"
LIGHT = "ⲁⲛⲟⲕ ⲡⲉ ⲡⲟⲩⲟⲉⲓⲛ ⲙⲡⲕⲟⲥⲙⲟⲥ"
BOHAIRIC = "ⲟⲩⲟϩ ⲁϥϣⲉ ⲛⲁϥ ⲉϧⲟⲩⲛ ⲉϯⲃⲁⲕⲓ ⲛⲉⲙ ⲛⲉϥⲙⲁⲑⲏⲧⲏⲥ"
TOO_LONG = f"{HOUSE}. " * 80

_SUBJECTS = {
    "ⲡⲣⲱⲙⲉ": "The man",
    "ⲧⲉⲥϩⲓⲙⲉ": "The woman",
    "ⲡⲣⲣⲟ": "The king",
    "ⲡϩⲗⲗⲟ": "The old man",
    "ⲡⲥⲟⲛ": "The brother",
    "ⲡⲁⲅⲅⲉⲗⲟⲥ": "The angel",
}
_VERBS = {"ⲃⲱⲕ": "went to", "ⲛⲁⲩ": "saw", "ⲡⲱⲧ": "ran to"}
_PLACES = {"ⲧⲡⲟⲗⲓⲥ": "city", "ⲡⲧⲟⲟⲩ": "mountain", "ⲡⲏⲓ": "house", "ⲑⲁⲗⲁⲥⲥⲁ": "sea"}
PAIRS = [
    (f"ⲁ{subject} {verb} ⲉ{place}", f"{who} {did} the {where}.")
    for subject, who in _SUBJECTS.items()
    for verb, did in _VERBS.items()
    for place, where in _PLACES.items()
]


def pairs_table(pairs=PAIRS):
    return "dialect\tcoptic\tenglish\n" + "".join(f"sahidic\t{c}\t{e}\n" for c, e in pairs)


def codes(result):
    return [warning.code for warning in result.warnings]
