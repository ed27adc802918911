"""Wherever a table holds a unit, the value is converted or refused."""

import io

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from workup.entry.column_reader import ColumnReader, variables_under
from workup.learning.features import feature_of
from workup.model.errors import InvalidFinding
from workup.model.network import Variable
from workup.model.ranges import OtherUnit, Range, Scale
from workup.tables.files import pasted_table, read_table
from workup.tables.frames import frame_table
from workup.tables.table import InvalidTable, key
from workup.tables.units import split_unit


def measured(name, unit, *others):
    ranges = (Range(high=12), Range(low=12))
    return Variable(name, ("a", "b"), (), np.full(2, 0.5), unit=unit, ranges=ranges, scale=Scale(others))


CREATININE = measured("Creatinine", "µmol/L", OtherUnit("mg/dL", 0.01))


def values(table, variable=CREATININE):
    """What each row enters: its value, None for no finding, or "refused"."""
    table = pasted_table(table.replace("|", "\n")) if isinstance(table, str) else table

    def named(name):
        return [variable] * (key(name) == key(variable.name))

    (column,) = (i for i, heading in enumerate(table.headings) if variables_under(heading, table, named))
    reader = ColumnReader(table, column, variable)

    def value(row):
        try:
            return (finding := reader.finding(row)) and finding.measured
        except InvalidFinding:
            return "refused"

    return list(map(value, table.rows))


@pytest.mark.parametrize(
    "text",
    [
        "Creatinine;Unit|2.5;mg/dL|90;umol/l",
        "Creatinine;Flag;Units|2,5;H;mg/dl|90;;μmol/L",
        "creatinine_unit;Sex;creatinine|mg/dL;f;2.5|µmol/L;m;90",
        "Urea;Unit;Creatinine;Unit|5;mmol/L;2.5;mg/dL|30;mg/dL;90;µmol/L",
        "Urea;Unit;Creatinine;Unit|40;mg/dL;2.5;mg/dL|30;mg/dL;0.9;mg/dL",
        "Creatinine;Taken;Unit|2.5;2020-01-02;mg/dL|90;2020-01-03;µmol/L",
        "ID;Unit;Creatinine|1;mg/dL;2.5|2;µmol/L;90",
        "Sex;Creatinine|f;250 H|m;90 N",
        "Person;;Blood;|ID;Sex;Urea;Creatinine [mg/dL]|A;f;5;2.5|B;m;6;0.9",
        "Creatinine;Unit|2.5;mg%|0.9;mg%",
        "Sex;Creatinine - mg/dL|f;2.5|m;0.9",
        "Creatinine;;Sex|2.5;mg/dL;f|90;µmol/L;m",
        *(f"Sex;Creatinine{unit}|f;2.5|m;0.9" for unit in (" [mg/dL]", "(mg/dl)", ", mg/dL", " in mg/dL")),
        *(f"Sex;Creatinine{unit}|f;2.5|m;0.9" for unit in (" mg/dL", "_mg_dl", " / mg/dL")),
        "Sex;Creatinine (mg/L)|f;25|m;9",
        "Sex;Creatinine (mg/dL)|f;2.5 H|m;90 µmol/L",
        "Sex;Creatinine;WBC|-;mg/dL;x10^9/L|f;2.5;4|m;0.9;12",
        "Sex;Creatinine|;[mg/dL]|f;2.5|m;0.9",
        "Creatinine|mg/dL|2.5|0.9",
        "Sex;Creatinine|f;250 HH|m;90",
        "Sex;Creatinine|f;250 H|m;90 H",
        "Sex;Creatinine|f;2.5 mg/dL ↑|m;90 µmol/L*",
    ],
)
def test_a_unit_is_found_wherever_it_stands(text):
    assert values(text) == [250, 90]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Creatinine;Unit|2.5;U/L|90;µmol/L", ["refused", 90]),
        ("Creatinine;Unit|2.5;mg/dL|90;µmol/L|1.1;|-99;mg/dL", [250, 90, "refused", None]),
        ("Sex;Creatinine [U/L]|f;2.5", ["refused"]),
        ("Sex;Creatinine|f;2.5 mg/dL|m;1.1", [250, "refused"]),
        ("Creatinine;Unit|2.5;gr/gallon", ["refused"]),
        ("Creatinine;Unit|90;ICU|80;Ward 3", [90, 80]),
    ],
)
def test_a_unit_is_never_dropped_or_made_up(text, expected):
    assert values(text) == expected


def test_coded_units_are_refused_until_they_are_named():
    text = "Creatinine;Creatinine unit\n2.5;1\n90;2"
    with pytest.raises(InvalidTable, match='--code "Creatinine unit:1=UNIT,2=UNIT"'):
        values(text)
    assert values(pasted_table(text, ["Creatinine unit:1=mg/dL,2=µmol/L"])) == [250, 90]


def test_the_spellings_of_a_count():
    units = [
        "x10^9/L",
        " ×10⁹/L",
        " 10*9/L",
        " 10E9/L",
        " 10^9/L",
        " 10⁹/l",
        "/nL",
        " x 10^3/µL",
        " K/uL",
        " G/L",
    ]
    text = "Sex;WBC" + "".join(f"|f;14{unit}" for unit in units)
    assert values(text, measured("WBC", "10^9/L")) == [14] * len(units)


def test_a_unit_that_begins_with_digits():
    assert values("WBC;Unit|14;1000/µL|14;1/nL", measured("WBC", "10^9/L")) == [14, 14]


@pytest.mark.parametrize(
    ("heading", "cells", "unit"),
    [("CRP", "60.5 H|70 H|80 H", ""), ("Onset", "1.5 H|2 H|3 H", "H"), ("Onset", "2 h|3 h|2 days", "h")],
)
def test_the_unit_of_a_few_values(heading, cells, unit):
    feature = feature_of(pasted_table(f"Sex;{heading}\nf;" + cells.replace("|", "\nf;")), 1)
    assert (feature.unit, feature.states) == (unit, ())


def test_d_dimer_keeps_its_basis():
    text = "D-dimer;Unit|0.5;µg/mL FEU|500;ng/mL FEU|250;ng/mL DDU"
    assert values(text, measured("D-dimer", "ng/mL FEU")) == [500, 500, "refused"]


def test_litres_and_hours_are_no_flags():
    assert values("Sex;Fluid|f;500|m;750|f;2 L", measured("Fluid", "mL")) == [500, 750, 2000]
    assert values("Sex;Onset|f;12 H|m;36 h|f;2 weeks", measured("Onset", "days")) == [0.5, 1.5, 14]
    litres = feature_of(pasted_table("Sex;FVC\n" + "\n".join(f"f;{i}.5 L" for i in range(5))), 1)
    assert litres.unit == "L"


def test_learning_takes_one_unit_for_a_column():
    cells = [*(f"{hours} hours" for hours in range(2, 9)), "2 d", "90 min", "1 week"]
    onset = feature_of(pasted_table("Sex;Onset\n" + "\n".join(f"f;{cell}" for cell in cells)), 1)
    assert (onset.unit, onset.values[-3:].tolist()) == ("hours", [48, 1.5, 168])
    crp = feature_of(pasted_table("Sex;CRP [mg/L]\nf;1.5 L\nm;7.5\nf;60.5 H\nm;8 mg/dL"), 1)
    assert (crp.label, crp.unit, crp.values.tolist()) == ("CRP", "mg/L", [1.5, 7.5, 60.5, 80])


def test_what_ends_a_heading_need_not_be_a_unit():
    headings = ["Heart rate (HR)", "Magnesium (Mg)", "Symptom(s)", "Vitamin D", "Glucose (2h)", "Birth year"]
    headings += ["Sodium (min)", "Sodium (max)", "Pupil (L)", "Pupil (R)", "AST/ALT", "Rash (2)", "Ratio A/G"]
    assert [heading for heading in headings if split_unit(heading, headings)[1]] == []


@pytest.mark.parametrize("header", [0, [0, 1]])
def test_a_data_frame_has_its_row_of_units_read_too(header):
    frame = pd.read_csv(io.StringIO("Sex,Creatinine\n,mg/dL\nf,2.5\nm,0.9"), header=header)
    assert values(frame_table(frame)) == [250, 90]


def workbook(path, change):
    book = Workbook()
    for row in (["Sex", "Creatinine", "Note"], ["f", 2.5, "a"], ["m", 90, "b"]):
        book.active.append(row)
    change(book.active)
    book.save(path / "t.xlsx")
    return read_table(path / "t.xlsx")


@pytest.mark.parametrize(
    ("code", "first"),
    [
        *((code, 250) for code in ('0.0" mg/dL"', r"0.0\ \m\g\/\d\L", 'General" mg/dl";[Red]-0" mg/dl"')),
        *((code, 2.5) for code in ("0.00", '[>2]0.0" H";0.0', "#,##0.00 [$€-407]", "0.00E+00", "# ?/?")),
        ('0.0" U/L"', "refused"),
    ],
)
def test_a_unit_in_a_number_format(tmp_path, code, first):
    table = workbook(tmp_path, lambda sheet: setattr(sheet["B2"], "number_format", code))
    assert values(table)[0] == first


def test_hidden_rows_and_columns_are_read_with_a_remark(tmp_path):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["C"].hidden = True
        sheet.column_dimensions["F"].hidden = True

    table = workbook(tmp_path, hide)
    assert len(table.rows) == 2
    assert [remark.partition(". ")[0] for remark in table.remarks] == [
        "Rows that are hidden or filtered out are read like the others: 3",
        "Hidden columns are read like the others: C",
    ]


def learned(text, column=0):
    return feature_of(pasted_table(text.replace("|", "\n")), column)


def rows(*columns):
    return "".join("|" + ";".join(map(str, cells)) for cells in zip(*columns, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "Creatinine;Low;High;Unit|2.5;0.6;1.2;mg/dL",
        *(f"Creatinine;{between};Unit|2.5;1;mg/dL" for between in ("ULN", "Day", "Upper limit", "Ref. high")),
        "Creatinine;Ref range;Unit|2.5;<1.2;mg/dL",
        "Age;WBC;Creatinine;Unit|60;5;2.5;mg/dL",
        *(f"Creatinine;WBC;{name} unit|2.5;5;mg/dL" for name in ("Cr", "Creat", "Serum creatinine")),
        "Creatinine;WBC;Creat unit;WBC unit|2.5;5;mg/dL;/nL",
        "Creatinine;WBC;WBC unit;Creat unit|2.5;5;/nL;mg/dL",
        "Creatinine;Result unit|2.5;mg/dL",
        *(f"Creatinine;Unit|2.5;{unit}" for unit in ("mg_dl", "mgdl", "mg dL-1", "mg·dL⁻¹", "MGDL")),
        "Sex;Creatinine|f;2.5 mgdl",
        "Creatinine;Unit|2.5;[mg / dl]",
        "Creatinine;Unit;Unit|2.5;ICU;mg/dL",
        "Creatinine;WBC;Unit 1;Unit 2|2.5;5;mg/dL;/nL",
    ],
)
def test_a_column_of_units_goes_to_its_own_values(text):
    assert values(text) == [250]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Creatinine;Unit|2.5;1|221;2", '--code "Unit:1=UNIT,2=UNIT"'),
        ("Creatinine;Creatinine unit|2.5;8840", "8840=UNIT"),
        ("Creatinine;Unit|2.5;mg/dL|221;2", "2=UNIT"),
        ("Creatinine;Cr unit|2.5;K|221;L", "K=UNIT"),
        ("Unit;Creatinine;Unit;Urea|mg/dL;2.5;mmol/L;5", "“Creatinine unit”"),
        ("Creatinine;Baseline;Unit|2.5;1;mg/dL", "“Creatinine unit”"),
        ("Creatinine;WBC;CREATU|2.5;5;mg/dL", "“Creatinine unit”"),
        ("Creatinine;Cr unit|2.5;conventional|221;SI", "SI=UNIT"),
        ("Creatinine;Unit|2.5;milligrams per decilitre", "=UNIT"),
        ("Creatinine;WBC;Krea unit|2.5;5;mg/dL", "“Creatinine unit”"),
        ("Creatinine;CRP;Sex;Cr unit|2.5;5;f;mg/dL", "“Creatinine unit”"),
    ],
)
def test_a_column_of_units_in_doubt_is_refused(text, advice):
    with pytest.raises(InvalidTable, match=advice):
        values(text)


@pytest.mark.parametrize(
    "text",
    [
        "Creatinine;Blood units|90;2|80;0",
        "Creatinine;Hospital unit|90;A|80;D",
        "Creatinine;Unit|90;12|80;14",
        "Creatinine;Urea;Urea unit|90;;mg/dL|80;;mg/dL",
        "Creatinine;WBC;Unit|90;5;/nL|80;6;/nL",
    ],
)
def test_a_column_keeps_clear_of_units_that_are_not_its_own(text):
    assert values(text) == [90, 80]


def test_a_few_given_units_cover_only_similar_values():
    assert values("Creatinine;Unit|2.5;mg/dL|1.5;") == [250, 150]
    assert values("Creatinine;Unit|2.5;mg/dL|90;|80;") == [250, "refused", "refused"]
    with pytest.raises(InvalidTable, match="no unit"):
        learned("Creatinine;Unit|2.5;mg/dL" + rows(range(60, 280, 10), [""] * 22))


def test_learning_refuses_units_that_explain_an_earlier_column():
    text = "Weight;Pulse;Unit" + rows(
        [*range(60, 70), *range(140, 150)], [70, 80] * 10, ["kg"] * 10 + ["lb"] * 10
    )
    with pytest.raises(InvalidTable, match="“Weight unit”"):
        learned(text)


@pytest.mark.parametrize(
    ("heading", "bare", "others", "unit"),
    [
        ("Creatinine", range(60, 280, 10), ["2.5 mg/dL"], None),
        ("Creatinine", range(60, 280, 10), ["<0.2 mg/dL"], None),
        ("Creatinine", [88], [f"1.{i} mg/dL" for i in range(10)], None),
        ("Age", range(1, 15), [f"{i} months" for i in range(3, 11)], None),
        ("Onset", range(1, 15), ["2 days"], None),
        ("Weight", range(50, 100, 4), ["180 lb"], None),
        ("CRP", range(2, 115, 8), ["12 mg/L"], "mg/L"),
        ("CRP", range(20, 200, 8), ["<5 mg/L"], "mg/L"),
        ("CRP", range(2, 115, 8), ["250 mg/L"], "mg/L"),
        ("Age", range(20, 80, 4), ["45 years"], "years"),
        ("Age (years)", range(1, 15), ["6 months"], "years"),
    ],
)
def test_bare_numbers_take_the_unit_of_other_cells_only_if_it_is_evident(heading, bare, others, unit):
    cells = [*bare, *others]
    text = f"{heading};Sex" + rows(cells, "f" * len(cells))
    if unit:
        assert learned(text).unit == unit
    else:
        with pytest.raises(InvalidTable, match="has no unit"):
            learned(text)


@pytest.mark.parametrize("layout", ["Temp;Unit|{};{}", "Temp;Temp unit|{};{}", "Temp;Sex|{} {};f"])
def test_temperatures_in_c_and_f(layout):
    heading, row = layout.split("|")
    cells = [(37.5, "C"), (38.5, "C"), (39.5, "C"), (98.6, "F"), (104, "F")]
    temp = learned("|".join([heading, *(row.format(*cell) for cell in cells)]))
    assert (temp.unit, temp.values.tolist()) == ("°C", [37.5, 38.5, 39.5, 37, 40])


@pytest.mark.parametrize("layout", ["Age;Unit|{};{}", "Age;Age unit|{};{}", "Age;Sex|{}{};f"])
def test_ages_in_days_months_and_years(layout):
    heading, row = layout.split("|")
    cells = [(2, "Y"), (7, "Y"), (18, "M"), (1461, "D")]
    age = learned("|".join([heading, *(row.format(*cell) for cell in cells)]))
    assert (age.unit, age.values.tolist()) == ("years", [2, 7, 1.5, 4])


@pytest.mark.parametrize("heading", ["Time unit", "Onset type"])
def test_a_duration_with_its_units_beside_it(heading):
    assert learned(f"Onset;{heading}|3;hours|5;hours|2;days").values.tolist() == [3, 5, 48]


def test_m_beside_hours_may_be_minutes_or_months():
    with pytest.raises(InvalidTable, match="M=UNIT"):
        learned("Onset;Onset unit|1.5;H|30;M|2;D|4;H")


@pytest.mark.parametrize(
    ("heading", "cells", "unit"),
    [
        ("CRP", "<5|999|35.5 H|120 H|58 H|999", ""),
        ("Hb", "8.5 L|9.1 L|7.6 L", ""),
        ("Mean platelet volume", "6.5 L|6.1 L|5.6 L", ""),
        ("Prothrombin time", "15.5 H|17 H|19 H", ""),
        ("Urine output", "1.5 L|2 L|0.7 L", "L"),
    ],
)
def test_h_and_l_are_flags_unless_the_heading_says_otherwise(heading, cells, unit):
    assert learned(f"{heading};Sex|" + cells.replace("|", ";f|") + ";f").unit == unit


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('[>1.2]0.0" mg/dL H";0.0" mg/dL"', [250, 9000]),
        ('[Red][>3]0.0" mg/dL ↑";[<0.6]"L "0.0" mg/dL";0.0" mg/dL"', [250, 9000]),
        ('[>20]0" µmol/L";0.0" mg/dL"', [250, 90]),
        ('[<3]"<3";0.0" mg/dL"', [250, 9000]),
        ('[>=50]0.00," mmol/L";0" µmol/L"', [2.5, 90]),
        ('[<3]0.0" L";0.0', [2.5, 90]),
        ('0.0" mg%"', [250, 9000]),
    ],
)
def test_a_conditional_number_format_gives_each_value_the_unit_that_it_shows(tmp_path, code, expected):
    def formatted(sheet):
        sheet["B2"].number_format = sheet["B3"].number_format = code

    assert values(workbook(tmp_path, formatted)) == expected
