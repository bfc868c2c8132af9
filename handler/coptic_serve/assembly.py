"""From the model's hypotheses to a translation: everything that happens after the model."""

from collections import Counter
from collections.abc import Iterator, Mapping

from coptic_serve import confidence
from coptic_serve.engine.decoding import Hypothesis
from coptic_serve.options import Options
from coptic_serve.planning import Plan, Sentence
from coptic_serve.results import Alternative, Notice, Segment, Translation, lowest
from coptic_serve.steering import steer
from coptic_serve.text import alphabet as abc
from coptic_serve.text.apparatus import GAP_SIGN, NOTE, VERSE_NUMBER
from coptic_serve.text.patterns import Pattern
from coptic_serve.text.segment import Piece

UNREAD = "[?]"
_NOT_ENGLISH = Pattern(r"\w*[\u0370-\u04ff\u1f00-\u1fff⁇]\w*|</?(?:unk|pad|term|means|unused\d+)>")
_LOOP = Pattern(r"\b(\w.{0,60}?)(?:\W{1,3}\1\b){2}|(\w{1,6}?)\2{4}")
_COPTIC_REPEAT = Pattern(r"(.{2,60}?).{0,4}\1.{0,4}\1")
_FOREIGN_WORD = Pattern(rf"(?![{abc.LETTER_CLASS}])[^\W\d_]")
# Words that lose their capital when a sentence goes on after a number or a gap.
_GOES_ON = Pattern(r"(?:And|The|An?|Of|In|To|For|But|With|That|Who|Which|He|She|It|They|We|You)\b")


def _loops(english: str, coptic: str) -> bool:
    words = english.lower().split()
    # The costly search runs only on English that could be a loop.
    suspect = len(words) - len(set(words)) > 1 or any(len(word) > 18 for word in words)
    return bool(
        suspect
        and _LOOP.search(english.lower())
        and not _COPTIC_REPEAT.search(coptic.replace(" ", ""))
    )


def _readable(text: str) -> str:
    if not any(map(str.isalnum, text)):  # the Coptic would vanish unseen
        return UNREAD
    return text if text.isascii() and "<" not in text else _NOT_ENGLISH.sub(UNREAD, text)


def _sentence(
    segment: Segment,
    sentence: Sentence,
    found: list[Hypothesis],
    faults: list[Notice],
    options: Options,
    weights: Mapping[str, float],
) -> None:
    warnings = segment.warnings
    warnings += sentence.warnings + faults
    best = found[0]
    segment.translation, segment.dialect = _readable(best.text), sentence.dialect
    if segment.translation != best.text:
        warnings.append(Notice.of("unreadable_output"))
    if not best.finished:
        warnings.append(Notice.of("truncated"))
    if _loops(best.text, sentence.words):
        warnings.append(Notice.of("repetition"))
    if weights:
        features = confidence.features(sentence.words, sentence.tokens, best)
        segment.confidence = confidence.rate(weights, features, warnings)
    if options.num_return_sequences > 1:
        wanted = found[: options.num_return_sequences]
        segment.alternatives = [Alternative(_readable(h.text), h.score) for h in wanted]


def _interrupted(pieces: list[Piece], at: int) -> bool:
    """Does a number, a gap or the like stand in the middle of this piece's sentence?"""
    if at + 1 == len(pieces) or not pieces[at].normal[-1:].isalpha():
        return False
    following = pieces[at + 1].text
    return not (
        following[0] in abc.ORNAMENTS or NOTE.match(following) or VERSE_NUMBER.match(following)
    )


def _in_context(english: str, pieces: list[Piece], at: int) -> str:
    """The model writes whole sentences, but a piece may be part of one."""
    piece = pieces[at]
    if _interrupted(pieces, at):
        english = english.removesuffix(".")
    if (
        at > 1
        and _interrupted(pieces, at - 2)
        and pieces[at - 1].kind != "coptic"
        and _GOES_ON.match(english)
    ):
        english = english[0].lower() + english[1:]
    return " ".join((english, *piece.notes))


def _line_segments(
    plan: Plan,
    pieces: list[Piece],
    outcomes: Iterator[tuple[Sentence, list[Hypothesis], list[Notice]]],
    weights: Mapping[str, float],
) -> Iterator[Segment]:
    for at, piece in enumerate(pieces):
        source = plan.text[piece.start : piece.end]
        english = " ".join(piece.text.split()) if "\n" in piece.text else piece.text
        segment = Segment(piece.kind, piece.start, piece.end, source, piece.normal, english)
        if any(near.kind == "gap" for near in pieces[max(0, at - 1) : at + 2]):
            segment.warnings.append(Notice.of("gap"))
        if piece.kind == "gap":
            segment.normal = segment.translation = GAP_SIGN
        elif piece.kind == "coptic":
            _sentence(segment, *next(outcomes), plan.options, weights)
            segment.translation = _in_context(segment.translation, pieces, at)
            segment.alternatives = [
                Alternative(_in_context(other.translation, pieces, at), other.score)
                for other in segment.alternatives
            ]
        elif _FOREIGN_WORD.search(NOTE.sub("", piece.text)):
            segment.warnings.append(Notice.of("not_coptic"))
        yield segment


def _joined(segments: list[Segment], rank: int) -> str:
    parts: list[str] = []
    for segment in segments:
        candidates = segment.alternatives
        text = (
            candidates[min(rank, len(candidates) - 1)].translation
            if rank and candidates
            else segment.translation
        )
        tight = not parts or parts[-1][-1:] in "([/" or text[0] in ")]/.,;:"
        parts.append(text if tight else " " + text)
    return "".join(parts)


def summarize(english: str, segments: list[Segment]) -> Translation:
    """A translation, with what its segments say about it."""
    warnings = list(dict.fromkeys(warning for segment in segments for warning in segment.warnings))
    dialects = Counter(segment.dialect for segment in segments if segment.dialect)
    truncated = any(warning.code == "truncated" for warning in warnings)
    dialect = max(dialects, key=dialects.__getitem__, default=None)
    return Translation(english, dialect, lowest(segments), truncated, warnings, [], segments)


def assemble_lines(
    plan: Plan, hypotheses: list[list[Hypothesis]], weights: Mapping[str, float]
) -> list[Translation]:
    """A translation for each line of the plan, without its line break."""
    count = len(plan.sentences)
    looked_up = (
        dict(zip(plan.jobs[count:], hypotheses[count:], strict=True))
        if plan.options.glossary
        else {}
    )
    outcomes = (
        (sentence, *steer(sentence, found, looked_up, plan.options.bad_words))
        for sentence, found in zip(plan.sentences, hypotheses, strict=False)
    )
    lines = []
    for line, pieces in plan.lines:
        segments = list(_line_segments(plan, pieces, outcomes, weights))
        untouched = not line.moved and all(piece.kind == "carried" for piece in pieces)
        translation = summarize(line.text if untouched else _joined(segments, 0), segments)
        if line.moved:
            rest = plan.text[line.start : line.start + line.moved]
            start = line.start + len(rest) - len(rest.lstrip())
            moved = Segment("moved", start, line.start + line.moved, rest.lstrip(), "", "")
            moved.warnings.append(Notice.of("printed_lines"))
            translation = summarize(translation.translation, [moved, *segments])
        for rank in range(max((len(segment.alternatives) for segment in segments), default=0)):
            scores = [
                s.alternatives[min(rank, len(s.alternatives) - 1)].score
                for s in segments
                if s.alternatives
            ]
            translation.alternatives.append(
                Alternative(_joined(segments, rank), sum(scores) / len(scores))
            )
        lines.append(translation)
    return lines


def join_lines(lines: list[Translation], endings: list[str]) -> Translation:
    if endings == [""]:
        return lines[0]
    english = "".join(
        line.translation + ending for line, ending in zip(lines, endings, strict=True)
    )
    whole = summarize(english, [segment for line in lines for segment in line.segments])
    for rank in range(max(len(line.alternatives) for line in lines)):
        picks = [
            line.alternatives[min(rank, len(line.alternatives) - 1)] if line.alternatives else None
            for line in lines
        ]
        text = "".join(
            (pick or line).translation + end
            for pick, line, end in zip(picks, lines, endings, strict=True)
        )
        scores = [pick.score for pick in picks if pick]
        whole.alternatives.append(Alternative(text, sum(scores) / len(scores)))
    return whole
