"""The grid of diagnoses by findings, without its widget."""

from dataclasses import replace

import numpy as np
import pytest

import workup
from workup.editing.diagnosis_rows import with_typed_warnings
from workup.editing.naive_bayes import blank_model
from workup.editing.sheet import Sheet
from workup.editing.sheet_pasting import paste
from workup.editing.typed_figures import Form
from workup.editing.typed_tests import with_typed_prevalence
from workup.formats.setup_file import read_setup, replace_setup
from workup.learning.from_table import build
from workup.learning.kinds import possible_kinds
from workup.learning.recipe import Recipe
from workup.model.errors import WorkupError
from workup.model.stakes import stakes, with_stakes
from workup.tables.files import pasted_table

THROATS = """Diagnosis\tPrior\tFever\tCough\tRash
Strep\t20%\t80%\t12/40\t
Mono\t5%\tvery frequent\t0/20\t10%
Other\t75%\t20%\t60%\t2%"""
FAULTS = """Failure mode\tFailure rate\tLRU\tT1\tT2\tVolts
Open\t2\tBoard\t1\t0\tlow
Short\t1\tBoard\t1\t1\thigh
Worn\t7\tMotor\t0\t1\tlow"""


def built(text, **choices):
    table = pasted_table(text)
    return build(table, Recipe(possible_kinds(table)[0], **choices)).setup


def sheet_of(setup):
    sheet = Sheet(lambda step, edited: (sheet.steps.append(step), sheet.show_setup(edited.setup)))
    sheet.steps = []
    sheet.show_setup(setup)
    return sheet


def texts(sheet):
    rows = (
        [sheet.cell(i, j).text for j in range(len(sheet.headings) - 2)] for i in range(len(sheet.lines) - 1)
    )
    return {name: cells for name, *cells in rows}


def put(sheet, row, **cells):
    """A row that the grid lacks is typed into its last."""
    names = [*texts(sheet), row]
    cells = {sheet.headings[sheet.titles.index(title)]: text for title, text in cells.items()}
    return sheet.take(
        [(sheet.lines[names.index(row)], {"Test": row} | cells if row not in names[:-1] else cells)]
    )


def yes(sheet, finding):
    return sheet.setup.network[finding].cpt[:, 0].tolist()


def priors(sheet):
    return pytest.approx(sheet.shape.condition.cpt.tolist())


@pytest.fixture
def throats():
    return sheet_of(built(THROATS))


@pytest.mark.parametrize("cell", ["30-50%", "30 to 50%", "<5%", ">90%", "about 30%", "18 (45%)"])
def test_a_range_means_the_same_in_a_cell_as_in_a_table(throats, cell):
    expected = built(THROATS.replace("80%", cell)).network["Fever"].cpt[:, 0].tolist()
    put(throats, "Fever", Strep=cell)
    assert yes(throats, "Fever") == pytest.approx(expected)
    assert texts(throats)["Fever"][0] == f"{100 * expected[0]:g}%"


def test_ranges_are_pasted_as_figures(throats):
    paste(throats, "30-50%\t<5%", list(texts(throats)).index("Fever"), 1)
    assert yes(throats, "Fever") == pytest.approx([0.4, 0.025, 0.2])


@pytest.mark.parametrize(
    ("cell", "levels"),
    [
        *((cell, [0.05]) for cell in ("yes", "x", "1", "must not miss")),
        *((cell, [0.02]) for cell in ("2%", "0.02", "above 2%", ">2%", "1 in 50")),
        ("20", [0.2]),
        *((cell, []) for cell in ("no", "0", "-")),
        *((cell, None) for cell in ("120", "100%", "frequent", "1-3%")),
    ],
)
def test_a_warning_level_means_the_same_in_a_cell_as_in_a_table(throats, cell, levels):
    def typed():
        return with_typed_warnings(throats.setup, {throats.headings[1]: cell})

    table = f"Diagnosis\tMust not miss\tFever\nStrep\t{cell}\t80%\nOther\tno\t20%"
    for read in (typed, lambda: built(table)):
        if levels is None:
            with pytest.raises(WorkupError, match="Write yes, or a warning level"):
                read()
        else:
            assert [one.level for one in read().must_not_miss] == levels


@pytest.fixture
def strep():
    setup = with_stakes(
        with_typed_prevalence(blank_model("Strep"), "46/200"), {"miss": 300, "false_alarm": 100}
    )
    sheet = sheet_of(replace(setup, instructions={"Diagnose": "Give penicillin."}))
    put(sheet, "Rapid", Sensitivity="91% (87–94)", Specificity="93%", Cost="8", Source="Stewart")
    return sheet


def test_a_built_table_shows_its_figures(throats):
    assert throats.titles == ["Finding", "Strep", "Mono", "Other", "Cost", "Source"]
    assert texts(throats) == {
        "Prior": ["20%", "5%", "75%"],
        "Action": ["", "", ""],
        "Not to be missed": ["", "", ""],
        "Fever": ["80%", "89.5%", "20%"],
        "Cough": ["12/40", "0/20", "60%"],
        "Rash": ["", "10%", "2%"],
    }


@pytest.mark.parametrize(
    ("strep", "mono", "other"),
    [
        ("90%", "", "0.1"),
        ("12/40", "0/20", "40/40"),
        ("frequent", "excluded", "obligate"),
        ("86% (83–88)", "yes", "3 in 10"),
        ("LR 3.4", "LR− 0.5", "12/100"),
        ("LR 3.4 (2.1–5.5)", "LR 0", "12/100"),
        ("LR+ 4 (3–5.3), LR− 0.25 (0.2–0.31)", "LR 2", ""),
        ("LR+ 4, LR- 0.25", "5%", "20%"),
    ],
)
def test_a_cell_means_the_same_in_the_grid_and_in_build(throats, tmp_path, strep, mono, other):
    put(throats, "Nodes", Strep=strep, Mono=mono, Other=other)
    cells = {"Strep": strep, "Mono": mono, "Other": other}
    wide = "Diagnosis\tFever\tNodes\n" + "\n".join(f"{name}\t0.5\t{cell}" for name, cell in cells.items())
    long = "Diagnosis\tFinding\tProbability\n" + "\n".join(f"{n}\tNodes\t{cell}" for n, cell in cells.items())
    typed = throats.setup.network["Nodes"]
    for table in (wide, long):
        expected = built(table).network["Nodes"]
        assert typed.cpt == pytest.approx(expected.cpt, abs=1e-14)
        assert np.array_equal(np.asarray(typed.sample_sizes), np.asarray(expected.sample_sizes))
    replace_setup(throats.setup, tmp_path / "m.toml")
    assert texts(sheet_of(read_setup(tmp_path / "m.toml")))["Nodes"][:2] == [
        strep,
        mono.replace("yes", "100%"),
    ]


def test_a_ratio_is_against_other_and_follows_it(throats):
    put(throats, "Fever", Strep="LR 3")
    assert yes(throats, "Fever") == [0.6, 0.895, 0.2]
    put(throats, "Fever", Other="10%")
    assert (yes(throats, "Fever"), texts(throats)["Fever"][0]) == ([0.3, 0.895, 0.1], "LR 3")
    put(throats, "Nodes", Strep="LR+ 4, LR− 0.25")
    assert yes(throats, "Nodes") == pytest.approx([0.8, 0.001, 0.2])
    put(throats, "Nodes", Strep="LR+ 9, LR− 0.111")
    assert yes(throats, "Nodes") == pytest.approx([0.9, 0.001, 0.1], abs=1e-3)


def test_a_ratio_waits_for_the_share_in_other(throats):
    put(throats, "Nodes", Strep="LR 3")
    assert "needs the finding's share in Other" in throats.hold_up()[0]
    put(throats, "Nodes", Other="10%")
    assert (yes(throats, "Nodes"), throats.hold_up()[0]) == ([0.3, 0.001, 0.1], "")


@pytest.mark.parametrize(
    ("title", "text", "cause"),
    [
        ("Strep", "LR 6", "Under Strep: “LR 6” against 20% in Other would be a share of 120%"),
        ("Strep", "LR− 2", "would be a share of -60%"),
        ("Strep", "LR+ 4, LR− 0.8", "goes with an LR− of 0.25"),
        ("Strep", "LR 30%", "no percentage"),
        ("Strep", "LR", "like LR 3.4"),
        ("Strep", "LR -3", "like LR 3.4"),
        ("Other", "LR 2", "Under Other: Give a share"),
        ("Mono", "120%", "Under Mono: “120%” is more than 100%"),
        ("Mono", "oftn", "no probability"),
        ("Mono", "3", "could be a grade"),
        ("Cost", "dear", "A cost is a number"),
    ],
)
def test_a_bad_cell_is_refused_in_place_and_keeps_its_text(throats, title, text, cause):
    before = throats.setup
    put(throats, "Fever", **{title: text})
    assert throats.setup is before
    assert throats.hold_up()[0].startswith("Fever is not changed.")
    assert cause in throats.hold_up()[0]
    cell = throats.cell(3, throats.titles.index(title))
    assert (cell.text, cell.tone) == (text, "refused")


def test_build_refuses_a_ratio_with_its_cell():
    with pytest.raises(WorkupError, match=r"Row 2, column “Fever”: “LR 6” against 20% .* share of 120%"):
        built(THROATS.replace("80%", "LR 6"))
    with pytest.raises(WorkupError, match="called Other"):
        built(THROATS.replace("80%", "LR 2").replace("Other", "Cold"))
    with pytest.raises(WorkupError, match="Row 2, column “Prior”"):
        built(THROATS.replace("Strep\t20%", "Strep\tLR 2"))


def test_an_edit_changes_nothing_else():
    setup = built(THROATS.replace("80%", "81.23456789%"), floor=0.02)
    setup = replace(setup, tests=tuple(replace(test, takes=5, group="Exam") for test in setup.tests))
    sheet = sheet_of(setup)
    put(sheet, "Fever", Mono="", Cost="3")
    assert yes(sheet, "Fever") == [setup.network["Fever"].cpt[0, 0], 0.02, 0.2]
    assert sheet.setup.tests == (replace(setup.tests[0], cost=3), *setup.tests[1:])
    for name in ("Diagnosis", "Cough", "Rash"):
        assert np.array_equal(sheet.setup.network[name].cpt, setup.network[name].cpt)
    assert (sheet.setup.rule, sheet.setup.stop, sheet.setup.caveats) == (
        setup.rule,
        setup.stop,
        setup.caveats,
    )


def test_a_second_diagnosis_is_one_step_and_keeps_the_first(strep):
    def posterior(variable, state):
        return workup.assess(workup.Case(strep.setup).observe("Rapid", "positive")).to_dict()["posterior"][
            variable
        ][state]

    before = posterior("Strep", "present")
    strep.add_diagnosis("Mono")
    assert strep.steps == ["Add Rapid", "Add Mono"]
    assert strep.titles[1:4] == ["Strep", "Mono", "Other"]
    assert (texts(strep)["Prior"], texts(strep)["Rapid"][1:]) == (["46/200", "", "77%"], ["LR 1", "7%"])
    assert texts(strep)["Not to be missed"] == ["above 25%", "", ""]
    assert strep.hold_up() == ("Give the prior of Mono.", False)
    put(strep, "Prior", Mono="7%")
    assert (priors(strep), strep.hold_up()[0]) == ([0.23, 0.07, 0.7], "")
    assert posterior("Diagnosis", "Strep") == pytest.approx(before)
    setup = strep.setup
    assert (setup.instructions, setup.sources, setup.tests[0].cost) == (
        {"Strep": "Give penicillin."},
        ("Rapid: Stewart",),
        8,
    )
    assert (stakes(setup.rule, setup.loss_per_cost), setup.network["Diagnosis"].sample_sizes) == (
        {"wrong": 300},
        200,
    )


def test_one_condition_takes_shares_too(strep):
    strep.turn_to(Form.SHARES)
    put(strep, "Exudate", Strep="LR 3", Other="12/100")
    strep.turn_to(Form.RATES)
    assert texts(strep)["Exudate"] == ["36%", "88% (81–94)"]


def test_priors_stay_as_typed(throats):
    put(throats, "Prior", Strep="96%")
    assert "leaves nothing for Other" in throats.hold_up()[0]
    put(throats, "Prior", Mono="1%")
    assert priors(throats) == [0.96, 0.01, 0.03]
    throats.rename_diagnosis(2, "Cold")
    put(throats, "Prior", Strep="20%")
    put(throats, "Prior (scaled from 24%)", Mono="10%")
    assert texts(throats)["Prior (scaled from 33%)"] == ["20%", "10%", "3%"]
    put(throats, "Prior (scaled from 33%)", Cold="70%")
    assert (priors(throats), "Prior" in texts(throats)) == ([0.2, 0.1, 0.7], True)
    paste(throats, "2\t1\t1", 0, 1)
    assert priors(throats) == [0.5, 0.25, 0.25]


def test_renaming_and_removing_diagnoses(throats):
    put(throats, "Not to be missed", Strep="yes", Mono="2%")
    put(throats, "Fever", Strep="LR 2")
    put(throats, "Cough", Strep="oops")
    throats.rename_diagnosis(0, "GAS <A>")
    assert [texts(throats)[row][0] for row in ("Not to be missed", "Fever", "Cough")] == [
        "above 5%",
        "LR 2",
        "oops",
    ]
    with pytest.raises(WorkupError, match="already a diagnosis"):
        throats.rename_diagnosis(0, "mono")
    throats.remove_diagnoses([0])
    assert (priors(throats), throats.hold_up()[0]) == ([0.05, 0.95], "")
    assert [(one.condition.states, one.level) for one in throats.setup.must_not_miss] == [(("Mono",), 0.02)]
    assert texts(throats)["Cough"] == ["0/20", "60%"]
    with pytest.raises(WorkupError, match="at least two"):
        throats.remove_diagnoses([0])


def test_actions_enter_once_all_are_given_and_leave_when_cleared(throats):
    put(throats, "Action", Strep="GP", Mono="gp")
    assert "Still to give: Other" in throats.hold_up()[0]
    put(throats, "Action", Other="Self-care")
    assert throats.setup.classes == {"Strep": "GP", "Mono": "GP", "Other": "Self-care"}
    throats.add_diagnosis("Abscess")
    put(throats, "Prior", Abscess="1%")
    assert throats.hold_up()[0] == "Give the action of Abscess."
    put(throats, "Action", Abscess="Emergency")
    assert (throats.setup.classes["Abscess"], throats.hold_up()[0]) == ("Emergency", "")
    throats.remove_diagnoses([2])
    assert set(throats.setup.losses.actions) == {"GP", "Self-care"}
    put(throats, "Action", Strep="", Mono="", Other="")
    assert throats.setup.losses.actions == ("Strep", "Mono", "Other")


def test_a_fault_matrix_is_edited_in_its_own_terms():
    sheet = sheet_of(built(FAULTS))
    assert [texts(sheet)[row] for row in ("LRU", "T1", "Volts")] == [
        ["Board", "Board", "Motor"],
        ["100%", "100%", ""],
        ["Low", "High", "Low"],
    ]
    put(sheet, "T1", Open="0", Worn="1")
    put(sheet, "Volts", Open="high", Short="low 20%; high 80%")
    assert sheet.setup.network["T1"].cpt[:, 1].tolist() == [0, 1, 1]
    assert texts(sheet)["Volts"] == ["High", "High: 80%; Low: 20%", "Low"]
    put(sheet, "Volts", Worn="low 90%; high 80%")
    assert "add up to 170%" in sheet.hold_up()[0]


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize(
    "text", [THROATS, FAULTS, "disease\tfinding\tprobability\nFlu\tFever\t0.9\nCold\tCough\t0.5"]
)
def test_a_table_pasted_into_a_blank_model_is_the_built_one(text, separator):
    sheet = sheet_of(blank_model("Condition"))
    paste(sheet, text.replace("\t", separator), 0, 0)
    assert sheet.setup.network_fingerprint == built(text).network_fingerprint
    assert len(sheet.steps) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Finding\tMono\tFlu\nFever\t50\t95\nAches\t40\t90",
        "\tMono\tFlu\nFever\t0.5\t0.95\nAches\t0.4\t0.9",
        "Diagnosis\tFever\tAches\nMono\t50%\t40%\nFlu\t95%\t90%",
        "Disease,Finding,Probability\nMono,Fever,0.5\nFlu,Fever,0.95\nFlu,Aches,0.9\nMono,Aches,0.4",
    ],
)
def test_a_pasted_table_is_merged_by_its_headings(throats, text):
    paste(throats, text, 4, 2)
    assert throats.titles[1:5] == ["Strep", "Mono", "Flu", "Other"]
    assert texts(throats)["Fever"] == ["80%", "50%", "95%", "20%"]
    assert texts(throats)["Aches"] == ["", "40%", "90%", ""]
    assert (texts(throats)["Cough"][:2], texts(throats)["Prior"]) == (
        ["12/40", "0/20"],
        ["20%", "5%", "", "75%"],
    )
    assert len(throats.steps) == 1


def test_a_pasted_block_keeps_its_bad_cells(throats):
    paste(throats, "5\t60\n\t170\n", 3, 1)
    assert [texts(throats)[row][:2] for row in ("Fever", "Cough")] == [["5%", "60%"], ["", "170"]]
    assert yes(throats, "Cough")[0] == 0.3
    paste(throats, "Diagnosis\tRash\tNodes\nMono\tLR 3\t70%", 0, 0)
    assert (texts(throats)["Rash"][1], yes(throats, "Nodes")) == ("LR 3", [0.001, 0.7, 0.001])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\t2\t3\t4\t5\t6\t7", "Copy rows of"),
        ("Test\tSensitivity\tSpecificity\nX\t90%\t80%", "for one condition"),
        ("Finding\tMono\tmono\nFever\t10%\t20%", "listed twice"),
        ("Diagnosis\tFever\nFlu\t120%\nCold\t10%", "Row 2, column “Fever”"),
    ],
)
def test_a_paste_that_does_not_fit_changes_nothing(throats, text, cause):
    before = texts(throats)
    with pytest.raises(WorkupError, match=cause):
        paste(throats, text, 3, 0)
    assert (texts(throats), throats.steps) == (before, [])


def test_a_long_table_changes_only_the_pairs_that_it_lists(throats):
    paste(throats, "Disease,Finding,Probability\nMono,Fever,0.5\nStrep,Rash,0.4", 0, 0)
    paste(throats, "Disease,Finding,Probability\nMono,Cough,LR 0.5\nMono,Nodes,0.9", 0, 0)
    assert [texts(throats)[row][:2] for row in ("Fever", "Rash", "Cough", "Nodes")] == [
        ["80%", "50%"],
        ["40%", "10%"],
        ["12/40", "LR 0.5"],
        ["", "90%"],
    ]


def test_undoing_a_paste_takes_its_refused_cells_along(throats):
    before, shown = throats.setup, texts(throats)
    paste(throats, "Finding\tMono\nFever\t10%\nCough\t170%\nNodes\toops", 0, 0)
    assert "170%" in throats.hold_up()[0]
    throats.show_setup(before)
    assert (texts(throats), throats.hold_up()[0]) == (shown, "")


def test_text_under_a_diagnosis_that_is_undone_holds_nothing_up(strep):
    before = strep.setup
    strep.add_diagnosis("Mono")
    put(strep, "Rapid", Mono="oops")
    strep.show_setup(before)
    assert strep.hold_up()[0] == ""
