"""LibreTranslate's `translate`, `languages` and `detect`."""

from typing import Any

from coptic_serve.errors import CopticServeError, InputError, NoCopticError
from coptic_serve.results import Translation
from coptic_serve.serving.admission import admit
from coptic_serve.serving.messages import Answer, Request, Task
from coptic_serve.text.alphabet import LETTER_CLASS
from coptic_serve.text.fonts import to_unicode
from coptic_serve.text.patterns import Pattern
from coptic_serve.translator import Future, Translator

LANGUAGES = [
    {"code": "cop", "name": "Coptic", "targets": ["en"]},
    {"code": "en", "name": "English", "targets": []},
]
MOST_ALTERNATIVES = 15
DETECTION_SAMPLE = 10_000  # characters
_COPTIC, _LETTER = Pattern(f"[{LETTER_CLASS}]"), Pattern(r"[^\W\d_]")


def error_answer(error: CopticServeError) -> Answer:
    return Answer.of({"error": error.message}, error.code)


def _required(values: dict[str, Any], name: str) -> Any:
    if not values.get(name):
        raise InputError(f"Invalid request: missing {name} parameter")
    return values[name]


def _texts(values: dict[str, Any]) -> list[str]:
    q = _required(values, "q")
    texts = q if isinstance(q, list) else [q]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("Invalid request: q must be a string or a list of strings")
    return texts


def _detected(texts: list[str]) -> dict[str, Any]:
    """Like LibreTranslate, answers English with no confidence for what it does not know."""
    text = to_unicode(" ".join(texts)[:DETECTION_SAMPLE])
    coptic = len(_COPTIC.findall(text))
    share = min(1, coptic / max(1, len(_LETTER.findall(text))))
    return {"confidence": round(100.0 * share, 1), "language": "cop" if coptic else "en"}


def _alternatives_wanted(values: dict[str, Any]) -> int:
    try:
        wanted = max(0, int(values.get("alternatives") or 0))
    except (ValueError, TypeError, OverflowError):
        raise InputError("Invalid request: alternatives parameter is not a number") from None
    if wanted > MOST_ALTERNATIVES:
        raise InputError(f"Invalid request: alternatives parameter must be <= {MOST_ALTERNATIVES}")
    return wanted


def _result(text: str, future: Future, whole_request_has_coptic: bool) -> Translation:
    try:
        return future.result()
    except InputError as error:
        # Tools send a document's strings as a list, blank ones and English headings among them.
        if not text.strip() or (isinstance(error, NoCopticError) and whole_request_has_coptic):
            return Translation(text)
        raise


def translate(request: Request, translator: Translator) -> Task:
    values = request.fields()
    texts, source = _texts(values), _required(values, "source")
    for language, supported in ((source, ("cop", "auto")), (_required(values, "target"), ("en",))):
        if language not in supported:
            raise InputError(
                f"{str(language)[:20]} is not supported. This server translates from cop to en."
            )
    if (values.get("format") or "text") != "text":
        raise InputError(f"{str(values['format'])[:20]} format is not supported. Send text.")
    wanted = _alternatives_wanted(values)
    options: dict[str, Any] = {"overflow": "split", "num_return_sequences": wanted + 1}
    if wanted and not translator.defaults.do_sample:
        options["num_beams"] = max(translator.defaults.num_beams, wanted + 1)
    plans = admit(translator, [(text, options) for text in texts])
    any_coptic = any(getattr(plan, "sentences", None) for plan in plans)

    def answer(futures: list[Future]) -> Answer:
        results = [
            _result(text, future, any_coptic) for text, future in zip(texts, futures, strict=True)
        ]
        columns: dict[str, list[Any]] = {
            "translatedText": [result.translation for result in results]
        }
        if source == "auto":
            columns["detectedLanguage"] = [_detected(texts)] * len(texts)
        if wanted:
            columns["alternatives"] = [
                [*dict.fromkeys(a.translation for a in r.alternatives)][1:] for r in results
            ]
        return Answer.of(
            columns
            if isinstance(values["q"], list)
            else {name: column[0] for name, column in columns.items()}
        )

    return Task(plans, answer)


def detect(request: Request, _: Translator) -> Answer:
    return Answer.of([_detected(_texts(request.fields()))])


def languages(_: Request, __: Translator) -> Answer:
    return Answer.of(LANGUAGES)
