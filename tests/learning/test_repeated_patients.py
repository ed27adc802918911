"""Several rows for a patient: in folds, intervals, sample sizes, refits and updates."""

import re

import numpy as np
import pandas as pd
import pytest

import workup
from workup.model.errors import WorkupError


def patients(count=40, findings=20, seed=0, heading="Patient ID"):
    """One row each. The findings say nothing of the diagnosis, but tell the patients apart."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.choice(list("pqrs"), (count, findings))).add_prefix("Item ")
    frame.insert(0, heading, [f"S{seed}{i:03}" for i in range(count)])
    return frame.assign(Diagnosis=["healthy", "sick"] * (count // 2))


def repeated(frame, times=4):
    return frame.loc[frame.index.repeat(times)].sample(frac=1, random_state=0).reset_index(drop=True)


def sizes(result):
    return np.concatenate([variable.sample_sizes.ravel() for variable in result.setup.network])


def test_a_model_gets_no_credit_for_recognising_patients():
    frame = repeated(patients())
    built = workup.build(frame, structure="naive")
    assert built.validation.accuracy.value < 0.6
    assert built.setup.training.group == "Patient ID"
    assert any("160 rows are of 40 patients" in remark for remark in built.remarks)
    assert workup.build(frame, structure="naive", group="none").validation.accuracy.value > 0.7


def test_auto_is_not_led_to_a_forest_that_recognises_patients():
    frame = repeated(patients(60, 8), 6)

    def held_out_loss(**options):
        return float(re.search(r"loss was (\d\.\d+)", workup.build(frame, folds=0, **options).remarks[0])[1])

    assert held_out_loss(group="none") < 0.2 < 0.6 < held_out_loss()  # guessing has 0.69


@pytest.mark.parametrize("structure", ["naive", "tan", "auto"])
def test_copies_of_a_row_add_nothing_to_the_sample_sizes(structure):
    frame = patients(20, 2)
    once, often = (workup.build(one, structure=structure, folds=0) for one in (frame, repeated(frame)))
    assert sizes(often) == pytest.approx(sizes(once))


def test_a_named_column_is_no_test_and_is_remembered(tmp_path):
    frame = repeated(patients(12, 3).assign(Litter=list("abcdef") * 2).drop(columns="Patient ID"))
    workup.build(frame, tmp_path / "m.toml", structure="naive", group="litter")
    again = workup.build(frame, like=tmp_path / "m.toml")
    assert (again.setup.training.target, again.setup.training.group) == ("Diagnosis", "Litter")
    assert "Litter" not in again.to_dict()["tests"]
    assert any("48 rows are of 6 patients" in remark for remark in again.remarks)
    assert not any("Not used" in remark for remark in again.remarks)
    with pytest.raises(WorkupError, match="both the diagnosis and the column of patients"):
        workup.build(frame, target="Diagnosis", group="Diagnosis")


def test_there_are_no_more_folds_than_patients():
    frame = repeated(patients(4, 3), 5)
    assert workup.build(frame, structure="naive").validation.folds == 4


def test_a_refit_finds_repeats_that_the_first_table_did_not_have():
    first = workup.build(patients(), structure="naive", folds=0)
    again = workup.build(repeated(patients(heading="MRN")), like=first)
    assert again.setup.training.group == "MRN"
    assert again.validation.accuracy.value < 0.7


def test_the_interval_is_that_of_the_patients_and_not_of_their_rows():
    frame = patients(findings=2)
    once, often = (workup.build(one, structure="naive").validation for one in (frame, repeated(frame, 10)))
    assert often.accuracy.high - often.accuracy.low > 0.9 * (once.accuracy.high - once.accuracy.low)


@pytest.mark.parametrize("structure", ["naive", "tan"])
def test_copies_of_a_row_add_nothing_to_an_update(structure):
    case, new = workup.build(patients(findings=2), structure=structure, folds=0).case, patients(20, 2, seed=1)
    once, often = workup.update(case, new), workup.update(case, repeated(new))
    assert sizes(often) == pytest.approx(sizes(once))
    assert often.setup.network["Item 0"].cpt == pytest.approx(once.setup.network["Item 0"].cpt)
    assert often.cases == 80
    assert any("80 cases weigh as much as 20" in remark for remark in often.remarks)
    assert sizes(workup.update(case, repeated(new), group="none")).sum() > sizes(once).sum() + 60


def test_an_update_of_auto_counts_patients():
    case, new = workup.build(patients(20, 8), folds=0).case, repeated(patients(40, 8, seed=1), 6)
    gained = sizes(workup.update(case, new))[0] - sizes(case)[0]
    assert gained == pytest.approx(40)


def test_a_prevalence_that_repeats_have_shifted_is_remarked_on():
    frame = patients(findings=2)
    built = workup.build(repeated(frame, [1, 3] * 20), structure="naive", folds=0)
    assert any("75% of the rows and 50% of the patients" in remark for remark in built.remarks)


def test_a_model_built_without_folds_is_validated_and_refitted_as_any_other(tmp_path):
    frame, path = patients(findings=2), tmp_path / "m.toml"
    built = workup.build(frame, path, structure="naive", folds=0)
    assert (built.to_dict()["validation"], built.setup.training.cross_validation) == (None, None)
    assert workup.validate(path, frame).to_dict()["folds"] == 5
    assert workup.build(frame, like=path).validation.folds == 5
    assert workup.build(frame, like=path, folds=0).validation is None


def test_the_rows_of_a_redcap_record_that_disagree_stay_in_one_fold():
    frame = repeated(patients(findings=3, heading="screening")).assign(crp=["low", "high"] * 80)
    frame.insert(1, "redcap_repeat_instance", frame.groupby("screening").cumcount() + 1)
    built = workup.build(frame, structure="naive")
    assert built.setup.training.group == "screening"
    assert built.to_dict()["tests"] == ["Item 0", "Item 1", "Item 2", "crp"]


def test_rows_with_missing_value_codes_are_still_recognised():
    levels = np.random.default_rng(0).normal(20, 3, (40, 4)).round(2)
    frame = pd.DataFrame(levels).add_prefix("m").assign(dx=["ill", "well"] * 20)
    frame.loc[::7, "m0"] = -99
    assert len(workup.update(workup.build(frame, structure="naive", folds=0).case, frame).seen) == 40
