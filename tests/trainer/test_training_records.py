"""Training from records, which come with no spans."""

import random
from decimal import Decimal

import pytest

import genie
from genie import DataError, Extractor, Field
from genie.data import read_rows
from genie.normalize import Conventions
from genie.trainer import record_search
from genie.trainer.alignment import align, opening
from genie.trainer.dataset import ExtractionDataset
from genie.trainer.fields import conform, fields_to_train
from genie.trainer.schema_inference import infer_specs

COLUMNS = ("name", "count", "amount")


def table(text, *records, columns=COLUMNS):
    return {
        "text": text,
        "fields": {"items": [dict(zip(columns, r, strict=True)) for r in records]},
    }


def prepared(*given):
    rows = read_rows(list(given))
    fields = fields_to_train(rows, None, None)
    aligned = [align(row, Conventions()) for row in conform(rows, fields, False)]
    return aligned, infer_specs(aligned, fields, Conventions(), can_write=True)


def marked(row):
    """The text, with each cell that was found as <record, column's initial: quote>."""
    text, records = row.row.text, enumerate(row.records["items"])
    cells = [(s, f"{n}{c[0]}") for n, r in records for c, one in r.cells.items() for s in one.spans]
    for (start, end), tag in sorted(cells, reverse=True):
        text = f"{text[:start]}<{tag}:{text[start:end]}>{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (
            table("Page 1\nTea 1 2.00\nTea 1 2.00\nSum 1 2.00", *[("Tea", "1", "2.00")] * 2),
            "Page 1\n<0n:Tea> <0c:1> <0a:2.00>\n<1n:Tea> <1c:1> <1a:2.00>\nSum 1 2.00",
        ),
        (
            table("1\n3.00\nOAK\n1\n3.00\nELM", ("Oak", "1", "3.00"), ("Elm", "1", "3.00")),
            "<0c:1>\n<0a:3.00>\n<0n:OAK>\n<1c:1>\n<1a:3.00>\n<1n:ELM>",
        ),
        (
            table("Oak\t2x\t1.234,50 €\nElm\t1\t1,00 €", ("Oak", 2, 1234.5), ("Elm", 1, 1)),
            "<0n:Oak>\t<0c:2>x\t<0a:1.234,50> €\n<1n:Elm>\t<1c:1>\t<1a:1,00> €",
        ),
        (
            table("Tea 2.00\nJam 1 3.00", ("Tea", "1", "2.00"), ("Jam", "1", "3.00")),
            "<0n:Tea> <0a:2.00>\n<1n:Jam> <1c:1> <1a:3.00>",
        ),
        (
            table(
                "Oak shelf with\t2\t9.00\nbrass pins", ("Oak shelf with brass pins", "2", "9.00")
            ),
            "<0n:Oak shelf with>\t<0c:2>\t<0a:9.00>\nbrass pins",
        ),
        (
            table(
                "Tea 2\nMarma1ade 3",
                ("Tea", "2", None),
                ("Fig", "7", None),
                ("Marmalade", "3", None),
            ),
            "<0n:Tea> <0c:2>\n<2n:Marma1ade> <2c:3>",
        ),
        (
            table(
                "Tea 1\nJam 1\nFig 2", ("Fig", "2", None), ("Jam", "1", None), ("Tea", "1", None)
            ),
            "<0n:Tea> <0c:1>\n<1n:Jam> <1c:1>\n<2n:Fig> <2c:2>",
        ),
    ],
    ids=["identical", "name last", "by value", "not printed", "wrapped", "slips", "out of order"],
)
def test_a_records_cells_are_found_together_and_records_in_order(given, wanted):
    assert marked(prepared(given)[0][0]) == wanted


def test_equal_cells_follow_the_order_and_the_frequency_in_the_other_records():
    columns = ("name", "amount", "price")
    full = table(
        "A 2.00 4.00\nB 3.00 3.00", ("A", "4.00", "2.00"), ("B", "3.00", "3.00"), columns=columns
    )
    short = table("C 8.00\nD 5.00", ("C", "8.00", "4.00"), ("D", "5.00", "5.00"), columns=columns)
    rows, _ = prepared(full, short)
    assert marked(rows[0]).endswith("<1p:3.00> <1a:3.00>")
    assert marked(rows[1]).endswith("<1n:D> <1a:5.00>")


def test_the_search_does_work_in_proportion_to_the_records(monkeypatch):
    calls, cost = [], record_search._Search._cost
    monkeypatch.setattr(record_search._Search, "_cost", lambda *a: calls.append(1) or cost(*a))
    work = []
    for count in (40, 160):
        [row], _ = prepared(table("Tea 1 2.00\n" * count, *[("Tea", "1", "2.00")] * count))
        assert [one.span for one in row.records["items"]] == [
            (11 * n, 11 * n + 10) for n in range(count)
        ]
        work.append(len(calls) - sum(work))
    assert work[1] < 4.5 * work[0]


def test_a_rows_opening_has_the_labels_of_its_own_lines():
    given = table("Tea 1 2.00\n" * 9 + "Sum 18.00", *[("Tea", "1", "2.00")] * 9)
    given["fields"] |= {"sum": "18.00", "amounts": ["2.00"] * 9, "mood": "calm"}
    [row], _ = prepared(given)
    short = opening(row, 3)
    assert short.text == "\n".join(["Tea 1 2.00"] * 3) and len(short.records["items"]) == 3
    assert short.fields == {"sum": (), "amounts": ("2.00",) * 3} and opening(row, 30) is row.row


def test_each_column_gets_its_own_form():
    rows = [
        table(
            f"Tea{n} {n} March 2026 {n},50 €",
            (f"Tea{n}", f"2026-03-0{n}", f"{n}.50", "food"),
            columns="ndak",
        )
        for n in range(1, 9)
    ]
    [spec] = prepared(*rows)[1]
    assert spec.field.many and [c.field.type for c in spec.columns][:2] == ["text", "date"]
    assert spec.columns[2].kind in ("number", "amount") and spec.columns[3].options == ("food",)


def test_records_and_plain_values_under_one_name_are_refused():
    rows = read_rows([table("Tea", ("Tea", None, None))]) + read_rows(
        [{"text": "a", "fields": {"items": "a"}}]
    )
    with pytest.raises(DataError, match='"items" must hold records'):
        conform(rows, fields_to_train(rows, None, None), False)


class Recorder:
    """Stands for a model, and gives back what it is taught."""

    def __init__(self, vocabulary, window):
        self.vocabulary, self.window = vocabulary, window

    def examples(self, passage, targets):
        return [(passage, targets)]


def test_no_window_and_no_dropout_teaches_a_record_as_absent(vocabulary):
    records = [(f"K{n}x", "1", f"{n}.50") for n in range(60)]
    lines = [f"{name}\n{count} {amount}\n-\n-\n-\n-\n" for name, count, amount in records]
    records[30] = ("Quince", "77", "999.00")
    [row], specs = prepared(table("".join(lines), *records))
    dataset = ExtractionDataset(Recorder(vocabulary, 64), [row], specs, seed=0)
    dataset.line_dropout, whole = 0.9, set()
    for passage, targets in dataset.examples(row):
        taught = [one.cells for one in targets[specs[0]]]
        shown = [at for at, word in enumerate(passage.words) if passage.text[word.start] == "K"]
        assert shown == [cells["name"].places[0][0] for cells in taught if "name" in cells]
        for cells in (cells for cells in taught if len(cells) == 3):
            whole.add(
                tuple(passage.text[slice(*passage.span(*cells[c].places[0]))] for c in COLUMNS)
            )
    assert whole == set(records) - {records[30]}


def orders(count, seed):
    chance = random.Random(seed)
    for _ in range(count):
        names = chance.sample(["Ben", "Dev"], chance.randint(1, 2))
        records = [
            (name, Decimal(n))
            for name, n in zip(names, chance.sample(range(1, 4), 2), strict=False)
        ]
        lines = "".join(f"\n{name} {n}" for name, n in records)
        yield table(f"the order for the city{lines}", *records, columns=("name", "total"))


@pytest.mark.parametrize(
    "options",
    [
        {"base": "tiny", "epochs": 80, "learning_rate": 0.04},
        {"arch": "lstm", "epochs": 40, "learning_rate": 0.01},
        {"arch": "tagger", "base": "bilstm", "epochs": 20},
    ],
    ids=["t5", "lstm", "tagger"],
)
def test_every_model_learns_a_small_table(options, tmp_path, tiny_base):
    options = options | {"base": tiny_base} if options.get("base") == "tiny" else options
    done = genie.train(
        list(orders(50, 0)), tmp_path / "m", dev=list(orders(25, 1)), quiet=True, **options
    )
    extractor = Extractor.load(done)
    assert done.f1 > 90 and extractor.calibrated
    assert [one.name for one in done.data.fields] == ["items.name", "items.total"]
    rows = list(orders(30, 2))
    results = extractor.read_many([row["text"] for row in rows], [Field("items")])
    wanted = ([{c: str(x) for c, x in one.items()} for one in r["fields"]["items"]] for r in rows)
    right = [own for own, one in zip(wanted, results, strict=True) if one.fields["items"] == own]
    assert len(right) > 22 and any(len(own) == 2 for own in right)
