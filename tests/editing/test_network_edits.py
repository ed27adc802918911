import numpy as np
import pytest

import workup
from latent_models import latent_case
from random_cases import random_case
from small_cases import case_of, sign
from workup.cli.main import parse, run
from workup.editing import arcs, states, tables, variables
from workup.editing.checks import RefusedEdit
from workup.editing.noisy_or import NoisyOr, noisy_or_of, set_noisy_or
from workup.editing.pasting import read_pasted
from workup.inference.engine import Inference


def small():
    return case_of(0.2, [sign("A", 0.9, 0.1), sign("B", 0.7, 0.4)]).setup


def marginals(setup):
    return Inference(setup.network).marginals(list(setup.network.sizes))


@pytest.mark.parametrize("seed", range(30))
def test_what_must_change_no_answer_does_not(seed):
    before = setup = random_case(seed).setup
    first, *_, last = setup.network.parents_first
    if first not in setup.network[last].parents:
        setup = arcs.add_arc(setup, first, last)
    for one in before.network:
        setup = states.reorder_states(setup, one.name, one.states[::-1])
        setup = states.add_state(setup, one.name, "extra")
        setup = states.rename_state(setup, one.name, one.states[0], "first")
        setup = variables.rename_variable(setup, one.name, f"{one.name}!")
    after = marginals(variables.add_variable(setup, "child", parents=[f"{first}!"]))
    for name, shares in marginals(before).items():
        assert after[f"{name}!"] == pytest.approx([*shares[::-1], 0])


def test_an_arc_neither_adds_nor_loses_cases():
    setup = tables.set_table(small(), "B", [[0.7, 0.3], [0.4, 0.6]], [50, np.inf])
    added = arcs.add_arc(setup, "A", "B")
    assert added.network["B"].sample_sizes.sum(axis=1) == pytest.approx([50, np.inf])
    assert arcs.remove_arc(added, "A", "B").network["B"].sample_sizes == pytest.approx([50, np.inf])


def test_refusals_name_the_cause():
    setup, latent = small(), latent_case().setup
    target, hidden = setup.network["A"].parents[0], latent.network.latent[0]
    for cause, edit in {
        "cycle": lambda: arcs.add_arc(setup, "A", target),
        "decision rests": lambda: variables.remove_variable(setup, target),
        "adds up to 110%": lambda: tables.set_row(setup, "A", (0,), [0.5, 0.6]),
        "patient types": lambda: tables.set_table(latent, latent.network.children[hidden][0], []),
    }.items():
        with pytest.raises(RefusedEdit, match=cause):
            edit()


@pytest.mark.parametrize("count", [3, 25])
def test_a_noisy_or_is_recognised_and_survives_arcs(count):
    setup = variables.add_variable(small(), "E")
    for i in range(count):
        setup = variables.add_variable(setup, f"C{i}")
    gate = NoisyOr("yes", 0.05, {f"C{i}": {"yes": 0.25} for i in range(count)})
    setup = set_noisy_or(setup, "E", gate)
    assert noisy_or_of(setup.network, "E") == gate
    setup = variables.remove_variable(arcs.add_arc(setup, "A", "E"), "C1")
    assert marginals(setup)["E"][1] == pytest.approx(0.95 * 0.875**count)


@pytest.mark.parametrize(
    "text",
    [
        "80\t20\n30\t70",
        "0,8\t0,2\r\n0,3\t0,7\r\n",
        "no\tyes\n20%\t80%\n70%\t30%",
        "if P\tYes\tNo\nNo\t.3\t.7\nYes\t.8\t.2",
        "no\t30\t70\nyes\t80\t20",
    ],
)
def test_pasted_tables_read_alike(text):
    network = variables.add_variable(variables.add_variable(small(), "P"), "E", parents=["P"]).network
    assert read_pasted(text, network, network["E"], (0, 0)).cells == {
        (0, 0): 0.8,
        (0, 1): 0.2,
        (1, 0): 0.3,
        (1, 1): 0.7,
    }


def test_python_and_the_command_line(tmp_path):
    first, second = tmp_path / "a.toml", tmp_path / "b.toml"
    workup.edit(small()).add_variable("P").add_variable("E", parents="P").save(first)
    run(
        parse(
            ["edit", str(first), "--set", "E=yes | P=no", "90%", "--rename", "E=F", "--output", str(second)]
        )
    )
    case = workup.open_case(second).observe("F", "yes")
    assert case.setup.network["F"].cpt.tolist() == [[0.5, 0.5], [0.9, 0.1]]
    assert workup.edit(case).rename("F", "G").case.findings[0].variable == "G"


@pytest.mark.parametrize(
    "edit",
    [
        lambda setup, other: states.set_state_labels(setup, "A", {other: "High"}),
        lambda setup, other: states.rename_state(setup, "A", other, "high"),
        lambda setup, other: states.add_state(setup, "A", "high"),
    ],
)
def test_a_model_with_two_states_labelled_alike_opens_again(tmp_path, edit):
    first, other = small().network["A"].states
    setup = edit(states.set_state_labels(small(), "A", {first: "High"}), other)
    workup.edit(setup, output=tmp_path / "m.toml")
    labels = workup.open_case(tmp_path / "m.toml").setup.network["A"].state_labels
    assert labels == setup.network["A"].state_labels
    assert labels.count("High") == 2
