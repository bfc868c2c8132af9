"""The wheel, outside the checkout; and the names and formats that a release promises."""

import inspect
import json
import shutil
import site
import subprocess
import sys
import venv
from dataclasses import fields
from pathlib import Path

import pytest

import coptic_serve
from benchmarks.servers import serving
from coptic_serve.cli import build_parser
from coptic_serve.results import WARNINGS
from coptic_serve.settings import BUNDLED_MODEL, read_settings
from tests.samples import HOUSE, ROOT

FORMAT_1 = Path(__file__).with_name("format_1")
EXTRAS_ONLY = ("torch", "ts", "transformers", "model_archiver", "huggingface_hub", "psutil")


def test_the_wheel_translates_and_serves(tmp_path):
    def run(*line):
        return subprocess.run(line, input=HOUSE, capture_output=True, text=True, cwd=tmp_path)

    assert (
        run(
            sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT
        ).returncode
        == 0
    )
    venv.create(tmp_path / "env")
    install = (
        "--python",
        tmp_path / "env/bin/python",
        "install",
        "--no-deps",
        "--no-index",
        *tmp_path.glob("*.whl"),
    )
    assert run(sys.executable, "-m", "pip", *install).returncode == 0
    # Its dependencies are linked in from this environment, at first without those of the extras.
    packages, program = (
        next(tmp_path.glob("env/lib/*/site-packages")),
        tmp_path / "env/bin/coptic-serve",
    )
    shared = [
        p
        for p in Path(site.getsitepackages()[0]).iterdir()
        if p.suffix != ".pth" and "coptic" not in p.name
    ]
    for path in (
        path
        for path in shared
        if path.name not in EXTRAS_ONLY and not (packages / path.name).exists()
    ):
        (packages / path.name).symlink_to(path)

    assert "your house" in run(program, "translate", "-").stdout
    assert "'serve' extra" in run(program, "serve").stderr
    assert "'train' extra" in run(program, "finetune", "a.tsv", "--out", "b").stderr
    assert (packages / "coptic_serve/shipped/training/checkpoint/model.safetensors").exists()
    for path in (path for path in shared if path.name in EXTRAS_ONLY):
        (packages / path.name).symlink_to(path)
    with serving("--workers", "1", command=[program], cwd=tmp_path) as server:
        assert "your house" in server.send(HOUSE).json["translation"]
        assert b"<textarea" in server.send(headers={"Accept": "text/html"}).body


def current_names():
    commands = build_parser()._subparsers._group_actions[0].choices
    records = (
        coptic_serve.Options,
        coptic_serve.Settings,
        coptic_serve.Translation,
        coptic_serve.Segment,
    )
    functions = ("normalize", "transliterate", "read_document", "translate_file", "Translator")
    return (
        {"exports": coptic_serve.__all__, "warnings": list(WARNINGS)}
        | {
            "methods": [
                name
                for name in ("translate", "submit", "device")
                if hasattr(coptic_serve.Translator, name)
            ]
        }
        | {record.__name__: [field.name for field in fields(record)] for record in records}
        | {
            name: list(inspect.signature(getattr(coptic_serve, name)).parameters)
            for name in functions
        }
        | {
            f"coptic-serve {name}": list(parser._option_string_actions)
            for name, parser in commands.items()
        }
    )


@pytest.mark.parametrize(
    ("group", "promised"), json.loads((FORMAT_1 / "public_names.json").read_text()).items()
)
def test_no_public_name_disappears(group, promised):
    assert set(promised.split()) <= set(current_names()[group])


def test_settings_and_a_model_folder_of_format_1_open(tmp_path):
    settings = read_settings(FORMAT_1 / "setup_config.json")
    folder = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    shutil.copy(FORMAT_1 / "coptic_model.json", folder)
    translator = coptic_serve.Translator(folder, settings=settings)
    result = translator.translate(HOUSE)
    assert (settings.limits.max_texts, translator.folder.manifest.max_tokens) == (7, 256)
    assert (len(result.alternatives), result.confidence) == (2, "medium")
