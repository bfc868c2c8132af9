"""The only tests that may skip, and only where there is no GPU."""

import pytest

from coptic_serve.engine.device import gpu_count
from coptic_serve.errors import SetupError
from coptic_serve.translator import Translator

pytestmark = pytest.mark.skipif(gpu_count() == 0, reason="no GPU")

TEXTS = ["ⲡⲉϫⲉ ⲡϫⲟⲉⲓⲥ ⲛⲁϥ ϫⲉ ⲃⲱⲕ ⲉⲡⲉⲕⲏⲓ", "ⲁⲛⲟⲕ ⲡⲉ ⲡⲟⲩⲟⲉⲓⲛ ⲙⲡⲕⲟⲥⲙⲟⲥ"]


def test_auto_takes_the_gpu_in_float16():
    translator = Translator()
    assert (translator.device, translator.engine.model.compute_type) == ("cuda", "float16")


@pytest.mark.parametrize("precision", ["int8", "int8_float16", "float16", "bfloat16", "float32"])
def test_each_precision_translates(precision):
    house, light = Translator(device="cuda", compute_type={"cuda": precision}).translate(TEXTS)
    assert "house" in house.translation
    assert "light of the world" in light.translation


def test_float32_agrees_with_the_cpu():
    on = {
        device: Translator(device=device, compute_type="float32", use_vmap=False).translate(TEXTS)
        for device in ("cpu", "cuda")
    }
    assert list(map(str, on["cuda"])) == list(map(str, on["cpu"]))


def test_options_work_on_the_gpu():
    translator = Translator(device="cuda", gpus=[0], replicas=2)
    assert translator.translate(TEXTS[0], prefix="Then").translation.startswith("Then")
    assert "house." not in translator.translate(TEXTS[0], bad_words=["house"]).translation
    assert translator.translate(TEXTS[0], max_new_tokens=2).truncated
    samples = translator.translate(TEXTS[0], do_sample=True, num_beams=1, num_return_sequences=3)
    assert len(samples.alternatives) == 3


def test_a_gpu_that_is_not_there():
    with pytest.raises(SetupError, match="gpus is"):
        Translator(device="cuda", gpus=[gpu_count()])
    assert Translator(gpus=[gpu_count()]).device == "cpu"
