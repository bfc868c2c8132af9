"""A request as TorchServe hands it over, and an answer as it takes it back."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from coptic_serve.errors import CopticServeError, InputError, LimitError
from coptic_serve.options import Limits
from coptic_serve.planning import Plan
from coptic_serve.translator import Future

JSON = "application/json"


@dataclass(slots=True)
class Answer:
    body: bytes
    status: int = 200
    media_type: str = JSON
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, value: Any, status: int = 200) -> "Answer":
        # An error message can quote a lone surrogate, and one in an answer kills the worker.
        return cls(json.dumps(value, ensure_ascii=False).encode(errors="replace"), status)


@dataclass(slots=True)
class Task:
    """A request that needs the model: its planned texts, and how to answer from their futures."""

    plans: list[Plan | CopticServeError]
    answer: Callable[[list[Future]], Answer]

    @property
    def work(self) -> int:
        return sum(plan.work for plan in self.plans if isinstance(plan, Plan))


def decode(data: bytes, what: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{what} is not UTF-8, at byte {error.start}.") from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice, which would lose a value")
    return found


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant, object_pairs_hook=_unique_keys)


def parse_json(text: str, limits: Limits) -> Any:
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise LimitError.over(
            "max_json_depth", "hundreds of", limits.max_json_depth, "levels of JSON"
        ) from None
    except ValueError as error:
        raise InputError(f"Broken JSON: {error}.") from None
    level, depth = [value], 0
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        LimitError.check("max_json_depth", depth, limits.max_json_depth, "or more levels of JSON")
        level = [
            inner for item in level for inner in (item.values() if isinstance(item, dict) else item)
        ]
    return value


class Request:
    """`parts` are a form's fields, or else one `body`."""

    def __init__(
        self, parts: Mapping[str, bytes], headers: Mapping[str, Any], limits: Limits
    ) -> None:
        self.parts, self.limits = parts, limits
        # TorchServe mixes each part's own headers in among the request's, as dictionaries.
        self.headers = {
            name.lower(): value for name, value in headers.items() if isinstance(value, str)
        }
        self.path = self.headers.get("url_path", "")
        self.media_type = self.headers.get("content-type", "").partition(";")[0].strip().lower()
        self.is_form = self.media_type in (
            "application/x-www-form-urlencoded",
            "multipart/form-data",
        )
        self.is_json = self.media_type == JSON or self.media_type.endswith("+json")

    def check_size(self) -> None:
        size = sum(len(name) * self.is_form + len(value) for name, value in self.parts.items())
        LimitError.check("max_request_bytes", size, self.limits.max_request_bytes, "bytes")

    def form(self) -> dict[str, str]:
        return {
            name: decode(value, f"The field {name[:40]!r}") for name, value in self.parts.items()
        }

    def text(self) -> str:
        return decode(self.parts.get("body", b""), "The request")

    def json(self) -> Any:
        if not (text := self.text()).strip():
            raise InputError("The request is empty.")
        return parse_json(text, self.limits)

    def fields(self) -> dict[str, Any]:
        """A form's fields, or a JSON object's."""
        if self.is_form:
            return dict(self.form())
        if not isinstance(value := self.json(), dict):
            raise InputError("The JSON must be an object.")
        return value
