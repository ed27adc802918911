"""Entering repairs, and keeping them right through every other edit."""

from dataclasses import replace

import pandas as pd
import pytest

import workup
from repair_cases import torch, ward
from workup.editing.actions import with_actions
from workup.editing.diagnoses import with_diagnoses_added, with_diagnoses_removed, with_diagnosis_renamed
from workup.editing.merging import with_table_of_diagnoses
from workup.editing.naive_bayes import shape_of
from workup.editing.repair_sheet import RepairSheet, gaps_in_repairs
from workup.editing.sheet_cells import pasted_cells
from workup.editing.states import reorder_states
from workup.launch import main
from workup.model.errors import WorkupError
from workup.model.repairs import fixes_of
from workup.tables.files import pasted_table

FIXES = {"new_battery": {"battery": 1}, "new_bulb": {"bulb": 0.95}, "new_switch": {"switch": 0.9}}


def fixes(setup):
    return {name: fixes_of(setup.network, name) for name in setup.repairs}


def sheet_of(setup):
    sheet = RepairSheet(lambda _, edited: sheet.show_setup(edited.setup))
    sheet.show_setup(setup)
    return sheet


def paste(sheet, text, row=None, column=0):
    return sheet.paste(pasted_cells(text), len(sheet.lines) - 1 if row is None else row, column)


@pytest.mark.parametrize(
    ("text", "chance"), [("80%", 0.8), ("0.8", 0.8), ("0,8", 0.8), ("80", 0.8), ("1", 1), ("8/10", 0.8)]
)
def test_a_chance_is_read_as_people_write_it(text, chance):
    paste(sheet := sheet_of(torch().setup), text, 1, 5)
    assert fixes(sheet.setup)["new_battery"] == {"battery": 1, "corrosion": chance}
    assert not gaps_in_repairs(sheet.setup)


@pytest.mark.parametrize(
    ("text", "column"), [("120%", 3), ("-0.2", 3), ("5", 3), ("soon", 3), ("-4", 1), ("x", 1), ("glow", 0)]
)
def test_a_cell_that_cannot_be_read_keeps_its_text_and_changes_nothing(text, column):
    paste(sheet := sheet_of(setup := torch().setup), text, 1, column)
    assert sheet.setup is setup
    assert (sheet.cell(1, column).text, sheet.cell(1, column).tone) == (text, "refused")
    assert sheet.restore(sheet.lines, sheet.headings)
    assert sheet.hold_up() is None


@pytest.mark.parametrize(
    "text",
    [
        "Repair\tCorrosion\tCost ($)\tswitch\nClean it\t70%\t$4\t10%\nreplace the bulb\t\t8\t",
        "Cause\tClean it\tReplace the bulb\nCost\t4\t8\nCorrosion\t0.7\t\nSwitch\t0.1\t0",
        "Cost\tSwitch\tNotes\tCorrosion\tRepair\n4\t0.1\tgently\t0.7\tClean it\n8\t\t\t\tnew_bulb",
        "\tCost\tSwitch\tCorrosion\nClean it\t4\t10\t70\nnew_bulb\t8\t-\t-",
    ],
)
def test_a_pasted_table_goes_by_its_names(text):
    paste(sheet := sheet_of(torch().setup), text)
    assert fixes(sheet.setup) == FIXES | {"Clean it": {"switch": 0.1, "corrosion": 0.7}}
    assert [sheet.setup.test(name).cost for name in sheet.setup.repairs] == [2, 8, 18, 4]


@pytest.mark.parametrize(
    ("headings", "cells", "unused"),
    [
        ("Repair cost", "450", ""),
        ("Total cost\tParts cost", "450\t400", "Parts cost"),
        ("Cost of repair\tRepair time", "€450\t30 min", ""),
        ("Parts cost\tLabour cost\tHarm\tQty", "400\t50\t3\t2", "Qty"),
        ("Cost [k€]", "0.45", ""),
    ],
)
def test_a_pasted_table_has_the_headings_of_a_built_one(headings, cells, unused):
    sheet = sheet_of(replace(torch().setup, cost_unit="€"))
    remarks = paste(sheet, f"{headings}\tFix\tBulb\n{cells}\tnew_bulb\t85%")
    assert sheet.setup.test("new_bulb").cost == 450
    assert remarks == (f"These columns are not used: {unused}.",) * bool(unused)


@pytest.mark.parametrize("name", ["new_bulb", "Tap"])
def test_a_pasted_harm_and_time_enter_the_model(name):
    remarks = paste(sheet := sheet_of(torch().setup), f"Repair\tHarm\tMTTR\tBulb\n{name}\t3\t1.5\t85%")
    assert (sheet.setup.test(name).harm, sheet.setup.test(name).takes) == (3, 90)
    assert "Times in “MTTR” are read as hours." in remarks


def test_a_pasted_harm_waits_with_its_row():
    paste(sheet := sheet_of(torch().setup), "Repair\tCost\tHarm\tBulb\nTap\tdear\t3\t85%")
    sheet.take([(sheet.hold_up(), {sheet.headings[1]: "2"})])
    assert (sheet.setup.test("Tap").cost, sheet.setup.test("Tap").harm) == (2, 3)


@pytest.mark.parametrize(
    ("heading", "cell", "message"),
    [("Success", "50%", "under the causes"), ("Harm", "high", "harm of “Tap”"), ("Time", "soon", "“Time”")],
)
def test_a_pasted_figure_that_cannot_be_used_refuses_the_paste(heading, cell, message):
    with pytest.raises(WorkupError, match=message):
        paste(sheet := sheet_of(torch().setup), f"Repair\t{heading}\tBulb\nTap\t{cell}\t85%")
    assert sheet.setup.repairs == torch().setup.repairs


def test_a_cost_in_another_currency_is_held_up():
    paste(sheet := sheet_of(replace(torch().setup, cost_unit="€")), "Repair\tCost ($)\tBulb\nTap\t4\t85%")
    assert "mix € and $" in sheet.hold_up().fault


def test_an_empty_cost_keeps_the_old_one_or_is_pointed_out():
    remarks = paste(sheet := sheet_of(torch().setup), "Repair\tCost\tBulb\nTap\t\t0.1\nnew_bulb\t\t1")
    assert remarks == ("These cost 1 until that is set: Tap.",)
    assert sheet.setup.test("new_bulb").cost == 9


def test_plain_numbers_in_one_paste_are_all_per_cent_even_beside_a_mistake():
    paste(sheet := sheet_of(torch().setup), "Repair\tBattery\tBulb\nShake\t1\t\nTap\t60\t40\nKick\t?!\t")
    assert fixes(sheet.setup)["Shake"] == {"battery": 0.01}
    assert "Kick" in sheet.hold_up().fault


def test_a_paste_that_leaves_1_in_doubt_is_not_guessed():
    paste(sheet := sheet_of(torch().setup), "Repair\tBattery\tBulb\nShake\t1\t\nTap\t60%\t40%")
    assert "Shake" not in sheet.setup.repairs
    assert "1% or 100%" in sheet.hold_up().fault


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Repair\tBulb\tFuse\nTap\t1\t1", "no cause called “Fuse”"),
        ("Repair\tBulb\nTap\t1\ntap\t0.5", "twice"),
        ("Cost\tBulb\n4\t1", "no names"),
        ("Tap\t1\t0\t0\t0\t0\t0.5", "do not fit"),
    ],
)
def test_a_paste_that_does_not_fit_is_refused_whole(text, cause):
    sheet = sheet_of(setup := torch().setup)
    with pytest.raises(WorkupError, match=cause):
        paste(sheet, text)
    assert sheet.setup is setup


def test_the_first_repair_waits_for_the_cost_of_giving_up_and_the_last_takes_the_rule_along():
    sheet = sheet_of(before := ward(rule="sdp").setup)
    paste(sheet, "Heparin\t30\t90%")
    assert sheet.setup is before
    assert "what giving up costs" in sheet.hold_up().fault
    sheet.set_last_resort("Admit", "900")
    assert sheet.setup.stop == replace(before.stop, rule="fixed", give_up=900, last_resort="Admit")
    assert fixes(sheet.setup) == {"Heparin": {"present": 0.9}}
    sheet.remove(sheet.repair_lines)
    assert (sheet.setup.stop, sheet.setup.tests) == (before.stop, before.tests)


def test_gaps_are_pointed_out():
    setup = workup.edit(torch(), repairs={"pray": {"fixes": {}, "cost": 40}}).setup
    assert gaps_in_repairs(setup) == [
        "No cause is fixed by: Pray.",
        "Nothing fixes Corrosion: such cases end in the last resort.",
        "No cheaper than giving up, so never advised: Pray.",
    ]


def test_repairs_follow_edits_of_the_causes(caplog):
    setup = torch().setup
    assert [test.name for test in shape_of(setup).tests] == ["glow", "filament"]
    assert fixes(reorder_states(setup, "cause", ["corrosion", "switch", "bulb", "battery"])) == FIXES
    assert fixes(with_diagnosis_renamed(setup, 1, "Lamp").setup) == FIXES | {"new_bulb": {"Lamp": 0.95}}
    removed = with_diagnoses_removed(setup, [0])
    assert fixes(removed.setup) == FIXES | {"new_battery": {}}
    assert "Replace the battery” fixes Battery" in removed.remarks[0]
    assert fixes(with_diagnoses_added(removed.setup, ["Wire"]).setup) == fixes(removed.setup)
    assert (
        fixes(workup.edit(setup).add_state("cause", "wire", like="bulb").rename("cause", "fault").setup)
        == FIXES
    )
    assert "No repair fixes Wire yet." in caplog.text


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda e: e.add_arc("glow", "new_bulb"), "is a repair"),
        (lambda e: e.add_arc("new_bulb", "glow"), "is a repair"),
        (lambda e: e.remove_arc("cause", "new_bulb"), "is a repair"),
        (lambda e: e.add_state("new_bulb", "better"), "is a repair"),
        (lambda e: e.rename_state("new_bulb", "fixed", "done"), "is a repair"),
        (lambda e: e.set_test("new_bulb", False), "is a repair"),
        (lambda e: e.remove_repair("glow"), "not a repair"),
        (lambda e: e.set_repairs({"tap": {"cost": 1}}), "fixes"),
        (lambda e: e.set_repairs({"tap": {"fixes": {"fuse": 1}}}), "no state “fuse”"),
        (lambda e: e.set_repairs({"cause": {"fixes": {"bulb": 1}}}), "name of a variable"),
        (
            lambda e: e.set_repairs({"new_bulb": {"needs": {"new_battery": ["failed"]}}}).remove_repair(
                "new_battery"
            ),
            "needs first",
        ),
        (
            lambda e: with_actions(e.setup, dict(zip(e.setup.network["cause"].states, "aabb", strict=True))),
            "remove the repairs",
        ),
    ],
)
def test_an_edit_that_would_spoil_a_repair_is_refused(edit, cause):
    with pytest.raises(WorkupError, match=cause):
        edit(workup.edit(torch()))


def test_faults_that_can_coexist_take_no_repairs():
    with pytest.raises(WorkupError, match="coexist"):
        workup.edit("example:printer-fault", repairs={"tap": {"fixes": {}}})


def test_a_case_follows_a_renamed_repair_and_names_what_it_loses():
    case = torch().observe("new_bulb", "failed").adjust({"give_up": 90, "cost.new_bulb": 5})
    moved = workup.edit(case, rename={"new_bulb": "lamp"}).case
    assert (moved.resulted, moved.spent, moved.setup.stop.give_up) == ({"lamp"}, 5, 90)
    bare = (
        workup.edit(case).remove_repair("new_battery").remove_repair("new_bulb").remove_variable("new_switch")
    )
    assert (bare.setup.stop.rule, bare.setup.stop.give_up) == ("sdp", None)
    assert [one.part for one in case.transferred(bare.setup)[1]] == ["adjustment", "adjustment", "finding"]


def test_a_pasted_fault_matrix_adds_its_repairs_to_the_models():
    table = "Fault\tSmell\tRepair\tRepair cost\tSuccess rate\n"
    table += "Corrosion\tyes\tClean it\t4\t70%\nBulb\tno\tReplace the bulb\t7\t80%"
    setup = with_table_of_diagnoses(torch().setup, pasted_table(table)).setup
    assert fixes(setup) == FIXES | {"new_bulb": {"bulb": 0.8}, "Clean it": {"corrosion": 0.7}}
    assert (setup.test("new_bulb").cost, setup.stop.give_up) == (7, 40)


def test_learning_keeps_repairs_and_an_update_learns_their_chances(tmp_path):
    rows = pd.DataFrame({"fault": ["fuse", "wire", "motor"] * 10, "hum": ["no", "no", "yes"] * 10})
    built = workup.build(rows, target="fault")
    repairs = {"new_fuse": {"fixes": {"fuse": 0.5}}}
    workup.edit(built.setup, stop={"give_up": 50}, repairs=repairs, output=(path := tmp_path / "m.toml"))
    assert not workup.open_case(path).setup.training.edited
    tried = rows.assign(new_fuse=["fixed", "failed", "failed"] * 10)
    assert fixes(workup.build(tried, like=path).setup) == {"new_fuse": {"fuse": 0.5}}
    workup.update(path, tried, path, weight=10)
    updated = workup.open_case(path).setup
    assert fixes(updated)["new_fuse"] == pytest.approx({"fuse": 0.75})
    assert updated.network["new_fuse"].sample_sizes.tolist() == [20] * 3
    assert updated.network["fault"].sample_sizes == built.setup.network["fault"].sample_sizes


def test_the_command_line_takes_a_table_of_repairs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    workup.edit(ward(), output="ward.toml")
    (tmp_path / "r.csv").write_text("Repair;Cost;Present\nHeparin;30,5;90%\n")
    command = ["edit", "ward.toml", "--repairs", "r.csv", "--output", "trial.toml"]
    assert main(command) != 0
    assert "what giving up costs" in capsys.readouterr().err
    assert main([*command, "--stop", "give_up=900", "--stop", "last_resort=Admit"]) == 0
    setup = workup.open_case("trial.toml").setup
    assert (fixes(setup), setup.test("Heparin").cost) == ({"Heparin": {"present": 0.9}}, 30.5)
    assert (setup.stop.rule, setup.stop.give_up, setup.stop.last_resort) == ("fixed", 900, "Admit")
