"""Starting and stopping servers."""

import os
import signal
import site
import socket
import subprocess
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from benchmarks.servers import PATH, all_ready, free_ports, send, serving
from benchmarks.soak import killed_worker
from tests.samples import HOUSE, PAIRS, ROOT


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_plain_torchserve_without_our_package(archive, tmp_path):
    venv.create(tmp_path / "env")
    # A folder that a .pth file names brings its packages, but not its own .pth files, as ours is.
    (next((tmp_path / "env").glob("lib/*/site-packages")) / "dependencies.pth").write_text(
        site.getsitepackages()[0]
    )
    python, port = tmp_path / "env/bin/python", free_ports()
    assert subprocess.run([python, "-c", "import coptic_serve.cli"], capture_output=True).returncode
    properties = (ROOT / "config.properties").read_text()
    for offset in range(5):
        properties = properties.replace(f"{8080 + offset}\n", f"{port + offset}\n")
    (tmp_path / "config.properties").write_text(properties)
    arguments = [
        "--start",
        "--ncs",
        "--ts-config",
        tmp_path / "config.properties",
        "--model-store",
        archive.parent,
        "--models",
        "coptic.mar",
    ]
    launcher = subprocess.Popen(
        [python, Path(sys.executable).with_name("torchserve"), *arguments],
        cwd=ROOT,
        env=os.environ | {"TMPDIR": str(tmp_path), "TEMP": str(tmp_path)},
        start_new_session=True,
    )
    try:
        deadline = time.monotonic() + 200
        while not all_ready(port) and time.monotonic() < deadline:
            time.sleep(0.3)
        assert "your house" in send(port, PATH, HOUSE).json["translation"]
    finally:
        os.killpg(launcher.pid, signal.SIGKILL)
        launcher.wait()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
def test_stopping_finishes_accepted_requests_and_leaves_nothing(stop):
    with serving("--workers", "1", "--batch-size", "1") as server, ThreadPoolExecutor(4) as pool:
        family = server.family()
        slow = [
            {"text": [coptic for coptic, _ in PAIRS], "min_new_tokens": 30 + n} for n in range(3)
        ]
        replies = [pool.submit(server.send, body) for body in slow]
        time.sleep(0.3)
        server.process.send_signal(stop)
        assert [reply.result().status for reply in replies] == [200] * 3
        assert server.process.wait(60) == 0
    assert len(family) == 3
    assert not alive(family)


def test_service_returns_after_a_worker_is_killed(server):
    assert killed_worker(server) == []


def test_a_taken_port(run, archive):
    port = free_ports()
    with socket.create_server(("127.0.0.1", port + 2)):
        done = run("serve", "--archive", archive, "--port", port)
    assert done.returncode == 1
    assert f"port {port + 2}: Address already in use" in done.stderr


def test_a_worker_that_cannot_load_stops_the_server(run, tmp_path):
    (tmp_path / "settings.json").write_text(
        '{"device": "cpu", "compute_type": "float16", "workers": 1}'
    )
    done = run("serve", "--config", "settings.json", "--port", (port := free_ports()))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.splitlines()[-1].startswith(
        "coptic-serve: compute_type float16 does not run"
    )
    with pytest.raises(ConnectionRefusedError):
        send(port, "/ping")


def test_a_damaged_archive(run, archive, tmp_path):
    data = bytearray(archive.read_bytes())
    data[len(data) // 2] ^= 0xFF
    (tmp_path / "broken.mar").write_bytes(data)
    done = run("serve", "--archive", "broken.mar")
    assert done.returncode == 1
    assert "broken.mar: not a usable archive" in done.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "line 1"),
        ('{"format": 2}', "format"),
        ('{"devise": "cpu"}', "devise"),
        ('{"limits": {"max_work": 0}}', "limits.max_work"),
        ('{"defaults": {"num_beams": 0}}', "num_beams"),
    ],
)
def test_damaged_settings(run, tmp_path, text, cause):
    (tmp_path / "setup_config.json").write_text(text)
    done = run("serve", "--config", "setup_config.json")
    assert done.returncode == 1
    assert done.stderr.startswith("coptic-serve: setup_config.json: ")
    assert cause in done.stderr
