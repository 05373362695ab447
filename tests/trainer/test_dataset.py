"""Made absences, and the variation of few rows."""

import random
from decimal import Decimal

from conftest import NAMES, payments
from test_training_records import Recorder, prepared, table

import genie
from genie import Extractor
from genie.trainer.dataset import ExtractionDataset
from genie.trainer.variation import Variation


def shown(passage):
    return "".join(passage.text[word.start : word.end] for word in passage.words)


def test_a_field_that_no_row_lacks_is_also_taught_without_its_lines(vocabulary):
    text = "Anna Mills\nthe city\nTotal 9.00\npaid RM9.00\nby order of the city"
    given = {"text": text, "fields": {"total": "9.00", "name": "Anna Mills"}}
    rows, specs = prepared(given, {"text": "the city", "fields": {"name": None}})
    dataset = ExtractionDataset(Recorder(vocabulary, 200), rows, specs, seed=0)
    examples = [one for _ in range(60) for one in dataset.examples(rows[0])]
    total, name = specs
    made = [passage for passage, targets in examples if not targets[total]]
    assert {shown(passage) for passage in made} == {"AnnaMills\nthecity\nbyorderofthecity"}
    assert 2 < len(made) < 20 and all(targets[name] for _, targets in examples)


def test_a_model_says_absent_though_every_row_had_the_field(tmp_path, tiny_base):
    rows = [row for row in payments(200) if row["fields"]["name"]]
    for row in rows:
        row["text"] = row["text"].replace(" and ", "\n")
    options = {"base": tiny_base, "epochs": 25, "learning_rate": 0.04, "quiet": True}
    done = genie.train(rows, tmp_path / "model", **options)
    assert "No training row lacks 'name', 'total'" in str(done.data)
    assert Extractor.load(done).read("order x\ntotal 8").fields == {"name": None, "total": "8"}


def test_a_varied_row_still_has_its_labels_in_their_places():
    def invoice(name):
        text = (
            f"From {name}\na\nb\nsome words\nother words\nc\nd\nTea 2 14.50\nTotal 14.50\nof {name}"
        )
        given = table(text, ("Tea", "2", "14.50"))
        return given | {"fields": given["fields"] | {"name": name, "total": "14.50"}}

    rows, specs = prepared(*map(invoice, NAMES))
    vary, texts, names = Variation(rows, specs, random.Random(0)), set(), set()
    for _ in range(100):
        row = vary(rows[0])
        text = row.row.text
        [name], [total] = ({text[a:b] for a, b in row.spans(one)} for one in ("name", "total"))
        assert [text[a:b] for a, b in row.spans("items")] == [f"Tea 2 {total}"]
        assert Decimal(total) % Decimal("14.50") == 0
        assert text.endswith(name)
        texts.add(text), names.add(name)
    assert names == set(NAMES) and len(texts) > 25
