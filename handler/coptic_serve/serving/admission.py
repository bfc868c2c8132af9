"""Plan a request's texts within the server's limits, refusing as soon as one is passed."""

from collections.abc import Sequence
from typing import Any

from coptic_serve.errors import CopticServeError, LimitError, OptionError
from coptic_serve.planning import Plan, Planner
from coptic_serve.text.lines import LINE_BREAK
from coptic_serve.translator import Translator

Item = tuple[Any, dict[str, Any]] | CopticServeError  # a text and its options, or why there is none
# Each set of options costs a pass over its glossary and an engine call of its own.
MOST_OPTION_SETS = 32


def _planner(translator: Translator, options: dict[str, Any]) -> Planner:
    if isinstance(glossary := options.get("glossary"), dict):
        LimitError.check(
            "max_glossary_terms",
            len(glossary),
            translator.settings.limits.max_glossary_terms,
            "terms",
        )
    return translator.planner(options)


def admit(translator: Translator, items: Sequence[Item]) -> list[Plan | CopticServeError]:
    """A plan or an error for each item. Raises if they all have one bad set of options, or pass a limit."""
    limits = translator.settings.limits
    LimitError.check("max_texts", len(items), limits.max_texts, "texts")
    texts = [item[0] for item in items if isinstance(item, tuple) and isinstance(item[0], str)]
    LimitError.check(
        "max_text_characters", sum(map(len, texts)), limits.max_text_characters, "characters"
    )
    lines = sum(len(LINE_BREAK.findall(text)) + 1 for text in texts)
    LimitError.check("max_segments", lines, limits.max_segments, "lines")

    option_sets = {id(item[1]): item[1] for item in items if isinstance(item, tuple)}
    LimitError.check("option_sets", len(option_sets), MOST_OPTION_SETS, "different sets of options")
    planners: dict[int, Planner | OptionError] = {}
    for key, options in option_sets.items():
        try:
            planners[key] = _planner(translator, options)
        except OptionError as error:
            if len(option_sets) == 1:
                raise
            planners[key] = error

    plans: list[Plan | CopticServeError] = []
    work = segments = 0
    for item in items:
        planner = planners[id(item[1])] if isinstance(item, tuple) else item
        if not isinstance(planner, Planner) or not isinstance(item, tuple):
            plans.append(planner)  # type: ignore[arg-type]
            continue
        plans.append(plan := planner.attempt(item[0], limits.max_segments - segments))
        if isinstance(plan, LimitError):
            raise LimitError.over("max_segments", "more", limits.max_segments, "segments")
        if isinstance(plan, Plan):
            work, segments = (
                work + plan.work,
                segments + sum(len(pieces) for _, pieces in plan.lines),
            )
            LimitError.check("max_work", work, limits.max_work, "or more tokens times beams")
    return plans
