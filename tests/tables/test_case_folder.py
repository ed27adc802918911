import re
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import workup
from workup.evaluation.cohort import Cohort
from workup.formats import case_file
from workup.formats.case_file import write_case
from workup.model.findings import Finding
from workup.tables.files import read_table


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "ward").mkdir()
    return made


def fill(folder, cases, prefix="Smith"):
    for number, case in enumerate(cases):
        write_case(case, folder / f"{prefix} {number:03}.workup")


def selection(result="positive", outcome=None):
    return workup.open_case("example:slides-selection").observe("S1", result).with_outcome(outcome)


def ward():
    pairs = [("positive", "present")] * 3 + [("positive", "absent"), ("negative", "absent")] * 2
    return [selection(*pair) for pair in (*pairs, *[("negative", None)] * 3)]


def sources(folder):
    written = [folder.with_suffix(ending) for ending in (".csv", ".xlsx")]
    for path in written:
        workup.cases(folder, output=path)
    return [folder, *written, pd.read_csv(written[0], dtype=str, keep_default_na=False)]


def test_a_folder_and_its_tables_give_the_same_results(folder):
    fill(folder, ward())
    model, found = "example:slides-selection", []
    for source in sources(folder):
        validated, updated = workup.validate(model, source), workup.update(model, source, weight=10)
        for remarks in (validated.remarks, updated.remarks):
            assert any("3 of 10 (30%)" in one and "biased sample" in one for one in remarks)
        assert (validated.cases, len(validated.left_out), updated.cases) == (7, 3, 10)
        advice = workup.batch(model, source).to_frame()["Probability"].tolist()
        found.append((validated.with_all.accuracy.value, updated.setup.network_fingerprint, advice))
    assert all(one == found[0] for one in found)


def test_cases_without_an_outcome_keep_an_update_from_overrating_the_prevalence(folder):
    """The results are just as the model expects them, and only positive ones were followed up."""
    verified = [selection("positive", "present")] * 8 + [selection("positive", "absent")] * 2
    fill(folder, verified + [selection("negative")] * 10)
    updated = workup.update("example:slides-selection", folder, weight=5)
    assert updated.setup.network["D"].cpt == pytest.approx([0.5, 0.5], abs=0.01)


def test_a_folder_without_any_outcome_is_not_validated(folder):
    fill(folder, [selection(), selection("negative")])
    with pytest.raises(workup.WorkupError, match="iagnos"):
        workup.validate("example:slides-selection", folder)


def test_names_notes_and_file_names_are_written_only_when_asked(folder, tmp_path):
    fill(folder, [replace(selection(), name="Jones", notes="=secret")])
    (folder / "Smith broken.workup").write_bytes(b"no case")
    said = workup.cases(folder, output=(path := tmp_path / "t.csv")).remarks
    assert not any(word in path.read_text("utf-8") + " ".join(said) for word in ("Jones", "secret", "Smith"))
    workup.cases(folder, output=path, names=True)
    assert all(word in path.read_text("utf-8") for word in ("Jones", "'=secret", "Smith"))


def test_no_patient_counts_twice_and_other_files_are_said(folder):
    case = selection()
    write_case(case, folder / "a.workup")
    write_case(case, folder / "b.workup")
    shutil.copy(folder / "a.workup", folder / "a.kept-1.workup")
    write_case(case.with_outcome("present"), folder / "a - Copy.workup")
    write_case(replace(case, name="a (what if)"), folder / "c.workup")
    write_case(workup.open_case("example:chest-clinic").observe("smoke", "yes"), folder / "d.workup")
    (folder / "e.workup").write_bytes((folder / "a.workup").read_bytes()[:-20])
    cohort = Cohort(case.model, read_table(folder))
    assert [one.truth for one in cohort.rows] == [{"D": "present"}, {}]
    for said in ("kept: 1", "copies of a case: 1", "“what if”: 1", "cannot be read", "Chest clinic (1)"):
        assert said in " ".join(cohort.remarks())
    with pytest.raises(workup.WorkupError, match="No case is of this model"):
        workup.batch("example:liver-pbc", folder)


def test_something_else_is_neither_scored_nor_learned_from(folder):
    case = workup.open_case("example:blue-baby")
    test, states = case.setup.tests[0].name, case.setup.network[case.setup.diagnosis].states
    seen = case.observe(test, case.setup.network[test].states[0])
    fill(folder, [seen.with_outcome(one) for one in (*states[:2], "something else: Mrs Jones")])
    for source in sources(folder):
        assert workup.validate(case, source).cases == workup.update(case, source, weight=10).cases == 2
        assert not workup.batch(case, source).problems
    assert "Jones" not in folder.with_suffix(".csv").read_text("utf-8")


@pytest.mark.parametrize("name", ["pulmonary-embolism", "myocardial-infarction", "liver-pbc", "car-start"])
def test_every_result_and_value_comes_back_as_it_was_entered(folder, name):
    start, cases = workup.open_case(f"example:{name}"), []
    for variable in start.setup.network.visible:
        if variable.name in start.setup.tests_by_name or any(variable.ranges):
            cases += [start.observe(variable.name, state) for state in variable.states]
        for value in (1, 2, 1.253, 99, 999) if any(variable.ranges) and not variable.checklist else ():
            if variable.scale.plausible.holds(value) and any(s and s.holds(value) for s in variable.ranges):
                cases.append(start.enter(Finding.from_value(variable, value)))
    fill(folder, cases)
    for source in sources(folder)[:3]:
        rows = Cohort(start.model, read_table(source)).rows
        assert [one.findings for one in rows] == [case.findings for case in cases]


def test_a_changed_cut_off_applies_under_another_title(folder):
    def model(title, cut_off):
        ranges = {"yes": {"from": cut_off}, "no": {"below": cut_off}}
        decision = {"rule": "most-probable", "target": "lung"}
        tests = {"xray": {"unit": "mm", "ranges": ranges}}
        return workup.new_case("pgmpy:asia", title=title, decision=decision, tests=tests)

    fill(folder, [model("Old", 5).observe_value("xray", 7)])
    cohort = Cohort(model("New", 10).model, read_table(folder))
    assert cohort.rows[0].results == (("xray", 1),)
    assert "another version of the model: 1" in " ".join(cohort.remarks())


def test_repeats_give_the_latest_result_and_uncertain_findings_none(folder):
    case = selection().observe("S1", "negative", later=True).observe_likelihood("S2", [0.8, 0.5, 0.2])
    fill(folder, [case])
    table = read_table(folder)
    assert (table.cells(table.column("S1")), "S2" in table.headings) == (["negative"], False)
    assert table.cells(table.column("Date")) == [case.found_at["S1"].date().isoformat()]
    assert len(table.remarks) == 2


def test_a_model_is_built_once_for_all_its_cases(folder, monkeypatch):
    fill(folder, ward())
    built, build = [], case_file.network_from_spec
    monkeypatch.setattr(case_file, "network_from_spec", lambda spec: built.append(spec) or build(spec))
    assert (len(read_table(folder).rows), len(built)) == (10, 1)


def test_older_files_are_read(folder, request):
    for path in (request.config.rootpath / "tests/fixtures").glob("*.workup"):
        shutil.copy(path, folder)
    assert len(read_table(folder).rows) == len(list(folder.iterdir()))


@pytest.mark.parametrize(
    "gone", [["Model title"], ["Outcome status", "Outcome of", "Model title", "Model version"]]
)
def test_the_remark_on_bias_outlives_deleted_columns(folder, gone):
    fill(folder, ward())
    validated = workup.validate("example:slides-selection", sources(folder)[-1].drop(columns=gone))
    assert any("3 of 10 (30%)" in one and "biased sample" in one for one in validated.remarks)


def test_advice_on_cases_says_nothing_of_their_outcomes(folder):
    fill(folder, ward())
    model = "example:slides-selection"
    assert workup.batch(model, folder).remarks == []
    assert workup.compare(model, model, folder).to_dict()["cases"]["remarks"] == []


def test_batch_carries_an_identifier_without_a_remark_and_writes_short_numbers():
    table = pd.DataFrame({"id": ["a", "b"], "S1": ["positive", None], "S22": ["x", "y"]})
    result = workup.batch("example:slides-selection", table)
    assert result.remarks == ["Ignored, as no test has that name: S22."]
    assert not re.search(r"\d{14}", result.to_csv())


def test_a_model_that_is_built_from_a_folder_knows_its_cases(folder):
    fill(folder, ward() * 2)
    other = workup.Case(replace(selection().model, version="2")).observe("S1", "positive")
    rare = other.observe("S2", other.setup.network["S2"].states[0])
    fill(folder, [other.with_outcome("present"), rare.with_outcome("absent")], "Jones")
    built = workup.build(folder, structure="naive")
    assert ([one.name for one in built.setup.network], built.setup.training.target) == (["D", "S1"], "D")
    assert any("biased sample" in one for one in built.remarks)
    assert len(workup.update(built.case, folder).seen) == 16
