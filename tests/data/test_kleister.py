"""The Kleister format, read, written and scored."""

import json
import lzma
import random
from collections import Counter
from pathlib import Path

import pytest
from conftest import PatternModel

import genie
from genie import DataError, Field, Result
from genie.cli import main
from genie.data import Input, read_rows
from genie.data.output import kleister_line
from genie.models.folder import Trained
from genie.schema import FieldSpec

DOCUMENTS = (
    'a.pdf\tbuyer due_time\tblurred\t"Ann Lee, text, and Bo\\nat 11:30 C:\\\\new\n'
    "b.pdf\tbuyer due_time\tblurred\tNobody\n"
    "c.pdf\tbuyer\tblurred\tCy\n"
)
EXPECTED = "buyer=Ann_Lee buyer=Bo due_time=11_30\n\nbuyer=Cy\n"


FIELDS = (
    Field("due time", "text", description=r"\d+:\d+|(?<=C)y"),
    Field("buyer", many=True, description="Ann Lee|Bo|Cy"),
)


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch, vocabulary):
    monkeypatch.chdir(tmp_path)
    trained = Trained("t5", PatternModel(vocabulary, 64), specs=tuple(map(FieldSpec, FIELDS)))
    monkeypatch.setattr("genie.extractor.load_model", lambda *_: trained)
    Path("dev").mkdir()
    Path("dev/in.tsv.xz").write_bytes(lzma.compress(DOCUMENTS.encode()))
    Path("dev/expected.tsv").write_text(EXPECTED)


@pytest.mark.parametrize("path", ["dev", "dev/in.tsv.xz", "dev/in.tsv"])
def test_rows(path):
    if path.endswith(".tsv"):
        Path(path).write_bytes(DOCUMENTS.replace("\n", "\t\r\n").encode("utf-8-sig"))
    rows = read_rows(path)
    assert (rows[0].id, rows[0].text) == ("a.pdf", '"Ann Lee, text, and Bo\nat 11:30 C:\\new')
    assert [row.fields for row in rows] == [
        {"buyer": ("Ann Lee", "Bo"), "due_time": ("11 30",)},
        {"buyer": (), "due_time": ()},
        {"buyer": ("Cy",)},
    ]
    assert all(row.lists == {"buyer"} for row in rows)


@pytest.mark.parametrize("header", ["in-header.tsv", "dev/in-header.tsv"])
def test_the_header_names_the_text(header):
    Path(header).write_text("filename\tkeys\ttext_best\ttext_ocr\n")
    assert read_rows("dev")[1].text == "blurred"
    assert read_rows("dev", text_column="text_ocr")[1].text == "Nobody"
    with pytest.raises(DataError, match='no column "body"'):
        read_rows("dev", text_column="body")


def test_without_expected_nothing_is_labelled():
    Path("dev/expected.tsv").unlink()
    assert [row.fields for row in read_rows("dev")] == [{}, {}, {}]
    with pytest.raises(DataError, match=r"Put them in expected\.tsv"):
        genie.evaluate("dev", model="m")


@pytest.mark.parametrize("separator", ["\t", ","])
def test_a_table_called_in_tsv_is_a_table(separator):
    Path("dev/in.tsv").write_text("id,Text,buyer\na.pdf,To Bo,Bo\n".replace(",", separator))
    assert read_rows("dev/in.tsv")[0].fields == {"buyer": ("Bo",)}
    assert genie.evaluate("dev/in.tsv", predictions="dev/in.tsv").match == "strict"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("expected.tsv", b"buyer=Bo\nbuyer=Cy\n", "2 lines for 3 documents"),
        ("expected.tsv", b"\n\n\nbuyer=Cy\n", "line 4: more lines"),
        ("expected.tsv", b"buyer=Ann Lee\n\n\n", "line 1: 'Lee' is not key=value"),
        ("in.tsv.xz", lzma.compress(DOCUMENTS.encode())[:-30], "not a whole .xz"),
        ("in.tsv.xz", DOCUMENTS.encode(), "not a whole .xz"),
        ("in.tsv", DOCUMENTS.replace("Nob", "No\tb").encode(), "line 2: expected 4 columns"),
        ("in.tsv", b"a.pdf;buyer;Bo\n", "has no tabs"),
        ("in.tsv", b'"a.pdf"\t"buyer"\t"Bo"\n', "line 1: the keys are in quotes"),
    ],
)
def test_damage_is_named(name, content, message):
    Path("dev", name).write_bytes(content)
    with pytest.raises(DataError, match=message):
        read_rows("dev")


def test_the_unpacked_size_is_bounded(monkeypatch):
    monkeypatch.setattr("genie.data.readers.lines.MAX_UNPACKED", 80)
    with pytest.raises(DataError, match="unpacks to more than"):
        read_rows("dev")


def test_extract_writes_what_eval_reads(capsys):
    assert main(["extract", "dev", "-m", "m", "--out", "dev/out.tsv"]) == 0
    assert Path("dev/out.tsv").read_text() == EXPECTED
    assert "do not ask for them: 1." in capsys.readouterr().err
    assert main(["eval", "dev", "-m", "m", "--predictions", "dev/out.tsv", "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["match"], [model["f1"] for model in scores["models"]]) == ("upper", [100, 100])


def test_a_bad_document_keeps_its_line():
    Path("dev/in.tsv").write_text(DOCUMENTS.replace("Nob", "No\tb"))
    assert main(["extract", "dev", "-m", "m", "--out", "answers.tsv"]) == 1
    assert Path("answers.tsv").read_text() == EXPECTED


def test_out_spares_the_labels_and_any_other_tsv_is_a_table(capsys):
    assert main(["extract", "dev", "-m", "m", "--out", "dev/expected.tsv", "--overwrite"]) == 1
    assert "also an input" in capsys.readouterr().err
    assert main(["extract", "--text", "Bo", "-m", "m", "--out", "table.tsv"]) == 0
    assert read_rows("table.tsv")[0].text == "Bo"


def test_an_ambiguous_number_has_no_pair():
    assert kleister_line(Input("a"), Result({"paid": ["5", None]}, {}), Path()) == "paid=5"


def test_a_lost_line_of_predictions_is_refused():
    Path("out.tsv").write_text(EXPECTED.replace("\n\n", "\n"))
    with pytest.raises(DataError, match="2 lines for 3 documents"):
        genie.evaluate("dev", predictions="out.tsv")


@pytest.mark.parametrize("seed", range(5))
def test_upper_is_the_f1_of_upper_cased_multisets(seed):
    chance = random.Random(seed)
    values = ["a_b", "A_B", "ab", "a__b", "_ab", "9", "9.0", "ß", "SS", "é", "e\u0301", "x=y"]

    def lines(name, keys):
        pairs = [f"{key}={value}" for key in keys for value in values]
        drawn = [chance.choices(pairs, k=chance.randrange(40)) for _ in range(3)]
        Path(name).write_text("".join(" ".join(line) + "\n" for line in drawn), encoding="utf-8")
        return [Counter(pair.upper() for pair in line) for line in drawn]

    gold, given = lines("dev/expected.tsv", ["buyer"]), lines("out.tsv", ["buyer", "BUYER", "z"])
    correct = sum((g & p).total() for g, p in zip(gold, given, strict=True))
    f1 = 200 * correct / sum(pairs.total() for pairs in gold + given)
    assert genie.evaluate("dev", predictions="out.tsv").f1 == pytest.approx(f1)
