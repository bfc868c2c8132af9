"""`coptic-serve serve`: start TorchServe, say when it translates, and stop it cleanly."""

import http.client
import json
import signal
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from coptic_serve.deploy.archive import (
    VERSION,
    archived_settings,
    build_archive,
    check_name,
    response_timeout,
)
from coptic_serve.deploy.drain import FOLDER_VARIABLE, Drain
from coptic_serve.deploy.java import java_environment
from coptic_serve.deploy.sizing import WORKERS_VARIABLE, size_here
from coptic_serve.deploy.torchserve import TorchServe
from coptic_serve.errors import SetupError
from coptic_serve.options import Settings

START_SECONDS = 300
SEND_SECONDS = 0.5  # for the last answers to leave


def _get(host: str, port: int, path: str, seconds: float) -> Any:
    """The JSON of a 200 answer, or else None."""
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=seconds)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return json.load(response) if response.status == 200 else None
    except (OSError, http.client.HTTPException):
        return None


def _wait_until_ready(
    server: TorchServe, host: str, port: int, name: str, stop: threading.Event
) -> None:
    """TorchServe's own /ping says Healthy before any model has loaded, so this translates."""
    deadline = time.monotonic() + START_SECONDS
    while not stop.wait(0.2):
        if server.failure or not server.running or time.monotonic() > deadline:
            time.sleep(0.3)  # for the rest of its log
            raise SetupError(server.failure or "TorchServe did not start. Its log is above.")
        described = _get("127.0.0.1", port + 1, f"/models/{name}", 2)
        states = {worker["status"] for worker in described[0]["workers"]} if described else set()
        if states == {"READY"} and _get(host, port, f"/predictions/{name}/{VERSION}/ready", 10):
            return


def serve(source: Settings | Path, name: str, host: str, port: int) -> int:
    """Serve an archive, or one built from settings, until Ctrl-C or SIGTERM."""
    check_name(name)
    java_environment()
    with tempfile.TemporaryDirectory(prefix="coptic-") as temporary:
        folder = Path(temporary)
        archive = source if isinstance(source, Path) else build_archive(source, name, folder)
        settings = archived_settings(archive)
        workers = size_here(settings).workers
        stop, hurry = threading.Event(), threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: (hurry if stop.is_set() else stop).set())
        environment = {FOLDER_VARIABLE: temporary, WORKERS_VARIABLE: str(workers)}
        server = TorchServe(archive, name, host, port, folder, workers, environment)
        local = "127.0.0.1" if host == "0.0.0.0" else host

        def drain() -> None:
            # The queue is first in, first out: once this is answered, all before it have begun.
            _get(local, port, f"/predictions/{name}/{VERSION}/ready", response_timeout(settings))
            time.sleep(0.2)
            Drain(folder).close(response_timeout(settings))
            time.sleep(SEND_SECONDS)
            hurry.set()

        try:
            _wait_until_ready(server, local, port, name, stop)
            if stop.is_set():
                return 0
            print(
                f"Ready. The page and the API are at http://{local}:{port}/predictions/{name}",
                flush=True,
            )
            while not stop.wait(0.2):
                if not server.running:
                    raise SetupError("TorchServe stopped by itself. Its log is above.")
            threading.Thread(target=drain, daemon=True).start()
            hurry.wait()
        finally:
            server.stop()
    return 0
