"""Build, refit, batch, validate, simulate and update read a table's codes and units alike."""

import numpy as np
import pandas as pd
import pytest

import workup

CODE = {"Fever": {1: "no", 2: "yes"}}


def patients(seed=0):
    """Thirty with a diagnosis and three without. Four CRP values are coded as missing."""
    ill = np.arange(33) % 2
    crp = (np.random.default_rng(seed).uniform(1, 40, 33) + 30 * ill).round(1)
    crp[:4] = 999
    diagnoses = [*np.where(ill, "sepsis", "none")[:30], "unknown", "Unknown", "pending"]
    return pd.DataFrame({"Fever": 1 + (ill | (np.arange(33) % 5 == 0)), "CRP (mg/L)": crp, "Dx": diagnoses})


def in_other_units(frame):
    crp = frame["CRP (mg/L)"]
    return frame.drop(columns=crp.name).assign(**{"CRP [mg/dL]": crp.where(crp == 999, crp / 10)})


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("coded") / "m.toml"
    built = workup.build(patients(), path, code=CODE, present="sepsis", structure="naive", bins=2)
    assert built.to_dict()["validation"]["cases"] == 30
    return workup.open_case(path)


def chances(model, frame, **options):
    return [row["probability"] for row in workup.batch(model, frame, **options).to_dict()["rows"]]


def test_a_model_remembers_its_codes_so_that_one_row_is_read_like_many(model):
    frame = patients(1)
    plain = frame.assign(Fever=frame["Fever"].map(CODE["Fever"])).replace(999, None)
    for table in (frame, in_other_units(frame), frame[:1]):
        assert chances(model, table) == pytest.approx(chances(model, plain)[: len(table)])


def test_remembered_codes_give_way_to_another_coding(model):
    no, yes = chances(model, pd.DataFrame({"Fever": ["no", "yes"]}))
    assert chances(model, pd.DataFrame({"Fever": [0, 1]})) == [no, yes]
    assert chances(model, pd.DataFrame({"Fever": [1, 2]}), code="Fever:1=yes,2=no") == [yes, no]


def test_an_unknown_diagnosis_is_never_absent(model):
    frame = in_other_units(patients(1))
    assert workup.validate(model, frame).to_dict()["cases"] == 30
    assert workup.validate(model, patients(), folds=2).to_dict()["cases"] == 30
    assert workup.simulate(model, table=frame, criterion="voi").to_dict()["cases"] == 30
    updated = workup.update(model, frame[30:]).case.setup.network["Dx"]
    # Findings without a diagnosis may still move the prior, but less than three absent cases would.
    assert updated.cpt[0] < (16 + 3) / (32 + 3) - 0.01


def test_a_refit_converts_to_the_models_unit(model):
    same, other = (
        workup.build(frame, like=model).case.setup.network["CRP (mg/L)"]
        for frame in (patients(1), in_other_units(patients(1)))
    )
    assert (other.unit, other.states) == ("mg/L", same.states)
    np.testing.assert_allclose(other.cpt, same.cpt)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"Hypothesis": [1, 2], "Class": [1, 2], "Lamp": [1, 2]}, {}),
        ({"Test": [1, 2], "Sensitivity": [0.9, 0.8], "Specificity": [0.7, 0.6]}, {"prevalence": 0.1}),
    ],
)
def test_codes_name_cells_in_any_kind_of_table(tmp_path, columns, options):
    workup.build(pd.DataFrame(columns), tmp_path / "m.toml", code="*:1=One,2=Two", **options)
    network = workup.open_case(tmp_path / "m.toml").setup.network
    assert {"One", "Two"} <= {name for one in network for name in (one.name, *one.states)}
