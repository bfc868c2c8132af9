"""Build CTranslate2's vocabulary map: the English pieces worth scoring for each source piece."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from coptic_serve.documents.pairs import Pair
from coptic_serve.translator import Translator

ALWAYS = 700  # the commonest pieces
FOR_EACH_PIECE = 40
SPELLING_LETTERS = 2  # pieces this short are always there, to spell out names


def build_vmap(translator: Translator, pairs: Sequence[Pair]) -> str:
    tokenizer = translator.folder.tokenizer
    planners = {
        dialect: translator.planner({"dialect": dialect})
        for dialect in {pair.dialect for pair in pairs}
    }
    together: dict[str, Counter[str]] = defaultdict(Counter)
    sources: Counter[str] = Counter()
    targets: Counter[str] = Counter()
    for pair in pairs:
        jobs = [
            sentence.job.source
            for sentence in planners[pair.dialect].plan_part(pair.coptic).sentences
        ]
        keys = {piece for job in jobs for piece in job}
        english = set(tokenizer.target(pair.english))
        sources.update(keys)
        targets.update(english)
        for key in keys:
            together[key].update(english)
    writable = [
        piece
        for piece in translator.folder.target_pieces
        if piece.replace("▁", "").isascii() and "<" not in piece
    ]
    always = {piece for piece, _ in targets.most_common(ALWAYS)}
    always |= {piece for piece in writable if len(piece.lstrip("▁")) <= SPELLING_LETTERS}
    # A glossary puts its English in the source, so each English piece admits itself.
    rules = {piece: {piece} for piece in writable if piece not in always}
    for key, counts in together.items():
        dice = {
            piece: count / (sources[key] + targets[piece])
            for piece, count in counts.items()
            if piece not in always
        }
        rules.setdefault(key, set()).update(
            sorted(dice, key=lambda piece: (-dice[piece], piece))[:FOR_EACH_PIECE]
        )
    return "".join(
        f"{key}\t{' '.join(sorted(pieces))}\n"
        for key, pieces in sorted(({"": always} | rules).items())
        if pieces
    )
