import pytest

from small_cases import binary
from workup.editing.guessed_roles import guess_decision, guess_present_state, guess_target, guess_tests
from workup.formats.networks import read_network
from workup.formats.role_specs import default_actions
from workup.formats.setup_schema import MostProbableSpec
from workup.model.network import Network, Variable


def test_a_variable_named_like_a_diagnosis_is_the_target():
    network = read_network("pgmpy:child")
    assert guess_target(network) == "Disease"
    assert guess_decision(network) == MostProbableSpec(target="Disease")


def test_otherwise_the_one_with_most_signs_and_its_signs_are_the_tests():
    network = read_network("pgmpy:asia")
    assert guess_target(network) == "either"
    assert guess_decision(network).states == ("yes",)
    assert guess_tests(network, guess_decision(network)) == ["xray", "dysp"]


def test_a_target_with_only_causes_has_them_as_tests():
    assert guess_tests(
        Network([binary("A", 0.5), binary("B", [0.9, 0.1], ["A"])]), MostProbableSpec(target="B")
    ) == ["A"]


@pytest.mark.parametrize(("states", "present"), [(("True", "False"), "True"), (("usual", "odd"), "odd")])
def test_the_present_state_goes_by_its_name_and_then_by_rarity(states, present):
    assert guess_present_state(Variable("X", states, (), binary("X", 0.9).cpt)) == present


@pytest.mark.parametrize("thresholds", [1, 2, 3])
def test_every_zone_gets_an_action_of_its_own(thresholds):
    assert len(set(default_actions(thresholds))) == thresholds + 1
