"""Build a self-contained TorchServe model archive, and check one."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
import zlib
from dataclasses import asdict, replace
from pathlib import Path

from coptic_serve.deploy.locate import locate_model
from coptic_serve.deploy.sizing import size_here
from coptic_serve.engine.folder import ModelFolder
from coptic_serve.errors import SetupError
from coptic_serve.extras import require
from coptic_serve.options import Options, Settings
from coptic_serve.planning import Planner
from coptic_serve.settings import PACKAGE, SETTINGS_FILE, read_settings

VERSION = "1.0"  # part of every route, and so never to change
# TorchServe wants a module that defines exactly one class.
ENTRY = """from coptic_serve.serving import handler


class Handler(handler.CopticHandler):
    pass
"""


def response_timeout(settings: Settings) -> int:
    """Long enough for the engine calls that are under way when `max_seconds` is up."""
    return round(settings.limits.max_seconds) + 60


def check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise SetupError(
            "A model's name takes letters, digits, - and _, and starts with a letter or digit."
        )


def _stage(settings: Settings, stage: Path) -> None:
    folder = ModelFolder(locate_model(settings.model))
    Planner(folder, Options().but(settings.defaults))  # refuse now what a worker could not load
    model = folder.path
    files = stage / "files"
    shutil.copytree(
        PACKAGE,
        files / PACKAGE.name,
        ignore=shutil.ignore_patterns("__pycache__", "models", "shipped"),
    )
    (files / "model").mkdir()
    for path in model.iterdir():
        if path.is_file() and path.suffix != ".py":
            shutil.copyfile(path, files / "model" / path.name)
    (files / SETTINGS_FILE).write_text(
        json.dumps(asdict(replace(settings, model="model")), indent=2)
    )
    (stage / "coptic_entry.py").write_text(ENTRY)
    serving = {
        "batchSize": size_here(settings).batch_size,
        "maxBatchDelay": settings.batch_delay_ms,
        "responseTimeout": response_timeout(settings),
    }
    if settings.workers:
        serving |= {"minWorkers": settings.workers, "maxWorkers": settings.workers}
    (stage / "serving.yaml").write_text(
        "".join(f"{name}: {value}\n" for name, value in serving.items())
    )


def build_archive(settings: Settings, name: str, store: Path) -> Path:
    """Write `store/name.mar`, whole or not at all."""
    require("model_archiver", "serve")
    check_name(name)
    store.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=store, prefix=".") as folder:
        stage = Path(folder).resolve()
        _stage(settings, stage)
        (stage / "tmp").mkdir()  # the archiver deletes $TMPDIR/<name>
        command = [
            sys.executable, "-c", "from model_archiver.model_packaging import generate_model_archive as run; run()",
            "--model-name", name, "--version", VERSION, "--handler", "coptic_entry.py",
            "--extra-files", "files", "--config-file", "serving.yaml", "--export-path", ".",
        ]  # fmt: skip
        environment = os.environ | {"TMPDIR": str(stage / "tmp")}
        done = subprocess.run(
            command, cwd=stage, env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise SetupError(f"torch-model-archiver failed: {done.stderr.strip()}")
        return (stage / f"{name}.mar").replace(store / f"{name}.mar")


def archived_settings(archive: Path) -> Settings:
    """The settings in an archive, once all its files are found whole."""
    try:
        with zipfile.ZipFile(archive) as files, tempfile.TemporaryDirectory() as folder:
            if damaged := files.testzip():
                raise SetupError(f"{damaged} is damaged")
            return read_settings(Path(files.extract(SETTINGS_FILE, folder)))
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, SetupError) as error:
        raise SetupError(f"{archive}: not a usable archive: {error}") from None
