import json

import pytest

from workup.evaluation.simulation.compare import drawn_episodes
from workup.evaluation.simulation.sampled import PolicySimulation
from workup.formats.opening import open_case
from workup.launch import main


def simulated(capsys, *arguments):
    assert main(["simulate", "example:slides-selection", *arguments, "--json"]) == 0
    printed = capsys.readouterr()
    return json.loads(printed.out)["policies"], printed.err


def test_listed_futures_are_exact_and_random_is_not(capsys):
    policies, _ = simulated(capsys, "--criterion", "plan", "--criterion", "esdp", "random")
    assert [own["exact"] for own in policies.values()] == [True, True, False]
    assert policies["plan"]["cost"] == pytest.approx(1.5)


def test_two_cores_give_the_figures_of_one():
    case = open_case("example:slides-stopping")
    walks = [PolicySimulation(case, drawn_episodes(case, 300), ["plan", "voi"], cores) for cores in (1, 2)]
    for walk in walks:
        assert list(walk.progress())
    one, two = ([visit.spent.tolist() for visit in walk.trajectories["plan"]] for walk in walks)
    assert one == two
    assert walks[0].assessments <= 3**4  # shared among 600 runs


def test_past_cases_use_their_own_results_and_unknown_ones_are_named(capsys, tmp_path):
    table = tmp_path / "cases.csv"
    table.write_text("S1,S2,D\nnegative,positive,present\npositive,,present\nmaybe,positive,absent\n")
    policies, notes = simulated(capsys, "--criterion", "esdp", "--table", str(table))
    assert (policies["esdp"]["cost"], policies["esdp"]["accuracy"]) == pytest.approx((1, 1 / 3))
    assert "Row 4 is used without Test 1" in notes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--criterion", "best"], "“best”"), (["--criterion", "voi", "--cases", "0"], "from 2")],
)
def test_bad_input_is_named(capsys, arguments, cause):
    assert main(["simulate", "example:slides-selection", *arguments]) == 2
    assert cause in capsys.readouterr().err
