"""Hypothesis strategies for hostile text, requests and files. `make fuzz` uses them too."""

import io
import json
import zipfile
from dataclasses import fields

from hypothesis import strategies as st

from coptic_serve import Options
from coptic_serve.text import alphabet as abc

FRAGMENTS = [
    *abc.LETTERS, *abc.PUNCTUATION, *abc.OPENERS, *abc.CLOSERS, *abc.SYMBOLS, *"     \n\n\r\t",
    *"Ⲟⲳⳉⳁ⳨-‐|_={}⟦⟧`⳿\"+—0167oxaсιςΦ…\u0305\u0304\u0300\u0323\ufe24\u200e\u00ad\u2063\x00\x01😀ع",
    "ⲓ̅ⲥ̅", "ⲡⲉⲭⲥ", "ⲫϯ", "ⲡⲛ̅ⲁ̅", "ⲓ̅ⲋ.", "ⲓ̅ⲃ̅", "[...]", "(6/12)", "(sic)", "sic", "[Fol. 2a]", "(...)",
    "ⲣⲱⲙⲉ", "ⲁⲩⲱ ", "Amen", "-\n", "(=1/3)", "(ⲁⲕⲓ/ⲁⲕⲧⲱⲛⲕ)", "ⲁⲛⲟⲕ" * 12,
]  # fmt: skip
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(codec="utf-8"), max_size=30).map(
    "".join
)
editions = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)

_scalars = (
    st.none() | st.booleans() | st.integers(-2, 40) | st.integers() | st.floats() | editions
    | st.sampled_from(["auto", "bohairic", "cs", "greek", "split", "\ud800", 0.5, 511])
)  # fmt: skip
json_values = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(editions, inner, max_size=2),
    max_leaves=5,
)
_english = st.sampled_from(["house", "The Lord", " ", "</s>", "<unk>", "é", "a b c", ".", "\u200b"])
good_options = st.fixed_dictionaries(
    {},
    optional={
        "dialect": st.sampled_from(["auto", "sahidic", "bohairic"]),
        "font": st.sampled_from(["unicode", "cs", "greek"]),
        "join_lines": st.booleans(),
        "details": st.booleans(),
        "num_beams": st.integers(1, 6),
        "num_return_sequences": st.integers(1, 3),
        "min_new_tokens": st.integers(0, 9),
        "max_new_tokens": st.integers(1, 30),
        "length_penalty": st.floats(-5, 5),
        "repetition_penalty": st.floats(0.1, 10),
        "no_repeat_ngram_size": st.integers(0, 3),
        "prefix": _english,
        "bad_words": st.lists(_english, max_size=2),
        "glossary": st.dictionaries(
            st.sampled_from(["ⲣⲱⲙⲉ", "ⲁ", "ⲁⲩⲱ", "x"]), _english, max_size=2
        ),
    },
)
_sampling = st.fixed_dictionaries(
    {"do_sample": st.just(True), "num_beams": st.sampled_from([1, 1, 1, 5])},
    optional={
        "top_k": st.integers(0, 9),
        "top_p": st.floats(0, 1),
        "temperature": st.floats(0, 10),
    },
)
options = st.one_of(
    good_options,
    st.builds(dict.__or__, good_options, _sampling),
    st.dictionaries(
        st.sampled_from([field.name for field in fields(Options)]), json_values, max_size=2
    ),
)
_KEYS = "text data b64 instances parameters q source target format alternatives to rows id translation".split()
_loose = st.recursive(
    _scalars | st.sampled_from(["cop", "en", "docx", "html", "tsv"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS), inner, max_size=4)
    ),
    max_leaves=8,
)
_rows = st.lists(
    st.fixed_dictionaries({"source": texts, "translation": texts | st.just("\ud800"), "id": texts}),
    max_size=2,
)
_JSON = {"Content-Type": "application/json"}
_FORM = {"Content-Type": "multipart/form-data"}


def _json(path, values):
    return values.map(
        lambda value: ({"body": json.dumps(value).encode()}, _JSON | {"url_path": path})
    )


def _docx(xml):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", xml)
    return file.getvalue()


def _damaged(data, at, byte):
    at %= len(data) + 1
    return data[:at] + byte + data[at + 1 :]


_TAGS = "text div ab s p phr w lb choice reg orig hi gap g num supplied del t tab".split()
_ATTRIBUTES = ["", 'type="edition"', 'n="1"', 'break="no"', 'rend="supraline"', 'value="3"']
_xml = st.recursive(
    st.sampled_from(["ⲣⲱⲙⲉ", " ", "ⲁ.", "\n", "&amp;", "&x;", "λόγος", ""]),
    lambda inner: st.builds(
        lambda tag, attribute, children: f"<{tag} {attribute}>{''.join(children)}</{tag}>",
        st.sampled_from(_TAGS),
        st.sampled_from(_ATTRIBUTES),
        st.lists(inner, max_size=4),
    ),
    max_leaves=12,
)
_LINES = [
    "coptic",
    "id,coptic",
    "coptic\tid",
    '"',
    ",",
    "\t",
    "\n",
    "\n",
    "ⲣⲱⲙⲉ",
    "# text = ⲁ\n",
    "# sent_id\n",
    "1\tⲁ\t_\t_\t_\t_\t0\t_\t_\tOrig=ⲁ̅\n",
    "1-2\tⲁϥ\t_\t_\t_\t_\t_\t_\t_\t_\n",
    "x\t_\t_\t_\t_\t_\ty\t_\t_\t=\n",
    "_\t\t_\t_\t_\t_\t_\t_\t_\tOrig\n",
    '<norm_group norm_group="ⲁ">\n',
    "</norm_group>\n",
    "</translation>\n",
    "<",
]
_whole_files = st.one_of(
    st.tuples(
        st.sampled_from(["a.txt", "a.csv", "a.tsv", "a.tt", "a.conllu"]),
        st.lists(st.sampled_from(_LINES) | editions, max_size=10).map(
            lambda parts: "".join(parts).encode()
        ),
    ),
    st.tuples(st.just("a.xml"), _xml.map(lambda xml: f"<TEI><text>{xml}</text></TEI>".encode())),
    st.tuples(st.just("a.xml"), _xml.map(lambda xml: f'<div type="edition">{xml}</div>'.encode())),
    st.tuples(st.just("a.docx"), _xml.map(lambda xml: _docx(f"<body>{xml}</body>"))),
)
files = _whole_files | st.builds(
    lambda file, at, byte: (file[0], _damaged(file[1], at, byte)),
    _whole_files,
    st.integers(0, 400),
    st.binary(max_size=2),
)
_encodings = st.sampled_from(
    [b"", b"", b"", b"utf-16", b"hex", b"idna", b"punycode", b"undefined", b"unicode_escape", b"\0"]
)

requests = st.one_of(
    _json(
        "",
        st.builds(
            lambda text, more: {"text": text} | more,
            editions | st.lists(texts, max_size=3),
            options,
        ),
    ),
    _json(
        "", st.builds(lambda text, more: {"text": f"ⲁⲩⲱ ⲡⲣⲱⲙⲉ {text}"} | more, editions, options)
    ),
    *(_json(path, _loose) for path in ("", "translate", "detect", "write")),
    _json(
        "translate",
        st.fixed_dictionaries(
            {
                "q": texts | st.lists(texts),
                "source": st.just("auto"),
                "target": st.just("en"),
                "alternatives": _scalars,
            }
        ),
    ),
    _json(
        "write",
        st.fixed_dictionaries(
            {"to": st.sampled_from(["docx", "html", "tsv", "jsonl"]), "rows": _rows}
        ),
    ),
    st.builds(
        lambda file, encoding: (
            {"name": file[0].encode(), "file": file[1], "encoding": encoding},
            _FORM | {"url_path": "read"},
        ),
        files,
        _encodings,
    ),
    st.tuples(
        st.dictionaries(
            st.sampled_from(["body", "data", "q", "num_beams", "glossary"]),
            st.binary(max_size=9) | texts.map(str.encode),
        ),
        st.sampled_from(
            [{}, _JSON, _FORM, {"url_path": "web/../handler.py"}, {"url_path": "translate"} | _FORM]
        ),
    ),
)
