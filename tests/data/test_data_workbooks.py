"""Excel workbooks, as spreadsheets and programs save them."""

import datetime
import zipfile
from decimal import Decimal

import openpyxl
import pytest
import xlsxwriter

from genie import DataError
from genie.data import read_rows
from genie.data.datasets import read_file
from genie.rows import label_text


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


def save(path, change=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book.worksheets[-1])
    book.save(path)
    return path


MARCH = datetime.datetime(2026, 3, 1)
CELLS = [
    ("00123", "@", "00123"),
    ("NA", "General", "NA"),
    (123, "00000", "00123"),
    (1234567, "00000", "1234567"),
    (21234, "000\\-0000", "002-1234"),
    (417, '"INV-"000000', "INV-000417"),
    (9, "General", Decimal(9)),
    (9, "0.00", Decimal("9.00")),
    (9.125, "0.00", Decimal("9.125")),
    (-1234.5, '#,##0.00\\ "€";[Red]\\-#,##0.00', Decimal("-1234.50")),
    (1200, "#,##0", Decimal(1200)),
    (0.1 + 0.2, "General", Decimal("0.3")),
    (0.075, "0.0%", "7.5%"),
    (0.2, "0%", "20%"),
    (True, "General", "true"),
    (MARCH, "dd/mm/yyyy", datetime.date(2026, 3, 1)),
    (MARCH, "mmm-yy", "2026-03"),
    (MARCH, "d-mmm", "--03-01"),
    (MARCH, '[$-411]ggge"年"m"月"d"日"', datetime.date(2026, 3, 1)),
    (MARCH, 'yyyy"年"m"月"', "2026-03"),
    (datetime.time(17, 30), "h:mm AM/PM", datetime.time(17, 30)),
    ("one_x000D_\ntwo", "General", "one\r\ntwo"),
]


def test_a_cell_means_what_it_shows(path):
    def formats(sheet):
        for row, (_, number_format, _) in enumerate(CELLS, 2):
            sheet.cell(row, 2).number_format = number_format

    rows = read_rows(save(path, formats, a=[["text", "x"], *(["t", c[0]] for c in CELLS)]))
    labels = [row.fields["x"][0] for row in rows]
    assert [(label, label_text(label)) for label in labels] == [
        (wanted, label_text(wanted)) for *_, wanted in CELLS
    ]


def test_the_built_in_dates_of_east_asian_excel_are_dates(path):
    formats = [*range(27, 37), *range(50, 59)]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "day", "time"])
        for row, number in enumerate(formats, 1):
            sheet.write(row, 0, "t")
            sheet.write_row(row, 1, [46084, 0.75], book.add_format({"num_format": number}))
    wanted = {"day": (datetime.date(2026, 3, 3),), "time": (datetime.time(18),)}
    assert [row.fields for row in read_rows(path)] == [wanted] * len(formats)


def test_the_table_is_found_under_a_title_and_among_other_sheets(path):
    table = [[None, "Invoices"], [], [None, "ID", "Text", 2026], [None, 7, 1234, '["A", "B"]'], []]
    [row] = read_rows(save(path, notes=[["Read me"]], blank=[["text", "x"]], March=table))
    assert (row.id, row.text, row.fields) == ("7", "1234", {"2026": ("A", "B")})
    assert row.origin.endswith('a.xlsx, sheet "March", row 4')


def test_of_several_tables_none_is_guessed(path):
    sheets = {"train": [["text"], ["a"]], "test": [["text"], ["b"]]}
    with pytest.raises(DataError, match='several sheets hold a table: "train", "test"'):
        read_rows(save(path, **sheets))
    save(path, lambda sheet: setattr(sheet, "sheet_state", "hidden"), **sheets)
    assert [row.text for row in read_rows(path)] == ["a"]


def test_a_cell_merged_downwards_holds_for_each_row(path):
    table = [["text", "shop"], ["a", "Alder"], ["b"], ["c"]]
    rows = read_rows(save(path, lambda sheet: sheet.merge_cells("B2:B3"), a=table))
    assert [row.fields["shop"] for row in rows] == [("Alder",), ("Alder",), ()]


@pytest.mark.parametrize("result", [9, 0])
def test_a_formula_gives_its_saved_result(path, result):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "t"])
        sheet.write(0, 1, "total")
        sheet.write_formula(1, 1, "=4+5", None, result)
    if result:
        assert read_rows(path)[0].fields == {"total": (9,)}
    else:
        with pytest.raises(DataError, match="no saved result"):
            read_rows(path)


@pytest.mark.parametrize(
    ("cell", "message"),
    [("=4+5", "no saved result"), ("#N/A", "error #N/A"), (4111111111111111, "only 15 digits")],
)
def test_a_lost_value_is_an_error_only_as_a_label(path, cell, message):
    save(path, a=[["text", "x"], ["t", cell]])
    with pytest.raises(DataError, match=f'row 2: field "x": .*{message}'):
        read_rows(path)
    assert [(r.values["text"], r.problem) for r in read_file(path, ["text"])] == [("t", None)]


def test_a_value_beside_the_table_is_not_dropped(path):
    with pytest.raises(DataError, match="row 2: column 4 holds a value but has no name"):
        read_rows(save(path, a=[["text", "x"], ["t", 1, None, "stray"]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"text,x\n", "not an Excel workbook"), (b"\xd0\xcf\x11\xe0\xa1", "has a password")],
)
def test_other_content_is_named(path, content, message):
    path.write_bytes(content)
    with pytest.raises(DataError, match=f"a.xlsx: .*{message}"):
        read_rows(path)


def test_the_unpacked_size_is_checked_before_anything_is_unpacked(path, monkeypatch):
    monkeypatch.setattr("genie.data.readers.workbooks.MAX_UNPACKED", 50_000)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 50_001)
    with pytest.raises(DataError, match="limit of 50,000 bytes"):
        read_rows(path)
