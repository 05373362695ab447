"""The order of review, and the file of decisions."""

import json
import os
import shutil
from pathlib import Path
from unittest.mock import ANY

import pytest
from live_server import proposed, result, saved, write_rows

from genie import DataError, Field
from genie.data import ResultRow, read_rows
from genie.documents.reading import file_hash
from genie.schema import FieldSpec, Style
from genie.server.review.items import read_items, text_key
from genie.server.review.labels import Labels
from genie.server.review.session import ReviewSession
from genie.server.review.values import Cell, Forms

TEXT = "🧾 Ann and Bo owe 9 by 3 March 2026, or 4 May 2026, or 06/07/2026"
KEY = text_key(TEXT)
ROW = result(
    "r1",
    TEXT,
    absent={"iban": 0.7},
    lists=["party"],
    party=[proposed(TEXT, "Ann", 0.99), proposed(TEXT, "Bo", 0.6)],
    until=[proposed(TEXT, "3 March 2026", 0.9, value="2026-03-03", method="normalised")],
    date=[proposed(TEXT, "3 March 2026", 0.95)],
)


@pytest.fixture
def labels(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def session(tmp_path, labels):
    def start(*rows, fields=(), learnt=()):
        found = read_items(write_rows(tmp_path / "results.jsonl", rows or [ROW]))
        return ReviewSession(Labels(labels), Forms(fields, learnt), found)

    return start


def items(*values):
    return [Cell(value=value) for value in values]


def cards(session, key=KEY):
    return {card["field"]["name"]: card for card in session.show(key)["cards"]}


def decide(session, key, name, cells):
    seen = cards(session, key).get(name, {}).get("decided")
    return session.decide(key, name, cells, seen and [cell["value"] for cell in seen])


def order(session):
    return [document["title"] for document in session.overview()["documents"]]


def test_the_least_confident_come_first_with_absences_and_ambiguities(session):
    open_number = proposed("1.234", "1.234", 0.99, value=None, method="ambiguous")
    rows = [
        {"id": "failed", "fields": {}, "error": "no such file"},
        result("sure", "Cy", name=[proposed("Cy", "Cy", 0.8)]),
        ROW,
        result("doubted absence", "Di", {"iban": 0.3}, name=[proposed("Di", "Di", 0.99)]),
        result("ambiguous", "1.234", total=[open_number]),
        {"id": "nested", "text": "a", "fields": ["name"]},
    ]
    first = session(*rows)
    assert order(first) == ["ambiguous", "doubted absence", "r1", "sure", "failed", ANY]
    assert "results.jsonl, line 6" in first.overview()["documents"][-1]["error"]
    assert [(name, card["confidence"]) for name, card in cards(first).items()] == [
        ("party", 0.6),
        ("iban", 0.7),
        ("until", 0.9),
        ("date", 0.95),
    ]
    decide(first, text_key("Di"), "iban", [])
    decide(first, text_key("1.234"), "total", items("1234"))
    assert order(session(*rows))[:4] == ["r1", "sure", "doubted absence", "ambiguous"]


def test_only_what_is_confirmed_is_a_label_and_it_can_be_taken_back(session, labels):
    first = session()
    decide(first, KEY, "party", [Cell(value="Ann", start=2, end=5)])
    decide(first, KEY, "iban", [])
    [row] = read_rows(labels)
    assert (row.text, row.fields, row.lists) == (TEXT, {"party": ("Ann",), "iban": ()}, {"party"})
    again = session()
    assert [(c["value"], c["start"]) for c in cards(again)["party"]["decided"]] == [("Ann", 2)]
    decide(again, KEY, "party", None)
    assert saved(labels) == {"r1": {"iban": None}}
    decide(again, KEY, "iban", None)
    assert saved(labels) == {}


def test_a_value_that_training_would_refuse_is_not_saved(session, labels):
    strict = session(fields=[Field("date", choices=["Early", "Late"])])
    for name, values in [
        ("date", ["soon"]),
        ("until", ["2026-03-03", "2026-05-04"]),
        ("until", ["3 March 2026"]),
        ("party", ["Ann", " "]),
    ]:
        with pytest.raises(DataError, match=name):
            decide(strict, KEY, name, items(*values))
    decide(strict, KEY, "date", items("late"))
    assert saved(labels) == {"r1": {"date": "Late"}}


def test_selected_words_take_the_form_that_the_field_has(session):
    def read(name, words, **options):
        start = TEXT.index(words)
        reader, spec = session(**options).read(KEY, name, 0)
        [cell] = reader.selected(spec, [(start, start + len(words))])
        return set(cell.readings) or cell.value

    assert read("until", "4 May 2026") == "2026-05-04"
    assert read("date", "4 May 2026") == "4 May 2026"
    day = Field("iban", "date")
    assert read("iban", "06/07/2026", fields=[day]) == {"2026-06-07", "2026-07-06"}
    learnt = [
        FieldSpec(day, locale="en_GB"),
        FieldSpec(Field("party", "text"), style=Style("upper")),
    ]
    assert read("iban", "06/07/2026", fields=[day], learnt=learnt) == "2026-07-06"
    assert read("party", "Ann", learnt=learnt) == "ANN"


@pytest.mark.parametrize(
    ("name", "typed", "value", "quote"),
    [
        ("due date", "2026-05-04", "2026-05-04", "4 May 2026"),
        ("due date", "1 Feb 2027", "2027-02-01", None),
        ("due date", "2026", "2026", None),
        ("due date", "soon or so", None, None),
        ("total", "EUR 1.234,50", "1234.50", None),
        ("total", "Ann and Bo", None, None),
        ("payment method", "ann  and bo", "ann  and bo", "Ann and Bo"),
    ],
)
def test_what_is_typed_for_a_field_that_nothing_was_proposed_for(
    session, name, typed, value, quote
):
    reader, spec = session(result("r", TEXT, {name: 0.5})).read(KEY, name, 0)
    if value is None:
        with pytest.raises(DataError, match="cannot be read"):
            reader.typed(spec, typed)
    else:
        cell = reader.typed(spec, typed)
        assert (reader.label(spec, cell), cell.text) == (value, quote)


def test_the_labels_of_0_3_0_open_whole_and_take_the_new_reading_of_their_pdf(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("labels_0_3"), tmp_path / "old")
    labels, found = folder / "labels.jsonl", read_items(folder / "results.jsonl")
    before, old = saved(labels), ReviewSession(Labels(labels), Forms(), found)
    pdf, pasted = (document["key"] for document in old.overview()["documents"])

    def shown(key, side="decided"):
        own = cards(old, key).items()
        return {n: [(c["value"], c["text"]) for c in card[side] or ()] for n, card in own}

    assert shown(pasted) == {
        "party": [("Ann", "Ann"), ("Bo", "Bo")],
        "iban": [],
        "due": [("4 May 2026", "4 May 2026")],
    }
    confirmed = {"total": [("1250.00", "1,250.00")], "due": [("2026-03-03", "3 March 2026")]}
    assert shown(pdf, "proposed") == confirmed | {"seller": [("Alder Tools BV",) * 2]}
    for _ in ("before the next decision", "after it"):
        assert shown(pdf) == confirmed | {"seller": []}
        assert cards(old, pdf)["total"]["decided"][0]["boxes"]
        decide(old, pdf, "seller", [])
    assert saved(labels) == before | {"bill.pdf": before["bill.pdf"] | {"seller": None}}
    assert "Total\t1,250.00" in read_rows(labels)[0].text


def test_the_newer_of_the_results_and_the_pages_own_proposals_is_shown(session, labels):
    session().add(ResultRow.from_dict({"text": TEXT, "fields": {"Date": "soon"}}))
    found = read_items(labels.with_name("results.jsonl"))
    for written, name, value in [(0, "Date", "soon"), (2**40, "date", "3 March 2026")]:
        own = cards(ReviewSession(Labels(labels), Forms(), found, written))
        assert (own[name]["proposed"][0]["value"], len(own)) == (value, 4)
    assert labels.with_name("labels.jsonl.review").stat().st_mode & 0o077 == 0


def test_a_named_file_is_copied_into_its_row_unless_it_has_changed(session, labels, tmp_path):
    rows = []
    for name in ("kept.txt", "changed.txt"):
        (tmp_path / name).write_text(f"{TEXT} {name}", encoding="utf-8")
        row = {"id": name, "path": name, "sha256": file_hash(tmp_path / name)}
        rows.append(row | {key: ROW[key] for key in ("fields", "evidence")})
    (tmp_path / "changed.txt").write_text("other words")
    files = session(*rows)
    kept, changed = (document["key"] for document in files.overview()["documents"])
    assert "has changed" in files.show(changed)["summary"]["error"]
    with pytest.raises(DataError, match="has changed"):
        decide(files, changed, "iban", [])
    decide(files, kept, "iban", [])
    (tmp_path / "kept.txt").unlink()
    assert session(*rows).show(kept)["text"] == read_rows(labels)[0].text == f"{TEXT} kept.txt"


def test_evidence_that_no_longer_fits_is_sought_again_or_not_shown(session):
    edited = ROW | {"text": f"Re: {TEXT}", "fields": ROW["fields"] | {"date": "4 May 2026"}}
    own = cards(session(edited), text_key(edited["text"]))
    [date], [ann, _] = own["date"]["proposed"], own["party"]["proposed"]
    assert (date["value"], date["start"], own["date"]["confidence"]) == ("4 May 2026", None, None)
    assert ann["start"] == 6


def test_pasted_documents_get_their_own_ids_and_one_spelling(labels):
    session = ReviewSession(Labels(labels), Forms())
    for number, name in enumerate(["sent by", "Sent_By"]):
        row = {"id": "scan.pdf", "text": f"text {number}", "fields": {name: None}}
        key = session.add(ResultRow.from_dict(row))
        assert decide(session, key, name, items("Di"))["summary"]["open"] == 0
    assert saved(labels) == {"scan.pdf": {"sent by": "Di"}, "scan.pdf (2)": {"sent by": "Di"}}
    assert labels.stat().st_mode & 0o077 == 0


def test_two_servers_and_an_editor_lose_nothing(session, labels):
    one, other = session(), session()
    decide(one, KEY, "iban", [])
    decide(other, KEY, "date", items("soon"))
    write_rows(labels, [json.loads(labels.read_bytes()) | {"weight": 0.5}])
    decide(one, KEY, "party", [])
    assert saved(labels) == {"r1": {"iban": None, "date": "soon", "party": []}}
    assert read_rows(labels)[0].extra["weight"] == 0.5


@pytest.mark.parametrize("content", [json.dumps(ROW), "a note"])
def test_a_file_that_is_not_its_own_is_left_alone(session, labels, content):
    running = session()
    labels.write_text(content)
    with pytest.raises(DataError, match="did not write this row"):
        running.decide(KEY, "iban", [], None)
    assert labels.read_text() == content


def test_a_failed_write_changes_nothing(session, labels, monkeypatch):
    def full(handle):
        raise OSError("no space")

    running = session()
    decide(running, KEY, "iban", [])
    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(os, "fsync", full)
        decide(running, KEY, "date", items("lost"))
    assert saved(labels) == {"r1": {"iban": None}}
    decide(running, KEY, "party", [])
    assert saved(labels) == {"r1": {"iban": None, "party": []}}
