"""What keeps the subcommands quick and readable on a table of many diagnoses."""

import numpy as np
import pandas as pd
import pytest

import workup
from workup.advice.panels import search
from workup.advice.sensitivity import analysis
from workup.api.results import PrintedTable
from workup.evaluation import estimation, runner
from workup.evaluation.processes import Processes
from workup.evaluation.simulation.compare import drawn_episodes

DIAGNOSES, FINDINGS = 40, 30


@pytest.fixture(scope="module")
def case():
    chances = np.random.default_rng(0).choice([0.05, 0.3, 0.9], (DIAGNOSES, FINDINGS))
    frame = pd.DataFrame(chances, columns=[f"Sign {i}" for i in range(FINDINGS)])
    frame.insert(0, "Diagnosis", [f"Disease {i}" for i in range(DIAGNOSES)])
    return workup.build(frame, kind="knowledge").case


@pytest.mark.parametrize("extension", [".bif", ".net", ".xdsl"])
def test_an_export_sums_up_its_renames_and_keeps_every_figure(case, tmp_path, extension):
    written = workup.export(case, tmp_path / f"model{extension}")
    assert "20 more variables are renamed likewise." in written.remarks
    assert len(written.remarks) < 20
    read = workup.read_network(written.output)
    assert np.array_equal(read["Sign_7"].cpt, case.setup.network["Sign 7"].cpt)


def test_marginals_sum_up_the_unlikely_diagnoses_unless_asked_for_alone(case):
    (among_all,), (alone,) = workup.marginals(case).summary(), workup.marginals(case, ["Diagnosis"]).summary()
    assert among_all.rows[15][1:] == ["25 others", "62.50%"]
    assert len(alone.rows) == DIAGNOSES


def test_a_long_table_is_cut_short():
    short, long = (PrintedTable(["Test", "Uses"], [["a", "1"]] * count).shortened() for count in (50, 300))
    assert (len(short.rows), len(long.rows)) == (50, 26)
    assert long.rows[-1] == ["and 275 more rows, in the JSON", ""]


def test_too_many_entries_are_not_listed(case, monkeypatch):
    monkeypatch.setattr(analysis, "MOST_LISTED", 1000)
    found = workup.sensitivity(case)
    assert list(found.summary())
    with pytest.raises(workup.TooLarge, match="2,440 table entries"):
        found.to_dict()


def test_only_cases_that_lack_a_diagnosis_count_against_the_limit_of_an_update(case, monkeypatch):
    monkeypatch.setattr(estimation, "MOST_INFERRED", 1)
    frame = pd.DataFrame({"Diagnosis": ["Disease 1"] * 3, "Sign 0": ["yes", "no", None], "Sign 1": "no"})
    sign = case.setup.network["Sign 0"]
    updated = workup.update(case, frame, weight=8).case.setup.network["Sign 0"]
    assert updated.cpt[1] == pytest.approx((8 * sign.cpt[1] + 1) / 10)
    assert updated.sample_sizes[:3].tolist() == [8, 10, 8]
    frame.loc[0, "Diagnosis"] = None
    with pytest.raises(workup.TooLarge, match="lack a diagnosis"):
        workup.update(case, frame, weight=8)


def test_a_pilot_sample_changes_no_course_and_no_sdp_at_the_stop(case, monkeypatch):
    def courses():
        adviser = runner.Adviser([case], ["infogain"], Processes(1))
        following = runner.follow(drawn_episodes(case, 3), ["infogain"], adviser)
        while True:
            try:
                next(following)
            except StopIteration as ended:
                return [(one.tests, one.end.sdp) for one in ended.value.courses["infogain"]]

    in_full = courses()
    monkeypatch.setattr(runner, "_MANY_TESTS", 0)
    assert runner._from_pilot(case, ["infogain"])
    assert courses() == in_full


def test_a_hurried_search_keeps_to_its_level_and_its_budget(case, monkeypatch):
    monkeypatch.setattr(search, "_THOROUGH_ENTRIES", 0)
    reaching = workup.panel(case, reach=0.7)
    assert reaching.esdp.high >= 0.7
    assert len(reaching.tests) < FINDINGS * 0.7
    assert workup.panel(case, budget=6).cost == 6
