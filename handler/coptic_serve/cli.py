"""The `coptic-serve` command.

It uses argparse and imports late, because start-up is most of the time that one line takes.
"""

import argparse
import atexit
import gc
import logging
import os
import signal
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NoReturn, get_args, get_origin

from coptic_serve import __version__
from coptic_serve.deferral import deferred
from coptic_serve.documents.files import FORMATS
from coptic_serve.documents.units import Reading
from coptic_serve.documents.writers import WRITERS
from coptic_serve.errors import CopticServeError, SetupError
from coptic_serve.extras import require
from coptic_serve.options import ComputeType, Options, Settings, updated
from coptic_serve.settings import read_settings

if TYPE_CHECKING:
    from coptic_serve.translator import Translator

Arguments = argparse.Namespace
ENGINE_FLAGS = (
    "model",
    "device",
    "compute_type",
    "replicas",
    "threads",
    "seed",
    "batch_tokens",
    "use_vmap",
    "cache_size",
)
SERVER_FLAGS = (*ENGINE_FLAGS, "workers", "batch_size")
_NOT_FLAGS = ("glossary", "early_stopping", "num_beam_groups", "diversity_penalty")
OPTION_FLAGS = tuple(field.name for field in fields(Options) if field.name not in _NOT_FLAGS)


def _add_flags(
    parser: argparse.ArgumentParser, title: str, record: type, names: Iterable[str]
) -> None:
    """A flag for each named field of `Options` or `Settings`, which is absent unless given."""
    group = parser.add_argument_group(title)
    for field in (field for field in fields(record) if field.name in names):
        kind: Any = ComputeType if field.name == "compute_type" else field.type
        how: dict[str, Any] = {
            "type": (get_args(kind) or [kind])[0],
            "metavar": field.name.split("_")[-1].upper(),
        }
        if get_origin(kind) is Literal:
            how = {"choices": get_args(kind)}
        elif kind is bool:
            how = {"action": argparse.BooleanOptionalAction}
        elif get_origin(kind) is tuple:
            how["action"] = "append"
        flag = "--" + field.name.replace("_", "-")
        group.add_argument(
            flag, default=argparse.SUPPRESS, help=field.metadata["description"], **how
        )
    if record is Settings:
        group.add_argument(
            "--config", type=Path, metavar="FILE", help="A setup_config.json to use."
        )


def _given(arguments: Arguments, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names if hasattr(arguments, name)}


def _settings(arguments: Arguments) -> Settings:
    return updated(read_settings(arguments.config), _given(arguments, SERVER_FLAGS), SetupError)


def _translator(arguments: Arguments, model: str | None = None) -> "Translator":
    from coptic_serve.translator import Translator

    return Translator(model, settings=_settings(arguments))


def _options(arguments: Arguments) -> dict[str, Any]:
    options = _given(arguments, OPTION_FLAGS)
    if arguments.glossary:
        from coptic_serve.documents.pairs import read_glossary

        options["glossary"] = read_glossary(arguments.glossary)
    return options


def _translate(arguments: Arguments) -> int:
    with deferred("asyncio"):  # a third of CTranslate2's import, for streaming that we do not do
        from coptic_serve.commands.translate import translate

    translator = _translator(arguments)
    reading = Reading(
        arguments.format, arguments.encoding, arguments.column, translator.settings.limits
    )
    return translate(
        translator, arguments.files, arguments.out, arguments.to, reading, _options(arguments)
    )


def _normalize(arguments: Arguments) -> int:
    from coptic_serve.commands.translate import print_normal_form

    reading = Reading(arguments.format, arguments.encoding, arguments.column)
    return print_normal_form(arguments.files, reading, Options(**_given(arguments, ["font"])))


def _serve(arguments: Arguments) -> int:
    require("ts", "serve")
    from coptic_serve.deploy.server import serve

    if arguments.archive and (arguments.config or _given(arguments, SERVER_FLAGS)):
        raise SetupError(
            "An archive holds its own model and settings, so --archive takes no others."
        )
    return serve(
        arguments.archive or _settings(arguments), arguments.name, arguments.host, arguments.port
    )


def _archive(arguments: Arguments) -> int:
    from coptic_serve.deploy.archive import build_archive

    print(build_archive(_settings(arguments), arguments.name, arguments.out))
    return 0


def _convert(arguments: Arguments) -> int:
    from coptic_serve.deploy.convert import convert
    from coptic_serve.deploy.locate import download

    convert(download(arguments.checkpoint), arguments.out, arguments.quantization)
    return 0


def _evaluate(arguments: Arguments) -> int:
    from coptic_serve.commands.evaluate import evaluate

    models = arguments.models or [None]
    translators = {
        model or "bundled": _translator(arguments, None if model == "bundled" else model)
        for model in models
    }
    evaluate(translators, arguments.pairs, arguments.encoding, arguments.worst, _options(arguments))
    return 0


def _finetune(arguments: Arguments) -> int:
    for module in ("torch", "transformers"):
        require(module, "train")
    from coptic_serve.commands.finetune import finetune

    finetune(
        arguments.pairs,
        arguments.encoding,
        arguments.model,
        arguments.out,
        arguments.epochs,
        arguments.minutes,
        arguments.seed,
    )
    return 0


def _calibrate(arguments: Arguments) -> int:
    from coptic_serve.commands.tune import calibrate_folder

    calibrate_folder(arguments.model, arguments.pairs, arguments.encoding)
    return 0


def _vmap(arguments: Arguments) -> int:
    from coptic_serve.commands.tune import map_vocabulary

    map_vocabulary(arguments.model, arguments.pairs, arguments.encoding)
    return 0


def _positive(text: str) -> float:
    if not 0 < float(text) < 1e6:
        raise argparse.ArgumentTypeError("must be above 0")
    return float(text)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("coptic-serve", description="Translate Coptic to English.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(run=run)
        added.add_argument(
            "-v", "--verbose", action="store_true", help="Say which device is used, and why."
        )
        return added

    translate = command("translate", _translate, "Translate files, folders or standard input.")
    normalize = command("normalize", _normalize, "Print the normal form that the model reads.")
    serve = command("serve", _serve, "Start TorchServe, with the API and the web page.")
    archive = command("archive", _archive, "Build a TorchServe model archive.")
    evaluate = command(
        "evaluate", _evaluate, "Score one model, or compare two, on translation pairs."
    )
    finetune = command("finetune", _finetune, "Adapt a model to your own translation pairs.")
    convert = command("convert", _convert, "Convert a transformers checkpoint to a model folder.")
    calibrate = command(
        "calibrate", _calibrate, "Fit a model's confidence to pairs that it has not seen."
    )
    vmap = command("vmap", _vmap, "Build a model's vocabulary map from pairs.")

    for sub in (translate, normalize):
        sub.add_argument(
            "files",
            nargs="+",
            type=Path,
            metavar="FILE",
            help="A file, a folder, or - for standard input.",
        )
        sub.add_argument(
            "--from", dest="format", choices=FORMATS, help="The format, if not as its name says."
        )
        sub.add_argument("--column", default="coptic", help="The column of a CSV or TSV file.")
    for sub in (evaluate, finetune):
        sub.add_argument(
            "pairs",
            type=Path,
            metavar="PAIRS.tsv",
            help="Columns coptic, english and perhaps dialect.",
        )
    for sub in (calibrate, vmap):
        sub.add_argument("pairs", type=Path, nargs="+", metavar="PAIRS.tsv")
        sub.add_argument(
            "--model", type=Path, required=True, metavar="DIR", help="The model folder to write to."
        )
    for sub in (translate, normalize, evaluate, finetune, calibrate, vmap):
        sub.add_argument(
            "--encoding", default="utf-8-sig", help="The input's encoding, if not UTF-8."
        )
    for sub in (translate, evaluate):
        sub.add_argument(
            "--glossary", type=Path, metavar="TSV", help="Coptic words, and the English to use."
        )
        _add_flags(sub, "options", Options, OPTION_FLAGS)
    for sub in (serve, archive):
        sub.add_argument("--name", default="coptic", help="The model's name in the URL.")
        _add_flags(sub, "settings", Settings, SERVER_FLAGS)
    for sub in (finetune, convert):
        sub.add_argument(
            "--out", type=Path, required=True, metavar="DIR", help="A new folder for the model."
        )

    translate.add_argument(
        "--to",
        choices=list(WRITERS),
        help="The output's format. By default, as --out's name says, or text.",
    )
    translate.add_argument(
        "-o", "--out", "--output", help="A file, or a folder ending in / for one file each."
    )
    _add_flags(translate, "settings", Settings, ENGINE_FLAGS)
    _add_flags(normalize, "options", Options, ["font"])
    serve.add_argument("--port", type=int, default=8080, help="The next four ports are used too.")
    serve.add_argument("--host", default="127.0.0.1", help="The address for translation requests.")
    serve.add_argument(
        "--archive", type=Path, metavar="MAR", help="Serve this archive instead of building one."
    )
    archive.add_argument("--out", type=Path, default=Path("model_store"), metavar="DIR")
    evaluate.add_argument(
        "--model", dest="models", action="append", help="Twice to compare; 'bundled' names ours."
    )
    evaluate.add_argument(
        "--worst", type=int, default=5, help="How many of the worst sentences to show."
    )
    _add_flags(evaluate, "settings", Settings, ENGINE_FLAGS[1:])
    finetune.add_argument(
        "--model", help="A transformers checkpoint or Hugging Face id. By default, ours."
    )
    finetune.add_argument("--epochs", type=_positive, default=6)
    finetune.add_argument(
        "--minutes", type=_positive, default=60, help="Finish by then, even with fewer epochs."
    )
    finetune.add_argument("--seed", type=int, default=1)
    convert.add_argument("checkpoint", help="A transformers folder or a Hugging Face id.")
    convert.add_argument("--quantization", choices=get_args(ComputeType)[1:], default="int8")
    return parser


def _abandon(status: int) -> NoReturn:
    """Exit now. CTranslate2 cannot cancel its queue, and a normal exit would wait for all of it."""
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    # Collecting garbage among the imports, and again at exit, is a tenth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    arguments = build_parser().parse_args(argv)
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("coptic_serve").setLevel(
        logging.INFO if arguments.verbose else logging.WARNING
    )
    # So that a partial output is removed, as on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(arguments.run(arguments))
    except CopticServeError as error:
        print(f"coptic-serve: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        _abandon(130)
    except BrokenPipeError:  # as after `| head`
        _abandon(141)
