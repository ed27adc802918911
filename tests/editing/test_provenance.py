import io

import pandas as pd
import pytest

import workup
from small_tables import past_cases
from workup.editing.provenance import with_true_origin
from workup.editing.states import reorder_states
from workup.model import about
from workup.wording.citation import citation

RENAMES = {
    "a test": lambda edited: edited.rename("Rash", "Spots"),
    "the target": lambda edited: edited.rename("Stage", "Phase"),
    "a result": lambda edited: edited.rename_state("Rash", "yes", "seen"),
    "a diagnosis": lambda edited: edited.rename_state("Stage", "1", "early"),
}
TABLE_EDITS = {
    "a probability": lambda edited: edited.set("Rash=yes | Stage=1", 0.5),
    "a test less": lambda edited: edited.remove_variable("Echo"),
    "a diagnosis less": lambda edited: edited.remove_state("Stage", "1"),
    "a rename and a probability": lambda edited: edited.rename("Rash", "R").set("R=yes | Stage=1", 0.5),
}


def cases():
    return pd.read_csv(io.StringIO(past_cases()), dtype=str)


def claims_accuracy(setup):
    return any("cross-validation" in caveat for caveat in about.caveats(setup))


@pytest.fixture(scope="module", params=[None, {"0": 0.7, "1": 0.2, "2": 0.1}], ids=["table's mix", "own mix"])
def learned(request):
    return workup.build(
        cases(), target="Stage", prevalence=request.param, leave_out=["Grade"], structure="naive"
    ).setup


@pytest.mark.parametrize("rename", RENAMES.values(), ids=RENAMES)
def test_a_rename_keeps_how_the_model_was_learned_and_how_well_it_did(learned, rename, tmp_path):
    rename(workup.edit(learned)).save(tmp_path / "m.toml")
    setup = workup.open_case(tmp_path / "m.toml").setup
    assert (setup.training.cases, setup.training.leave_out) == (90, ("Grade",))
    assert (citation(setup).status, citation(setup).text) == ("cross-validated", citation(learned).text)
    assert claims_accuracy(setup)


def test_a_renamed_model_gives_the_same_folds(learned):
    renamed = workup.edit(learned).rename("Rash", "Spots").case
    result = workup.validate(renamed, cases().rename(columns={"Rash": "Spots"}), folds=2)
    assert result.at_stop == workup.validate(workup.Case(learned), cases(), folds=2).at_stop
    assert result.to_dict()["warning"] is None


def test_a_rename_does_not_revive_an_outdated_cross_validation(learned):
    updated = workup.update(workup.Case(learned), pd.read_csv(io.StringIO(past_cases(150)), dtype=str)[90:])
    setup = with_true_origin(learned, updated.setup)
    assert setup.training.updates
    assert citation(workup.edit(setup).rename("Rash", "Spots").setup).status == "outdated"


@pytest.mark.parametrize("change", TABLE_EDITS.values(), ids=TABLE_EDITS)
def test_edited_tables_claim_nothing_of_the_learned_ones(learned, change):
    setup = change(workup.edit(learned)).setup
    assert citation(setup).status == "none"
    assert about.caveats(setup) == (about.INDEPENDENT,)
    assert about.description(setup) == "Naive Bayes, learned from 90 past cases and edited since."


def test_folds_do_not_pass_for_the_figures_of_edited_tables(learned, tmp_path):
    path = tmp_path / "m.toml"
    workup.edit(learned, set={"Rash=yes | Stage=1": 0.01}, output=path)
    saved = path.read_bytes()
    for folds in (2, None):
        with pytest.raises(workup.WorkupError, match="tables were edited"):
            workup.validate(path, cases(), folds=folds, keep=True)
    assert path.read_bytes() == saved


@pytest.mark.parametrize("state", ["absent", "present"])
def test_grouped_diagnoses_are_refitted_under_their_new_name(state):
    table = cases().replace({"Stage": {"0": "well", "1": "mild", "2": "severe"}})
    built = workup.build(
        table, target="Stage", present="mild,severe", prevalence={state: 0.3}, structure="naive"
    )
    renamed = workup.edit(built.setup).rename_state("Stage", state, "other").case
    refitted = workup.build(table, like=renamed).setup
    assert refitted.network_fingerprint == renamed.setup.network_fingerprint
    assert refitted.rule == renamed.setup.rule
    expected = workup.validate(built.case, table, folds=2).at_stop.accuracy
    assert workup.validate(renamed, table, folds=2).at_stop.accuracy == expected


def test_a_refit_does_not_swap_states_that_a_file_lists_in_another_order():
    built = workup.build(cases(), target="Stage", present="1,2", structure="naive").setup
    reordered = reorder_states(built, "Stage", ["present", "absent"])
    assert reordered.training
    refitted = workup.build(cases(), like=workup.Case(reordered)).setup
    assert refitted.network_fingerprint == built.network_fingerprint


@pytest.mark.parametrize(
    ("names", "typed", "old"),
    [
        ({"0": "Well", "1": "Mild form", "2": "Severe"}, "mild_form", "Mild form"),
        ({"2": "1"}, "Present", "1"),
        ({"2": "1"}, "Present", "0"),
    ],
    ids=["another spelling", "a label", "a label that the other state's name brought"],
)
def test_a_prevalence_follows_a_rename_however_it_was_typed(names, typed, old):
    table = cases().replace({"Stage": names})
    built = workup.build(table, target="Stage", prevalence={typed: 0.2}, structure="naive")
    renamed = workup.edit(built.setup).rename_state("Stage", old, "other").case
    refitted = workup.build(table.replace({"Stage": {old: "other"}}), like=renamed)
    before, after = renamed.setup.network["Stage"], refitted.setup.network["Stage"]
    assert [after.cpt[after.index_of(state)] for state in before.states] == pytest.approx(before.cpt)


def test_a_network_keeps_the_fingerprint_that_stored_validations_hold():
    assert workup.open_case("example:printer-fault").setup.network_fingerprint == "6aeb69f1d9a929dd"
