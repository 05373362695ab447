"""The order of review, and the file of decisions."""

import json
import os

import pytest
from live_server import proposed, result, saved, write_rows

from genie import DataError, Field
from genie.data import read_rows
from genie.documents.reading import file_hash
from genie.server.review.labels import Labels
from genie.server.review.proposals import Extracted, read_results, text_key
from genie.server.review.session import MAX_PASTED, Confirmed, ReviewSession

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
    def start(*rows, fields=()):
        cases = read_results(write_rows(tmp_path / "results.jsonl", rows or [ROW]))
        return ReviewSession(Labels(labels), cases, fields)

    return start


def items(*values):
    return [Confirmed(value=value) for value in values]


def order(session):
    return [document["id"] for document in session.overview()["documents"]]


def test_the_least_confident_come_first_with_absences_and_ambiguities(session):
    open_number = proposed("1.234", "1.234", 0.99, value=None, method="ambiguous")
    rows = [
        {"id": "failed", "fields": {}, "error": "no such file"},
        result("sure", "Cy", name=[proposed("Cy", "Cy", 0.8)]),
        ROW,
        result("doubted absence", "Di", {"iban": 0.3}, name=[proposed("Di", "Di", 0.99)]),
        result("ambiguous", "1.234", total=[open_number]),
        {"id": "nested", "text": "a", "fields": {"name": 5}},
    ]
    first = session(*rows)
    assert order(first) == ["ambiguous", "doubted absence", "r1", "sure", "failed", None]
    assert "results.jsonl, line 6" in first.overview()["documents"][-1]["error"]
    cards = first.show(KEY)["cards"]
    assert [(card["field"]["name"], card["confidence"]) for card in cards] == [
        ("party", 0.6),
        ("iban", 0.7),
        ("until", 0.9),
        ("date", 0.95),
    ]
    first.decide(text_key("Di"), "iban", [])
    first.decide(text_key("1.234"), "total", items("1234"))
    assert order(session(*rows))[:4] == ["r1", "sure", "doubted absence", "ambiguous"]


def test_only_what_is_confirmed_is_a_label_and_it_can_be_taken_back(session, labels):
    first = session()
    first.decide(KEY, "party", [Confirmed(value="Ann", start=2, end=5)])
    first.decide(KEY, "iban", [])
    [row] = read_rows(labels)
    assert (row.text, row.fields, row.lists) == (TEXT, {"party": ("Ann",), "iban": ()}, {"party"})
    again = session()
    assert again.show(KEY)["cards"][0]["decided"] == [{"value": "Ann", "start": 2, "end": 5}]
    again.decide(KEY, "party", None)
    assert saved(labels) == {"r1": {"iban": None}}
    again.decide(KEY, "iban", None)
    assert saved(labels) == {}


def test_a_value_that_training_would_refuse_is_not_saved(session, labels):
    strict = session(fields=[Field("date", choices=["Early", "Late"])])
    for name, values in [("date", ["soon"]), ("until", ["a", "b"]), ("party", ["Ann", " "])]:
        with pytest.raises(DataError, match=name):
            strict.decide(KEY, name, items(*values))
    strict.decide(KEY, "date", items("late"))
    assert saved(labels) == {"r1": {"date": "Late"}}


def test_selected_words_take_the_form_of_the_fields_other_values(session):
    def read(name, words, **options):
        start = TEXT.index(words)
        return session(**options).read(KEY, name, start, start + len(words))

    assert read("until", "4 May 2026")["value"] == "2026-05-04"
    assert read("date", "4 May 2026")["value"] == "4 May 2026"
    day = read("iban", "06/07/2026", fields=[Field("iban", "date")])
    assert (day["value"], set(day["readings"])) == (None, {"2026-06-07", "2026-07-06"})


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
        files.decide(changed, "iban", [])
    files.decide(kept, "iban", [])
    (tmp_path / "kept.txt").unlink()
    assert session(*rows).show(kept)["text"] == read_rows(labels)[0].text == f"{TEXT} kept.txt"


def test_evidence_that_no_longer_fits_is_not_shown(session):
    edited = ROW | {"text": f"Re: {TEXT}", "fields": ROW["fields"] | {"date": "4 May 2026"}}
    cards = session(edited).show(text_key(edited["text"]))["cards"]
    assert (cards[0]["proposed"][0]["value"], cards[0]["confidence"]) == ("4 May 2026", None)
    assert {entry["start"] for card in cards for entry in card["proposed"]} == {None}


def test_pasted_documents_get_their_own_ids_and_one_spelling(labels):
    session = ReviewSession(Labels(labels))
    for number, name in enumerate(["due date", "Due_Date", *["other"] * MAX_PASTED]):
        row = Extracted(id="scan.pdf", text=f"text {number}", fields={name: None})
        key = session.add(row, [], None)["summary"]["key"]
        if name != "other":
            assert session.decide(key, name, items("soon"))["summary"]["open"] == 0
    assert saved(labels) == {"scan.pdf": {"due date": "soon"}, "scan.pdf (2)": {"due date": "soon"}}
    assert session.show(text_key("text 0"))["cards"][0]["decided"][0]["value"] == "soon"


def test_two_servers_and_an_editor_lose_nothing(session, labels):
    one, other = session(), session()
    one.decide(KEY, "iban", [])
    other.decide(KEY, "date", items("soon"))
    write_rows(labels, [json.loads(labels.read_bytes()) | {"weight": 0.5}])
    one.decide(KEY, "party", [])
    assert saved(labels) == {"r1": {"iban": None, "date": "soon", "party": []}}
    assert read_rows(labels)[0].extra["weight"] == 0.5


@pytest.mark.parametrize("content", [json.dumps(ROW), "a note"])
def test_a_file_that_is_not_its_own_is_left_alone(session, labels, content):
    running = session()
    labels.write_text(content)
    with pytest.raises(DataError, match="did not write this row"):
        running.decide(KEY, "iban", [])
    assert labels.read_text() == content


def test_a_failed_write_changes_nothing(session, labels, monkeypatch):
    def full(handle):
        raise OSError("no space")

    running = session()
    running.decide(KEY, "iban", [])
    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(os, "fsync", full)
        running.decide(KEY, "date", items("lost"))
    assert saved(labels) == {"r1": {"iban": None}}
    running.decide(KEY, "party", [])
    assert saved(labels) == {"r1": {"iban": None, "party": []}}
