"""Model folders, and conversion from transformers."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from ctranslate2.specs.common_spec import LinearSpec

from benchmarks.marian import save_random_marian
from benchmarks.reference import Reference
from coptic_serve import Settings, Translator, transliterate
from coptic_serve.deploy.archive import build_archive
from coptic_serve.deploy.convert import convert, load_checkpoint
from coptic_serve.deploy.locate import locate_model
from coptic_serve.deploy.quantize import quantize
from coptic_serve.engine.manifest import Manifest
from coptic_serve.errors import SetupError
from coptic_serve.settings import BUNDLED_MODEL, shipped
from tests.samples import HOUSE, LIGHT, PAIRS, codes

CHECKPOINT = shipped("training/checkpoint")
TEXTS = [HOUSE, LIGHT, *(coptic for coptic, _ in PAIRS[::4])]


@pytest.fixture
def marian(tmp_path):
    return save_random_marian(tmp_path / "marian", width=32, layers=2, spread=0.5)


@pytest.mark.parametrize("name", ["marian", "bundled"])
def test_float32_gives_the_tokens_that_transformers_does(name, marian):
    checkpoint = marian if name == "marian" else CHECKPOINT
    model, tokenizer = load_checkpoint(checkpoint)
    translator = Translator(checkpoint, device="cpu", compute_type="float32")
    planner = translator.planner({"dialect": "sahidic"})
    for text in TEXTS:
        inputs = tokenizer("з " + transliterate(text), return_tensors="pt")
        source = planner.plan(text).sentences[0].job.source
        assert list(source) == tokenizer.convert_ids_to_tokens(inputs["input_ids"][0])
        expected = model.generate(
            **inputs, max_new_tokens=12, num_beams=1, forced_eos_token_id=None
        )[0, 1:]
        found = translator.engine.model.translate_batch(
            [source], beam_size=1, max_decoding_length=12, return_end_token=True
        )
        assert found[0].hypotheses[0] == tokenizer.convert_ids_to_tokens(expected)


def test_int8_weights_leave_room_for_sums_of_products():
    layer = LinearSpec()
    layer.weight = np.array([[0.5, -2.0, 1.0], [0.0, 0.0, 0.0]], np.float32)
    quantize(layer)
    assert layer.weight.tolist() == [[24, -96, 48], [0, 0, 0]]
    assert (layer.weight / layer.weight_scale[:, None]).tolist() == [[0.5, -2, 1], [0, 0, 0]]


def test_the_bundled_int8_model_scores_as_its_checkpoint_does():
    """With weights of the full range, this fails on a processor without VNNI."""
    ours, exact = Translator(device="cpu"), Translator(CHECKPOINT, compute_type="float32")
    sources = [ours.planner({}).as_one_source(coptic) for coptic, _ in PAIRS]
    targets = [ours.folder.tokenizer.target(english) for _, english in PAIRS]
    found, expected = (
        np.concatenate([r.log_probs for r in t.engine.model.score_batch(sources, targets)])
        for t in (ours, exact)
    )
    assert np.abs(found - expected).mean() < 0.025


def test_the_bundled_decoder_scores_no_coptic_piece():
    folder = Translator(device="cpu").folder
    assert "▁light" in folder.target_pieces
    assert not set(folder.tokenizer.source(transliterate(LIGHT))) & set(folder.target_pieces)


def test_a_published_layout_gets_its_tags_and_no_confidence(marian):
    translator = Translator(marian, device="cpu")
    assert translator.folder.manifest.tags == {"sahidic": "з", "bohairic": "б"}
    result = translator.translate(HOUSE, max_new_tokens=30, glossary={"ⲏⲓ": "hermitage"})
    assert result.confidence is None
    # A random model writes pieces of both languages, and follows no hint.
    assert result.translation.isascii()
    assert {"unreadable_output", "glossary_unused"} <= set(codes(result))


def test_a_checkpoint_is_converted_once(marian):
    stamp = (locate_model(str(marian)) / "model.bin").stat().st_mtime_ns
    assert (locate_model(str(marian)) / "model.bin").stat().st_mtime_ns == stamp


def test_a_hub_id(marian, tmp_path, monkeypatch):
    """From the hub's own cache, since tests do not use the network."""
    repository, commit = tmp_path / "hub" / "models--someone--coptic", "a" * 40
    shutil.copytree(marian, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert Translator("someone/coptic", device="cpu").translate(HOUSE, max_new_tokens=3).truncated
    with pytest.raises(SetupError, match="someone/else: no such folder"):
        Translator("someone/else")


def test_a_checkpoint_that_conversion_would_spoil_is_refused(marian, tmp_path):
    model = transformers.MarianMTModel.from_pretrained(marian)
    with torch.no_grad():
        model.model.shared.weight[-1] = 0.3
    model.save_pretrained(marian)
    with pytest.raises(SetupError, match="spoil.*<pad> embedding"):
        convert(marian, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_checkpoints_own_code_is_never_run(marian, tmp_path):
    (marian / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((marian / "config.json").read_text())
    hooks = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    (marian / "config.json").write_text(
        json.dumps(config | {"model_type": "own", "auto_map": hooks})
    )
    with pytest.raises(SetupError, match="custom code"):
        Translator(marian)
    assert not (tmp_path / "ran").exists()


def test_the_bundled_model_is_the_checkpoints_conversion(tmp_path):
    convert(CHECKPOINT, tmp_path / "again")
    assert (tmp_path / "again" / "model.bin").read_bytes() == (
        BUNDLED_MODEL / "model.bin"
    ).read_bytes()
    assert load_checkpoint(CHECKPOINT)[0].num_parameters() <= 12_000_000


def test_the_reference_handlers_steps_can_serve_the_checkpoint():
    short, long = Reference(CHECKPOINT, "з", {}).translate([HOUSE, HOUSE * 80])
    assert "your house" in short["translation"]
    assert long["code"] == 422


def test_a_ctranslate2_folder_needs_no_manifest(tmp_path):
    folder = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    (folder / "coptic_model.json").unlink()
    assert "your house" in Translator(folder).translate(HOUSE).translation


@pytest.mark.parametrize(
    "name",
    ["model.bin", "source.spm", "target_vocabulary.json", "config.json", "coptic_model.json"],
)
def test_a_damaged_file_is_named(tmp_path, name):
    folder = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(SetupError, match=name):
        Translator(folder)


def test_a_tokenizer_without_a_checksum_is_still_checked_at_the_start(tmp_path):
    folder = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    Manifest().write(folder)
    (folder / "target.spm").write_text("damaged")
    with pytest.raises(SetupError, match=r"target\.spm"):
        Translator(folder)
    with pytest.raises(SetupError, match=r"target\.spm"):
        build_archive(Settings(model=str(folder)), "coptic", tmp_path / "store")
