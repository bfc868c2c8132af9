"""What a translation returns. The server's answers are these records as JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal

from coptic_serve.options import Dialect

Confidence = Literal["low", "medium", "high"]
CONFIDENCES: tuple[Confidence, ...] = ("low", "medium", "high")

WARNINGS = {
    "gap": "The manuscript has a gap here, so the words beside it may be misread.",
    "unknown_letter": "A letter that the model does not know was left out.",
    "no_word_spaces": "A long run of letters has no spaces, so it may be cut inside a word.",
    "other_dialect": "A letter of another dialect was read as ϩ. Only Sahidic and Bohairic are covered.",
    "greek_language": "This looks like Greek in Coptic letters, which the model does not know.",
    "headword": "This has a dictionary's state mark. A dictionary will serve better.",
    "numeral": "Letters with a stroke look like a numeral. Check the number in the English.",
    "deleted_text": "Letters that the scribe or editor struck out were left out.",
    "not_coptic": "Words that are not Coptic were copied, not translated.",
    "long_sentence": "A long sentence without punctuation was cut between two words.",
    "printed_lines": "A word is broken between lines. Lines of a printed page translate better joined.",
    "truncated": "The English reached its length limit and was cut off.",
    "repetition": "The English repeats itself more than the Coptic does.",
    "unreadable_output": "The model wrote something that is not English, shown as [?].",
    "bad_word_used": "The model found a way to write a word that was to be avoided.",
    "glossary_unused": "A glossary term is in the Coptic, but its English was not used.",
}


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning. Programs should read `code`, which is stable."""

    code: str
    message: str

    @classmethod
    def of(cls, code: str, detail: str = "") -> "Notice":
        return cls(code, f"{WARNINGS[code]} ({detail})" if detail else WARNINGS[code])


@dataclass(frozen=True, slots=True)
class Alternative:
    """A candidate translation. `score` is its log probability over length ** length_penalty."""

    translation: str
    score: float


@dataclass(slots=True)
class Segment:
    """A sentence, a gap, something carried through, or the end of a word that moved up a line.

    Offsets count the input's code points.
    """

    kind: Literal["coptic", "carried", "gap", "moved"]
    start: int
    end: int
    source: str
    normal: str
    translation: str
    dialect: Dialect | None = None
    confidence: Confidence | None = None
    warnings: list[Notice] = field(default_factory=list)
    alternatives: list[Alternative] = field(default_factory=list)


@dataclass(slots=True)
class Translation:
    """The English of one text. `confidence` is its segments' lowest."""

    translation: str
    dialect: Dialect | None = None
    confidence: Confidence | None = None
    truncated: bool = False
    warnings: list[Notice] = field(default_factory=list)
    alternatives: list[Alternative] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)

    def __str__(self) -> str:
        return self.translation

    def to_dict(self, details: bool = False) -> dict[str, Any]:
        """As JSON. A confidence, alternatives and segments appear only where there are any."""
        return _plain(self, () if details else ("segments",))


def _plain(record: Any, leave_out: tuple[str, ...] = ()) -> dict[str, Any]:
    plain = {}
    for name in record.__slots__:
        value = getattr(record, name)
        if name not in leave_out and (value or name not in ("confidence", "alternatives")):
            plain[name] = [_plain(item) for item in value] if isinstance(value, list) else value
    return plain


def lowest(segments: list[Segment]) -> Confidence | None:
    found = {segment.confidence for segment in segments}
    return next((level for level in CONFIDENCES if level in found), None)
