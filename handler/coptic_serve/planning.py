"""From a text and its options to the engine's jobs: everything that happens before the model."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from coptic_serve.engine.decoding import Job, Search, Tokens
from coptic_serve.engine.folder import ModelFolder
from coptic_serve.engine.manifest import HINT_MARKERS
from coptic_serve.errors import (
    CopticServeError,
    InputError,
    LimitError,
    MaxTokenLengthError,
    NoCopticError,
    OptionError,
)
from coptic_serve.options import Dialect, Options
from coptic_serve.results import Notice
from coptic_serve.text.alphabet import bare_words, has_coptic, transliterate
from coptic_serve.text.dialect import choose_dialects, evidence
from coptic_serve.text.doubts import doubts
from coptic_serve.text.glossary import Term, mark_terms, read_terms
from coptic_serve.text.lines import Line
from coptic_serve.text.segment import Piece, segment
from coptic_serve.text.sentences import LONGEST_SENTENCE

LOOKUP = Search(beam_size=6, num_hypotheses=6, max_decoding_length=8)


@dataclass(slots=True)
class Sentence:
    """A piece of Coptic, ready for the model."""

    job: Job
    dialect: Dialect
    words: str
    tokens: int  # of the Coptic alone
    warnings: list[Notice]
    terms: list[Term]
    # Each term alone, to learn what the model would call it in place of the user's English.
    lookups: dict[Term, Job]


@dataclass(slots=True)
class Plan:
    text: str
    options: Options
    lines: list[tuple[Line, list[Piece]]]
    sentences: list[Sentence] = field(default_factory=list)  # one for each Coptic piece
    dialect_context: float = 0.0

    @property
    def tokens(self) -> int:
        return sum(sentence.tokens for sentence in self.sentences)

    @property
    def jobs(self) -> list[Job]:
        """One for each sentence, and then the look-ups."""
        lookups = (job for sentence in self.sentences for job in sentence.lookups.values())
        return [*(sentence.job for sentence in self.sentences), *dict.fromkeys(lookups)]

    @property
    def work(self) -> int:
        """Tokens times beams, where a request can force more tokens out than it sends in."""
        options = self.options
        forced = options.min_new_tokens
        if options.max_new_tokens and (options.do_sample or options.length_penalty > 3):
            forced = options.max_new_tokens
        tokens = sum(max(len(job.source), len(job.prefix), forced) for job in self.jobs)
        return tokens * max(options.num_beams, options.num_return_sequences)


class Planner:
    """Plans texts for one model and one set of options."""

    def __init__(self, folder: ModelFolder, options: Options) -> None:
        self.options = options
        self._folder, self._tokenizer, self._manifest = folder, folder.tokenizer, folder.manifest
        self._tags = {
            dialect: self._tokenizer.source(tag) for dialect, tag in self._manifest.tags.items()
        }
        self._frame = (
            len(self._tokenizer.start)
            + len(folder.source_end)
            + max(map(len, self._tags.values()), default=0)
        )
        self._longest = min(LONGEST_SENTENCE, (self._manifest.max_tokens - self._frame) // 2)
        self._terms = read_terms(options.glossary)
        self._hints = {term: self._english("glossary", term.english) for term in self._terms}
        self._prefix = self._english("prefix", options.prefix)
        self._search = self._make_search()

    def _english(self, option: str, text: str) -> Tokens:
        pieces = self._tokenizer.target(text) if text else []
        if self._tokenizer.unknown in pieces:
            raise OptionError(f"{option}: the model cannot write every character of {text!r}.")
        return tuple(pieces)

    def _make_search(self) -> Search:
        options, limit = self.options, self._manifest.max_tokens
        longest = options.max_new_tokens or limit
        if longest > limit or options.min_new_tokens > longest:
            raise OptionError(
                f"This model writes at most {limit} tokens; lower min_new_tokens or max_new_tokens."
            )
        if len(self._prefix) >= longest:
            raise OptionError(
                f"prefix has {len(self._prefix)} tokens, which leaves none of max_new_tokens."
            )
        spellings = {
            form for word in options.bad_words for form in (word, word.lower(), word.capitalize())
        }
        search = Search(
            beam_size=options.num_beams,
            # A later hypothesis may be the one that has a glossary's terms, or lacks a bad word.
            num_hypotheses=max(
                options.num_return_sequences, options.num_beams * bool(self._terms or spellings)
            ),
            min_decoding_length=options.min_new_tokens,
            max_decoding_length=options.max_new_tokens,
            length_penalty=options.length_penalty,
            repetition_penalty=options.repetition_penalty,
            no_repeat_ngram_size=options.no_repeat_ngram_size,
            suppress_sequences=tuple(
                self._english("bad_words", form) for form in sorted(spellings)
            ),
        )
        if not options.do_sample:
            return search
        top_k = options.top_k if options.top_k < len(self._folder.target_pieces) else 0
        return search._replace(
            sampling_topk=top_k,
            sampling_topp=options.top_p,
            sampling_temperature=options.temperature,
        )

    def attempt(self, text: str, most_segments: int = sys.maxsize) -> Plan | CopticServeError:
        """The plan, or the error, so that one bad text does not stop the others."""
        try:
            return self.plan(text, most_segments)
        except CopticServeError as error:
            return error

    def plan(self, text: str, most_segments: int = sys.maxsize) -> Plan:
        """Plan a whole text. Raises if it is empty, has no Coptic, or is too long to take."""
        if not isinstance(text, str):
            raise InputError(f"A text must be a string, not {type(text).__name__}.")
        plan = self.plan_part(text, most_segments=most_segments)
        if not any(pieces for _, pieces in plan.lines):
            raise InputError("The text is empty.")
        if not plan.sentences and lacks_coptic(text):
            raise NoCopticError
        count, limit = plan.tokens + self._frame, self._manifest.max_tokens
        if count > limit and self.options.overflow == "reject":
            hint = 'Send "overflow": "split" to have it translated sentence by sentence.'
            raise MaxTokenLengthError(
                "Max token length exceeded", tokens=count, limit=limit, hint=hint
            )
        return plan

    def plan_part(
        self, text: str, dialect_context: float = 0.0, most_segments: int = sys.maxsize
    ) -> Plan:
        """Plan some lines of a longer text."""
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"The text has a lone surrogate at character {error.start}.") from None
        options = self.options
        plan = Plan(
            text, options, list(segment(text, options.font, options.join_lines, self._longest))
        )
        LimitError.check(
            "max_segments", sum(len(pieces) for _, pieces in plan.lines), most_segments, "segments"
        )
        pieces = [piece for _, pieces in plan.lines for piece in pieces if piece.kind == "coptic"]
        words = [bare_words(piece.normal) for piece in pieces]
        if options.dialect == "auto":
            dialects, plan.dialect_context = choose_dialects(
                [*map(evidence, words)], dialect_context
            )
        else:
            dialects = [options.dialect] * len(pieces)
        plan.sentences = [*map(self._sentence, pieces, words, dialects)]
        if self._prefix and plan.sentences:
            plan.sentences[0].job = plan.sentences[0].job._replace(prefix=self._prefix)
        return plan

    def as_one_source(self, text: str) -> Tokens:
        """The model's input for all the Coptic of a text together, as training needs it."""
        sentences = self.plan_part(text).sentences
        if not sentences:
            return ()
        after = len(self._folder.source_end)
        coptic = (
            piece for s in sentences for piece in s.job.source[-s.tokens - after :][: s.tokens]
        )
        return self._framed(sentences[0].dialect, coptic)

    def _framed(self, dialect: Dialect, tokens: Iterable[str]) -> Tokens:
        return (
            *self._tokenizer.start,
            *self._tags.get(dialect, ()),
            *tokens,
            *self._folder.source_end,
        )

    def _sentence(self, piece: Piece, words: str, dialect: Dialect) -> Sentence:
        warnings = [Notice.of(*doubt) for doubt in doubts(piece, words)]
        bare = self._manifest.preparation == "greek-letters"
        tokens = self._tokenizer.source(
            transliterate(words if bare else piece.normal.replace("·", ","))
        )
        if self._tokenizer.unknown in tokens and not any(
            w.code == "unknown_letter" for w in warnings
        ):
            warnings.append(Notice.of("unknown_letter"))
        count, room = len(tokens), self._manifest.max_tokens - self._frame
        if count > room:
            raise MaxTokenLengthError(
                "Max token length exceeded", tokens=count, limit=room, hint="Divide the words."
            )
        terms: list[Term] = []
        if self._terms:
            parts, terms = mark_terms(words, self._terms)
            if (
                len(parts) > 1
                and self._manifest.hints
                and len(hinted := self._hinted(parts)) <= room
            ):
                tokens = hinted
        lookups = {
            term: Job(
                self._framed(dialect, self._tokenizer.source(transliterate(term.coptic))[:room]),
                LOOKUP,
            )
            for term in terms
        }
        job = Job(self._framed(dialect, tokens), self._search)
        return Sentence(job, dialect, words, count, warnings, terms, lookups)

    def _hinted(self, parts: list[str | Term]) -> list[str]:
        opens, means, closes = HINT_MARKERS
        tokens: list[str] = []
        for part in parts:
            if isinstance(part, Term):
                coptic = self._tokenizer.source(transliterate(part.coptic))
                tokens += [opens, *coptic, means, *self._hints[part], closes]
            else:
                tokens += self._tokenizer.source(transliterate(part))
        return tokens


def lacks_coptic(text: str) -> bool:
    """For a text with no Coptic sentence: has it letters, which a wrong `font` would explain?"""
    return any(map(str.isalpha, text)) and not has_coptic(text)
