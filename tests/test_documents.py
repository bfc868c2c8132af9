"""Readers and writers, through the library."""

import csv
import io
import json
import zipfile

import docx
import pytest
from lxml import html

from coptic_serve import CopticServeError, read_document, translate_file
from coptic_serve.documents.pairs import read_glossary, read_pairs
from coptic_serve.documents.writers import WRITERS
from tests.samples import HOUSE, LIGHT

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>ⲧⲁⲣⲭⲏ</title></teiHeader><text><body><p>
<s style="He came"><phr><w>ⲁ</w>
<w>ϥ</w><w>ⲉ
<lb n="2"/>ⲓ̈</w></phr><phr><w>ⲟⲛ</w></phr></s>
ϩⲁⲙⲏⲛ <s n="7"><phr><w>ⲁⲛⲟⲕ</w></phr></s></p></body></text></TEI>"""
EPIDOC = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><change>ⲧⲁⲣⲭⲏ</change></teiHeader><text><body>
<div type="edition"><div n="r" type="textpart"><ab>
<lb n="1"/><g type="stauros"/><hi rend="supraline">ⲓⲥ</hi> ⲛ<choice><reg xml:lang="grc">ἀγάπη</reg><orig>ⲁⲅⲁ
<lb n="2" break="no"/><supplied reason="lost">ⲡⲏ</supplied></orig></choice><g type="middot"/>
<lb n="3"/><choice><reg>ⲣⲱⲙⲉ</reg><orig>ⲣⲟⲙⲉ</orig></choice><figure><figDesc>seal</figDesc></figure>
<gap reason="lost"/> <num value="1/3">ⲅ</num> <del>ⲁ</del><unclear>ⲃ</unclear>
</ab></div></div><div type="translation"><p>Love</p></div></body></text></TEI>"""
TT = """<meta translation="Someone">\n<chapter_n chapter_n="2">\n<verse_n verse_n="5">\n<translation translation="x">
<orig_group orig_group="ⲓ̅ⲥ̅">\n<norm_group norm_group="ⲓⲏⲥⲟⲩⲥ">\n<lb_n lb_n="1">
ⲓ̅ⲥ̅\n</norm_group>\n</translation>\n</lb_n>\n"""
CONLLU = "# sent_id = s1\n# text = ⲁϥ ⲛⲧⲉ\n" + "".join(
    f"{number}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"
    for number, form, misc in [
        ("1-2", "ⲁϥ", "_"),
        (1, "ⲁ", "_"),
        (2, "ϥ", "_"),
        (3, "ⲛⲧⲉ", "Orig=ⲛ̀ⲧⲉ"),
    ]
)
FILES = {
    "a.txt": ("ⲁ\n\nⲃ", [("1", "ⲁ", ""), ("2", "", ""), ("3", "ⲃ", "")]),
    "tei.xml": (TEI, [("1", "ⲁϥⲉⲓ̈ ⲟⲛ", "ⲁϥⲉⲓ̈ ⲟⲛ"), ("2", "ϩⲁⲙⲏⲛ", "ϩⲁⲙⲏⲛ"), ("7", "ⲁⲛⲟⲕ", "ⲁⲛⲟⲕ")]),
    "epidoc.xml": (
        EPIDOC,
        [
            ("r 1–2", *["⳨ ⲓ̅ⲥ̅ ⲛⲁⲅⲁ[ⲡⲏ] ·"] * 2),
            ("r 3", "ⲣⲱⲙⲉ [...] ⲅ(=1/3) ⟦ⲁ⟧ⲃ̣", "ⲣⲟⲙⲉ [...] ⲅ(=1/3) ⟦ⲁ⟧ⲃ̣"),
        ],
    ),
    "a.tt": (TT, [("2:5", "ⲓⲏⲥⲟⲩⲥ", "ⲓ̅ⲥ̅")]),
    "a.conllu": (CONLLU, [("s1", "ⲁϥ ⲛⲧⲉ", "ⲁϥ ⲛ̀ⲧⲉ")]),
    "a.csv": (
        'A title\n\nID; Coptic \nv1;"ⲁ;\nⲃ"\n;\nv2;\n',
        [("v1", "ⲁ;\nⲃ", ""), ("v2", "", "")],
    ),
    "script.tsv": ('coptic\tenglish\nⲁ\t"He\nⲃ\tcame"\n', [("2", "ⲁ", ""), ("3", "ⲃ", "")]),
    "sheet.tsv": ('ref\tcoptic\n1\t"ⲁ\nⲃ"\n', [("1", "ⲁ\nⲃ", "")]),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "saved", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}], ids=["clean", "Windows"]
)
def test_readers(tmp_path, name, saved):
    text, units = FILES[name]
    (tmp_path / name).write_text(text, **saved)
    assert list(read_document(tmp_path / name)) == units


def test_word_keeps_tables_insertions_and_headers(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("ⲁ")
    paragraph._p.append(
        docx.oxml.parse_xml(f"<w:ins {docx.oxml.ns.nsdecls('w')}><w:r><w:t>ϥ</w:t></w:r></w:ins>")
    )
    document.add_table(1, 1).cell(0, 0).text = "ⲃ\nⲅ"
    document.sections[0].header.paragraphs[0].text = "ⲇ"
    document.save(tmp_path / "a.docx")
    assert [unit[:2] for unit in read_document(tmp_path / "a.docx")] == [
        ("1", "ⲁϥ"),
        ("2", "ⲃ\nⲅ"),
        ("header1 1", "ⲇ"),
    ]


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(50_000_001))
    return file.getvalue()


BROKEN = {
    "utf16.txt": (LIGHT.encode("utf-16"), "line 1.*--encoding"),
    "late.txt": ("ⲁ\nⲃ\n".encode() + b"\xe9", "line 3.*--encoding"),
    "open.xml": (b"<TEI>\n<text>\n</TEI>", "line 3"),
    "entity.xml": (
        b'<!DOCTYPE a [<!ENTITY x SYSTEM "own.txt">]><text>\n&x;</text>',
        "entity &x; is not read",
    ),
    "deep.xml": (b"<a>" * 101 + b"</a>" * 101, "max_xml_depth"),
    "deeper.xml": (b"<a>" * 9999, "max_xml_depth"),
    "other.xml": (b"<a/>", "not TEI"),
    "a.conllu": (b"# text = a\n1\ta\n", "line 2"),
    "a.tt": (b"<a>\n<norm_group norm_", "line 2"),
    "column.csv": (b"text\na", "--column"),
    "comma.csv": (b"id,coptic\n1,a,b", "line 2: 3 cells"),
    "quote.csv": (b'coptic\n"a\nb', "line 2: a quotation mark"),
    "a.docx": (b"PK", "not a Word"),
    "bomb.docx": (bomb(), "max_docx_bytes"),
    "empty.csv": (b"coptic\n", "no text"),
    "nul.txt": (b"a\n\0", "line 2: a NUL"),
    "a.pdf": (b"%PDF", "not read"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_named(tmp_path, name):
    data, cause = BROKEN[name]
    (tmp_path / name).write_bytes(data)
    with pytest.raises(CopticServeError, match=f"{name}: .*{cause}"):
        list(read_document(tmp_path / name))


@pytest.mark.parametrize("join_lines", [False, True])
def test_where_a_block_ends_changes_nothing(tmp_path, translator, monkeypatch, join_lines):
    (tmp_path / "a.txt").write_text(f"{LIGHT[:-3]}-\n(1/2)\n{LIGHT[-3:]}.\n\n{HOUSE}\n" * 3)

    def rows():
        found = translate_file(translator, tmp_path / "a.txt", join_lines=join_lines)
        return [(row.id, row.source, row.result.translation) for row in found]

    whole = rows()
    monkeypatch.setattr("coptic_serve.documents.plain.BLOCK_BYTES", 7)
    assert rows() == whole
    assert whole[0][0] == ("1–3" if join_lines else "1")
    assert "light of the world" in whole[0][2]


@pytest.fixture
def written(tmp_path, translator):
    (tmp_path / "a.txt").write_text(f"{LIGHT.upper()}\n=SUM(A1) <b>\x07\n+ {LIGHT}\n")

    def write(to):
        WRITERS[to].write(
            [list(translate_file(translator, tmp_path / "a.txt"))], file := io.BytesIO()
        )
        return file.getvalue()

    return write


def test_tsv_cells_are_never_formulas(written):
    first, formula, choir = csv.DictReader(io.StringIO(written("tsv").decode()), delimiter="\t")
    assert (first["id"], first["coptic"], first["confidence"]) == ("1", LIGHT.upper(), "high")
    assert (formula["english"][:5], formula["warnings"], choir["coptic"][:2]) == (
        "'=SUM",
        "not_coptic",
        "'+",
    )


def test_other_writers(written):
    assert json.loads(written("jsonl").splitlines()[0])["source"] == LIGHT.upper()
    page = html.fromstring(written("html"))
    assert (page.xpath("//td[@lang='cop']/text()")[0], page.xpath("//b")) == (LIGHT.upper(), [])
    assert "high confidence" in page.text_content()
    cells = [
        cell.text for cell in docx.Document(io.BytesIO(written("docx"))).tables[0].rows[2].cells
    ]
    assert (cells[:2], cells[3]) == (["1", LIGHT.upper()], "high confidence")


def test_pairs_and_glossaries(tmp_path):
    (tmp_path / "g.tsv").write_text("ⲏⲓ\thome\nⲣⲣⲟ\temperor\n")
    assert read_glossary(tmp_path / "g.tsv") == {"ⲏⲓ": "home", "ⲣⲣⲟ": "emperor"}
    (tmp_path / "p.tsv").write_text("coptic\tenglish\nⲏⲓ\thome\nⲣⲣⲟ\t\n")
    with pytest.raises(CopticServeError, match="line 3"):
        read_pairs(tmp_path / "p.tsv")
