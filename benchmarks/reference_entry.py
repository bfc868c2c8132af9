"""The reference's steps as a TorchServe handler."""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers
from ts.torch_handler.base_handler import BaseHandler

from benchmarks import reference


class Handler(BaseHandler):  # type: ignore[misc]
    def initialize(self, context: Any) -> None:
        setup = json.loads(
            Path(context.system_properties["model_dir"], "reference.json").read_bytes()
        )
        logging.getLogger().setLevel(logging.WARNING)  # as quiet as ours
        warnings.simplefilter("ignore")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(setup["threads"])
        self.reference = reference.Reference(Path(setup["checkpoint"]), "з", setup["generation"])

    def preprocess(self, data: list[dict[str, Any]]) -> list[str]:
        bodies = [request.get("data") or request["body"] for request in data]
        return [body if isinstance(body, str) else body.decode() for body in bodies]

    def inference(self, data: list[str], *_: Any, **__: Any) -> list[dict[str, Any]]:
        return self.reference.translate(data)

    def postprocess(self, data: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return data
