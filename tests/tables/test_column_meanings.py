import json
from pathlib import Path

import numpy as np
import pytest

from workup.casework.case import Case
from workup.entry.rows import match_columns
from workup.evaluation.cohort import Cohort, ColumnChoices
from workup.launch import main
from workup.learning.features import feature_of
from workup.learning.from_table import build
from workup.learning.recipe import Recipe, Structure, TableKind
from workup.model.findings import Finding
from workup.reports.batch_table import BatchTable
from workup.tables.files import pasted_table
from workup.tables.numbers import Numeral, quantity_in
from workup.tables.table import InvalidTable, Row, table_of


def table(**columns):
    rows = [Row(i + 2, cells) for i, cells in enumerate(zip(*columns.values(), strict=True))]
    return table_of("t", list(columns), rows, [])


def built(columns, **choices):
    return build(table(**columns), Recipe(TableKind.CASES, structure=Structure.NAIVE, **choices))


@pytest.mark.parametrize(
    ("own", "beside", "values"),
    [
        (["1.002", "1.015"], ["40", "2,5"], [1.002, 1.015]),
        (["1.002", "1.01"], ["3,5", "2,5"], [1.002, 1.01]),
        ([Numeral("12.500"), "2,5"], ["3,5", "2,5"], [12.5, 2.5]),
        (["1,002", "1,015"], ["3,5", "2,5"], [1.002, 1.015]),
        (["1.200", "950"], ["3,5", "2,5"], [1200, 950]),
        (["1.200", "8,5"], ["a", "b"], [1200, 8.5]),
        (["1,200", "8.5"], ["a", "b"], [1200, 8.5]),
        (["1.200 €", "8 €"], ["a", "b"], [1200, 8]),
        (["$1,200", "$8"], ["a", "b"], [1200, 8]),
        (["1.234,5", "1 200"], ["a", "b"], [1234.5, 1200]),
        (["1,250", "950"], ["a", "b"], [None, 950]),
        (["7.400", "7.350"], ["3,5", "2,5"], [None, None]),
        (["1.002", "1.015", "1,02"], ["a", "b", "c"], [None, None, 1.02]),
    ],
)
def test_a_column_settles_its_own_decimal_mark(own, beside, values):
    quantities = map(quantity_in, table(A=own, B=beside).cells(0))
    assert [quantity and quantity.value for quantity in quantities] == values


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        (["pos", "neg", "<NA>", "not done", "ND", "n.a.", ".", "-"], ("neg", "pos")),
        (["+", "-", "++"], ("+", "++", "-")),
        (["yes", "-"], ("-", "yes")),
        (["detected", "ND"], ("detected", "ND")),
        (["x", "", "X"], ("no", "yes")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
        (["Mild", "mild", "Mild", "M", "M"], ("M", "Mild")),
        (["250.1", "250.10", "401.9"], ("250.1", "250.10", "401.9")),
        (["1", "1.0", "2"], ("1", "2")),
        (["Y", "yes", "no", "unknown"], ("no", "unknown", "yes")),
        (["Y", "N"], ("N", "Y")),
        (["10 mg", "20 mg", "40 mg"], ("10 mg", "20 mg", "40 mg")),
        (["1.5/2", "2.5/3", "3.5/4"], ("1.5/2", "2.5/3", "3.5/4")),
        (["<5", "5-10", ">10"], ("5-10", "<5", ">10")),
    ],
)
def test_the_results_of_a_column(cells, states):
    assert feature_of(table(A=cells * 4), 0).states == states


@pytest.mark.parametrize(
    ("ill", "well"),
    [
        *[("ckd", "notckd"), ("fail", "pass"), ("Presence", "Absence"), ("Cancer", "No cancer")],
        *[("unhealthy", "healthy"), ("Not OK", "OK"), ("Demented", "Nondemented"), ("1", "0")],
        *[("tested_positive", "tested_negative"), ("died", "survived"), ("Asthma", "Healthy control")],
        *[("HIV+", "HIV-"), ("t", "f"), ("Abnormal", "NO"), ("AMI", "non-AMI"), ("1", "-1")],
    ],
)
@pytest.mark.parametrize("many", [True, False])
def test_the_ill_have_the_condition_however_many_they_are(ill, well, many):
    diagnoses = [ill] * (8 if many else 4) + [well] * 6
    setup = built({"Sign": ["ab"[own == ill] for own in diagnoses], "Dx": diagnoses}, folds=2).setup
    assert setup.weighed[0].states == (ill,)


def test_names_that_do_not_tell_go_by_rarity_unless_the_findings_disagree():
    signs = ["yes"] * 8 + ["no"] * 4
    assert built({"Sign": ["yes"] * 4 + ["no"] * 8, "Dx": ["M"] * 4 + ["B"] * 8}).setup.weighed[0].states == (
        "M",
    )
    with pytest.raises(InvalidTable, match="--present"):
        built({"Sign": signs, "Dx": ["1"] * 8 + ["2"] * 4})
    assert built({"Sign": signs, "Healthy": ["no"] * 8 + ["yes"] * 4}).setup.weighed[0].states == ("no",)


def test_a_measurement_is_no_diagnosis_and_an_identifier_no_test():
    columns = {
        "PatID": [str(i * 37) for i in range(12)],
        "Sign": list("ab" * 6),
        "Ill": list("YN" * 3) + ["yes", "no"] * 3,
    }
    columns["Level"] = [f"{i}.5" for i in range(12)]
    with pytest.raises(InvalidTable, match="--target"):
        built(columns)
    setup = built(columns, target="Ill").setup
    assert [test.name for test in setup.tests] == ["Sign", "Level"]
    assert setup.network["Ill"].states == ("no", "yes")


LEVELS = ["<5"] * 8 + [f"{value} mg/L" for value in range(6, 16)] + [">90"] * 2
LAB = {"CRP": LEVELS, "Scan": ["neg"] * 10 + ["pos"] * 10, "Dx": ["well"] * 10 + ["sick"] * 10}


def test_limits_and_units_are_measurements():
    crp = built(LAB).setup.network["CRP"]
    assert (crp.states, crp.unit) == (("<6", "6..8", "8..13", ">=13"), "mg/L")
    np.testing.assert_allclose(crp.cpt[1], np.array([9, 3, 1, 1]) / 14)
    assert Finding.from_value(crp, 4).state_index == 0
    with pytest.raises(InvalidTable, match="“3 mmol/L” is not in mg/L"):
        built(LAB | {"CRP": [*LEVELS[:-1], "3 mmol/L"]})


def test_a_result_that_the_model_cannot_place_is_skipped_and_the_rest_entered():
    setup = built(LAB).setup
    cells = ["<5", "7 mg/l", "> 90", "not done", "<10", "7 mmol/L", "high"]
    cases = table(CRP=cells, Scan=["pos"] * 7)
    rows = Cohort(setup, cases).rows
    states = [{f.variable: f.state_index for f in row.findings} for row in rows]
    assert [own.get("CRP") for own in states] == [0, 1, 3, None, None, None, None]
    assert [own["Scan"] for own in states] == [1] * 7
    assert [len(row.skipped) for row in rows] == [0, 0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("cells", "states"),
    [(["pos", "-"], [1, None]), (["+", "-"], [1, 0]), (["x", ""], [1, 0]), (["1", "0"], [1, 0])],
)
def test_a_dash_is_negative_only_beside_a_plus(cells, states):
    setup, cases = built(LAB).setup, table(Scan=cells)
    reader = match_columns(setup, cases).findings[0]
    assert [(f := reader.finding(row)) and f.state_index for row in cases.rows] == states


def test_a_models_own_states_win_over_missing_marks():
    setup = built(LAB | {"Scan": ["ND"] * 10 + ["detected"] * 10}).setup
    (advice,) = BatchTable(setup, table(Scan=["ND"])).advice()
    assert advice.probability == pytest.approx(1 / 12)


TALLY = "Noise,Fault,Freq\nloud,worn,18\nquiet,worn,2\nloud,none,8\nquiet,none,72\nhum,none,0"


def test_a_tally_is_refused_until_its_counts_are_named(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(TALLY)
    command = ["build", str(tmp_path / "t.csv"), "--output", str(tmp_path / "m.toml"), "--json"]
    command += ["--structure", "naive"]
    assert main(command) == 2
    assert '--count "Freq"' in capsys.readouterr().err
    assert main([*command, "--count", "Freq"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["tests"], printed["validation"]["confusion"]) == (["Noise"], [[72, 8], [2, 18]])


def subjects(case, tally, count=""):
    return sum(one.weight for one in Cohort(case.setup, tally, ColumnChoices(count=count)).rows)


def test_a_tally_gives_a_comparison_as_many_subjects_as_it_counts():
    tally = pasted_table(TALLY)
    case = Case(build(tally, Recipe(TableKind.CASES, structure=Structure.NAIVE, count="Freq")).setup)
    assert [subjects(case, tally, count) for count in ("", "Freq", "none")] == [100, 100, 5]
    with pytest.raises(InvalidTable, match=r"Row 2, column “Freq”: “1\.5” is not a whole number"):
        subjects(case, pasted_table(TALLY.replace("18", "1.5")), "Freq")


def test_a_comparison_counts_by_the_column_that_the_model_was_built_with():
    tally = pasted_table(TALLY.replace("Freq", "Seen"))
    case = Case(build(tally, Recipe(TableKind.CASES, structure=Structure.NAIVE, count="Seen")).setup)
    assert subjects(case, tally) == 100


@pytest.mark.parametrize("no", ["", "-"])
def test_a_row_of_costs_does_not_hide_a_column_of_ticks(no):
    text = f"Hypothesis,Lamp,Fan\nFuse,x,{no}\nBelt,{no},x\nCost,3,"
    setup = build(pasted_table(text), Recipe(TableKind.HYPOTHESES)).setup
    assert [(test.name, test.cost) for test in setup.tests] == [("Lamp", 3), ("Fan", 1)]
    assert setup.network["Lamp"].cpt.tolist() == [[0, 1], [1, 0]]


def test_building_again_keeps_the_setup_that_it_replaces(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(TALLY)
    output = tmp_path / "m.toml"
    command = ["build", str(tmp_path / "t.csv"), "--output", str(output), "--count", "Freq"]
    command += ["--structure", "naive"]
    main(command)
    output.write_text(f'cost_unit = "by hand"\n{output.read_text()}')
    capsys.readouterr()
    main([*command, "--json"])
    assert Path(json.loads(capsys.readouterr().out)["kept"]).read_text().startswith('cost_unit = "by hand"')
