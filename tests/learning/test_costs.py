from dataclasses import replace

import pandas as pd
import pytest

import workup
from workup.learning.cost_table import with_costs
from workup.model.roles import Test
from workup.tables.files import pasted_table

ACCURACIES = pd.DataFrame({"test": ["d_dimer", "ct", "ecg"], "sensitivity": 0.8, "specificity": 0.7})


@pytest.fixture(scope="module")
def setup():
    built = workup.build(ACCURACIES, prevalence=0.1).setup
    return replace(
        built, network=built.network.with_variables([replace(built.network["ct"], label="CT scan")])
    )


def test_every_column_is_read(setup):
    text = "test,cost,shares,shared_cost,harm,takes\nD dimer,5.5,draw,2.1,,2 h\n"
    text += "ct scan,300,draw,,40,30\nMRI,9,,,,"
    priced, remarks = with_costs(setup, pasted_table(text))
    assert priced.tests == (
        Test("d_dimer", 5.5, shares="draw", takes=120),
        Test("ct", 300, shares="draw", harm=40, takes=30),
        Test("ecg"),
    )
    assert priced.shared_costs == {"draw": 2.1}
    assert "not used: MRI." in remarks[1]
    assert remarks[2] == "These keep their cost: Ecg."


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ('Test,Cost\nct,"$1,200.50"\necg,free\nd_dimer,$ 7', "$"),
        ("Test;Price\nct;1.200,50 €\necg;0 €\nd_dimer;7,00 €", "€"),
        ("Cost (GBP)\tName\n1200.5\tct\n0\tecg\n7\td_dimer", "£"),
        ("Test\tCost (AUD)\nct\t1200.5\necg\t0\nd_dimer\t7", "AUD"),
        ("Test\tCost\nct\t1.2005 k€\necg\tfree\nd_dimer\t7 €", "€"),
    ],
)
def test_money_as_people_type_it(setup, text, unit):
    priced, _ = with_costs(setup, pasted_table(text))
    assert ([test.cost for test in priced.tests], priced.cost_unit) == ([7, 1200.5, 0], unit)


@pytest.mark.parametrize(
    ("unit", "cost", "warns"), [("€", 500, False), ("EUR", 500, False), ("$", 0.5, True)]
)
@pytest.mark.parametrize("text", ["Test\tCost (k€)\nct\t0.5", "Test\tCost\nct\t0.5\necg\t2 k€"])
def test_costs_are_converted_to_a_multiple_of_the_same_currency(setup, text, unit, cost, warns):
    priced, remarks = with_costs(replace(setup, cost_unit=unit), pasted_table(text))
    assert (priced.test("ct").cost, priced.cost_unit) == (cost, unit)
    assert any("Nothing was converted" in remark for remark in remarks) == warns


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("test,amount\nct,3", "headed “cost”"),
        ("test,cost\nmri,3", "No row names a test"),
        ("test,cost\nct,3\nCT scan,4", "in row 2 too"),
        ("test,cost\nct,-3", "0 or more"),
        ("test,cost\nct,cheap", "Row 2"),
        ("test,cost\nct,$3\necg,4 €", "one unit"),
        ("test,cost,shares\nct,3,draw", "amount of “draw”"),
        ("test,cost,shares,shared cost\nct,3,draw,1\necg,3,draw,2", "earlier row"),
        ("test,cost,takes\nct,3,2 kg", "not a time"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(setup, text, cause):
    with pytest.raises(workup.WorkupError, match=cause):
        with_costs(setup, pasted_table(text))


def test_build_takes_costs():
    built = workup.build(ACCURACIES, prevalence=0.1, costs=pd.DataFrame({"test": ["ecg"], "cost": [12]}))
    assert built.setup.test("ecg").cost == 12
