"""The recipe, on a tiny corpus of our own."""

import subprocess
import sys

import pytest
import torch

from coptic_serve import Translator
from coptic_serve.learning.batches import batches
from coptic_serve.learning.loop import Schedule, train
from coptic_serve.learning.objective import SMOOTHING, Objective, SmoothedCrossEntropy
from tests.samples import LIGHT, PAIRS, ROOT, pairs_table
from tests.test_documents import CONLLU
from training.align import align
from training.english import modernize
from training.stages import Stage, new_model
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


def test_the_loop_learns_from_a_teacher_and_resumes(tmp_path):
    ids = {str(n): n for n in range(1, 9)} | {"</s>": 0, "<pad>": 9}
    examples = [([n, 0], [9 - n, 0]) for n in range(1, 9)]

    def run(objective, state=None):
        model, reports = new_model(Stage("tiny", 64, 1, 1, 0.05, 0, 0), ids), []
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
