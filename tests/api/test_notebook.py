"""What an analyst sees of each object, and the edits that need no file."""

import numpy as np
import pandas as pd
import pytest

import workup

CHEST = "example:chest-clinic"
PAST = pd.DataFrame({"fever": [1, 1, 0, 0, 1, 0] * 5, "diagnosis": ["flu", "flu", "well"] * 10})


@pytest.fixture(scope="module")
def case():
    return workup.open_case(CHEST).observe("smoke", "yes")


@pytest.fixture(scope="module")
def built():
    return workup.build(PAST, target="diagnosis", present="flu")


SHOWN = {
    "Case": lambda case, _: case,
    "Setup": lambda case, _: case.setup,
    "Network": lambda case, _: case.setup.network,
    "Variable": lambda case, _: case.setup.network["xray"],
    "Assessment": lambda case, _: workup.assess(case),
    "ScoredTest": lambda case, _: workup.assess(case).tests[0],
    "Marginals": lambda case, _: workup.marginals(case),
    "Panel": lambda case, _: workup.panel(case, budget=5),
    "Sensitivity": lambda case, _: workup.sensitivity(case),
    "Comparison": lambda case, _: workup.simulate(case, "voi"),
    "CaseComparison": lambda case, _: workup.compare(case, case.retract("smoke")),
    "Edited": lambda case, _: workup.edit(case),
    "Built": lambda _, built: built,
    "BatchResult": lambda _, built: workup.batch(built.case, PAST),
    "UpdateResult": lambda _, built: workup.update(built.case, PAST),
    "ValidationResult": lambda _, built: workup.validate(built.case, PAST),
}


@pytest.mark.parametrize("name", SHOWN)
def test_a_repr_is_one_short_line(name, case, built):
    shown = SHOWN[name](case, built)
    assert repr(shown).startswith(f"{name}(")
    assert len(repr(shown)) < 200
    assert not hasattr(shown, "_repr_html_") or shown._repr_html_().startswith("<div")


def test_a_list_of_cases_has_a_short_repr(case, tmp_path):
    for number in range(5):
        workup.save_case(case, tmp_path / f"{number}.workup")
    assert repr(workup.cases(tmp_path)) == "CaseList(cases=5)"


def test_frames_hold_the_figures_of_their_results(case, built):
    assert case.to_frame()["state"].to_dict() == {"smoke": "yes"}
    assert built.to_frame()["cost"].to_dict() == {"fever": 1}
    assert workup.sensitivity(case).to_frame().loc["lung=yes | smoke=yes", "value"] == pytest.approx(0.1)
    frame = workup.compare(case, case.observe("smoke", "no")).to_frame()
    assert frame["first"].iloc[-1] != frame["second"].iloc[-1]


def table(edited, name):
    return edited.case.setup.network[name].cpt


def test_a_test_is_added_and_given_its_accuracy(case):
    edited = workup.edit(case).add_variable("ct").add_arc("lung", "ct").set_test("ct")
    edited = edited.set_table("ct", [[0.7, 0.3], [0.2, 0.8]]).set_accuracy("ct", sensitivity=0.9)
    assert table(edited, "ct") == pytest.approx(np.array([[0.9, 0.1], [0.2, 0.8]]))
    assert table(edited.remove_arc("lung", "ct"), "ct")[0] == pytest.approx(0.055 * 0.9 + 0.945 * 0.2)
    assert "ct" in edited.to_dict()["variables"]
    assert "ct" not in edited.remove_variable("ct").to_dict()["variables"]


def test_a_noisy_or_is_set_from_its_strengths(case):
    edited = workup.edit(case).set_noisy_or("dysp", "yes", {"bronc=yes": 0.5, "either=yes": 0.8}, leak=0.1)
    network = edited.case.setup.network
    observe = {"bronc": "yes", "either": "yes"}
    found = workup.marginals(network, "dysp", observe=observe).posterior["dysp"]["yes"]
    assert found == pytest.approx(1 - 0.9 * 0.5 * 0.2)


def test_findings_follow_changes_to_the_states(case):
    edited = workup.edit(case).add_state("smoke", "former").rename_state("smoke", "yes", "daily")
    assert edited.case.to_frame()["state"].to_dict() == {"smoke": "daily"}
    assert table(edited, "smoke").tolist() == [0.5, 0.5, 0]
    with pytest.raises(workup.WorkupError, match="no longer fit"):
        _ = edited.remove_state("smoke", "daily").case
