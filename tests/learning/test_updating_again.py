"""Each case counts once, however often its folder or table comes back."""

import shutil
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import workup
from field_cases import as_frame, drawn, small_model
from workup.casework import clock
from workup.formats.case_file import CaseFile, write_case


@pytest.fixture
def ward(tmp_path):
    (made := tmp_path / "ward").mkdir()
    return made


def save(folder, rows, start=0, model=None):
    for number, (result, outcome) in enumerate(rows, start):
        case = (model or small_model()).observe("A", result).with_outcome(outcome)
        CaseFile(folder / f"Smith {number}.workup").write(case, keep_other=False)


def confirm(path, outcome):
    workup.save_case(workup.open_case(path).with_outcome(outcome), path)


def assert_same_figures(one, other):
    for variable in one.setup.network:
        twin = other.setup.network[variable.name]
        assert variable.cpt == pytest.approx(twin.cpt, abs=1e-9)
        assert variable.sample_sizes == pytest.approx(twin.sample_sizes, abs=1e-6)


FIRST = [("positive", "present")] * 3 + [("negative", "absent")] * 2 + [("negative", None)] * 3


@pytest.mark.parametrize("ending", ["", ".csv", ".xlsx"])
def test_a_grown_folder_with_late_outcomes_gives_what_one_update_gives(ward, tmp_path, ending):
    save(ward, FIRST)
    workup.update(small_model(), ward, tmp_path / "2.toml")
    save(ward, FIRST, start=20)  # other patients with equal rows, from the same second
    confirm(ward / "Smith 7.workup", "present")
    confirm(ward / "Smith 0.workup", "absent")
    (ward / "Smith 1.workup").rename(ward / "Jones.workup")
    if ending:
        workup.cases(ward, output=ward.with_suffix(ending))
    again = workup.update(tmp_path / "2.toml", ward.with_suffix(ending), tmp_path / "3.toml")
    assert_same_figures(again, workup.update(small_model(), ward))
    assert (again.cases, len(again.seen), again.to_dict()["warnings"]) == (16, 8, [])
    assert again.setup.description.count("Updated with") == len(again.setup.network.learned_from) == 1
    assert_same_figures(workup.update(tmp_path / "3.toml", ward), again)


def test_equal_rows_of_other_patients_are_added(ward, tmp_path):
    save(ward, FIRST[:5])
    (other := tmp_path / "other").mkdir()
    save(other, FIRST[:5])
    second = workup.update(workup.update(small_model(), ward).case, other)
    assert (second.seen, second.setup.network["D"].sample_sizes) == ((), 250)
    for path in other.iterdir():
        shutil.copy(path, ward / f"Other {path.name}")
    assert_same_figures(workup.update(second.case, ward), second)


def test_a_new_patient_in_an_old_file_is_a_new_case(ward, monkeypatch):
    save(ward, FIRST[:2])
    first = workup.update(small_model(), ward)
    later = clock.now() + timedelta(hours=1)
    monkeypatch.setattr(clock, "now", lambda: later)
    workup.save_case(small_model().observe("A", "negative").with_outcome("absent"), ward / "Smith 0.workup")
    assert workup.update(first.case, ward).setup.network["D"].sample_sizes == 243


def test_a_case_saved_elsewhere_keeps_its_key_unless_the_file_only_started_it(ward):
    save(ward, FIRST[:1])
    first, opened = workup.update(small_model(), ward), workup.open_case(ward / "Smith 0.workup")
    (ward / "Smith 0.workup").unlink()
    workup.save_case(opened.observe("B", "positive"), ward / "next.workup")
    assert workup.update(first.case, ward).seen == ()
    workup.save_case(opened, ward / "moved.workup")
    assert len(workup.update(first.case, ward).seen) == 1


def test_a_file_without_a_key_is_known_after_it_is_saved_again(ward):
    write_case(small_model().observe("A", "positive"), ward / "old.workup")
    first = workup.update(small_model(), ward)
    confirm(ward / "old.workup", "present")
    assert_same_figures(workup.update(first.case, ward), workup.update(small_model(), ward))


@pytest.mark.parametrize("change", ["edited", "moved"])
def test_only_new_cases_are_used_where_the_update_cannot_be_made_again(ward, change):
    save(ward, FIRST)
    model = workup.update(small_model(), ward).case
    if change == "edited":
        model = workup.edit(model, set={"B=positive | D=present": 0.5}).case
    else:
        (ward / "Smith 0.workup").unlink()
    confirm(ward / "Smith 7.workup", "present")
    idle = workup.update(model, ward)
    assert (idle.cases, idle.setup, "stays as it is" in next(idle.summary())) == (0, model.setup, True)
    save(ward, FIRST[:2], start=20)
    again, before = workup.update(model, ward), model.setup.network
    assert again.setup.network["D"].sample_sizes == pytest.approx(before["D"].sample_sizes + 2)
    assert again.setup.network["B"].cpt == pytest.approx(before["B"].cpt)
    assert "Outcomes that are not used: 1." in " ".join(again.to_dict()["warnings"])
    assert_same_figures(workup.update(again.case, ward), again)


def test_another_computer_uses_only_the_cases_that_began_after_the_update(ward, move_computer, monkeypatch):
    save(ward, FIRST)
    workup.update(small_model(), ward, path := ward.parent / "2.toml")
    move_computer()
    later = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: later)
    save(ward, FIRST[:2], start=20)
    again = workup.update(path, ward)
    assert (again.cases, "lacks the record" in again.to_dict()["warnings"][0]) == (2, True)
    assert workup.validate(path, ward).cases == 2


def test_a_table_that_is_left_stays_as_it_is_and_later_counts_each_case_once(ward):
    save(ward, FIRST)
    first = workup.update(small_model(), ward)
    save(ward, FIRST, start=20)
    second = workup.update(first.case, ward, leave=["A"])
    assert (second.setup.network["A"].cpt == first.setup.network["A"].cpt).all()
    assert_same_figures(workup.update(second.case, ward), workup.update(small_model(), ward))


def test_a_validation_scores_only_the_cases_that_no_update_used(ward):
    save(ward, FIRST)
    model = workup.update(small_model(), ward).case
    save(ward, FIRST, start=20)
    assert workup.validate(model, ward).cases == 5


def test_the_conflict_of_72_in_120_is_named_from_a_folder_and_stays_one_caveat(ward):
    ill = [("positive", "present")] * 72 + [("negative", "present")] * 48
    save(ward, ill + [("positive", "absent")] * 112 + [("negative", "absent")] * 168, model=small_model())
    first = workup.update(small_model(), ward)
    again = workup.update(first.case, ward)
    for result in (workup.validate(small_model(), ward), first, again):
        assert [(one.count, one.cases, one.model) for one in result.conflicts] == [(72, 120, 0.85)]
    assert (len(first.setup.caveats), again.setup.caveats) == (1, first.setup.caveats)


def test_a_plain_table_that_has_grown_at_its_end_counts_each_row_once():
    network = small_model().setup.network
    table = as_frame(network, drawn(network, 200, np.random.default_rng(0)))
    first = workup.update(small_model(), table[:100].assign(D=[*table.D[:60], *[""] * 40]))
    assert_same_figures(workup.update(first.case, table), workup.update(small_model(), table))
    assert workup.update(first.case, table[100:]).seen == ()


def test_a_few_plain_rows_that_equal_earlier_ones_are_other_patients():
    one = pd.DataFrame({"A": ["positive"] * 12, "D": ["present"] * 12})
    again = workup.update(workup.update(small_model(), one).case, one)
    assert again.setup.network["D"].sample_sizes == 264
    assert "count twice" in again.to_dict()["warnings"][0]
