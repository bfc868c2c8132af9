"""Real servers on loopback, for the benchmarks and the tests."""

import http.client
import json
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

COMMAND = (sys.executable, "-m", "coptic_serve")
PATH = "/predictions/coptic"


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


def send(
    port: int,
    path: str,
    body: Any = None,
    headers: Mapping[str, str] | None = None,
    method: str | None = None,
) -> Reply:
    """A str goes as plain text, a dict or list as JSON, and bytes as they are."""
    kind = {}
    if isinstance(body, str):
        body, kind = body.encode(), {"Content-Type": "text/plain"}
    elif isinstance(body, dict | list):
        body, kind = json.dumps(body).encode(), {"Content-Type": "application/json"}
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=200)) as connection:
        connection.request(
            method or ("GET" if body is None else "POST"), path, body, kind | dict(headers or {})
        )
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())


def free_ports(count: int = 5) -> int:
    """The first of `count` free ports in a row, below the range that clients are given."""
    while True:
        first = random.SystemRandom().randrange(20_000, 32_000)
        with suppress(OSError), ExitStack() as stack:
            for port in range(first, first + count):
                stack.enter_context(socket.create_server(("127.0.0.1", port)))
            return first


def _described_workers(port: int) -> Any:
    return send(port + 1, "/models/coptic").json[0]["workers"]


def workers(port: int) -> list[psutil.Process]:
    return [psutil.Process(worker["pid"]) for worker in _described_workers(port)]


def all_ready(port: int) -> bool:
    with suppress(OSError, KeyError):
        return {worker["status"] for worker in _described_workers(port)} == {"READY"}
    return False


@dataclass
class Server:
    port: int
    process: "subprocess.Popen[bytes]"
    log_file: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}{PATH}"

    @property
    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    def send(
        self, body: Any = None, route: str = "", headers: Mapping[str, str] | None = None
    ) -> Reply:
        return send(self.port, f"{PATH}/1.0/{route}" if route else PATH, body, headers)

    def family(self) -> list[psutil.Process]:
        return list(psutil.Process(self.process.pid).children(recursive=True))

    def workers(self) -> list[psutil.Process]:
        return workers(self.port)

    def all_ready(self) -> bool:
        return all_ready(self.port)


@contextmanager
def serving(
    *arguments: str | Path, command: Sequence[str | Path] = COMMAND, cwd: Path | None = None
) -> Iterator[Server]:
    """`coptic-serve serve`, from when it says that it is ready."""
    with tempfile.NamedTemporaryFile() as log:
        port = free_ports()
        line = [*command, "serve", "--port", str(port), *arguments]
        server = Server(
            port, subprocess.Popen(line, stdout=log, stderr=log, cwd=cwd), Path(log.name)
        )
        try:
            while "Ready." not in server.log:
                if server.process.poll() is not None:
                    raise RuntimeError(server.log)
                time.sleep(0.1)
            yield server
        finally:
            server.process.terminate()
            server.process.wait()
