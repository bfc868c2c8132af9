"""One TorchServe process tree, with ports and a temporary folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from coptic_serve.deploy.java import java_environment
from coptic_serve.deploy.sizing import START_FAILURE
from coptic_serve.errors import SetupError
from coptic_serve.settings import shipped

PORTS = 5  # inference, management and metrics over HTTP, and two for gRPC, which is always on
FAILURES = (
    START_FAILURE,
    "Failed to load model",
    "Backend worker process died",
    "ModuleNotFoundError",
)


def _require_ports(host: str, port: int) -> None:
    if not 0 < port <= 65536 - PORTS:
        raise SetupError(f"--port must be from 1 to {65536 - PORTS}.")
    for number in range(port, port + PORTS):
        try:
            socket.create_server((host if number - port in (0, 2) else "127.0.0.1", number)).close()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise SetupError(
                f"Cannot use port {number}: {cause}. --port needs {PORTS} free ports in a row."
            ) from None


class TorchServe:
    def __init__(
        self,
        archive: Path,
        name: str,
        host: str,
        port: int,
        folder: Path,
        workers: int,
        environment: Mapping[str, str],
    ) -> None:
        _require_ports(host, port)
        self.failure: str | None = None
        own = {
            "inference_address": f"http://{host}:{port}",
            "management_address": f"http://127.0.0.1:{port + 1}",
            "metrics_address": f"http://{host}:{port + 2}",
            "grpc_inference_port": port + 3,
            "grpc_management_port": port + 4,
            "default_workers_per_model": workers,
        }
        # In a properties file, the last value of a key holds.
        properties = shipped("config.properties").read_text() + "".join(
            f"\n{k}={v}" for k, v in own.items()
        )
        (folder / "config.properties").write_text(properties)
        if archive.parent != folder:
            shutil.copyfile(archive, folder / f"{name}.mar")
        command = [
            sys.executable, "-c", "from ts.model_server import start; start()", "--start", "--foreground", "--ncs",
            "--ts-config", "config.properties", "--log-config", str(shipped("ops/log4j2.xml")),
            "--model-store", str(folder), "--models", f"{name}={name}.mar",
        ]  # fmt: skip
        inherited = {name: value for name, value in os.environ.items() if name != "TS_CONFIG_FILE"}
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=inherited
            | java_environment()
            | dict(environment)
            | dict.fromkeys(("TMPDIR", "TEMP"), str(folder)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # one group to stop, which a terminal's Ctrl-C does not reach
        )
        threading.Thread(target=self._relay_log, daemon=True).start()

    def _relay_log(self) -> None:
        for raw in self._process.stdout or ():
            line = raw.decode(errors="replace").rstrip()
            if not self.failure and (
                found := next((text for text in FAILURES if text in line), None)
            ):
                self.failure = line[line.index(found) :].removeprefix(START_FAILURE).strip()
            if not line.startswith(
                (
                    "WARNING: sun.reflect",
                    "Warning: TorchServe is using non-default",
                    "nvidia-smi not",
                    "Model server started",
                )
            ):
                with suppress(OSError):
                    print(line, file=sys.stderr, flush=True)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        """End the launcher, Java and every worker, and wait until they are gone."""
        import psutil

        family = []
        with suppress(psutil.Error):
            family = psutil.Process(self._process.pid).children(recursive=True)
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        deadline = time.monotonic() + 10
        for process in family:
            with suppress(psutil.Error):
                while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                    time.sleep(0.02)
