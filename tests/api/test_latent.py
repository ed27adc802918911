import json

import pandas as pd
import pytest

import workup
from latent_models import HIDDEN, latent_case
from workup.editing.guessed_roles import guess_spec
from workup.formats.case_file import write_case
from workup.formats.networks import read_network
from workup.formats.setup_file import replace_setup


@pytest.fixture
def case():
    return latent_case().observe("fever", "yes")


def test_a_tests_table_is_given_the_diagnosis(case):
    fever = case.setup.network.without_latent_parent("fever")
    assert fever.parents == ("state",)
    assert fever.cpt[:, 1] == pytest.approx([0.22, 0.62])


def test_no_output_names_it(case, tmp_path):
    replace_setup(case.setup, tmp_path / "m.toml")
    write_case(case, tmp_path / "c.workup")
    for name in ("r.html", "r.json", "r.csv"):
        workup.report(tmp_path / "c.workup", tmp_path / name)
    results = [
        workup.assess(case, criterion="plan"),
        workup.marginals(tmp_path / "m.toml"),
        workup.batch(case, pd.DataFrame({"fever": ["yes"]})),
        workup.simulate(case, criterion=["ec2"]),
    ]
    texts = [json.dumps(one.to_dict()) for one in results]
    texts += [(tmp_path / name).read_text("utf-8") for name in ("m.toml", "r.html", "r.json", "r.csv")]
    assert not [text for text in texts if HIDDEN in text or "Zz kind" in text]


def test_it_is_neither_suggested_nor_observed(case):
    with pytest.raises(workup.WorkupError) as raised:
        case.observe("zz_laten", "zz0")
    assert HIDDEN not in str(raised.value)
    with pytest.raises(workup.WorkupError, match="hidden patient types"):
        case.observe(HIDDEN, "zz0")


@pytest.mark.parametrize("name", ["n.bif", "n.xmlbif"])
def test_an_export_reads_back_with_it_hidden(case, tmp_path, name):
    remarks = " ".join(workup.export(case, tmp_path / name).to_dict()["remarks"])
    assert f"patient types are written as “{HIDDEN}”" in remarks
    assert "helper" not in remarks
    network = read_network(tmp_path / name)
    assert network.latent == (HIDDEN,)
    posterior = workup.marginals(network, observe={"fever": "yes"}).to_dict()["posterior"]
    assert posterior["state"]["ill"] == pytest.approx(0.3 * 0.62 / (0.3 * 0.62 + 0.7 * 0.22))
    guess = guess_spec(network, "", "")
    assert (guess.decision.target, set(guess.tests)) == ("state", {"fever", "cough", "swab"})


def test_pgmpy_agrees(case):
    from pgmpy.inference import VariableElimination

    case = case.observe("swab", "no")
    theirs = VariableElimination(workup.to_pgmpy(case.setup.network))
    expected = theirs.query(["state"], {"fever": "yes", "swab": "no"}, show_progress=False).values[1]
    assert workup.assess(case).to_dict()["posterior"]["state"]["ill"] == pytest.approx(expected)
