import json

import pytest

import workup
from small_tables import ACCURACIES, HYPOTHESES
from workup.launch import main
from workup.model.errors import WorkupError
from workup.model.stakes import stakes


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "tests.csv").write_text(ACCURACIES, "utf-8")
    return path


def test_the_costs_of_mistakes_set_the_threshold(table, tmp_path, capsys):
    output = tmp_path / "m.toml"
    options = ["--prevalence", "10%", "--miss", "400", "--false-alarm", "100", "--json"]
    assert main(["build", str(table), "--output", str(output), *options]) == 0
    remarks = " ".join(json.loads(capsys.readouterr().out)["remarks"])
    assert "the threshold is 20%" in remarks
    assert "50%" not in remarks
    setup = workup.open_case(output).setup
    assert setup.rule.thresholds == (0.2,)
    assert stakes(setup.rule, setup.loss_per_cost) == {"miss": 400, "false_alarm": 100}


def test_without_them_even_odds_are_not_silent(table):
    assert any("starts at 50%" in remark for remark in workup.build(table, prevalence=0.1).remarks)


@pytest.mark.parametrize(
    ("costs", "cause"), [({"miss": 4}, "Give both"), ({"miss": 4, "false_alarm": 0}, "above 0")]
)
def test_costs_that_give_no_threshold_are_refused(table, costs, cause):
    with pytest.raises(WorkupError, match=cause):
        workup.build(table, prevalence=0.1, **costs)


def test_several_diagnoses_have_no_false_alarm(table):
    table.write_text(HYPOTHESES, "utf-8")
    with pytest.raises(WorkupError, match="one condition"):
        workup.build(table, miss=4, false_alarm=1)
