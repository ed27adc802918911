import gzip
import json
import random
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import workup
from workup.casework import clock
from workup.casework.history import History
from workup.casework.timing import due, is_overdue, results_of
from workup.formats.case_file import InvalidCaseFile, read_case, write_case
from workup.launch import main
from workup.model.findings import ImpossibleFindings
from workup.wording.times import due_text, pending_text, time_text

FIXTURES = Path(__file__).parents[1] / "fixtures"
START = datetime(2026, 3, 3, 12, 0, tzinfo=UTC)


def at(minutes):
    return START + timedelta(minutes=minutes)


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    def set_to(minutes):
        monkeypatch.setattr(clock, "now", lambda: at(minutes))

    set_to(0)
    return set_to


@pytest.fixture
def set_zone():
    if not hasattr(time, "tzset"):
        pytest.skip("The time zone cannot be set here.")
    with pytest.MonkeyPatch.context() as patch:
        yield lambda zone: (patch.setenv("TZ", zone), time.tzset())
    time.tzset()


@pytest.fixture
def case():
    return workup.new_case(
        "pgmpy:asia",
        decision={"rule": "most-probable", "target": "lung"},
        shared_costs={"visit": 100},
        tests={
            "smoke": {"cost": 1},
            "dysp": {"cost": 5, "shares": "visit"},
            "xray": {"cost": 20, "shares": "visit", "takes": 90},
        },
    )


def series(case, name):
    states = case.setup.network[name].states
    return [(one.finding.describe(states), one.time) for one in results_of(case, name)]


def renamed(case, old, new):
    edited = workup.edit(case).rename(old, new)
    return case.transferred(edited.setup, edited.renames)[0]


def test_times_outlast_a_correction_undo_a_rename_and_reopening(case, set_clock, tmp_path):
    history = History((case,)).then(case.observe("dysp", "yes").with_pending("xray"))
    set_clock(10)
    history = history.then(history.case.observe("dysp", "no").with_pending("xray"))
    history = history.undo().undo().redo().redo()
    moved = renamed(renamed(history.case, "dysp", "breath"), "xray", "film")
    write_case(moved, tmp_path / "a.workup")
    opened = read_case(tmp_path / "a.workup")
    assert (opened.found_at.get("breath"), opened.ordered_at.get("film"), due(opened, "film")) == (
        at(0),
        at(0),
        at(90),
    )


def test_a_result_after_an_uncertain_or_retracted_finding_has_its_own_time(case, set_clock):
    case = case.observe_likelihood("xray", [2, 1]).observe("smoke", "yes").retract("smoke")
    set_clock(5)
    case = case.observe("xray", "yes", later=True).observe("smoke", "yes")
    assert (series(case, "xray"), series(case, "smoke")) == ([("yes", at(5))], [("yes", at(5))])


def test_a_released_file_gets_its_times_from_its_record():
    """The record has a correction, an undone second entry, a redo, an undone result and a rename."""
    case = read_case(FIXTURES / "timed-1.workup")
    assert (case.found_at, case.ordered_at) == ({"smoke": at(1), "breathless": at(7)}, {"xray": at(10)})


@pytest.mark.parametrize("name", ["format-1", "learned-1", "typed-1"])
def test_an_older_file_gets_no_time_that_it_did_not_record(name):
    case = read_case(FIXTURES / f"{name}.workup")
    entered = {entry.variable: entry.time for entry in case.record if entry.deed == "entered"}
    assert case.found_at == {name: entered[name] for name in case.findings_by_name if name in entered}


def test_a_test_is_overdue_only_after_it_takes_its_time(case, set_clock, set_zone):
    set_zone("UTC0")
    case = case.with_pending("xray").with_pending("dysp")
    set_clock(90)
    assert [pending_text(case, name) for name in ("xray", "dysp")] == ["due 13:30", "ordered 12:00"]
    set_clock(91)
    assert pending_text(case, "xray") == "overdue since 13:30"
    assert not is_overdue(due(case, "dysp"))


def test_the_day_is_that_of_the_local_time_zone(set_zone):
    set_zone("AAA-11")
    assert [time_text(at(minutes)) for minutes in (59, 60, -100_000)] == [
        "23:59",
        "4 Mar 00:00",
        "24 Dec 2025 12:20",
    ]
    assert time_text(at(30), dated=True) == "3 Mar 2026 23:30"
    set_zone("AAA0BBB,J62/13,J300")  # the clocks go forward at 13:00 on this day
    assert due_text(at(90)) == "due 14:30"


@pytest.mark.parametrize("first", ["yes", "no"])
def test_a_later_result_replaces_the_earlier_and_both_stay(case, first, set_clock, tmp_path):
    once = case.observe("xray", first)
    set_clock(30)
    write_case(once.observe("xray", "yes", later=True), tmp_path / "a.workup")
    twice = read_case(tmp_path / "a.workup")
    assert workup.assess(twice).posterior == workup.assess(case.observe("xray", "yes")).posterior
    assert series(twice, "xray") == [(first, at(0)), ("yes", at(30))]
    assert series(renamed(twice, "xray", "film"), "film") == series(twice, "xray")
    assert series(twice.with_setup(case.setup), "xray") == series(twice, "xray")
    assert (series(twice.retract("xray"), "xray"), twice.retract("xray").spent) == ([(first, at(0))], 120)
    assert replace(twice, findings=()).spent == 0


def test_a_repeat_is_paid_for_again_and_counts_against_the_budget(case):
    once = case.observe("xray", "yes").observe("dysp", "yes").with_stop(budget=245.5, sdp=1)
    twice = once.observe("xray", "yes", later=True)
    assert (once.spent, twice.spent, twice.observe("dysp", "yes", later=True).spent) == (125, 245, 250)
    assert [workup.assess(one).to_dict()["stop_reason"] for one in (once, twice)] == [None, "budget-spent"]


def test_the_record_tells_later_results_from_corrections(case):
    history = History((case,)).then(case.observe("xray", "no").observe("xray", "no", later=True))
    history = history.then(history.case.observe("xray", "yes"))
    history = history.then(history.case.retract("xray")).undo()
    assert [(entry.deed, entry.value.lower(), entry.spent) for entry in history.case.record] == [
        ("entered", "no", 120),
        ("later-result", "no", 240),
        ("corrected", "yes", 240),
        ("retracted", "yes", 120),
        ("later-result", "yes", 240),
    ]


def test_the_record_ends_on_what_is_spent_whatever_is_done(case, set_clock):
    draw, history = random.Random(0), History((case,))
    for minute in range(300):
        set_clock(minute)
        now, name, move = history.case, draw.choice(["smoke", "dysp", "xray"]), draw.random()
        if move < 0.25:
            history = history.undo() if move < 0.15 else history.redo()
        elif move < 0.55 and name in now.resulted:
            history = history.then(now.retract(name))
        else:
            history = history.then(now.observe(name, draw.choice(["yes", "no"]), later=draw.random() < 0.5))
        now = history.case
        assert not now.record or now.record[-1].spent == now.spent
        times = [one.time for one in results_of(now, name)]
        assert times == sorted(set(times))


def test_an_earlier_result_that_clashes_cannot_come_back(case):
    case = case.observe("either", "no").observe("either", "yes", later=True).observe("tub", "yes")
    with pytest.raises(ImpossibleFindings):
        case.retract("either")


def test_an_earlier_result_that_no_longer_fits_is_named_and_never_takes_over():
    case = workup.open_case("example:pulmonary-embolism").observe("vq_scan", "high")
    case = case.observe("vq_scan", "normal", later=True)
    moved, misfits = case.transferred(workup.edit(case).remove_state("vq_scan", "high").setup)
    assert ([state for state, _ in series(moved, "vq_scan")], len(misfits)) == (["normal"], 1)
    record = History((case,)).then(moved).undo().case.record
    assert [(entry.deed, entry.value) for entry in record if entry.variable] == [
        ("retracted", "High probability"),
        ("entered", "High probability"),
    ]
    moved, misfits = case.transferred(workup.edit(case).remove_state("vq_scan", "normal").setup)
    assert (moved.findings, moved.earlier_results, len(misfits)) == ((), (), 2)


def test_saving_keeps_a_copy_only_if_a_result_would_be_lost(case, set_clock, tmp_path):
    path, once = tmp_path / "a.workup", replace(case.observe("xray", "no"), name="Bed 4")
    workup.save_case(once, path)
    set_clock(30)
    assert workup.save_case(once.observe("xray", "yes", later=True), path) is None
    assert workup.save_case(once.observe("xray", "yes"), path) is not None


def test_an_earlier_result_without_a_later_one_is_damage(case, tmp_path):
    path = tmp_path / "a.workup"
    write_case(case.observe("xray", "no").observe("xray", "no", later=True), path)
    path.write_text(json.dumps(json.loads(gzip.decompress(path.read_bytes())) | {"findings": []}))
    with pytest.raises(InvalidCaseFile, match="earlier result of xray"):
        read_case(path)


def test_times_that_no_clock_can_show_are_unknown(case, tmp_path):
    case, path = case.observe("smoke", "yes").with_pending("xray"), tmp_path / "a.workup"
    write_case(replace(case, found_at={"smoke": datetime.min.replace(tzinfo=UTC)}), path)
    assert read_case(path).found_at.get("smoke") is None
    endless = tuple(replace(test, takes=1e30) for test in case.setup.tests)
    assert due(case.with_setup(replace(case.setup, tests=endless)), "xray") is None


def test_the_command_line_follows_a_patient_through_the_day(set_clock, set_zone, tmp_path, capsys):
    def advise(*arguments):
        assert not main(["advise", *arguments])
        return capsys.readouterr().out

    set_zone("UTC0")
    path = str(tmp_path / "a.workup")
    assert "Time" not in advise("example:pulmonary-embolism", "--observe", "d_dimer=negative", "--save", path)
    set_clock(10)
    advise(path, "--later", "d_dimer=positive", "--adjust", "ordered.ctpa", "--save", path)
    as_json = advise(path, "--json")
    set_clock(200)
    assert "overdue since 13:40" in advise(path)
    assert advise(path, "--json") == as_json
    advise(path, "--observe", "d_dimer=negative", "--adjust", "ordered.ctpa=model", "--save", path)
    case = workup.open_case(path)
    assert [(one.finding.state_index, one.time) for one in results_of(case, "d_dimer")] == [
        (1, at(0)),
        (1, at(10)),
    ]
    assert not case.pending


def test_every_way_of_entering_from_python_takes_later():
    case = workup.open_case("example:pulmonary-embolism").observe_value("wells", 3, later=True)
    case = case.observe_items("wells", ["cancer"], later=True).observe_text("wells 6", later=True)
    case = case.observe_all({"wells": 7}, later=True).observe_value("wells", 1, later=True)
    assert [one.finding.measured for one in results_of(case, "wells")] == [3, 1, 6, 7, 1]
