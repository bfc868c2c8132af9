"""The web page and its files."""

import html
from functools import cache
from pathlib import Path

from coptic_serve.errors import NotFoundError
from coptic_serve.serving.messages import Answer

WEB = Path(__file__).with_name("web")
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"


@cache
def page(prefix: str) -> Answer:
    text = (
        (WEB / "index.html").read_text(encoding="utf-8").replace("{{prefix}}", html.escape(prefix))
    )
    return Answer(
        text.encode(), 200, "text/html; charset=utf-8", {"content-security-policy": POLICY}
    )


@cache
def _assets() -> dict[str, Answer]:
    return {
        path.name: Answer(path.read_bytes(), 200, f"{MEDIA_TYPES[path.suffix]}; charset=utf-8")
        for path in WEB.iterdir()
        if path.suffix in MEDIA_TYPES
    }


def asset(name: str) -> Answer:
    if name not in _assets():
        raise NotFoundError("The page has no such file.")
    return _assets()[name]
