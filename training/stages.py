"""The recipe's models, and how each is trained."""

import multiprocessing
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from transformers import PegasusConfig, PegasusForConditionalGeneration

from coptic_serve.deploy.convert import NEVER
from coptic_serve.learning.batches import Batch, Example, batches
from coptic_serve.learning.loop import Progress, Schedule, train
from coptic_serve.learning.objective import Objective
from training.augment import Augmenter, Chances
from training.dropout import use_cheap_dropout
from training.sentence import Prepared
from training.vocabulary import Encoder

MAX_TOKENS = 512
LONGEST_EXAMPLE = 256
# Users bring sermons, sayings and letters more than scripture, so the run ends on more of those.
LITERARY_FROM, LITERARY_BOOST = 0.8, 2.5


@dataclass(frozen=True)
class Stage:
    name: str
    width: int
    encoder_layers: int
    decoder_layers: int
    dropout: float
    rate: float
    weight_decay: float
    consistency: float = 0.0
    word_dropout: float = 0.07
    chances: Chances = Chances()


TEACHER = Stage("teacher", 512, 6, 4, dropout=0.25, rate=0.002, weight_decay=0.1, consistency=1.0)
STUDENT = Stage("student", 256, 8, 3, dropout=0.1, rate=0.003, weight_decay=0.05)
# A CPU's run has few epochs and learns little by heart, so more noise would only slow it down.
LIGHT = Chances(joined=0.01, swapped=0.33, misspelt=0.12, resampled=0.25, hinted=0.16)
SMALL = Stage(
    "small", 192, 6, 2, dropout=0.08, rate=0.002, weight_decay=0.05, word_dropout=0.0, chances=LIGHT
)


def new_model(stage: Stage, ids: dict[str, int]) -> Any:
    """Pegasus's class is a plain pre-norm Transformer that CTranslate2 can convert."""
    pad, heads = ids["<pad>"], stage.width // 64
    config = PegasusConfig(
        vocab_size=len(ids), d_model=stage.width, max_position_embeddings=MAX_TOKENS,
        encoder_layers=stage.encoder_layers, decoder_layers=stage.decoder_layers,
        encoder_attention_heads=heads, decoder_attention_heads=heads,
        encoder_ffn_dim=4 * stage.width, decoder_ffn_dim=4 * stage.width,
        activation_function="relu", scale_embedding=True, init_std=0.6 / stage.width**0.5,
        dropout=stage.dropout, activation_dropout=0.0, attention_dropout=0.0,
        pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=ids["</s>"],
        forced_eos_token_id=None, normalize_before=True, normalize_embedding=False,
    )  # fmt: skip
    return PegasusForConditionalGeneration(config)


def loaded_model(stage: Stage, checkpoint: Path) -> Any:
    """The checkpoint, deepened if the stage has more encoder layers. New ones start as no-ops."""
    depth = PegasusConfig.from_pretrained(checkpoint).encoder_layers
    model: Any = PegasusForConditionalGeneration.from_pretrained(
        checkpoint,
        dtype=torch.float32,
        dropout=stage.dropout,
        encoder_layers=max(depth, stage.encoder_layers),
    )
    for layer in model.model.encoder.layers[depth:]:
        torch.nn.init.zeros_(layer.self_attn.out_proj.weight)
        torch.nn.init.zeros_(layer.fc2.weight)
    return model


class _Batches(torch.utils.data.IterableDataset[Batch]):
    def __init__(
        self, prepared: Prepared, chances: Chances, vocabulary: Path, tokens: int, seed: int
    ) -> None:
        self.chances = chances
        self.prepared, self.vocabulary, self.tokens, self.seed = prepared, vocabulary, tokens, seed
        self.done = multiprocessing.RawValue("d", 0.0)

    def _examples(self, encode: Encoder, seed: int) -> Iterator[Example]:
        augmenter = Augmenter(self.prepared, self.chances, seed)
        while True:
            boost = LITERARY_BOOST if self.done.value > LITERARY_FROM else 1.0
            for example in map(encode, islice(augmenter.stream(boost), 10_000)):
                if max(map(len, example)) <= LONGEST_EXAMPLE:
                    yield example

    def __iter__(self) -> Iterator[Batch]:
        worker = torch.utils.data.get_worker_info()
        seed = (self.seed * 1000 + (worker.id if worker else 0)) % 2**32
        encode = Encoder(self.vocabulary, seed, self.chances.resampled)
        return batches(self._examples(encode, seed), self.tokens, encode.ids["<pad>"])


def run_stage(
    stage: Stage,
    prepared: Prepared,
    work: Path,
    seconds: float,
    seed: int,
    teacher: Any = None,
    start: Path | None = None,
) -> Any:
    """Train a new model, or the checkpoint `start`, going on from `work` if it was begun there."""
    torch.manual_seed(seed)
    on_gpu = torch.cuda.is_available()
    encoder = Encoder(work / "vocabulary")
    model = loaded_model(stage, start) if start else new_model(stage, encoder.ids)
    if not on_gpu:
        use_cheap_dropout(model, stage.dropout)
    model.final_logits_bias[0, encoder.english_pieces :] = NEVER
    objective = Objective(teacher, stage.consistency, stage.word_dropout, encoder.english_pieces)
    data = _Batches(prepared, stage.chances, work / "vocabulary", 16_000 if on_gpu else 7_000, seed)

    def stream(progress: Progress) -> Iterator[Batch]:
        data.seed += progress.steps
        workers = max(1, min(14, (os.cpu_count() or 1) - 2)) if on_gpu else 0
        return iter(torch.utils.data.DataLoader(
            data, batch_size=None, num_workers=workers, pin_memory=on_gpu,
            prefetch_factor=12 if workers else None,
            multiprocessing_context="fork" if workers else None,
        ))  # fmt: skip

    def report(progress: Progress) -> None:
        data.done.value = progress.done
        print(
            f"{stage.name} {progress.done:4.0%}  {progress.seconds:.0f} s  step {progress.steps}  "
            f"{progress.sentences} sentences  loss {progress.loss:.3f}",
            flush=True,
        )

    schedule = Schedule(
        seconds,
        rate=stage.rate,
        weight_decay=stage.weight_decay,
        report_every=500 if on_gpu else 50,
        replay=on_gpu,
        split=not on_gpu,
    )
    train(model, stream, schedule, objective, report, work / f"{stage.name}.pt")
    return model
