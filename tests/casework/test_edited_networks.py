from dataclasses import replace

import numpy as np
import pytest

from small_cases import binary, case_of, sign
from workup import ImpossibleFindings, Network, Variable, WorkupError, assess
from workup.casework.history import History
from workup.model.ranges import Range

A = replace(
    sign("A", 0.8, 0.2), ranges=(Range(low=5), Range(high=5)), unit="mg", state_labels=("High", "Low")
)
CASE = case_of(0.5, [A, sign("B", 0.9, 0.3)]).observe_value("A", 7).observe_likelihood("B", [1, 0.25])


def edited(*variables):
    return CASE.setup.network.with_variables(variables)


def reversed_states(name):
    variable = CASE.setup.network[name]
    return Variable(name, variable.states[::-1], variable.parents, variable.cpt[..., ::-1])


@pytest.fixture(params=["with_network", "with_setup"])
def move(request):
    if request.param == "with_network":
        return CASE.with_network
    return lambda network: CASE.with_setup(replace(CASE.setup, network=network))


def test_findings_follow_their_states_by_name(move):
    case = move(edited(reversed_states("A"), reversed_states("B")))
    assert [(f.likelihood, f.measured) for f in case.findings] == [((0, 1), 7), ((0.25, 1), None)]
    assert assess(case).posterior["D"] == pytest.approx(assess(CASE).posterior["D"])
    assert [entry.value for entry in History((CASE,)).then(case).case.record] == ["the network"]


def test_labels_units_and_ranges_follow_too():
    variable = CASE.with_network(edited(reversed_states("A"))).setup.network["A"]
    assert (variable.state_labels, variable.unit, variable.ranges) == (("Low", "High"), "mg", A.ranges[::-1])


def test_a_measured_value_is_placed_in_the_new_ranges(move):
    finding = move(edited(replace(A, ranges=(Range(low=9), Range(high=9))))).findings[0]
    assert (finding.state_index, finding.measured) == (1, 7)


def test_a_table_that_makes_a_finding_impossible_is_refused(move):
    with pytest.raises(ImpossibleFindings, match=r"A = \+"):
        move(edited(sign("A", 0, 0)))


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (edited(Variable("A", ("up", "-"), ("D",), A.cpt)), r"A: 7 mg \(High\) \(there is no state “High”"),
        (edited(replace(A, unit="g")), "measured in mg"),
        (edited(Variable("B", ("+", "-", "?"), (), np.ones(3) / 3)), "B: .* new state “\\?”"),
        (Network([binary("D", 0.5), A]), "B: .*the variable was removed|no variable “B”"),
        (edited(Variable("D", ("ill", "well"), (), np.ones(2) / 2)), "D has no state|rests on “D: \\+”"),
    ],
)
def test_what_no_longer_fits_is_named(move, network, message):
    with pytest.raises(WorkupError, match=message):
        move(network)


@pytest.mark.parametrize("change", [{"futures": 500}, {"findings": CASE.findings[::-1]}])
def test_a_change_with_no_record_entry_is_still_a_step(change):
    history = History((CASE,)).then(replace(CASE, **change))
    assert {key: getattr(history.case, key) for key in change} == change
    assert (history.can_undo, history.case.record) == (True, ())
