import json

import pytest

import workup
from workup.editing.states import rename_state, reorder_states, set_ranges, set_scale
from workup.editing.variables import rename_variable
from workup.launch import main
from workup.model.network_changes import Renames
from workup.model.ranges import OtherUnit, Scale

LIVER = workup.open_case("example:liver-pbc")
SETUP = """\
network = "pgmpy:hepar2"

[decision]
rule = "threshold"
target = "PBC"
states = ["present"]
thresholds = [0.5]
actions = ["No", "Yes"]

[tests.bilirubin]
unit = "mg/dL"
ranges.a88_20 = { from = 20 }
ranges.a19_7 = { from = 7, below = 20 }
ranges.a6_2 = { from = 2, below = 7 }
ranges.a1_0 = { from = 0, below = 2 }
other_units = { "µmol/L" = 17.1 }
plausible = { from = 0, to = 90 }
usual = { to = 3 }
"""


@pytest.fixture
def converting(tmp_path):
    (tmp_path / "units.toml").write_text(SETUP, encoding="utf-8")
    return workup.open_case(tmp_path / "units.toml")


def shown(case):
    return [finding.label(case.setup.network[finding.variable]) for finding in case.findings]


def test_labels_values_and_lists_give_what_names_give(capsys):
    def posterior(*options):
        assert main(["marginals", "example:liver-pbc", "--variables", "PBC", "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)["posterior"]["PBC"]["present"]

    by_names = posterior("--observe=sex=female", "--observe=age=age51_65", "--observe=ama=absent")
    assert by_names != posterior()
    assert by_names == posterior("--observe=Sex=Female", "--observe=Age=54 years", "--observe=AMA=no")
    assert by_names == posterior("--findings", "female, age 54, no antimitochondrial antibodies")


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--observe=INR=1.0", "inr"),
        ("--observe=bilirubin=14", "bilirubin"),
        ("--observe=Total bilirubin=14 µmol/L", "bilirubin"),
        ("--findings=female, INR 1.0", "inr"),
    ],
)
def test_a_doubted_value_is_refused_with_the_option_that_confirms_it(option, name, capsys):
    call = ["marginals", "example:liver-pbc", "--variables", "PBC", option]
    assert main([*call, "--meant", "age"]) == 2
    assert f"--meant {name}" in capsys.readouterr().err
    assert main([*call, "--meant", name]) == 0


def test_a_label_that_reverses_a_name_is_read_as_the_label():
    case = workup.open_case("example:printer-fault")
    label = case.setup.network["PrtOn"].label
    on = case.observe("PrtOn", "Yes").findings
    assert workup.assess(case, futures=100, observe="PrtOn=Yes").case.findings == on
    assert workup.assess(case, futures=100, observe=f"{label}=No").case.findings == on
    assert case.observe_all({label: "No"}).findings == case.observe_text(f"{label}: no").findings == on
    with pytest.raises(workup.WorkupError, match="Call it"):
        case.observe_text("PrtOn: yes")


def test_python_refuses_and_confirms_alike():
    for enter in (
        lambda **meant: LIVER.observe_all({"INR": 1.0}, **meant),
        lambda **meant: LIVER.observe_all({"INR": "1,0"}, **meant),
        lambda **meant: LIVER.observe_text("INR 1", **meant),
    ):
        with pytest.raises(workup.WorkupError, match="meant='inr'"):
            enter()
        assert shown(enter(meant="Clotting index")) == ["1 (< 70)"]
    with pytest.raises(workup.WorkupError, match=r"Nothing was entered.\n“fever”"):
        LIVER.observe_text("female, fever")
    unconverted = LIVER.observe_value("bilirubin", "14 µmol/L", meant=True)
    assert shown(unconverted) == ["14 µmol/L, not converted (7–19)"]


def test_what_was_typed_reaches_the_record_the_file_and_the_report(converting, tmp_path):
    workup.assess(converting, observe="Bilirubin=14 umol/l", save=tmp_path / "a.workup")
    case, text = workup.open_case(tmp_path / "a.workup"), "14 µmol/L = 0.819 mg/dL"
    assert case.findings[0].state_index == 3
    assert text in case.record[-1].value
    for name in ("a.txt", "a.csv", "a.json"):
        workup.report(case, tmp_path / name)
        assert "= 0.819 mg/dL" in (tmp_path / name).read_text(encoding="utf-8")


def test_units_and_limits_follow_renames_and_state_edits(converting):
    scale = converting.setup.network["bilirubin"].scale
    setup = reorder_states(converting.setup, "bilirubin", ["a1_0", "a6_2", "a19_7", "a88_20"])
    setup = rename_variable(rename_state(setup, "bilirubin", "a1_0", "low"), "bilirubin", "Bili")
    assert setup.network["Bili"].scale == scale
    renames = Renames({"bilirubin": "Bili"}, {"bilirubin": {"a1_0": "low"}})
    case = converting.observe_value("bilirubin", "14 µmol/L").transferred(setup, renames)[0]
    assert shown(case) == ["14 µmol/L = 0.819 mg/dL (Low)"]


def test_a_typed_value_is_converted_again_when_its_factor_is_given():
    case = LIVER.observe_value("bilirubin", "14 µmol/L", meant=True)
    setup = set_ranges(case.setup, "bilirubin", unit="mg/dL")
    assert case.transferred(setup, Renames())[1]
    setup = set_scale(setup, "bilirubin", Scale((OtherUnit("µmol/L", 17.1),)))
    assert shown(case.transferred(setup, Renames())[0]) == ["14 µmol/L = 0.819 mg/dL (< 2)"]
