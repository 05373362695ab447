"""Documents and schema files."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genie import DataError, Field, SchemaError
from genie.data import read_checks, read_schema
from genie.documents.reading import read_document


def test_a_document_keeps_its_line_ends(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffŁódź\r\n🧾\rend\n".encode())
    assert read_document(tmp_path / "a.txt").text == "Łódź\r\n🧾\rend\n"


def test_an_overlong_document_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("genie.documents.reading.MAX_CHARACTERS", 10)
    (tmp_path / "a.txt").write_text("x" * 11)
    with pytest.raises(DataError, match="limit of 10 characters"):
        read_document(tmp_path / "a.txt")


def test_missing_documents_and_folders(tmp_path):
    with pytest.raises(DataError, match="no such file"):
        read_document(tmp_path / "gone.txt")
    with pytest.raises(DataError, match="is a folder"):
        read_document(tmp_path)


def test_yaml_choices_stay_as_written(tmp_path):
    path = tmp_path / "s.yaml"
    path.write_text(
        "total: amount\nno:\nrisk:\n  choices: [yes, no, 01, 1.10, null]\n  many: yes\n"
    )
    assert read_schema(str(path)) == (
        Field("total", type="amount"),
        Field("no"),
        Field("risk", many=True, choices=["yes", "no", "01", "1.10", "null"]),
    )


def test_json_and_python_schemas_agree(tmp_path):
    (tmp_path / "s.json").write_text('{"party": {"many": true}}')
    assert read_schema(tmp_path / "s.json") == read_schema([Field("party", many=True)])


RECORDS = "items: {many: yes, fields: {name: {required: yes}, amount: amount}}"
ITEMS = Field("items", many=True, fields=[Field("name", required=True), Field("amount", "amount")])
CHECK = "count(items) > 0"


@pytest.mark.parametrize(
    ("content", "fields", "checks"),
    [
        (f"{RECORDS}\nchecks:\n  - {CHECK}", [ITEMS], [CHECK]),
        (f"{RECORDS}\nchecks: {CHECK}", [ITEMS], [CHECK]),
        (f"checks: [{CHECK}]", [], [CHECK]),
        (f"{RECORDS}\nchecks: number", [ITEMS, Field("checks", "number")], []),
        ("fields: {many: yes}\nchecks:", [Field("fields", many=True), Field("checks")], []),
        (f"fields:\n  {RECORDS}\n  checks:\nchecks: [{CHECK}]", [ITEMS, Field("checks")], [CHECK]),
        ("- {name: a, fields: [b]}", [Field("a", fields=[Field("b")])], []),
    ],
)
def test_records_and_checks(tmp_path, content, fields, checks):
    path = tmp_path / "s.yaml"
    path.write_text(content)
    assert (list(read_schema(path)), list(read_checks(path))) == (fields, checks)


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25))
BAD_SCHEMAS = [
    ("s.yaml", "total: amuont", 'Did you mean "amount"'),
    ("s.yaml", "total: amount\ntotal: date", '"total" is given twice'),
    ("s.yaml", "a: b\n\tc: d", "line 2 is not valid YAML"),
    ("s.yaml", "- total: amount", "a field needs a name"),
    ("s.yaml", "", "no fields"),
    ("s.yaml", "checks: [{a: b}]", "each check is a string"),
    ("s.yaml", "a: &a [*a]", "limit of 32 levels"),
    ("s.yaml", ALIASES, "limit of 100,000 items"),
    ("s.json", '{"total": "amount",}', "line 1 is not valid JSON"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD_SCHEMAS, ids=range(len(BAD_SCHEMAS)))
def test_bad_schemas(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(SchemaError, match=f"{name}: .*{message}"):
        read_schema(tmp_path / name)


PIECES = [
    "a",
    "many",
    "type",
    "choices",
    ": ",
    "\n",
    "  ",
    "- ",
    "[",
    "]",
    "{",
    "}",
    "~",
    "!x ",
    "?",
]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_yaml_gives_fields_or_a_schema_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(content)
    try:
        assert all(field.name for field in read_schema(path))
    except SchemaError as error:
        assert "any.yaml" in str(error)
