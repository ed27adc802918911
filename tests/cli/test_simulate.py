import json

import pytest

from workup.evaluation import runner
from workup.evaluation.simulation.compare import comparison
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


def test_two_cores_give_the_figures_of_one(monkeypatch):
    monkeypatch.setattr(runner, "_SECONDS_IN_ONE_PROCESS", 0)
    case = open_case("example:slides-stopping")
    one, two = (list(comparison(case, ["plan", "voi", "random"], 300, cores))[-1] for cores in (1, 2))
    assert one.to_dict() == two.to_dict()


def test_criteria_share_their_assessments(monkeypatch):
    made, assessments = [], runner.assessments
    monkeypatch.setattr(runner, "assessments", lambda *a, **k: made.append(1) or assessments(*a, **k))
    list(comparison(open_case("example:slides-stopping"), ["plan", "voi"], 300, cores=1))
    assert 0 < len(made) <= 3**4  # shared among 600 work-ups


def test_past_cases_use_their_own_results_and_unknown_ones_are_named(capsys, tmp_path):
    table = tmp_path / "cases.csv"
    table.write_text("S1,S2,D\nnegative,positive,present\npositive,,present\nmaybe,positive,absent\n")
    policies, notes = simulated(capsys, "--criterion", "esdp", "--table", str(table))
    assert (policies["esdp"]["cost"], policies["esdp"]["accuracy"]) == pytest.approx((5 / 3, 1 / 3))
    assert "Row 4 is assessed without Test 1" in notes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--criterion", "best"], "“best”"), (["--criterion", "voi", "--cases", "0"], "from 2")],
)
def test_bad_input_is_named(capsys, arguments, cause):
    assert main(["simulate", "example:slides-selection", *arguments]) == 2
    assert cause in capsys.readouterr().err
