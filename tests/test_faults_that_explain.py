"""A fault is named only where it applies and can explain the problem."""

import numpy as np
import pytest

import workup
from workup.advice.decision import decide
from workup.advice.explaining.natural_frequencies import natural_frequencies
from workup.editing.variables import rename_variable
from workup.evaluation.simulation.compare import drawn_episodes
from workup.formats.model_file import ModelFile
from workup.model.errors import InvalidSetup
from workup.model.rules import NONE_LIKELY

PRINTER = workup.open_case("example:printer-fault")
NOTHING = {"Problem1": "No_Output"}
SYMPTOMS = NOTHING | {"Problem2": "Too_Long", "Problem3": "No", "Problem4": "No", "Problem5": "No"}
SYMPTOMS |= {"Problem6": "Yes", "HrglssDrtnAftrPrnt": "Too_Long"}
CONFIGURATION = ("NetPrint", "DSApplctn", "PrtPScript", "TrTypFnts")


@pytest.mark.parametrize(
    ("findings", "fault", "named"),
    [
        (NOTHING | {"NetPrint": "Local"}, "PTROFFLINE", False),
        (NOTHING | {"NetPrint": "Network"}, "PTROFFLINE", True),
        (NOTHING | {"NetPrint": "Local"}, "PrtCbl", True),
        (NOTHING | {"NetPrint": "Network"}, "PrtCbl", False),
        (NOTHING, "PgOrnttnOK", False),
        ({"Problem1": "Prints", "Problem3": "Incomplete"}, "PgOrnttnOK", True),
        ({"Problem1": "Prints", "Problem4": "Distorted", "NetPrint": "Network"}, "PTROFFLINE", False),
    ],
)
def test_a_fault_that_is_seen_is_the_answer_only_if_it_explains_the_problem(findings, fault, named):
    (condition,) = (one for one in PRINTER.setup.weighed if one.variable == fault)
    current = decide(PRINTER.observe_all(findings | {fault: condition.states[0]}))
    assert (current.decision == fault) == named
    assert current.probabilities[condition] == pytest.approx(float(named))
    assert current.posterior[fault][condition.states[0]] == 1


def test_the_fault_named_after_a_full_work_up_makes_one_of_its_problems_likelier():
    network, named = PRINTER.setup.network, 0
    for episode in drawn_episodes(PRINTER, 40):
        current = decide(PRINTER.enter(*episode.results.values()))
        if current.decision == NONE_LIKELY:
            continue
        named, fault = named + 1, current.query_condition
        seen = {name: network[name].states[one.state_index] for name, one in episode.results.items()}
        start = PRINTER.observe_all({name: seen[name] for name in CONFIGURATION})
        problems = [name for name, state in SYMPTOMS.items() if seen[name] == state]
        joints = start.inference.joints([(name,) for name in problems], (fault.variable,))
        chances = [
            joint[network[p].index_of(seen[p])] / joint.sum(axis=0)
            for p, joint in zip(problems, joints, strict=True)
        ]
        faulty = fault.mask(network)
        assert any(np.all(chance[faulty] > chance[~faulty] + 1e-3) for chance in chances), fault
    assert named > 10


def test_a_fault_that_cannot_apply_is_not_worth_a_look():
    case = PRINTER.observe_all(NOTHING | {"NetPrint": "Local"})
    found = workup.assess(case, futures=200)
    tests = {test.name: test for test in found.tests}
    assert tests["PTROFFLINE"].scores["effecxtive"] == tests["PTROFFLINE"].scores["voi"] == 0
    counts = natural_frequencies(found.current, tests["PTROFFLINE"])
    assert counts.condition.variable != "PTROFFLINE"


def test_the_situations_follow_a_rename_and_are_saved(tmp_path):
    ModelFile(path := tmp_path / "printer.toml").write(
        renamed := rename_variable(PRINTER.setup, "NetPrint", "Link")
    )
    rule = workup.open_case(path).setup.rule
    assert rule == renamed.rule
    assert [one.variable for one in rule.only_if["PTROFFLINE"][0]] == ["Problem1", "Link"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"only_if": {"bronc": [{"dysp": ["yes"]}]}}, "names bronc"),
        ({"only_if": {"lung": []}}, "at least one situation"),
        ({"only_if": {"lung": [{"dysp": ["maybe"]}]}}, "maybe"),
        ({"only_if": {"lung": [{"dysp": ["yes"]}]}, "floor": None}, "needs a `floor`"),
    ],
)
def test_bad_situations_are_refused(keys, said):
    decision = {"rule": "most-probable", "faults": {"lung": ["yes"], "tub": ["yes"]}, "floor": 0.3} | keys
    with pytest.raises(InvalidSetup, match=said):
        workup.new_case("pgmpy:asia", decision=decision, tests=["dysp"])
