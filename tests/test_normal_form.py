import pytest

from coptic_serve import normalize, transliterate
from coptic_serve.text.alphabet import LETTERS
from coptic_serve.text.segment import segment

FORMS = {
    "strokes": ("ⲛ̄ⲧⲟⲥ ⲛ̅ⲧⲉ ϩ︤ⲙ︥", "ⲛⲧⲟⲥ ⲛⲧⲉ ϩⲙ"),
    "jinkims": ("ⲛ̀ⲧⲉ ⳿ⲛⲧⲉ `ⲛⲧⲉ \u0300ⲛⲧⲉ", "ⲛⲧⲉ ⲛⲧⲉ ⲛⲧⲉ ⲛⲧⲉ"),
    "dots and accents": ("ⲉ̇ϥϫⲱ ⲉⲣⲟⲓ̈ ⲟ᷍ⲩ ⲕⲁ̣ϩ̣", "ⲉϥϫⲱ ⲉⲣⲟⲓ ⲟⲩ ⲕⲁϩ"),
    "apostrophes": ("ⲉⲃⲟⲗ⳿ ⲁⲛ` ⲉⲓⲱⲧ’", "ⲉⲃⲟⲗ ⲁⲛ ⲉⲓⲱⲧ"),
    "ni above": ("ⲡⲉ⳯ⲉⲓⲱⲧ", "ⲡⲉⲛⲉⲓⲱⲧ"),
    "capitals": ("ⲞⲨⲞϨ ⲙ̀Ⲫ̀ⲓⲱⲧ", "ⲟⲩⲟϩ ⲙⲫⲓⲱⲧ"),
    "look-alikes": ("ϩⲛoⲩϭⲉⲡⲏ ⲕⲉιⲙⲉ ⲡⲁсⲟⲛ ⲉⲣⲟϊ", "ϩⲛⲟⲩϭⲉⲡⲏ ⲕⲉⲓⲙⲉ ⲡⲁⲥⲟⲛ ⲉⲣⲟⲓ"),
    "before Unicode 4.1": ("ουοϩ Ἰησοῦς", "ⲟⲩⲟϩ ⲓⲏⲥⲟⲩⲥ"),
    "real Greek": ("ⲁⲛⲟⲕ Φαμθ ἰνδ", "ⲁⲛⲟⲕ Φαμθ ἰνδ"),
    "Akhmimic khei": ("ⳉⲛ", "ϩⲛ"),
    "punctuation": ("ⲧⲁⲯⲩⲭⲏ ⲻ ⲛⲧⲟⲥ\u0387 ⲁⲛ⳾", "ⲧⲁⲯⲩⲭⲏ · ⲛⲧⲟⲥ· ⲁⲛ."),
    "staurogram": ("ⲡⲉⲥ̄ⳁⲟ︤ⲥ︥ ⲁⲩⲥ⳨ⲟ̅ⲩ̅ ⲡⲓ⳧ ⲡⲉⲥxⲟⲥ", "ⲡⲉⲥⲧⲁⲩⲣⲟⲥ ⲁⲩⲥⲧⲁⲩⲣⲟⲩ ⲡⲓⲥⲧⲁⲩⲣⲟⲥ ⲡⲉⲥⲧⲁⲩⲣⲟⲥ"),
    "font debris": ("Ⲓⲏ/ⲥ/ ]-ⲙⲓ", "ⲓⲏⲥⲟⲩⲥ ϯⲙⲓ"),
    "Christ": ("ⲡⲉⲭ︤ⲥ︥ ⲡⲉⲭⲣⲥ̅ Ⲡⲭ̅ⲥ̅ ⲡⲉⲭⲥ", "ⲡⲉⲭⲣⲓⲥⲧⲟⲥ ⲡⲉⲭⲣⲓⲥⲧⲟⲥ ⲡⲭⲣⲓⲥⲧⲟⲥ ⲡⲉⲭⲣⲓⲥⲧⲟⲥ"),
    "Jesus": ("ⲓⲥ̅ Ⲓⲏ̅ⲥ̅ ⲛ̅ϭⲓⲓ̅ⲥ̅", "ⲓⲏⲥⲟⲩⲥ ⲓⲏⲥⲟⲩⲥ ⲛϭⲓⲓⲏⲥⲟⲩⲥ"),
    "Lord": ("Ⲡⲟ̅ⲥ̅ ⲡϭ̅ⲥ̅ Ⲡ⳪ ⲡⲉⲛⲟ̅ⲥ̅", "ⲡϭⲟⲓⲥ ⲡϭⲟⲓⲥ ⲡϭⲟⲓⲥ ⲡⲉⲛϭⲟⲓⲥ"),
    "God and Spirit": ("Ⲫϯ ⲙⲫ︦ϯ︦ ⲡⲓⲡ̅ⲛ̅ⲁ̅", "ⲫⲛⲟⲩϯ ⲙⲫⲛⲟⲩϯ ⲡⲓⲡⲛⲉⲩⲙⲁ"),
    "liturgy": ("ⲉ̅ⲑ̅ⲩ̅ ⲭ̅ⲉ̅ ⲁ̅ⲗ̅", "ⲉⲑⲟⲩⲁⲃ ⲭⲉⲣⲉ ⲁⲗⲗⲏⲗⲟⲩⲓⲁ"),
    "places": ("ⲑ︦ⲓ︦ⲗ︦ⲏ︦ⲙ ⲡⲓ︤ⲥ︦ⲗ︥", "ⲑⲓⲉⲣⲟⲩⲥⲁⲗⲏⲙ ⲡⲓⲥⲣⲁⲏⲗ"),
    "ambiguous, so left": ("ⲓⲥ ⲓⲏⲥ ⲡⲛⲁ ⲧⲟⲡⲟⲥ ⲛⲟⲩϭ︤ⲥ︥ ⲡϫⲟⲉⲓⲥ̅", "ⲓⲥ ⲓⲏⲥ ⲡⲛⲁ ⲧⲟⲡⲟⲥ ⲛⲟⲩϭⲥ ⲡϫⲟⲉⲓⲥ"),
    "numerals": ("ⲡⲓⲓ︤ⲃ︥ ⲙⲉⲛⲉⲛⲥⲁⲅ︦", "ⲡⲓⲓⲃ ⲙⲉⲛⲉⲛⲥⲁⲅ"),
    "restored": ("ⲉⲟ[ⲩⲁ] ⲛⲧⲉⲓ‹ⲙⲓ›ⲛⲉ ⲣⲱ]ⲙⲉ", "ⲉⲟⲩⲁ ⲛⲧⲉⲓⲙⲓⲛⲉ ⲣⲱⲙⲉ"),
    "Leiden": ("ⲓ(ⲏⲥⲟⲩ)ⲥ ⲁⲓϫⲟⲟ⟦ⲟ⟧ⲥ ⲣⲱ{ⲱ}ⲙⲉ ⲥ\\ⲟ/ⲛ", "ⲓⲏⲥⲟⲩⲥ ⲁⲓϫⲟⲟⲥ ⲣⲱⲙⲉ ⲥⲟⲛ"),
    "gaps": ("ⲉϫ[.....]ϣⲏⲣⲉ [----] ⲁⲛ […]", "ⲉϫ[…]ϣⲏⲣⲉ […] ⲁⲛ […]"),
    "hyphen over a line number": ("ⲛⲉϥ‐\n(2/1)\nⲛⲟⲩⲧⲉ ⲁⲛ", "ⲛⲉϥⲛⲟⲩⲧⲉ\n\nⲁⲛ"),
    "a word over three lines": ("ⲙⲁ-\r\nⲕⲁ-\r\nⲣⲓⲁ. ⲁⲛ", "ⲙⲁⲕⲁⲣⲓⲁ.\r\n\r\nⲁⲛ"),
    "furniture": ("ⲁϥⲣ̅|ⲛⲟⲙⲟⲥ (sic) ⲁⲛ [Fol. 27b ⲛ̅ⲇ̅]", "ⲁϥⲣⲛⲟⲙⲟⲥ ⲁⲛ"),
    "verse number": ("ⲓ̅Ⲋ. Ⲟⲩⲟϩ ⲁϥⲓ. ⲓ̅ⲍ̅. Ⲟⲩⲟϩ", "ⲟⲩⲟϩ ⲁϥⲓ. ⲟⲩⲟϩ"),
    "crosses": ("⳨ ⲁⲛⲟⲕ †", "ⲁⲛⲟⲕ"),
    "morph bars": ("Ⲁ|ϥ|ⲥⲱⲧⲙ_ⲛϭⲓ-ⲡ-ϣⲃⲏⲣ", "ⲁϥⲥⲱⲧⲙ ⲛϭⲓⲡϣⲃⲏⲣ"),
    "invisible": ("\ufeffⲣⲱ\u200eⲙⲉ\u00a0ⲛⲓ\u00adⲙ", "ⲣⲱⲙⲉ ⲛⲓⲙ"),
    "English": ("The priest says... (sic transit)", "The priest says... (sic transit)"),
}


@pytest.mark.parametrize(("written", "normal"), FORMS.values(), ids=FORMS)
def test_form(written, normal):
    assert normalize(written) == normal


def test_fonts():
    assert (
        normalize("Oumwou efbyl `ebol@ I=y=c P=,=c ]]", "cs")
        == "ⲟⲩⲙⲱⲟⲩ ⲉϥⲃⲏⲗ ⲉⲃⲟⲗ: ⲓⲏⲥⲟⲩⲥ ⲡⲭⲣⲓⲥⲧⲟⲥ ϯϯ"
    )
    assert normalize(transliterate(LETTERS), "greek") == LETTERS


def test_transliteration_is_the_references():
    assert transliterate(LETTERS.upper() + " 1.") == "αβγδεϛζηθικλμνξοπρστυφχψωsfkhjct 1."
    assert transliterate("ⲒⲎⲤⲞⲨⲤ") == "ιησουσ"


def sentences(text, **options):
    return [
        piece.normal for _, pieces in segment(text, **options) for piece in pieces if piece.normal
    ]


def test_sentence_ends():
    assert sentences("ⲁϥⲉⲓ. ⲛⲓⲙ ⲡⲉ; ϩⲓⲧⲉⲛ ⲛⲓⲉⲩⲭⲏ: ⲛⲧⲉ ⲙⲁⲣⲓⲁ⳿ ⲁⲛ") == [
        "ⲁϥⲉⲓ.",
        "ⲛⲓⲙ ⲡⲉ;",
        "ϩⲓⲧⲉⲛ ⲛⲓⲉⲩⲭⲏ: ⲛⲧⲉ ⲙⲁⲣⲓⲁ ⲁⲛ",
    ]


def test_a_raised_dot_cuts_only_between_long_clauses_whatever_their_marks():
    assert len(sentences("ⲁϥⲉⲓ · ⲁϥⲛⲁⲩ ·")) == 1
    assert len(sentences("ⲙⲛ ⲡⲣⲱⲙⲉ " * 16 + "· " + "ⲙⲛ ⲡⲣⲱⲙⲉ " * 16)) == 2
    assert len(sentences("ⲙ̅ⲛ̅ ⲡ̀ⲣ̣ⲱ̣ⲙ̣ⲉ̣ " * 3 + "· " + "ⲙ̅ⲛ̅ ⲡ̀ⲣ̣ⲱ̣ⲙ̣ⲉ̣ " * 3)) == 1


def test_a_long_sentence_is_cut_before_a_conjunction():
    parts = sentences("ⲡⲣⲱⲙⲉ " * 28 + "ⲁⲩⲱ " + "ⲡⲣⲱⲙⲉ " * 32)
    assert [part[:3] for part in parts] == ["ⲡⲣⲱ", "ⲁⲩⲱ"]


def test_joined_lines():
    text = "ⲁϥⲃⲱⲕ ⲉⲡⲉϥ-\r\n(1/2)\r\nⲏⲓ ⲙⲛ\r\nⲡⲥⲟⲛ\r\n\r\nⲁⲛⲟⲕ"
    assert sentences(text, join_lines=True) == ["ⲁϥⲃⲱⲕ ⲉⲡⲉϥⲏⲓ ⲙⲛ ⲡⲥⲟⲛ", "ⲁⲛⲟⲕ"]
