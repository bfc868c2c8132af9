import logging
import time

import pytest

from coptic_serve import Settings, Translator
from coptic_serve.deploy.sizing import size, worker_settings
from coptic_serve.engine.decoding import Job, Search
from coptic_serve.engine.device import gpu_count, usable_cores
from coptic_serve.engine.tokenizer import Tokenizer
from coptic_serve.errors import BusyError, EngineError, SetupError
from coptic_serve.settings import BUNDLED_MODEL
from tests.samples import HOUSE, LIGHT, PAIRS


def test_auto_falls_back_to_the_cpu_and_says_why(caplog):
    with caplog.at_level(logging.INFO, "coptic_serve"):
        assert Translator(gpus=[gpu_count()]).device == "cpu"
    assert "on cpu in int8" in caplog.text
    assert "CTranslate2 sees" in caplog.text


def test_cuda_without_a_gpu_stops_with_the_cause():
    with pytest.raises(SetupError, match="no GPU works: .*CTranslate2 sees"):
        Translator(device="cuda", gpus=[gpu_count()])


def test_compute_types():
    by_device = Translator(
        device="cpu", compute_type={"cpu": "float32", "cuda": "float16"}, replicas=3
    )
    assert (by_device.engine.model.compute_type, by_device.engine.model.num_translators) == (
        "float32",
        3,
    )
    with pytest.raises(SetupError, match="float16 does not run on this cpu. It has: .*int8"):
        Translator(device="cpu", compute_type="float16")


def test_the_seed_repeats_samples(run):
    def sample(seed):
        flags = (
            "--do-sample",
            "--num-beams=1",
            "--temperature=3",
            "--replicas=1",
            f"--seed={seed}",
        )
        return run("translate", "-", *flags, stdin=HOUSE).stdout

    assert sample(1) == sample(1) != sample(2)


def test_a_job_that_fails_its_batch_fails_alone():
    engine = Translator(device="cpu", replicas=1, batch_tokens=10**6).engine
    good, beyond_positions = engine.submit(
        [Job(("αυω", "</s>"), Search()), Job(("αυω",) * 600, Search())]
    )
    assert good.result()[0].finished
    with pytest.raises(EngineError, match="position"):
        beyond_positions.result()


def test_jobs_past_their_deadline_are_not_started(translator):
    (late,) = translator.engine.submit(
        [Job(("ναf", "ναf", "</s>"), Search())], time.monotonic() - 1
    )
    with pytest.raises(BusyError):
        late.result()


def test_the_cache_is_bounded_and_keyed_by_dialect_and_options():
    translator = Translator(device="cpu", cache_size=4)

    def cached(text, **options):
        future = translator.submit(text, **options)
        future.result()
        return future.pendings[0].cached

    assert [cached(HOUSE), cached(HOUSE.upper())] == [False, True]
    assert not cached(HOUSE, dialect="bohairic")
    assert not cached(HOUSE, num_beams=2)
    assert not cached(HOUSE, prefix="So")
    translator.translate([coptic for coptic, _ in PAIRS[:4]])
    assert not cached(HOUSE)


def test_duplicates_are_decoded_once():
    first, second, _ = Translator(device="cpu", cache_size=0).submit([LIGHT, LIGHT, HOUSE])
    assert first.pendings[0] is second.pendings[0]


def test_pieces_that_the_model_lacks_are_spelled_out():
    tokenizer = Tokenizer(BUNDLED_MODEL, "αυω", [])
    assert tokenizer.source("αυω β") == ["α", "υ", "ω", "<unk>"]


@pytest.mark.parametrize(
    ("cores", "gpus", "expected"),
    [
        (1, 0, (2, 1, 8)),
        (2, 0, (2, 1, 8)),
        (24, 0, (12, 2, 16)),
        (64, 0, (16, 4, 32)),
        (16, 2, (4, 1, 64)),
    ],
)
def test_sizing(cores, gpus, expected):
    assert size(Settings(), cores, gpus) == expected


def test_a_worker_takes_the_gpu_that_it_is_given():
    assert worker_settings(Settings(), 3).gpus == (3,)


@pytest.mark.parametrize("quota", ["50000 100000", "max 100000"])
def test_a_containers_cpu_limit_counts(tmp_path, quota):
    unlimited = usable_cores(tmp_path)
    (tmp_path / "cpu.max").write_text(quota)
    assert usable_cores(tmp_path) == (unlimited if "max" in quota else 1)
