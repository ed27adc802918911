import json
from dataclasses import replace
from itertools import combinations

import pytest

import workup
from workup.casework.history import History
from workup.editing import states
from workup.editing.variables import rename_variable, set_checklist
from workup.entry.checklists import with_results
from workup.entry.rows import match_columns
from workup.evaluation.cohort import Cohort
from workup.formats.setup_file import replace_setup
from workup.model.checklist import Item
from workup.model.errors import WorkupError
from workup.model.network_changes import Renames
from workup.tables.table import Row, table_of

CASE = workup.open_case("example:pulmonary-embolism")
WELLS = CASE.setup.network["wells"]
NAMES = [item.name for item in WELLS.checklist]
SCORED = CASE.observe_items("wells", ["tachycardia", "dvt_signs"])


def result(finding):
    return finding.describe(WELLS.states), finding.measured, finding.ticked


def test_every_set_of_wells_items_gives_its_published_class():
    points = dict(zip(NAMES, [3, 3, 1.5, 1.5, 1.5, 1, 1], strict=True))
    for ticked in (one for size in range(8) for one in combinations(NAMES, size)):
        total = sum(map(points.get, ticked))
        expected = "low" if total < 2 else "intermediate" if total <= 6 else "high"
        assert result(CASE.observe_items("wells", ticked).findings[0]) == (expected, total, ticked)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("high", ("high", None, None)),
        ("6", ("intermediate", 6, None)),
        ("6,5", ("high", 6.5, None)),
        ("none", ("low", 0, ())),
        ("cancer, Haemoptysis", ("intermediate", 2, ("haemoptysis", "cancer"))),
        (WELLS.checklist[3].label + ",cancer", ("intermediate", 2.5, ("immobile_or_surgery", "cancer"))),
    ],
)
def test_observe_takes_a_class_a_total_or_items(text, expected):
    for observe in (f"wells={text}", {"wells": text}):
        assert result(workup.assess(CASE, observe=observe).case.findings[0]) == expected


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (45, "nearest total is 12.5"),
        (6.2, "No items"),
        ("cancr", "Its items are"),
        (["cancer", "cancer"], "twice"),
        ("none,cancer", "cannot stand beside"),
        ({"cancer": False}, "only the items that apply"),
    ],
)
def test_a_score_that_cannot_be_is_refused(value, cause):
    with pytest.raises(WorkupError, match=cause):
        CASE.observe_all({"wells": value})


def with_keys(**keys):
    decision = {"rule": "most-probable", "target": "embolism"}
    bare = CASE.setup.network.with_variables([replace(WELLS, checklist=(), ranges=())])
    return workup.new_case(bare, decision=decision, tests={"wells": keys})


RANGES = {"low": {"below": 0.8}, "high": {"from": 0.8, "below": 3}}


@pytest.mark.parametrize(
    ("checklist", "ranges", "cause"),
    [
        ({"a": 1}, {}, "need ranges"),
        ({"a": 1, "b": 2}, RANGES, "add up to 3, which no range holds"),
        ({"a": 1, "b": {"points": 1, "label": "A"}}, RANGES, "two items are called"),
        ({"None": 1}, RANGES, "no item can be called"),
        ({"a": float("nan")}, RANGES, "no number"),
    ],
)
def test_a_faulty_checklist_is_refused(checklist, ranges, cause):
    with pytest.raises(WorkupError, match=cause):
        with_keys(checklist=checklist, ranges=ranges)


def test_points_add_up_as_decimals():
    case = with_keys(checklist={"a": 0.7, "b": 0.1, "c": -1}, ranges=RANGES)
    assert result(case.observe_items("wells", "a,b").findings[0]) == ("high", 0.8, ("a", "b"))


def test_the_items_reach_the_record_the_file_and_the_reports(tmp_path):
    other = CASE.observe_items("wells", ["previous_vte", "dvt_signs"])
    case = History((CASE,)).then(other).then(SCORED).case
    assert [entry.deed for entry in case.record] == ["entered", "corrected"]
    assert case.record[1].value.endswith("Heart rate above 100 a minute (+1.5)")
    workup.save_case(case, tmp_path / "a.workup")
    again = workup.open_case(tmp_path / "a.workup")
    assert (again.findings, again.setup.network["wells"].checklist) == (case.findings, WELLS.checklist)
    workup.report(again, output=tmp_path / "a.json")
    (finding,) = json.loads((tmp_path / "a.json").read_text("utf-8"))["findings"]
    assert (finding["measured"], finding["items"]) == (4.5, ["dvt_signs", "tachycardia"])


def test_a_checklist_outlasts_edits_and_another_network():
    setup = states.add_state(rename_variable(CASE.setup, "wells", "w"), "w", "unknown")
    setup = states.reorder_states(
        states.rename_state(setup, "w", "low", "slight"), "w", ["unknown", "high", "slight", "intermediate"]
    )
    assert workup.Case(setup).observe_items("w", "cancer").findings[0].state_index == 2
    with pytest.raises(WorkupError, match="no range holds"):
        states.remove_state(setup, "w", "high")
    bare = CASE.setup.network.with_variables([replace(WELLS, checklist=(), ranges=(), unit="")])
    carried = SCORED.with_network(bare)
    assert (carried.findings, carried.setup.network["wells"].checklist) == (SCORED.findings, WELLS.checklist)


def test_other_points_are_added_up_again_and_a_new_item_is_not_taken_as_absent():
    def network(items):
        return set_checklist(CASE.setup, "wells", items).network

    doubled = network(replace(item, points=2 * item.points) for item in WELLS.checklist)
    assert result(SCORED.with_network(doubled).findings[0])[:2] == ("high", 9)
    for case, changed in (
        (SCORED, network([*WELLS.checklist, Item("new", 1)])),
        (CASE.observe_value("wells", 3), doubled),
    ):
        with pytest.raises(WorkupError, match="checklist has changed"):
            case.with_network(changed)


def table(headings, *rows):
    return table_of("cases", headings, [Row(i, tuple(row.split(","))) for i, row in enumerate(rows, 2)], [])


def test_a_table_gives_totals_or_items():
    cases = table(
        ["wells", *NAMES], "7,,,,,,,", ",yes,no,yes,no,no,no,no", ",yes,,no,no,no,no,no", "1,1,0,0,0,0,0,0"
    )
    columns = match_columns(CASE.setup, cases)
    total, items, gap, clash = Cohort(CASE.setup, cases).rows
    assert (result(total.findings[0]), items.findings) == (("high", 7, None), SCORED.findings)
    assert gap.findings == clash.findings == columns.ignored == ()
    assert "no answer for Another diagnosis" in gap.skipped[0]
    assert "its items give 3 (Intermediate)" in clash.skipped[0]
    results = with_results(replace(cases, rows=cases.rows[:2]), columns.findings)
    assert [row.cells for row in results.rows] == [("high",), ("intermediate",)]


def test_a_table_is_told_of_missing_items_and_of_totals_that_look_like_codes():
    codes, missing = match_columns(CASE.setup, table(["wells", "cancer"], "1,yes", "3,no")).remarks
    assert "read as totals" in codes
    assert "no column gives dvt_signs" in missing


def test_a_score_follows_a_rename_into_a_saved_setup(tmp_path):
    setup = states.rename_state(rename_variable(CASE.setup, "wells", "w"), "w", "intermediate", "middle")
    case = SCORED.transferred(setup, Renames({"wells": "w"}, {"wells": {"intermediate": "middle"}}))[0]
    assert case.findings == (replace(SCORED.findings[0], variable="w"),)
    replace_setup(case.setup, tmp_path / "a.toml")
    assert workup.open_case(tmp_path / "a.toml").setup.network["w"].checklist == WELLS.checklist
