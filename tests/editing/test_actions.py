from dataclasses import replace

import pytest

from workup.editing.actions import with_actions
from workup.editing.checks import RefusedEdit
from workup.editing.tables import set_table
from workup.learning.from_table import build, staked
from workup.learning.recipe import Built, Recipe, TableKind
from workup.tables.files import pasted_table

TABLE = "Disease,Fever,Cough\nA,10%,20%\nB,30%,40%\nC,50%,60%\nD,70%,80%"
ACTIONS = {"A": "Self-care", "B": "Self-care", "C": "Emergency", "D": "Self-care"}


@pytest.fixture
def plain():
    return build(pasted_table(TABLE), Recipe(TableKind.KNOWLEDGE)).setup


@pytest.fixture
def priced(plain):
    built = Built(with_actions(plain, ACTIONS), urgency=("Emergency", "Self-care"))
    return replace(staked(built, {"miss": 900, "false_alarm": 50}).setup, instructions={"Emergency": "Call."})


def test_new_actions_are_guarded_as_those_of_a_table_are(plain):
    setup = with_actions(plain, ACTIONS)
    assert (setup.classes, setup.diagnosis) == (ACTIONS, "Disease")
    assert [one.condition.states for one in setup.must_not_miss] == [("Emergency",)]
    unordered = with_actions(plain, dict(zip("ABCD", "xxyy", strict=True)))
    assert (unordered.stop.rule, unordered.stop.posterior) == ("posterior", 0.95)


def test_prices_and_instructions_outlast_a_change_of_actions(priced):
    moved = with_actions(priced, ACTIONS | {"D": "Emergency"})
    assert (moved.rule, moved.classes["D"]) == (priced.rule, "Emergency")
    more = with_actions(priced, ACTIONS | {"D": "GP"})
    assert more.losses.matrix.tolist() == [[0, 900, 50], [900, 0, 900], [900, 900, 0]]
    other = with_actions(more, ACTIONS | dict.fromkeys("ABD", "GP"))
    assert other.losses.actions == ("Emergency", "GP")
    assert (other.instructions, other.stop) == (priced.instructions, priced.stop)


@pytest.mark.parametrize("actions", [ACTIONS | {"B": ""}, dict.fromkeys("ABCD", "GP")])
def test_actions_that_decide_nothing_are_refused(plain, actions):
    with pytest.raises(RefusedEdit, match="action"):
        with_actions(plain, actions)


def test_an_edit_shares_the_tables_and_losses_that_it_leaves_alone(plain):
    edited = set_table(plain, "Fever", plain.network["Cough"].cpt[::-1])
    assert edited.network["Cough"].cpt is plain.network["Cough"].cpt
    assert edited.losses is plain.losses
