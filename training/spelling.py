"""Spelling tables over transliterated Coptic: names in Latin letters, and scribes' variants."""

import re

_LATIN = {
    "ου": "ou", "γγ": "ng", "α": "a", "β": "b", "γ": "g", "δ": "d", "ε": "e", "ϛ": "st", "ζ": "z",
    "η": "e", "θ": "th", "ι": "i", "κ": "k", "λ": "l", "μ": "m", "ν": "n", "ξ": "x", "ο": "o",
    "π": "p", "ρ": "r", "σ": "s", "τ": "t", "υ": "y", "φ": "ph", "χ": "ch", "ψ": "ps", "ω": "o",
    "s": "sh", "f": "f", "k": "kh", "h": "h", "j": "j", "c": "ch", "t": "ti",
    "αυ": "au", "ευ": "eu", "ηυ": "eu",
}  # fmt: skip
_LETTER = re.compile("|".join(sorted(_LATIN, key=len, reverse=True)))

# Spellings that vary between manuscripts, and far more in letters on papyrus. Either way round.
VARIANTS = [
    ("ει", "ι"), ("ο", "ω"), ("η", "ε"), ("η", "υ"), ("η", "ι"), ("αι", "ε"), ("οι", "υ"),
    ("τ", "δ"), ("κ", "γ"), ("κ", "c"), ("β", "f"), ("j", "c"), ("τι", "t"), ("τh", "θ"),
    ("πh", "φ"), ("κσ", "ξ"), ("εν", "ν"), ("εμ", "μ"), ("ερ", "ρ"), ("νν", "ν"), ("μμ", "μ"),
    ("λλ", "λ"), ("οο", "ο"), ("αα", "α"), ("ωω", "ω"), ("ηη", "η"), ("ευ", "εου"),
    ("ηυ", "ηου"), ("μπ", "νπ"), ("ο", "α"), ("ε", "α"), ("k", "h"),
]  # fmt: skip


def romanize(name: str) -> str:
    return _LETTER.sub(lambda found: _LATIN[found[0]], name).capitalize()
