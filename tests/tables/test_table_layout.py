import pytest

from workup.entry.rows import match_columns
from workup.learning.from_table import build
from workup.learning.recipe import Recipe, Structure, TableKind
from workup.tables.files import pasted_table
from workup.tables.table import InvalidTable

ROWS = [("yes", "dry", "ill"), ("no", "wet", "well"), ("yes", "wet", "ill"), ("no", "dry", "well")]
BODY = "".join(f"{10 + i},{','.join(row)}\n" for i, row in enumerate(ROWS))


def cells(table):
    return [row.cells for row in table.rows]


@pytest.mark.parametrize("separator", ["\t", ",", " "])
@pytest.mark.parametrize("names", ["1234", "1379", ["Ann", "Bo", "Cy", "Di"]])
def test_row_names_without_a_heading_get_a_column_of_their_own(separator, names):
    lines = [("Fever", "Cough", "Dx"), *((name, *row) for name, row in zip(names, ROWS, strict=True))]
    table = pasted_table("\n".join(separator.join(f'"{cell}"' for cell in line) for line in lines))
    assert table.headings == ("Column 1", "Fever", "Cough", "Dx")
    assert [row[1:] for row in cells(table)] == ROWS
    assert "one heading too few" in table.remarks[0]


@pytest.mark.parametrize(
    "text",
    [
        "Fever,Cough\n" + "\n".join(map(",".join, ROWS)),
        "ID,Fever,Cough\n" + BODY,
        "Test,Sensitivity,Specificity\nRapid,0.9,0.8,8\nCulture,0.95,0.99,30",
        "Test,Sensitivity,Specificity\nRapid,0,9,0,8\nCulture,0,95,0,99",
    ],
)
def test_other_wide_rows_are_a_fault_and_never_become_the_headings(text):
    with pytest.raises(InvalidTable, match=r"Row 2: .* stands under no heading"):
        pasted_table(text).require_sound_rows()


def test_single_quotes_hold_a_separator_but_an_apostrophe_is_no_quote():
    table = pasted_table("'Chest pain',Dx\n'dull, left',ill\n'Crohn\\'s, mild',well\nit's none,ill")
    assert table.headings == ("Chest pain", "Dx")
    assert table.cells(0) == ["dull, left", "Crohn's, mild", "it's none"]
    assert pasted_table("Born,Dx\n'80s,'a'\n'90s,b").cells(0) == ["'80s", "'90s"]


@pytest.mark.parametrize(
    ("top", "headings"),
    [
        ("Age,Symptoms,,Dx\n,Fever,Cough,", ("Age", "Fever", "Cough", "Dx")),
        ("Patient,Symptoms,,Outcome\nAge,Fever,Cough,Dx", ("Age", "Fever", "Cough", "Dx")),
        ("Ward 3\n,Symptoms,,\nAge,Fever,Cough,Dx", ("Age", "Fever", "Cough", "Dx")),
        ("Age,Fever,,Dx\n,0 h,2 h,", ("Age", "0 h", "2 h", "Dx")),
        ("Ward 3,May\n,Fever,Cough,Dx", ("Column 1", "Fever", "Cough", "Dx")),
        ("Age,Left,Right,Dx\nyears,,,", ("Age (years)", "Left", "Right", "Dx")),
        ("Left,,Right,\nSize,Pain,Size,Pain", ("Left (Size)", "Left (Pain)", "Right (Size)", "Right (Pain)")),
    ],
)
def test_headings_in_two_rows(top, headings):
    table = pasted_table(f"{top}\n{BODY}")
    assert table.headings == headings
    assert [row[1:] for row in cells(table)] == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "Name,,Dx\nAnn,rare,odd\nBo,x1,ill\nCy,x2,well",
        "Name,Fever,Dx\nAnn,mild,odd,see notes\nBo,yes,ill\nCy,yes,ill\nDi,yes,ill\nEd,yes,ill",
        "Name,Unit\nAnn,mg/L\nBo,years\nCy,g/dL",
    ],
)
def test_an_unusual_first_case_is_no_row_of_headings(text):
    assert pasted_table(text).cells(0)[0] == "Ann"


def test_a_repeated_heading_is_numbered_and_a_copied_column_is_read_once():
    table = pasted_table("Rash,rash,Rash (2),Dx,Dx\n0,1,1,a,a\n1,1,0,b,b")
    assert table.headings == ("Rash", "rash (3)", "Rash (2)", "Dx")
    assert cells(table) == [("0", "1", "1", "a"), ("1", "1", "0", "b")]
    assert "read once" in table.remarks[0]
    assert "rash (3)" in table.remarks[1]


def test_headings_that_come_again_are_no_case():
    table = pasted_table(f"Age,Fever,Cough,Dx\n{BODY}AGE,fever,cough,dx\n{BODY}Age,Fever,Cough,Dx\n{BODY}")
    assert [row[1:] for row in cells(table)] == 3 * ROWS
    assert table.remarks == ("Left out, as repeating the headings: rows 6, 11.",)
    assert len(pasted_table("Fever,Cough,Rash\nfever,cough,rash\nnone,cough,rash").rows) == 2


def test_a_spreadsheet_error_in_text_is_missing_and_named():
    table = pasted_table("Age,Scan\n40,#DIV/0!\n50,#1")
    assert table.cells(1) == ["", "#1"]
    assert "#DIV/0! in row 2 of “Scan”" in table.remarks[0]


def test_a_row_of_units_does_not_hide_a_column_from_a_model_without_units():
    rows = "".join(f"{20.5 + 3 * i},{i // 10}\n" for i in range(20))
    setup = build(pasted_table(f"Age,Dx\n{rows}"), Recipe(TableKind.CASES, structure=Structure.NAIVE)).setup
    columns = match_columns(setup, pasted_table("ID,Age\n,years\nA,21\nB,38"))
    assert columns.findings[1].variable.name == "Age"
    assert "no unit for “Age (years)”" in columns.remarks[0]
