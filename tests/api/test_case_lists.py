"""`workup cases`, and the advice that case files store for it."""

import gzip
import json
import os
import shutil
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest

import workup
from workup.casework import clock
from workup.casework.timing import due
from workup.inference.engine import Inference
from workup.launch import main
from workup.wording.case_list import cells
from workup.wording.instruction import instruction

RELEASED = Path(__file__).parents[1] / "fixtures" / "format-1.workup"


@pytest.fixture
def case():
    return replace(workup.open_case("example:chest-clinic").observe("smoke", "yes"), name="Bed 10")


def edited(path, change):
    content = json.loads(gzip.decompress(path.read_bytes()))
    change(content)
    return json.dumps(content, separators=(",", ":"), ensure_ascii=False).encode()


def test_the_list_holds_the_saved_advice_and_does_no_inference(case, tmp_path, monkeypatch, capsys):
    case = case.with_pending("asia")
    found = workup.assess(case, save=tmp_path / "a.workup")
    monkeypatch.setattr(Inference, "__init__", lambda *_, **__: pytest.fail("Advice was worked out again."))
    assert main(["cases", str(tmp_path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == workup.cases(tmp_path).to_dict()
    (row,) = printed["cases"]
    assert (row["name"], row["model"]) == ("Bed 10", case.setup.title)
    assert row["pending"] == [case.setup.network["asia"].label]
    assert row["probability"] == found.current.probabilities[found.current.query_condition]
    assert row["next_test"] or row["stop"]


def test_advice_is_not_shown_as_current_once_the_case_has_changed(case, tmp_path):
    workup.assess(case, save=(path := tmp_path / "a.workup"))
    path.write_bytes(edited(path, lambda content: content["findings"][0]["likelihood"].reverse()))
    (row,) = workup.cases(tmp_path).cases
    assert row.advice is None
    assert cells(row)[1].startswith("Open it to see\nEarlier: ")


def test_a_file_with_no_stored_advice_lists_what_its_record_last_showed(tmp_path):
    shutil.copy(RELEASED, tmp_path)
    (row,) = workup.cases(tmp_path).cases
    assert cells(row)[1:5] == [
        "Open it to see\nEarlier: Undecided (25% PE)",
        "CT pulmonary angiography",
        "",
        "Pulmonary embolism",
    ]


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: b"",
        lambda path: b"[]",
        lambda path: b"[" * 100_000,
        lambda path: path.read_bytes()[:-9],
        lambda path: path.read_bytes()[:-8] + bytes(8),
        lambda path: edited(path, lambda content: content.update(workup_case=99)),
        lambda path: edited(path, lambda content: content.pop("network")),
        lambda path: edited(
            path,
            lambda content: content.update(record=[{"time": "0001-01-01T00:00:00+14:00", "deed": "entered"}]),
        ),
    ],
)
def test_a_damaged_file_is_marked_and_the_others_are_listed(case, tmp_path, damage):
    workup.save_case(case, good := tmp_path / "good.workup")
    (tmp_path / "bad.workup").write_bytes(damage(good))
    listed = workup.cases(tmp_path, sort="name")
    assert [(row.name, bool(row.problem)) for row in listed.cases] == [("bad", True), ("Bed 10", False)]
    assert "1 that cannot be read" in next(listed.summary())


def test_sorting_and_searching(case, tmp_path):
    workup.save_case(case.observe("xray", "yes"), tmp_path / "a.workup")
    workup.save_case(replace(case, name="bed 9"), tmp_path / "b.workup")
    os.utime(tmp_path / "b.workup", (1e9, 1e9))

    def names(**options):
        return list(workup.cases(tmp_path, **options).to_frame()["name"])

    assert names(sort="name") == ["bed 9", "Bed 10"]
    assert names(sort="changed") == ["Bed 10", "bed 9"]
    assert names(search="b.work BED") == ["bed 9"]
    chances = list(workup.cases(tmp_path, sort="probability").to_frame()["probability"])
    assert chances[0] > chances[1]
    with pytest.raises(workup.WorkupError, match="cannot be sorted by bed"):
        names(sort="bed")


def test_a_missing_folder_is_named(tmp_path, capsys):
    assert main(["cases", str(tmp_path / "ward")]) == 2
    assert "ward: There is no such folder" in capsys.readouterr().err


@pytest.mark.parametrize("route", ["save_case", "advise", "batch"])
def test_every_way_of_saving_stores_the_instruction(route, tmp_path):
    source, path = "example:chest-clinic", tmp_path / "a.workup"
    (table := tmp_path / "ward.csv").write_text("smoke,xray\nyes,no\nno,yes\n")
    if route == "save_case":
        workup.save_case(workup.open_case(source).observe("xray", "yes"), path)
    elif route == "advise":
        assert main(["advise", source, "--observe", "xray=yes", "--save", str(path)]) == 0
    else:
        assert main(["batch", source, str(table), "--row", "2", "--save", str(path)]) == 0
    listed, advice = workup.cases(tmp_path), workup.assess(path)
    (row,) = listed.to_dict()["cases"]
    assert row["instruction"] == advice.to_dict()["instruction"]
    assert list(listed.to_frame()["instruction"]) == [row["instruction"]["text"]]
    assert cells(listed.cases[0])[1].startswith(instruction(advice).order)


def test_a_summary_from_before_instructions_lists_with_no_verdict(case, tmp_path):
    workup.save_case(case, path := tmp_path / "a.workup")
    path.write_bytes(edited(path, lambda content: content["summary"]["advice"].pop("instruction")))
    listed = workup.cases(tmp_path)
    (row,) = listed.to_dict()["cases"]
    assert (row["instruction"], row["decision"]) == (None, "Review later")
    assert cells(listed.cases[0])[1].startswith("Open it to see\nEarlier: Review later")


def test_a_result_is_overdue_by_the_clock_at_reading(tmp_path, monkeypatch):
    model = workup.open_case("example:pulmonary-embolism").observe_value("wells", 4.5)
    slow, quick = model.with_pending("vq_scan"), model.with_pending("d_dimer").with_pending("ctpa")
    for name, one in (("a", slow), ("b", quick), ("c", model)):
        workup.save_case(one, tmp_path / f"{name}.workup")
    rows = workup.cases(tmp_path, sort="pending").to_dict()["cases"]
    assert [(row["name"], row["overdue"]) for row in rows] == [("b", False), ("a", False), ("c", False)]
    times = [due(quick, "ctpa"), due(quick, "d_dimer")]
    assert list(map(datetime.fromisoformat, rows[0]["due"])) == times
    monkeypatch.setattr(clock, "now", lambda: min(times) + timedelta(minutes=1))
    listed = workup.cases(tmp_path, sort="pending")
    assert list(listed.to_frame()["overdue"]) == [True, False, False]
    assert cells(listed.cases[0])[2].startswith("◷ overdue since ")


def test_a_file_with_times_in_its_record_only_has_its_due_time(tmp_path):
    def as_released(content):
        del content["times"], content["summary"]
        content["record"] = [{"time": "2026-03-01T13:35:00+00:00", "deed": "ordered", "variable": "d_dimer"}]

    case = workup.open_case("example:pulmonary-embolism").observe_value("wells", 4.5)
    workup.save_case(case.with_pending("d_dimer"), path := tmp_path / "a.workup")
    path.write_bytes(edited(path, as_released))
    (row,) = workup.cases(tmp_path).cases
    assert row.due == (datetime.fromisoformat("2026-03-01T14:20:00+00:00"),)


@pytest.mark.parametrize("key", ["name", "model", "decision", "probability", "pending", "next", "changed"])
def test_the_command_line_takes_every_sort_key(case, tmp_path, key):
    workup.save_case(case, tmp_path / "a.workup")
    assert main(["cases", str(tmp_path), "--sort", key]) == 0
