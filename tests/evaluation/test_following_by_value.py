"""Under the stop rule `value`, following a case needs the SDP only where testing ends."""

from dataclasses import replace
from itertools import islice, product

import pytest

import workup
from workup.advice import assessment
from workup.evaluation import runner
from workup.evaluation.processes import Processes
from workup.model.findings import Finding


def courses(case, criteria):
    tests = [case.setup.network[name] for name in case.remaining]
    futures = list(product(*([Finding.result(test, state) for state in test.states] for test in tests)))
    episodes = [
        runner.Episode(case, {finding.variable: finding for finding in future}, {})
        for future in islice(futures, 0, None, max(len(futures) // 12, 1))
    ]
    following = runner.follow(episodes, criteria, runner.Adviser([case], criteria, Processes(1)))
    while True:
        try:
            next(following)
        except StopIteration as ended:
            return {
                name: [(one.tests, one.decisions, one.end.stop_reason, one.end.sdp) for one in found]
                for name, found in ended.value.courses.items()
            }


@pytest.mark.parametrize("example", ["chest-pain", "turbine-gearbox"])
@pytest.mark.parametrize("criteria", [["plan"], ["plan", "voi", "random"], ["ec2"]])
@pytest.mark.parametrize("within_budget", [False, True])
def test_leaving_out_the_sdp_changes_no_course(example, criteria, within_budget, monkeypatch):
    case = workup.open_case(f"example:{example}")
    if within_budget:
        stop = replace(case.setup.stop, budget=case.cost(*case.remaining) / 3)
        case = replace(case, setup=replace(case.setup, stop=stop))
    found = courses(case, criteria)
    assert all(sdp is not None for each in found.values() for *_, sdp in each)
    monkeypatch.setattr(runner, "_rank_by_futures", lambda criteria: True)
    assert courses(case, criteria) == found


def test_a_case_that_goes_on_gets_no_sdp():
    full = workup.assess(workup.open_case("example:turbine-gearbox"))
    (quick,) = assessment.assessments(full.current, always_sdp=False)
    assert not full.stop
    assert quick.sdp is None
    assert quick.recommended_test == full.recommended_test
