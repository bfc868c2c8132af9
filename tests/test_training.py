"""The recipe, on a tiny corpus of our own."""

import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from coptic_serve import Translator
from coptic_serve.learning.batches import Batch, batches
from coptic_serve.learning.hardware import across_cores
from coptic_serve.learning.loop import Schedule, train
from coptic_serve.learning.objective import SMOOTHING, Objective, SmoothedCrossEntropy
from tests.samples import LIGHT, PAIRS, ROOT, pairs_table
from tests.test_documents import CONLLU
from training.align import align
from training.dropout import use_cheap_dropout
from training.english import modernize
from training.stages import Stage, loaded_model, new_model
from training.treebanks import table


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "Thou hast given unto thine own what is thine.",
            "You have given to your own what is yours.",
        ),
        ("He that cometh, and thou goest.", "He that comes, and you go."),
        ("(16:41) “Knowest thou the priest [thereof]?”", "Do you know the priest?"),
        (
            "In the midst of Nazareth, lest His harvest rest.",
            "In the midst of Nazareth, lest his harvest rest.",
        ),
    ],
)
def test_modern_english(old, new):
    assert modernize(old) == new


def test_alignment_finds_the_translation():
    sources, targets = zip(*((c.split(), e.lower().split()) for c, e in PAIRS), strict=True)
    links = align(sources, targets, [1] * len(PAIRS))
    assert [targets[0][links[0][morph].argmax()] for morph in (0, 2)] == ["man", "city."]


def test_a_treebank_becomes_a_table():
    assert (
        table("bohairic", "# text_en = Of\n" + CONLLU).splitlines()[1]
        == "bohairic\ts1\tⲁϥ ⲛⲧⲉ\tOf\tⲁϥ ⲛ̀ⲧⲉ\tⲁ|ϥ ⲛⲧⲉ"
    )


def test_the_loss_and_its_gradient_are_torchs():
    torch.manual_seed(1)
    scores, target = torch.randn(7, 11, requires_grad=True), torch.randint(11, (7,))
    ours = SmoothedCrossEntropy.apply(scores.clone(), target).mean()
    theirs = torch.nn.functional.cross_entropy(scores, target, label_smoothing=SMOOTHING)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(loss, scores) for loss in (ours, theirs)))


IDS = {str(n): n for n in range(1, 9)} | {"</s>": 0, "<pad>": 9}
TINY = Stage("tiny", 64, 1, 1, 0.05, 0, 0)
BATCH = Batch(torch.tensor([[1, 2, 0, 9], [3, 0, 9, 9]]), torch.tensor([[4, 5, 0], [6, 7, 0]]))


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_the_loss_sees_neither_padding_nor_later_words(attention):
    model = new_model(TINY, IDS).eval()
    model.set_attn_implementation(attention)
    scores = model(BATCH.source, BATCH.source != 9, labels=BATCH.target).logits.flatten(0, 1)
    theirs = torch.nn.functional.cross_entropy(
        scores, BATCH.target.flatten(), label_smoothing=SMOOTHING
    )
    torch.testing.assert_close(Objective()(model, BATCH), theirs)


def test_the_cores_share_a_batch_with_no_row_lost():
    seen = []

    def step(part):
        seen.extend(zip(part.source.tolist(), part.target.tolist(), strict=True))
        return torch.tensor(2.0)

    assert across_cores(step)(BATCH) == 2
    assert sorted(seen) == [([1, 2, 0, 9], [4, 5, 0]), ([3, 0, 9, 9], [6, 7, 0])]


def test_cheap_dropout_acts_only_in_training():
    model = new_model(TINY, IDS).eval()
    plain = Objective()(model, BATCH)
    use_cheap_dropout(model, 0.5)
    assert Objective()(model, BATCH) == plain
    assert Objective()(model.train(), BATCH) != plain


def test_a_deepened_checkpoint_starts_where_it_was(tmp_path):
    model = new_model(TINY, IDS).eval()
    model.save_pretrained(tmp_path)
    deeper = loaded_model(replace(TINY, encoder_layers=3), tmp_path)
    assert len(deeper.model.encoder.layers) == 3
    torch.testing.assert_close(Objective()(deeper, BATCH), Objective()(model, BATCH))


def test_the_loop_learns_from_a_teacher_and_resumes(tmp_path):
    examples = [([n, 0], [9 - n, 0]) for n in range(1, 9)]

    def run(objective, state=None):
        model, reports = new_model(TINY, IDS), []
        schedule = Schedule(600, steps=40, rate=0.01, warm_up_steps=2)
        train(
            model,
            lambda _: list(batches(examples, 500, 9)) * 40,
            schedule,
            objective,
            reports.append,
            state,
        )
        return model, reports

    teacher, reports = run(Objective(consistency=1.0), tmp_path / "state.pt")
    assert reports[-1].loss < reports[0].loss / 2
    resumed, reports = run(Objective(), tmp_path / "state.pt")
    assert (reports, resumed.lm_head.weight.equal(teacher.lm_head.weight)) == ([], True)
    _, reports = run(Objective(teacher))
    assert reports[-1].loss < reports[0].loss / 2


def run_recipe(corpus, *flags):
    (corpus / "train").mkdir()
    (corpus / "train" / "own.tsv").write_text(pairs_table())
    line = [sys.executable, "-m", "training.recipe", corpus, "--out", corpus / "run", *flags]
    done = subprocess.run([*line, "--minutes", "0.02"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Translator(corpus / "run" / "model")


def test_the_recipe_goes_from_a_corpus_to_a_model(tmp_path):
    translator = run_recipe(tmp_path)
    assert translator.folder.manifest.tags == {"sahidic": "з", "bohairic": "б"}
    assert translator.translate(PAIRS[0][0], max_new_tokens=2).translation


def test_the_recipe_goes_on_from_a_checkpoint(tmp_path):
    translator = run_recipe(tmp_path, "--start-from", "training/checkpoint")
    assert "light" in translator.translate(LIGHT).translation  # a word that the corpus lacks
