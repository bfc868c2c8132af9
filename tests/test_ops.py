"""A real nginx before two real servers, and the deployment files."""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from libretranslatepy import LibreTranslateAPI

from benchmarks.load import load
from benchmarks.servers import PATH, free_ports, send, serving
from benchmarks.texts import sentences
from tests.samples import HOUSE, ROOT

OPS = ROOT / "ops"


@contextmanager
def nginx(folder, backend, edits=None):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    assert program, "These tests need nginx. On Debian: apt-get install nginx-light"
    port, text = free_ports(1), (OPS / "nginx.conf").read_text()
    for old, new in (
        {"listen 8000": f"listen 127.0.0.1:{port}", ":8080 ": f":{backend} "} | (edits or {})
    ).items():
        assert old in text
        text = text.replace(old, new)
    (folder / "nginx.conf").write_text(text)
    process = subprocess.Popen(
        [program, "-p", folder, "-e", "stderr", "-c", "nginx.conf", "-g", "daemon off;"]
    )
    try:
        while process.poll() is None:
            with suppress(OSError):
                send(port, "/nothing")
                break
            time.sleep(0.05)
        yield port
    finally:
        process.terminate()
        process.wait()


def test_only_our_routes_are_exposed(server, tmp_path):
    with nginx(tmp_path, server.port) as port:
        assert b"<title>Coptic" in send(port, "/", headers={"Accept": "text/html"}).body
        assert send(port, f"{PATH}/1.0/web/main.js").status == 200
        assert "house" in send(port, f"{PATH}?q=MARKER", HOUSE).json["translation"]
        assert "house" in LibreTranslateAPI(f"http://127.0.0.1:{port}").translate(
            HOUSE, "cop", "en"
        )
        hidden = [
            "/ping",
            "/models",
            "/metrics",
            "/explanations/coptic",
            "/api-description",
            f"{PATH}/1.0/../../../ping",
            "/predictions/other",
        ]
        assert {send(port, path).json["message"] for path in hidden} == {"No such route."}
        assert send(port, PATH, b"", {"Content-Length": "6000000"}).json["type"] == "LimitError"
        statuses = {
            outcome.status
            for outcome in load(f"http://127.0.0.1:{port}/detect", [{"q": "ⲁ"}] * 400, 8)
        }
        assert statuses == {200, 429}
    assert "MARKER" not in (tmp_path / "access.log").read_text()


def test_keys_and_cors(server, tmp_path):
    edits = {
        "default 1;": "default 0;",
        '# "a-long': '"a-long',
        '# "https://example.org"': '"https://example.org"',
    }
    with nginx(tmp_path, server.port, edits) as port:
        assert (
            send(port, PATH, HOUSE).status
            == send(port, PATH, HOUSE, {"X-API-Key": "wrong"}).status
            == 401
        )
        assert send(port, PATH, HOUSE, {"X-API-Key": "a-long-random-key"}).status == 200
        cookie = send(port, "/?api_key=a-long-random-key", headers={"Accept": "text/html"}).headers[
            "Set-Cookie"
        ]
        assert send(port, PATH, HOUSE, {"Cookie": cookie.partition(";")[0]}).status == 200
        for origin, allowed in (("https://example.org",) * 2, ("https://example.com", None)):
            preflight = send(port, "/translate", headers={"Origin": origin}, method="OPTIONS")
            assert (preflight.status, preflight.headers["Access-Control-Allow-Origin"]) == (
                204,
                allowed,
            )


def test_stopping_one_of_two_servers_loses_no_request(server, tmp_path):
    with serving("--workers", "1") as second:
        edits = {
            "# server 127.0.0.1:8090": f"server 127.0.0.1:{second.port}",
            "rate=20r/s": "rate=9000r/s",
        }
        with nginx(tmp_path, server.port, edits) as port:

            def until_it_has_stopped():
                for n, text in enumerate(sentences(20_000)):
                    if n == 100:
                        second.process.terminate()
                    yield f"{n} {text}"
                    if second.process.poll() is not None and n % 200 == 0:
                        return

            outcomes = load(f"http://127.0.0.1:{port}{PATH}", until_it_has_stopped(), 16)
        assert second.process.poll() == 0
    assert {outcome.status for outcome in outcomes} == {200}
    assert all(
        outcome.json["translation"].startswith(f"{n} ") for n, outcome in enumerate(outcomes)
    )


@pytest.mark.parametrize(
    "command",
    [
        ["kubernetes-validate", "--strict", *sorted((OPS / "kubernetes").iterdir())],
        ["hadolint", OPS / "Dockerfile"],
    ],
    ids=["kubernetes", "dockerfile"],
)
def test_deployment_files_are_valid(command):
    done = subprocess.run(
        [Path(sys.executable).with_name(command[0]), *command[1:]], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
