import datetime
import zipfile

import openpyxl
import pytest

from workup.tables.files import read_table
from workup.tables.table import InvalidTable

DATA = [["Age", "Fever", "Dx"], [40, "yes", "ill"], [50, "no", "well"], [60, "no", "ill"]]


def saved(tmp_path, rows=None, merged=(), formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, own in (sheets or {"Data": rows}).items():
        sheet = book.create_sheet(name)
        for row in own:
            sheet.append(row)
    for block in merged:
        sheet.merge_cells(block)
    for place, code in formats:
        sheet[place].number_format = code
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"<v></v>", b"<v/>").replace(b"<v />", b"<v/>")
    assert old in sheet
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (parts | {"xl/worksheets/sheet1.xml": sheet.replace(old, new)}).items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.65, "0%", "65%"),
        (0.07, "0.00%", "7%"),
        (0.6543, "0.0 %", "65.43%"),
        (1, "0%", "100%"),
        (65, '0"%"', "65%"),
        (0.5, "0.0\\%", "0.5%"),
        (0.65, "0.00_%", "0.65"),
        ("high", "0%", "high"),
        (1.002, "General", "1.002"),
        (True, "General", "TRUE"),
        (datetime.date(2020, 3, 4), "dd/mm/yyyy", "2020-03-04"),
    ],
)
def test_a_cell_reads_as_it_is_shown(tmp_path, value, code, shown):
    path = saved(tmp_path, [["ID", "EF"], ["A", value], ["B", "2,5"], ["C", "3,5"]], formats=[("B2", code)])
    assert read_table(path).cells(1)[0] == shown


def test_errors_and_formulas_without_a_value_are_missing_and_named(tmp_path):
    table = read_table(saved(tmp_path, [["ID", "Scan"], ["A", "#REF!"], ["B", 1], [None, "=B3+1"]]))
    assert table.cells(1) == ["", "1", ""]
    assert "#REF! in row 2 of “Scan”" in table.remarks[0]
    assert "formula with no stored value counts as missing: row 4 of “Scan”" in table.remarks[1]


@pytest.mark.parametrize(("stored", "read"), [(b"7", "7"), (b"0", "")])
def test_a_formula_gives_its_stored_value_unless_that_is_a_placeholder(tmp_path, stored, read):
    path = rewritten(saved(tmp_path, [["ID", "Score"], ["A", "=3+4"]]), b"<v/>", b"<v>%b</v>" % stored)
    table = read_table(path)
    assert (table.cells(1), bool(table.remarks)) == ([read], not read)


def test_merged_cells_share_their_value_and_a_subheading_is_left_out(tmp_path):
    rows = [["Ward 3"], ["Age", "Signs", None, "Dx"], [None, "Fever", "Rash"], ["Adults"]]
    rows += [[40, "yes", "no", "ill"], [50, "no", "yes"], [60, "no", None, "well"]]
    blocks = ["A1:D1", "A2:A3", "B2:C2", "D2:D3", "A4:D4", "D5:D6", "B7:C7"]
    table = read_table(saved(tmp_path, rows, blocks))
    assert table.headings == ("Age", "Fever", "Rash", "Dx")
    assert (table.cells(2), table.cells(3)) == (["no", "yes", "no"], ["ill", "ill", "well"])
    assert "merged across the table: row 4" in table.remarks[2]
    assert "“ill” in row 5, “no” in row 7" in table.remarks[3]


def test_headings_merged_over_two_rows_keep_the_first_case(tmp_path):
    table = read_table(saved(tmp_path, [DATA[0], [], *DATA[1:]], ["A1:A2", "B1:B2", "C1:C2"]))
    assert table.cells(0) == ["40", "50", "60"]


@pytest.mark.parametrize(
    "first",
    [
        {"Sheet1": [["Fever study"]]},
        {"Sheet1": [["Fever study"], ["Collected on ward 3"], ["Do not share"]]},
        {"Sheet1": [["Study", "Fever"], ["Author", "Ward 3"], ["Year", 2020]]},
        {"Sheet1": [["Variable", "Type", "Meaning"], *([name, "text", f"The {name}"] for name in DATA[0])]},
        {"Notes": [["What", "Who", "When"], ["Typed in", "Bo", "May"]]},
    ],
)
def test_a_cover_sheet_is_passed_over(tmp_path, first):
    table = read_table(saved(tmp_path, **first, Cases=DATA))
    assert (table.headings, table.sheets) == (("Age", "Fever", "Dx"), ("Cases", *first))
    assert "“Cases” is read" in table.remarks[0]


def test_a_small_or_faulty_table_is_not_passed_over(tmp_path):
    assert read_table(saved(tmp_path, New=[["ID", "Age"], ["A", 1]], Old=DATA)).sheets[0] == "New"
    with pytest.raises(InvalidTable, match="holds numbers"):
        read_table(saved(tmp_path, New=[[1, 2, 3]] * 4, Old=DATA))
