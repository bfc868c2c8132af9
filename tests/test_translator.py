"""The library, on the bundled model."""

import difflib
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from coptic_serve import MaxTokenLengthError, Translator
from coptic_serve.assembly import assemble_lines
from coptic_serve.engine.decoding import Hypothesis
from coptic_serve.errors import InputError, NoCopticError, OptionError
from coptic_serve.learning.calibration import shuffled
from coptic_serve.text.glossary import Term, mark_terms
from tests.samples import BOHAIRIC, HOUSE, LIGHT, PAIRS, TOO_LONG, codes


def english(translator, text, **options):
    return translator.translate(text, **options).translation


def test_the_example(translator):
    result = translator.translate(HOUSE)
    assert re.search(r"Lord said to him, Go .*your house", result.translation)
    assert (result.dialect, result.truncated, result.warnings) == ("sahidic", False, [])


def test_lists_come_back_in_order():
    exact = Translator(device="cpu", compute_type="float32", cache_size=0, use_vmap=False)
    texts = [HOUSE, LIGHT, BOHAIRIC, *(coptic for coptic, _ in PAIRS[::5]), HOUSE]
    assert list(map(str, exact.translate(texts))) == [english(exact, text) for text in texts]


def test_futures_keep_their_own_errors(translator):
    good, long, empty = translator.submit([LIGHT, TOO_LONG, " "])
    assert "light" in good.result().translation
    assert good.done()
    with pytest.raises(MaxTokenLengthError) as error:
        long.result()
    assert error.value.details["tokens"] > error.value.details["limit"] == 512
    with pytest.raises(InputError, match="empty"):
        empty.result()


def test_threads_share_a_translator(translator):
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda n: english(translator, f"{n} {LIGHT}"), range(40)))
    assert found == [f"{n} {english(translator, LIGHT)}" for n in range(40)]


@pytest.mark.parametrize(
    "text",
    [TOO_LONG, "ⲡⲣⲱⲙⲉ ⲁϥⲉⲓ " * 300, "ⲡⲣⲱⲙⲉⲁϥⲉⲓ" * 300],
    ids=["sentences", "words", "letters"],
)
def test_split_loses_no_letter(translator, text):
    result = translator.translate(text, overflow="split", num_beams=1)
    assert re.sub(r"\W", "", "".join(s.normal for s in result.segments)) == re.sub(r"\W", "", text)
    assert all(segment.translation for segment in result.segments)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (HOUSE.upper(), {}),
        ("ⲡⲉϫⲉ ⲡϫ̅ⲥ̅ ⲛⲁϥ ϫⲉ ⲃⲱ[ⲕ] ⲉⲡⲉⲕⲏⲓ̈", {}),
        ("ⲡⲉϫⲉⲡϫⲟⲉⲓⲥ ⲛⲁ ϥ ϫⲉⲃⲱⲕ ⲉ ⲡⲉⲕ ⲏⲓ", {}),
        ("peje pjoeic naf je bwk epekyi", {"font": "cs"}),
        ("πεjε πjοεισ ναf jε βωκ επεκηι", {"font": "greek"}),
        ("πεϫε πϫοεις ναϥ ϫε βωκ επεκηι", {}),
        ("ⲡⲉϫⲉ ⲡϫⲟ-\nⲉⲓⲥ ⲛⲁϥ ϫⲉ\nⲃⲱⲕ ⲉⲡⲉⲕⲏⲓ", {"join_lines": True}),
    ],
)
def test_every_form_gives_the_same_english(translator, text, options):
    assert english(translator, text, **options) == english(translator, HOUSE)


@pytest.mark.parametrize(
    "layout",
    [
        "12. {}",
        "ⲓ̅Ⲋ. {}",
        "+ {} ⁛",
        "{} 😀",
        "Priest: {}",
        "\n{}\r\n\r\n  Amen...\nآمين\nΚύριε ἐλέησον\n",
        "{} (sic)",
        "[3] {}",
        "<b> {} </b>",
    ],
)
def test_what_is_not_coptic_stays_in_place(translator, layout):
    assert english(translator, layout.format(LIGHT + ".")) == layout.format(
        english(translator, LIGHT)
    )


def test_a_note_inside_a_sentence_follows_it(translator):
    assert (
        english(translator, LIGHT.replace(" ", " (sic) ", 1))
        == english(translator, LIGHT) + " (sic)"
    )


def test_a_broken_word_moves_to_its_first_line(translator):
    result = translator.translate(f"{LIGHT[:-3]}‐\n(2/1)\n{LIGHT[-3:]} {HOUSE}")
    assert result.translation.split("\n") == [
        english(translator, LIGHT),
        "(2/1)",
        english(translator, HOUSE),
    ]


def test_a_gap_stays_visible(translator):
    result = translator.translate(f"{LIGHT} [.....] {HOUSE}")
    assert re.search(r"world \[…\] .*house", result.translation)
    assert result.confidence != "high"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("ⲁϥⲉⲓ [...] ⲉⲡⲏⲓ", "gap"),
        ("ⲁϥⲉⲓ ⲉⲡⲏⲳⲓ", "unknown_letter"),
        ("ⲁϥⲉⲓ ⲉⲡqⲏⲓ", "unknown_letter"),
        ((HOUSE + LIGHT).replace(" ", ""), "no_word_spaces"),
        ("ⲁϥⲉⲓ ⳉⲛ ⲡⲏⲓ", "other_dialect"),
        ("Ⲕⲩⲣⲓⲉ ⲉ̀ⲗⲉⲏ̀ⲥⲟⲛ", "greek_language"),
        ("ϩⲱⲱ⸗", "headword"),
        ("ⲡⲓⲓ̅ⲃ̅ ⲛ̀ⲁⲡⲟⲥⲧⲟⲗⲟⲥ", "numeral"),
        ("ⲁϥⲉⲓ ⟦ⲁⲛ⟧ ⲉⲡⲏⲓ", "deleted_text"),
        ("ⲁϥⲉⲓ λόγος", "not_coptic"),
        ("ⲁϥⲉⲓ ⲉⲡ-\nⲏⲓ", "printed_lines"),
    ],
)
def test_warnings(translator, text, code):
    assert codes(translator.translate(text)) == [code]


def test_letters_but_no_coptic(translator):
    with pytest.raises(NoCopticError, match="font"):
        translator.translate("peje pjoeic")
    assert english(translator, "12 ⁛") == "12 ⁛"


def test_dialects(translator):
    def chosen(text, **options):
        return [segment.dialect for segment in translator.translate(text, **options).segments]

    assert chosen(f"{BOHAIRIC}. {HOUSE}.") == ["bohairic", "sahidic"]
    assert chosen(f"ⲁⲛⲟⲕ ⲡⲉ.\n{BOHAIRIC}") == ["bohairic"] * 2
    assert chosen(f"ⲁⲛⲟⲕ ⲡⲉ.\n{HOUSE}") == ["sahidic"] * 2
    assert chosen(HOUSE, dialect="bohairic") == ["bohairic"]


def test_truncation_is_reported(translator):
    result = translator.translate(HOUSE, max_new_tokens=3)
    assert (result.truncated, result.confidence, codes(result)) == (True, "low", ["truncated"])


def test_n_best(translator):
    result = translator.translate(f"{HOUSE}\n1 {LIGHT}", num_return_sequences=3)
    scores = [other.score for other in result.alternatives]
    assert result.alternatives[0].translation == result.translation
    assert len({other.translation for other in result.alternatives}) == 3
    assert scores == sorted(scores, reverse=True)


def test_steering(translator):
    assert (
        english(translator, f"{HOUSE}. {LIGHT}", prefix="Thereupon Zebulun").count(
            "Thereupon Zebulun"
        )
        == 1
    )
    assert not re.search(r"\bhouse\b", english(translator, HOUSE, bad_words=["House"]))
    assert len(english(translator, LIGHT, min_new_tokens=25)) > 2 * len(english(translator, LIGHT))
    words = english(translator, LIGHT, no_repeat_ngram_size=1).split()
    assert len(words) == len(set(words))


def test_sampling_bypasses_the_cache(translator):
    samples = translator.translate(
        [HOUSE] * 8, do_sample=True, num_beams=1, temperature=2.0, top_p=1
    )
    assert len(set(map(str, samples))) == 8


def test_the_references_settings_are_accepted(translator):
    settings = {
        "early_stopping": True,
        "num_beam_groups": 1,
        "diversity_penalty": 0,
        "do_sample": False,
    }
    assert english(translator, HOUSE, top_k=50, top_p=0.95, temperature=1.0, **settings) == english(
        translator, HOUSE
    )


@pytest.mark.parametrize(
    "options",
    [
        {"beams": 2}, {"num_beams": 0}, {"num_beams": True}, {"num_beams": "5"}, {"dialect": "fayyumic"},
        {"top_p": 1e-300, "do_sample": True, "num_beams": 1},
        {"do_sample": True}, {"top_k": 3}, {"num_return_sequences": 6}, {"length_penalty": float("nan")},
        {"max_new_tokens": 2**63}, {"min_new_tokens": 9, "max_new_tokens": 3}, {"early_stopping": False},
        {"num_beam_groups": 2}, {"diversity_penalty": 0.5}, {"prefix": "λ"}, {"bad_words": [""]},
        {"prefix": "The Lord said", "max_new_tokens": 2}, {"glossary": {"house": "ⲏⲓ"}},
    ],
    ids=str,
)  # fmt: skip
def test_a_bad_option_is_named(translator, options):
    with pytest.raises(OptionError, match=next(iter(options))):
        translator.translate(HOUSE, **options)


def test_glossary(translator):
    result = translator.translate(
        HOUSE, glossary={"ⲏⲓ̈": "hermitage", "ϫⲟⲉⲓⲥ": "Master", "ⲣⲣⲟ": "king"}
    )
    assert re.search("Master.*hermitage", result.translation)
    assert not result.warnings


def test_english_without_a_word_is_shown_as_unread(translator):
    english = [Hypothesis(".", 2, -1.0, -1.0, True)]
    (line,) = assemble_lines(translator.planner({}).plan("ⲛ 7"), [english], {})
    assert (line.translation, codes(line)) == ("[?] 7", ["unreadable_output"])


def test_an_unused_term_warns(translator):
    result = translator.translate(
        HOUSE, glossary={"ⲏⲓ": "home"}, bad_words=["home"], max_new_tokens=4
    )
    assert "glossary_unused" in codes(result)


@pytest.mark.parametrize(
    ("words", "term", "found"),
    [
        ("ϩⲙⲡⲉϥⲏⲓ", "ⲏⲓ", True), ("ⲁϥⲙⲉⲣⲉⲡⲛⲟⲩⲧⲉ", "ⲛⲟⲩⲧⲉ", True), ("ⲁϥⲧⲁⲙⲟϥ", "ⲧⲁⲙⲟ", True),
        ("ⲁⲡⲁ ϣⲉⲛⲟⲩⲧⲉ", "ⲛⲟⲩⲧⲉ", False), ("ⲉϩⲣⲏⲓ", "ⲏⲓ", False), ("ⲡⲙⲁ ⲛϣⲱⲡⲉ", "ⲙⲁⲛϣⲱⲡⲉ", True),
    ],
)  # fmt: skip
def test_a_term_inside_its_bound_group(words, term, found):
    assert (Term(term, "x") in mark_terms(words, [Term(term, "x")])[0]) == found


def test_lone_words(translator):
    assert [english(translator, word) for word in ("ⲣⲱⲙⲉ", "ⲙⲟⲟⲩ", "ⲟⲉⲓⲕ")] == [
        "man",
        "water",
        "bread",
    ]


def test_most_unseen_names_keep_a_likeness_and_a_lost_one_is_not_trusted(translator):
    # Any one name can flip with the processor's int8 arithmetic, so this asks for a share.
    rng = random.Random(1)
    latin = str.maketrans("ⲃⲅⲇⲍⲕⲗⲙⲛⲡⲣⲥⲧⲁⲉⲓⲟ", "bgdzklmnprstaeio")
    syllables = [consonant + vowel for consonant in "ⲃⲅⲇⲍⲕⲗⲙⲛⲡⲣⲥⲧ" for vowel in "ⲁⲉⲓⲟ"]
    names = ["".join(rng.sample(syllables, 3)) + rng.choice("ⲥⲛⲣ") for _ in range(100)]
    results = translator.translate([f"ⲟⲩⲣⲱⲙⲉ ⲉⲡⲉϥⲣⲁⲛ ⲡⲉ {name}" for name in names])
    lost = [
        result
        for name, result in zip(names, results, strict=True)
        if not difflib.get_close_matches(name.translate(latin).title(), str(result).split())
    ]
    assert len(lost) <= 30  # about 22 are; over 90 would be if it ignored the name
    assert "high" not in {result.confidence for result in lost}


def test_confidence(translator):
    rng = random.Random(1)
    nonsense = translator.translate([shuffled(f"{HOUSE} {LIGHT}", rng) for _ in range(30)])
    assert sum(result.confidence == "low" for result in nonsense) >= 27
    assert translator.translate(LIGHT).confidence == "high"
    assert translator.translate(f"{LIGHT}\n{nonsense[0].segments[0].source}").confidence == "low"
