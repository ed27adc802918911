import json
from datetime import date

import pytest

import workup
from workup.casework.history import History
from workup.casework.outcome import InvalidOutcome
from workup.casework.what_if import what_if_copy
from workup.formats.case_summaries import read_summary
from workup.launch import main
from workup.model import about
from workup.wording.record import deed_sentence

FUSE = "tests/fixtures/repairs-1.toml"


def selection():
    return workup.open_case("example:slides-selection").observe("S1", "positive")


def faults():
    decision = {"rule": "most-probable", "faults": {"tub": ["yes"], "lung": ["yes"], "bronc": ["yes"]}}
    return workup.new_case("pgmpy:asia", decision=decision, tests=["xray", "dysp"])


def machine(request):
    return workup.open_case(request.config.rootpath / FUSE)


def test_an_outcome_changes_no_advice_and_is_saved(tmp_path):
    case, path = selection().with_outcome("Absent", "2024-03-31"), tmp_path / "a.workup"
    assert workup.assess(case).to_dict() == workup.assess(selection()).to_dict()
    workup.save_case(case, path)
    opened, listed = workup.open_case(path), read_summary(path)
    assert (opened.outcome.confirmed, opened.outcome.day) == ({"D": "absent"}, date(2024, 3, 31))
    assert opened.findings == case.findings
    assert deed_sentence(opened.record[-1]).startswith("Outcome: ")
    assert listed.advice
    assert not listed.lacks_outcome
    assert listed.model_version == about.version(case.model) == about.version(opened.model)


def test_it_is_corrected_removed_and_undone_on_the_record():
    history = History((selection(),))
    for outcome in ("present", "absent", None):
        history = history.then(history.case.with_outcome(outcome))
    history = history.undo()
    assert history.case.outcome.confirmed == {"D": "absent"}
    deeds = [entry.deed.value for entry in history.case.record]
    assert deeds == ["outcome", "outcome-corrected", "outcome-removed", "outcome"]
    copy = what_if_copy(history.case, "A (what if)")
    assert (copy.outcome, copy.record) == (None, ())


def test_a_save_never_loses_an_outcome(tmp_path):
    case, path = selection(), tmp_path / "a.workup"
    workup.save_case(case, path)
    assert workup.save_case(case.with_outcome("present"), path) is None
    kept = workup.save_case(case, path)
    assert workup.open_case(kept).outcome.confirmed == {"D": "present"}


def test_faults_that_are_not_named_are_absent():
    outcome = faults().with_outcome(["lung", "bronc=yes"]).outcome
    assert (outcome.confirmed, outcome.absent) == ({"lung": "yes", "bronc": "yes"}, {"tub": "no"})
    assert faults().with_outcome("no fault").outcome.text(faults().model) == "No fault"


def test_a_repair_that_ends_the_case_is_its_outcome(request):
    case = machine(request)
    first, second = case.setup.repairs[:2]
    fixed = case.observe(first, "fixed")
    assert (fixed.outcome, fixed.known_outcome.fixed_by) == (None, first)
    cause = case.setup.network[case.setup.cause].states[0]
    both = fixed.with_outcome(cause).known_outcome
    assert (list(both.confirmed.values()), both.fixed_by) == ([cause], first)
    assert case.with_outcome("last resort").outcome.last_resort
    with pytest.raises(InvalidOutcome, match="fixed it"):
        fixed.with_outcome(second)
    with pytest.raises(InvalidOutcome, match="failed"):
        case.observe(first, "failed").with_outcome(first)


@pytest.mark.parametrize(
    ("outcome", "day", "cause"),
    [
        ("presnt", None, "Did you mean “present”"),
        ("something else", None, "The outcomes are"),
        (["present", "absent"], None, "cannot be both"),
        ("present", "2999-01-01", "future"),
        ("present", "03/04/2024", "not a date"),
        (None, "2024-01-01", "without an outcome"),
    ],
)
def test_a_mistaken_outcome_is_refused(outcome, day, cause):
    with pytest.raises(workup.WorkupError, match=cause):
        selection().with_outcome(outcome, day)


def test_it_follows_renames_and_outlives_its_variable():
    case = faults().with_outcome("lung")
    edited = workup.edit(case).rename("lung", "cancer")
    moved, misfits = case.transferred(edited.setup, edited.renames)
    assert (moved.outcome.confirmed, misfits) == ({"cancer": "yes"}, [])
    moved, misfits = case.transferred(selection().model)
    assert (moved.outcome.confirmed, moved.outcome.other.casefold()) == ({}, "lung: yes")
    assert [one.left_out for one in misfits] == [False]


def test_the_command_line_records_lists_and_removes_it(tmp_path, capsys):
    def listed(*options):
        capsys.readouterr()
        assert main(["cases", str(tmp_path), "--json", *options]) == 0
        return [(one["name"], one["outcome_date"]) for one in json.loads(capsys.readouterr().out)["cases"]]

    for name in "ab":
        workup.save_case(selection(), tmp_path / f"{name}.workup")
    path = str(tmp_path / "a.workup")
    assert main(["advise", path, "--outcome", "present", "--outcome-date", "2024-03-31", "--save", path]) == 0
    assert listed("--sort", "name") == [("a", "2024-03-31"), ("b", None)]
    assert listed("--without-outcome") == [("b", None)]
    assert main(["advise", path, "--outcome=", "--save", path]) == 0
    assert len(listed("--without-outcome")) == 2


@pytest.mark.parametrize("ending", ["txt", "json", "csv", "html"])
def test_reports_give_the_outcome_and_the_version_of_the_unadjusted_model(tmp_path, ending):
    case = selection().with_outcome("present", "2024-03-31")
    workup.report(case.adjust({"pretest": 0.3}), path := tmp_path / f"r.{ending}")
    assert "2024-03-31" in (text := path.read_text("utf-8"))
    assert about.version(case.model) in text
