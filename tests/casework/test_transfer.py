"""An edit, a refit and `with_network` move a setup and a case to a changed network in the same way."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workup
from random_cases import random_case, random_stopping_case
from small_cases import SICK, binary, case_of, sign
from workup import Variable, WorkupError
from workup.casework.adjustments import Adjusted, Adjustment
from workup.editing import states, variables
from workup.editing.checks import RefusedEdit
from workup.editing.replaced_variables import edit_remarks
from workup.learning.kept_settings import with_settings_kept
from workup.model.conditions import Condition
from workup.model.must_not_miss import MustNotMiss
from workup.model.network_changes import Renames
from workup.model.ranges import Range
from workup.model.roles import Test
from workup.model.rules import FaultsRule, LossRule
from workup.model.transfer import transfer_setup
from workup.model.working_diagnosis import with_working_diagnosis


def full_case(seed):
    """With needs or any graph, and with a differential, a warning and an adjustment."""
    rng = random.Random(seed)
    case = random_stopping_case(seed, "sdp") if seed % 2 else random_case(seed)
    first, second = (
        Condition(one.name, tuple(rng.sample(one.states, rng.randint(1, len(one.states)))))
        for one in rng.sample(list(case.setup.network), 2)
    )
    setup = replace(case.setup, differential=(first,), must_not_miss=(MustNotMiss(second, 0.1),))
    costs = [Adjustment(Adjusted.COST, (17,), test.name) for test in setup.tests[:1]]
    return rng, case.with_setup(setup).adjusted(*costs)


def parts(setup):
    return setup.rule, setup.tests, setup.differential, setup.must_not_miss


def contents(case):
    return parts(case.setup), case.findings, case.adjustments, case.pending, case.unavailable, case.over


@pytest.mark.parametrize("kind", ["remove a variable", "remove a state", "add a state", "reorder"])
def test_an_edit_a_refit_and_with_network_agree(kind):
    outcomes = set()
    for seed in range(60):
        rng, case = full_case(seed)
        model = case.model
        one = rng.choice(list(model.network))
        if kind == "add a state" and isinstance(model.rule, LossRule) and one.name == model.rule.target:
            continue  # only an edit is told whose losses the new state has
        edit, *arguments = {
            "remove a variable": (variables.remove_variable,),
            "remove a state": (states.remove_state, rng.choice(one.states)),
            "add a state": (states.add_state, "new"),
            "reorder": (states.reorder_states, one.states[::-1]),
        }[kind]
        try:
            edited = edit(model, one.name, *arguments)
        except RefusedEdit:
            continue
        refitted, remarks = with_settings_kept(model, edited)
        assert parts(refitted) == parts(edited), seed
        assert [r for r in remarks if r.startswith(("Left out", "Changed"))] == edit_remarks(model, edited)
        applied, misfits = case.transferred(edited)
        if misfits := [*transfer_setup(model, edited.network)[1], *misfits]:
            with pytest.raises(WorkupError) as refusal:
                case.with_network(edited.network)
            assert all(m.impossible for m in misfits) or all(str(m) in str(refusal.value) for m in misfits)
        else:
            assert contents(case.with_network(edited.network)) == contents(applied), seed
        outcomes.add(bool(misfits))
    assert outcomes == ({False} if kind == "reorder" else {False, True})


def test_renaming_everything_changes_no_answer():
    for seed in range(12):
        _, case = full_case(seed)
        edited = workup.edit(case)
        for one in case.model.network:
            for state in one.states:
                edited = edited.rename_state(one.name, state, f"{state}'")
            edited = edited.rename(one.name, f"{one.name}'")
        before, after = (workup.assess(c) for c in (case, edited.case))
        assert after.sdp.value == pytest.approx(before.sdp.value), seed
        assert [(t.name, t.cost) for t in after.tests] == [(f"{t.name}'", t.cost) for t in before.tests]


def graded(*cuts):
    ends = [-np.inf, *cuts, np.inf]
    ranges = tuple(map(Range, ends, ends[1:]))
    names = tuple(f"{one.low}..{one.high}" for one in ranges)
    return Variable("G", names, ("D",), np.full((2, len(names)), 1 / len(names)), ranges=ranges)


def test_a_refit_moves_the_situations_of_a_fault():
    def rule(variable, *indices):
        situation = (Condition("G", tuple(variable.states[i] for i in indices)),)
        return FaultsRule((SICK,), 0.1, {"D": (situation,)})

    old, new = graded(5), graded(3, 7)
    refitted, remarks = with_settings_kept(case_of(0.5, [old], rule(old, 1)).setup, case_of(0.5, [new]).setup)
    assert refitted.rule == rule(new, 1, 2)
    assert any(remark.startswith("Changed: “G: 5..inf”, which the decision rests on") for remark in remarks)


def test_an_edit_says_what_it_takes_out_of_the_setup(caplog):
    watched = (MustNotMiss(Condition("E", ("+",)), 0.1),)
    workup.edit(case_of(0.5, [binary("E", 0.1)], must_not_miss=watched)).remove_variable("E")
    assert "Left out: “E: +”, which must not be missed (the variable was removed)." in caplog.text


def test_an_edit_that_would_drop_a_need_is_refused():
    tests = [Test("A"), Test("B", needs=(("A", ("+",)),))]
    setup = case_of(0.5, [sign("A", 0.8, 0.2), sign("B", 0.9, 0.3)], tests=tests).setup
    with pytest.raises(RefusedEdit, match="which B needs first, cannot be removed"):
        variables.remove_variable(setup, "A")


def test_a_working_diagnosis_follows_a_rename_and_is_named_when_lost():
    case = case_of(0.5, [binary("E", 0.1)])
    case = case.with_setup(with_working_diagnosis(case.setup, Condition("E", ("+",)), "E"))
    renamed, misfits = case.transferred(variables.rename_variable(case.model, "E", "F"), Renames({"E": "F"}))
    assert (renamed.setup.rule.condition, misfits) == (Condition("F", ("+",)), [])
    without, (misfit,) = case.transferred(variables.remove_variable(case.model, "E"))
    assert without.setup.rule == case.model.rule
    assert str(misfit) == "“E: +”, the working diagnosis (the variable was removed)"


def test_other_tables_mark_a_learned_model_as_edited_however_they_come():
    table = pd.DataFrame({"fever": ["yes", "yes", "no"] * 8, "diagnosis": ["flu", "cold"] * 12})
    case = workup.build(table, structure="naive").case
    edited = workup.edit(case).set("fever=yes | diagnosis=flu", 0.5).setup
    assert edited.training.edited
    assert case.with_network(edited.network).setup.training == edited.training
    assert case.with_network(case.setup.network).setup.training == case.setup.training
