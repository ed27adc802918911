import openpyxl
import pytest

from workup.model.errors import TooLarge
from workup.tables.files import pasted_table, read_table
from workup.tables.table import InvalidTable, key

CLEAN = "Name,Level,Pain\nZoë,1.5,None\nBo,,mild\nCy,2.25,\n"


def keys(table):
    return [list(map(key, cells)) for cells in (table.headings, *(row.cells for row in table.rows))]


@pytest.mark.parametrize(
    "content",
    [
        "Name;Level;Pain\r\nZoë;1,5;None\r\nBo;?;mild\r\nCy;2,250;NA\r\n".encode("cp1252"),
        "sep=|\nName|Level|Pain\nZoë|1.5|None\nBo||mild\nCy|2.25\n".encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"Ward 3,,\nExported,today\n\n{CLEAN}Total,3.75\n\nSource: our own notes\n".encode(),
        ",NAME , level,,Pain,\n,,,,,\n, ZOË,1.50,,none\n,Bo,n/a,,Mild\n,Cy,2.25,,\n".encode(),
    ],
)
def test_tables_as_people_save_them_read_like_a_clean_one(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    assert keys(read_table(tmp_path / "t.csv")) == [
        ["name", "level", "pain"],
        ["zoë", "1.5", "none"],
        ["bo", "", "mild"],
        ["cy", "2.25", ""],
    ]


def test_rows_keep_their_numbers_and_a_title_is_reported():
    table = pasted_table("Ward 3\n\na,b\n1,2\n\n3,4\n")
    assert [row.number for row in table.rows] == [4, 6]
    assert "Ward 3" in table.remarks[0]


def test_a_last_row_that_only_reads_like_a_total_is_kept():
    assert len(pasted_table("Build,Age,Dx\naverage,50,1\nslim,40,0\naverage,60,1").rows) == 3


def test_a_workbook_gives_its_first_filled_sheet_or_the_one_named(tmp_path):
    book = openpyxl.Workbook()
    for name, level in (("First", 0.97), ("Second", 3)):
        sheet = book.create_sheet(name)
        sheet["B3"], sheet["C3"], sheet["B4"], sheet["C4"] = "Name", "Level", "Bo", level
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert (table.rows[0].number, table.rows[0].cells) == (4, ("Bo", "0.97"))
    assert "First" in table.remarks[0]
    assert read_table(tmp_path / "t.xlsx", "second").rows[0].cells == ("Bo", "3")
    sheet["XFD1000000"] = 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(TooLarge, match="cells"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no table"),
        (b"a,b\n", "no rows below"),
        (b"1,2\n3,4\n", "Row 1 holds numbers"),
        (b'a,b\n1,"x\n2,y\n3,z\n', "Row 2 opens a quotation mark"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_broken_table_names_the_cause(tmp_path, content, cause):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InvalidTable, match=cause):
        read_table(tmp_path / "t.csv")


def test_rows_with_too_few_cells_are_pointed_out_but_empty_cells_are_not():
    assert pasted_table(CLEAN).remarks == ()
    (remark,) = pasted_table(CLEAN + "Di,mild\nEd,3,mild\nFa,2\n").remarks
    assert remark.startswith("Row 5 and 1 more have fewer cells")
