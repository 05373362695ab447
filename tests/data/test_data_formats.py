"""Encodings, JSON, Parquet, data frames, tagged words and the Hub."""

import datetime
import io
import json
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genie import DataError
from genie.data import read_rows
from genie.data.datasets import is_data, read_file
from genie.data.readers.lines import read_lines

ROWS = [{"text": "Łódź, 9", "code": "00123"}, {"text": "[b]", "code": "NA"}]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content, encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding))
    return read_rows(name)


def plain(rows):
    return [{"text": row.text, **{k: "|".join(v) for k, v in row.fields.items()}} for row in rows]


@pytest.mark.parametrize("block", [64, 1 << 18])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "Zażółć gęślą jaźń 🧾 日本語"),
        ("utf-16", "Zażółć gęślą jaźń 🧾"),
        ("utf-16-be", "Zażółć gęślą jaźń"),
        ("cp1252", "Total “due”: 9 €"),
    ],
)
def test_encodings_hold_across_blocks(monkeypatch, block, encoding, text):
    monkeypatch.setattr("genie.data.readers.lines.BLOCK", block)
    rows = read("a.csv", "text;x\r\n" + "plain;1\r\n" * 9 + f"{text};2\r\n" * 9, encoding)
    assert [row.text for row in rows] == ["plain"] * 9 + [text] * 9


def test_a_code_page_is_read_and_so_is_excels_unicode_text():
    text = "Счёт выставлен компании за поставку товаров и должен быть оплачен до конца месяца"
    assert read("a.csv", f"text,x\n{text},1\n", "cp1251")[0].text == text
    assert plain(read("a.txt", f"Text\tx\r\n{text}\t1\r\n", "utf-16")) == [{"text": text, "x": "1"}]


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.text("a é🧾\r\n", max_size=40), st.integers(4, 9))
def test_lines_do_not_depend_on_where_blocks_end(tmp_path_factory, text, block):
    path = tmp_path_factory.getbasetemp() / "lines"
    path.write_bytes(text.encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("genie.data.readers.lines.BLOCK", block)
        assert list(read_lines(path)) == list(io.StringIO(text, newline=""))


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + json.dumps(ROWS, indent=2, ensure_ascii=False),
        "\n".join(map(json.dumps, ROWS)),
        json.dumps({"version": 1, "data": ROWS}),
        json.dumps(pd.DataFrame(ROWS).to_dict("list")),
        pd.DataFrame(ROWS).to_json(),
    ],
    ids=["list", "lines", "wrapped", "columns", "pandas"],
)
def test_json_as_programs_save_it(monkeypatch, content):
    monkeypatch.setattr("genie.data.readers.lines.BLOCK", 8)
    assert plain(read("a.json", content)) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"text": "a"},\n{"text": "b"}', "line 2: not valid JSON"),
        ('[{"text": "a"},\n', "line 2: not valid JSON"),
        ('[{"text": "a"}\n\n{"text": "b"}]', "line 3: not valid JSON"),
        ('["a"]', "row 1: not a JSON object"),
        ("[" * 100_000, "limit of 32 levels"),
        ("[]", "no rows"),
    ],
    ids=range(6),
)
def test_bad_json(content, message):
    with pytest.raises(DataError, match=f"a.json.*{message}"):
        read("a.json", content)


def test_a_json_list_is_read_no_further_than_it_is_asked(monkeypatch):
    monkeypatch.setattr("genie.data.readers.lines.BLOCK", 16)
    monkeypatch.setattr("genie.data.readers.json.MAX_LINE", 100)
    assert len(read("a.json", json.dumps(ROWS * 50))) == 100
    with pytest.raises(DataError, match="limit of 100 characters an object"):
        read("a.json", json.dumps({"data": ROWS * 50}))


def test_parquet_and_data_frames_keep_their_types():
    frame = pd.DataFrame(
        {
            "id": ["a", "b"],
            "Text": ["t", "u"],
            "total": pd.Series([9.1, None], dtype="float32"),
            "due": pd.to_datetime(["2026-03-03", None]),
            "party": [["A", "B"], []],
        }
    )
    frame.set_index("id").to_parquet("named.parquet")
    frame.set_axis([4, 2]).set_axis(pd.Index([4, 2])).to_parquet("indexed.parquet", index=True)
    first = {"total": (Decimal("9.1"),), "due": (datetime.date(2026, 3, 3),), "party": ("A", "B")}
    for data in (frame, frame.set_index("id"), "named.parquet", "indexed.parquet"):
        assert [(row.id, row.fields) for row in read_rows(data)] == [
            ("a", first),
            ("b", dict.fromkeys(first, ())),
        ]
    with pytest.raises(DataError, match='"id" is given twice'):
        read_rows(frame.rename(columns={"due": "id"}))


def test_parquet_past_its_limits_or_damaged(monkeypatch):
    deep = 1
    for _ in range(33):
        deep = {"a": deep}
    pq.write_table(pa.table({"text": ["t"], "x": [deep]}), "deep.parquet")
    pq.write_table(pa.table({"text": ["t" * 200]}), "large.parquet")
    Path("cut.parquet").write_bytes(Path("large.parquet").read_bytes()[:-9])
    monkeypatch.setattr("genie.data.readers.parquet.MAX_ROW_GROUP", 100)
    for name, message in {"deep": "32 levels", "large": "100 bytes", "cut": "damaged"}.items():
        with pytest.raises(DataError, match=f"{name}.parquet: .*{message}"):
            read_rows(f"{name}.parquet")


WORDS = ["Ann", "Lee", "Bo", "in", "#", "Leeds"]
BIO = ["B-PER", "I-PER", "B-PER", "O", "O", "B-LOC"]


@pytest.mark.parametrize(
    ("name", "start", "line", "tags"),
    [
        ("a.conll", "-DOCSTART- -X- -X- O\n\n", "{word} NN B-NP {tag}", BIO),
        ("a.bio", "\ufeff", "{tag}\t{word}\r", BIO),
        ("a.iob2", "# text = Ann O\n", "{number}\t{word}\t{tag}\tO", BIO),
        ("a.txt", "", "{word} {tag}", ["I-PER", "I-PER", "B-PER", "O", "O", "I-LOC"]),
        ("a.iob", "\n", "{word}\t{tag} ", ["B-PER", "E-PER", "S-PER", "O", "O", "U-LOC"]),
    ],
)
def test_tagged_words(name, start, line, tags):
    lines = [line.format(number=n + 1, word=w, tag=tags[n]) for n, w in enumerate(WORDS)]
    last = line.format(number=1, word="O", tag="O")
    assert plain(read(name, start + "\n".join([*lines, "", "", last]))) == [
        {"text": "Ann Lee Bo in # Leeds", "PER": "Ann Lee|Bo", "LOC": "Leeds"},
        {"text": "O", "PER": "", "LOC": ""},
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [("a O\nb O\nc\n", "line 3: expected 2 columns"), ("a NN\n", "line 1: no column of tags")],
)
def test_bad_tags(content, message):
    with pytest.raises(DataError, match=message):
        read("a.conll", content)


@pytest.fixture
def repository(monkeypatch):
    """`datasets` reads a local folder of this name as it would the Hub's."""
    import datasets

    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", Path("cache").absolute())
    Path("owner/name").mkdir(parents=True)
    return datasets


def test_a_hub_data_set_of_tagged_words(repository):
    names = repository.List(repository.ClassLabel(names=["O", "B-LOC"]))
    data = repository.Dataset.from_dict({"tokens": [["to", "Leeds"]], "ner_tags": [[0, 1]]})
    data = data.cast_column("ner_tags", names)
    data.to_parquet("owner/name/train.parquet")
    for source in ("hf:owner/name", "hf://datasets/owner/name", "owner/name/train.parquet", data):
        assert plain(read_rows(source)) == [{"text": "to Leeds", "LOC": "Leeds"}]
    data.to_parquet("owner/name/test.parquet")
    with pytest.raises(DataError, match=r'splits are "train", "test".* hf:owner/name:train'):
        read_rows("hf:owner/name")
    [record] = read_file(Path("hf:owner/name:test"), ["text"])
    assert is_data("hf:owner/name:test") and record.values["text"] == "to Leeds"


def test_a_hub_data_set_runs_no_code_and_opens_no_local_file(repository):
    Path("secret.txt").write_text("private")
    Path("owner/name/train.jsonl").write_text('{"file": "secret.txt", "x": "1"}')
    with pytest.raises(DataError, match="Files need a local data set"):
        read_rows("hf:owner/name")
    Path("owner/name/name.py").write_text("open('ran', 'w')")
    with pytest.raises(DataError, match="cannot read it from the Hub"):
        read_rows("hf:owner/name")
    assert not Path("ran").exists()


@pytest.mark.parametrize("name", ["dta/train", "imdb", "dta/train.csv", "hf:json"])
def test_a_mistyped_path_is_not_sent_to_the_hub(monkeypatch, name):
    monkeypatch.setattr("datasets.load_dataset", lambda *_, **__: pytest.fail("it was sent"))
    with pytest.raises(DataError, match=r"no such file|hf:owner/name"):
        read_rows(name)
