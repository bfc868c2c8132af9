import json
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress

from benchmarks.servers import COMMAND
from benchmarks.texts import sentences
from coptic_serve import Translator
from coptic_serve.settings import BUNDLED_MODEL
from tests.samples import HOUSE, LIGHT, PAIRS, TOO_LONG, pairs_table


def test_a_line_out_for_each_line_in(run, translator):
    done = run("translate", "-", stdin=f"\ufeff{HOUSE}\r\n\r\nAmen\r\n{TOO_LONG}")
    first, *rest, long = done.stdout.splitlines()
    assert (first, rest, long.count("house")) == (
        translator.translate(HOUSE).translation,
        ["", "Amen"],
        80,
    )
    assert re.match(r"81 sentences in .* Confidence: \d+ \w+.* Warnings: 1 not_coptic", done.stderr)


def test_a_pipe_is_answered_before_it_ends():
    with subprocess.Popen(
        [*COMMAND, "translate", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        for text, word in ((HOUSE, "house"), (LIGHT, "light")):
            print(text, file=process.stdin, flush=True)
            assert word in process.stdout.readline()


def test_translating_imports_nothing_heavy():
    line = [sys.executable, "-X", "importtime", *COMMAND[1:], "translate", "-"]
    imported = subprocess.run(line, input=HOUSE, capture_output=True, text=True, check=True).stderr
    assert " ctranslate2" in imported
    assert not re.search(r" (torch|transformers|pydantic|lxml|rich|ts|asyncio)\n", imported)


def test_a_deferred_module_works_when_it_is_used():
    program = """
import sys
from coptic_serve.deferral import deferred
with deferred("asyncio"):
    import asyncio as late
assert "asyncio" not in sys.modules
assert late.run(late.sleep(0, "woken")) == "woken"
with deferred("asyncio"):
    import asyncio
assert asyncio is sys.modules["asyncio"] and asyncio.Queue is late.Queue
with deferred("email"):
    from email.message import Message
assert Message is sys.modules["email"].message.Message
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_broken_file_does_not_stop_the_others(run, tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in {
        "a.xml": "<a>",
        "b.txt": LIGHT,
        "c.csv": f"coptic\n{HOUSE}",
        "d.png": "",
    }.items():
        (tmp_path / "in" / name).write_text(text)
    done = run("translate", "in", "missing.txt", "--out", "out/", "--to", "jsonl")
    assert done.returncode == 1
    assert all(
        name in done.stderr for name in ("a.xml: line 1", "missing.txt: No such file", "d.png")
    )
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "b.txt.en.jsonl",
        "c.csv.en.jsonl",
    ]
    assert "light" in json.loads((tmp_path / "out/b.txt.en.jsonl").read_text())["translation"]


def test_an_output_is_whole_or_absent_and_never_an_input(run, tmp_path):
    (tmp_path / "a.txt").write_text(LIGHT)
    (tmp_path / "link.txt").symlink_to("a.txt")
    assert "is an input" in run("translate", "a.txt", "--out", "link.txt").stderr
    done = run("translate", "-", "--out", "a.txt", stdin="peje pjoeic")
    assert (done.returncode, "font" in done.stderr) == (1, True)
    assert (tmp_path / "a.txt").read_text() == LIGHT
    assert len(list(tmp_path.iterdir())) == 2


def test_an_exit_while_the_engine_works_is_no_crash():
    script = """if True:
        import gc
        from coptic_serve import Translator
        engine = Translator(device="cpu").engine
        engine.model.translate_batch([engine.folder.probe] * 40, max_batch_size=1, asynchronous=True)
        engine.cycle = engine  # so that no destructor waits for the threads
        gc.freeze()
    """
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_an_interrupted_run_leaves_no_output(tmp_path):
    line = [*COMMAND, "translate", "-", "--out", tmp_path / "out.txt"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, text=True) as process:
        # More than a pipe holds, so the command is at work once this returns.
        print(*sentences(3000), sep="\n", file=process.stdin, flush=True)
        process.terminate()
        assert process.wait() == 130
    assert not list(tmp_path.iterdir())


def test_flags(run, tmp_path):
    (tmp_path / "a.txt").write_text("peje pjoeic naf je bwk epekyi", encoding="utf-16")
    (tmp_path / "g.tsv").write_text("ⲏⲓ\thome")
    done = run(
        "translate",
        "a.txt",
        "--encoding",
        "utf-16",
        "--font",
        "cs",
        "--glossary",
        "g.tsv",
        "--prefix",
        "So",
    )
    assert re.match("So .*home", done.stdout)
    assert "line 1" in run("translate", "-", "--overflow", "reject", stdin=TOO_LONG).stderr
    assert run("translate", "-", "--num-beams", "0").stderr.startswith("coptic-serve: num_beams")


def test_a_terminal_gets_a_progress_bar(tmp_path):
    (tmp_path / "a.txt").write_text(f"{HOUSE}\n" * 400)
    ours, theirs = pty.openpty()
    line, shown = [*COMMAND, "translate", "a.txt", "-o", "b.txt"], b""
    with (
        subprocess.Popen(line, stderr=theirs, cwd=tmp_path, env=os.environ | {"TERM": "xterm"}),
        suppress(OSError),
    ):
        os.close(theirs)
        while more := os.read(ours, 4096):
            shown += more
    assert b"Translating" in shown


def test_normalize(run):
    assert (
        run("normalize", "-", stdin="Ⲡⲟ̅ⲥ̅ ⲛⲉϥ‐\n(2/1)\nⲛⲟⲩⲧⲉ ⲁⲛ\n").stdout
        == "ⲡϭⲟⲓⲥ ⲛⲉϥⲛⲟⲩⲧⲉ\n\nⲁⲛ\n"
    )
    assert run("normalize", "-", stdin="Oumwou").returncode == 1


def test_finetune_then_evaluate(run, tmp_path):
    # A habit of translation that the bundled model cannot have.
    own = [(coptic, english.replace("The", "Yonder")) for coptic, english in PAIRS]
    (tmp_path / "pairs.tsv").write_text(pairs_table(own))
    done = run("finetune", "pairs.tsv", "--out", "mine", "--epochs", "10")
    before, after = map(
        float, re.search(r"held back: ([\d.]+)\nchrF\+\+ after: ([\d.]+)", done.stdout).groups()
    )
    assert after > before + 10
    assert (
        Translator(tmp_path / "mine").translate("ⲁⲡⲣⲣⲟ ⲃⲱⲕ ⲉⲡⲏⲓ").translation.startswith("Yonder")
    )
    assert "will not be replaced" in run("finetune", "pairs.tsv", "--out", "mine").stderr

    report = run(
        "evaluate", "pairs.tsv", "--model", "bundled", "--model", "mine", "--worst", "1"
    ).stdout
    old, new = map(float, re.findall(r"sahidic +72 +([\d.]+) ± ", report))
    assert new > old
    assert "nw:2|space:no" in report
    assert report.count("Worst:") == 2
    assert "chrF++: mine against bundled, p = 0.001" in report


def test_vmap_never_blocks_a_term_or_a_prefix(run, tmp_path):
    folder = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    (tmp_path / "pairs.tsv").write_text(pairs_table())
    assert run("vmap", "pairs.tsv", "--model", "model").returncode == 0
    mapped = Translator(folder, device="cpu")
    assert "▁light" not in (folder / "vmap.txt").read_text().partition("\n")[0].split()
    # Each of these texts has other candidates, among which the same pieces have other places.
    for coptic, english in PAIRS[::7]:
        assert english.split()[-1] in mapped.translate(coptic).translation
        assert re.match(r"Therefore,? ", mapped.translate(coptic, prefix="Therefore").translation)
        assert " the " not in mapped.translate(coptic, bad_words=["the"]).translation
    assert (
        "wilderness" in mapped.translate(PAIRS[0][0], glossary={"ⲡⲟⲗⲓⲥ": "wilderness"}).translation
    )


def test_calibrate(run, tmp_path):
    folder = shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    (tmp_path / "pairs.tsv").write_text(pairs_table())
    assert run("calibrate", "pairs.tsv", "--model", "model").returncode == 0
    levels = [
        result.confidence
        for result in Translator(folder).translate([coptic for coptic, _ in PAIRS])
    ]
    assert min(map(levels.count, ("low", "medium", "high"))) >= 0.15 * len(PAIRS)
