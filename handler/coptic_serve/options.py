"""Each option and setting once, with its type, range, default and meaning.

Validation, the command's flags and the OpenAPI document all come from these classes. They are
plain dataclasses so that pydantic, which is slow to import, loads only if there is a value to check.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, lru_cache
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from coptic_serve.errors import CopticServeError, OptionError

Dialect = Literal["sahidic", "bohairic"]
Device = Literal["cpu", "cuda"]
ComputeType = Literal["auto", "int8", "int8_float16", "float16", "bfloat16", "float32"]
_STRICT = {"extra": "forbid", "allow_inf_nan": False}
T = TypeVar("T")


def _option(default: Any, description: str, **limits: Any) -> Any:
    metadata = {"description": description, **limits}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Options:
    """What a request may say about how to translate."""

    __pydantic_config__ = _STRICT

    dialect: Literal["auto", "sahidic", "bohairic"] = _option("auto", "The dialect of the text.")
    font: Literal["unicode", "cs", "greek"] = _option(
        "unicode", "How the text was typed: Unicode, a Coptic Standard font, or Greek letters."
    )
    overflow: Literal["reject", "split"] = _option(
        "reject", "What to do with a text that is over the model's token limit."
    )
    join_lines: bool = _option(False, "Join the lines of a paragraph, as from a printed page.")
    details: bool = _option(False, "Add each segment's offsets, normal form and English.")
    glossary: dict[str, str] = _option({}, "Coptic words, and the English to use for them.")
    prefix: str = _option("", "English that the translation must start with.", max_length=500)
    bad_words: tuple[str, ...] = _option((), "English words or phrases to avoid.", max_length=100)
    num_beams: int = _option(5, "Beams in the search.", ge=1, le=32)
    num_return_sequences: int = _option(1, "Candidates to return, with scores.", ge=1, le=32)
    min_new_tokens: int = _option(1, "Least tokens of English for a sentence.", ge=0, le=511)
    max_new_tokens: int | None = _option(
        None, "Most tokens of English for a sentence. By default, set by its length.", ge=1, le=512
    )
    length_penalty: float = _option(3.0, "Higher favours longer English.", ge=-5, le=5)
    repetition_penalty: float = _option(1.15, "Above 1, discourages repeats.", ge=0.1, le=10)
    no_repeat_ngram_size: int = _option(0, "Forbid repeats of this many tokens.", ge=0, le=32)
    do_sample: bool = _option(False, "Sample instead of searching. Needs one beam.")
    top_k: int = _option(50, "Sample from this many tokens, or all if 0.", ge=0, le=1000)
    top_p: float = _option(0.95, "Sample from this much of the probability.", ge=0.001, le=1)
    temperature: float = _option(1.0, "Higher makes samples vary more.", ge=0.01, le=10)
    early_stopping: Literal[True] = _option(True, "Accepted for the reference handler's clients.")
    num_beam_groups: Literal[1] = _option(1, "Accepted for the reference handler's clients.")
    diversity_penalty: float = _option(
        0.0, "Accepted for the reference handler's clients.", ge=0, le=0
    )

    def but(self, overrides: Mapping[str, Any]) -> "Options":
        """These options with some changed. Raises `OptionError`, and never adjusts a value."""
        options = updated(self, overrides, OptionError)
        if options is not self:
            options._check_together(overrides)
        return options

    def _check_together(self, given: Mapping[str, Any]) -> None:
        if self.do_sample and self.num_beams > 1:
            raise OptionError(f"do_sample needs num_beams to be 1, not {self.num_beams}.")
        if not self.do_sample and self.num_return_sequences > self.num_beams:
            raise OptionError(f"num_return_sequences cannot exceed num_beams ({self.num_beams}).")
        if self.do_sample and self.top_k == 1 < self.num_return_sequences:
            raise OptionError(
                "With top_k 1 there is one candidate, so num_return_sequences must be 1."
            )
        if self.max_new_tokens and self.min_new_tokens > self.max_new_tokens:
            raise OptionError("min_new_tokens cannot exceed max_new_tokens.")
        for name in ("top_k", "top_p", "temperature"):
            if not self.do_sample and given.get(name, 1) not in (1, getattr(Options, name)):
                raise OptionError(f"{name} has no effect without do_sample.")
        if any(not word.strip() or len(word) > 100 for word in self.bad_words):
            raise OptionError("Each of bad_words must have from 1 to 100 characters.")


@dataclass(frozen=True)
class Limits:
    """What the server refuses."""

    __pydantic_config__ = _STRICT

    max_request_bytes: int = _option(4_000_000, "Bytes in a request.", ge=1, le=6_000_000)
    max_text_characters: int = _option(500_000, "Characters in a request's texts.", ge=1)
    max_texts: int = _option(5_000, "Texts in a list.", ge=1)
    max_segments: int = _option(20_000, "Lines and segments in a request's texts.", ge=1)
    max_work: int = _option(500_000, "A request's tokens times its beams.", ge=1)
    max_seconds: float = _option(
        90.0, "Seconds that a batch of requests may decode.", gt=0, le=3600
    )
    max_glossary_terms: int = _option(1_000, "Terms in a glossary.", ge=0)
    max_json_depth: int = _option(16, "Nesting of JSON.", ge=6, le=200)
    max_xml_depth: int = _option(100, "Nesting of XML.", ge=1, le=250)
    max_docx_bytes: int = _option(50_000_000, "Unpacked size of a Word file.", ge=1)
    max_answer_bytes: int = _option(6_000_000, "Bytes in an answer.", ge=1_000, le=6_400_000)


@dataclass(frozen=True)
class Settings:
    """What `setup_config.json` holds, and `Translator` takes as keywords. None means automatic."""

    __pydantic_config__ = _STRICT

    format: Literal[1] = _option(1, "The version of this file's format.")
    model: str | None = _option(
        None, "A model folder or Hugging Face id. By default, the bundled one."
    )
    device: Literal["auto", "cpu", "cuda"] = _option("auto", "Where to run the model.")
    gpus: tuple[int, ...] = _option((0,), "The GPUs that the library uses.", min_length=1)
    compute_type: ComputeType | dict[Device, ComputeType] = _option(
        "auto", "Precision, or a map by device."
    )
    replicas: int | None = _option(
        None, "Copies of the model at work, on each device.", ge=1, le=1024
    )
    threads: int = _option(1, "Threads for each copy.", ge=1, le=1024)
    seed: int | None = _option(
        None, "Makes samples repeat. Every replica then draws alike.", ge=0, lt=2**32 - 1
    )
    batch_tokens: int | None = _option(None, "Source tokens times beams in one engine call.", ge=1)
    use_vmap: bool = _option(True, "Use the model's vocabulary map, if it has one, on a CPU.")
    cache_size: int = _option(10_000, "Sentences whose English is remembered.", ge=0)
    workers: int | None = _option(None, "TorchServe workers.", ge=1, le=1024)
    batch_size: int | None = _option(None, "Requests that a worker takes at once.", ge=1, le=1024)
    batch_delay_ms: int = _option(1, "How long a worker waits to fill a batch.", ge=1, le=10_000)
    limits: Limits = _option(Limits(), "What the server refuses.")
    defaults: dict[str, Any] = _option({}, "Options for requests that do not give them.")


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


@lru_cache(maxsize=16)
def _validated(kind: type, as_json: str) -> Any:
    return _adapter(kind).validate_json(as_json, strict=True)


def _problem(kind: type, error: Any) -> str:
    first = error.errors(include_input=False)[0]
    if first["type"] == "json_invalid":
        return "An option is nested too deeply, or holds a lone surrogate or a huge number."
    name = ".".join(str(part)[:60] for part in first["loc"][:2] if "[" not in str(part))
    if first["type"] in ("unexpected_keyword_argument", "extra_forbidden"):
        known = fields(Limits if name.startswith("limits.") else kind)
        return f"Unknown name {name!r}. The choices are: {', '.join(f.name for f in known)}."
    return f"{name or 'A value'}: {first['msg']}."


def updated(base: T, values: Mapping[str, Any], error: type[CopticServeError]) -> T:
    """A copy of the dataclass `base` with `values`, each checked against its declaration."""
    current = vars(base)
    changed = {
        name: value
        for name, value in values.items()
        if name not in current or type(value) is not type(current[name]) or value != current[name]
    }
    if not changed:
        return base
    choices = {
        f.name: get_args(f.type) for f in fields(cast(Any, base)) if get_origin(f.type) is Literal
    }
    if all(isinstance(v, str) and v in choices.get(name, ()) for name, v in changed.items()):
        return replace(base, **changed)  # type: ignore[type-var]
    from pydantic import ValidationError

    try:
        checked = _validated(cast(type, type(base)), json.dumps(changed))
    except ValidationError as problem:
        raise error(_problem(type(base), problem)) from None
    except TypeError:
        raise error(f"Only JSON values are taken for {', '.join(changed)}.") from None
    return replace(base, **{name: getattr(checked, name) for name in changed})  # type: ignore[type-var]
