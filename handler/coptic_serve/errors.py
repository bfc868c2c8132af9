"""The errors that users can cause. `code` is the HTTP status that the server answers with."""

from typing import Any


class CopticServeError(Exception):
    code = 400

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.message = message
        self.details = details

    def to_dict(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "type": type(self).__name__,
            "message": self.message,
        } | self.details


class InputError(CopticServeError, ValueError):
    """The request or its text cannot be read."""


class OptionError(CopticServeError, ValueError):
    """An option is unknown, out of range, or at odds with another."""


class NoCopticError(InputError):
    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "Found letters but no Coptic. If the text was typed in a Coptic Standard font, set "
            'the option font to "cs"; if it is transliterated into Greek letters, to "greek".'
        )


class DocumentError(InputError):
    """A file cannot be read or written. The message names it."""


class MaxTokenLengthError(CopticServeError, ValueError):
    code = 422


class LimitError(CopticServeError, ValueError):
    code = 413

    @classmethod
    def over(cls, name: str, found: str, limit: float, what: str) -> "LimitError":
        message = f"Over the limit {name}: {found} {what}, where at most {limit:,} are taken."
        return cls(f"{message} Send less at a time.", limit_name=name, limit=limit)

    @classmethod
    def check(cls, name: str, found: int, limit: int, what: str) -> None:
        if found > limit:
            raise cls.over(name, f"{found:,}", limit, what)


class NotFoundError(CopticServeError):
    code = 404


class BusyError(CopticServeError):
    """The same request may succeed later."""

    code = 503


class EngineError(CopticServeError):
    """CTranslate2 failed on this text even when it ran alone."""

    code = 500


class SetupError(CopticServeError):
    """A model, a setting, a device or an installation is unusable."""

    code = 500
