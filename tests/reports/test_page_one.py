import csv
import io
import json
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

import workup
from reported_cases import pages_of, pdf
from simple_embolism import SIMPLE_EMBOLISM
from workup.casework import clock
from workup.reports.facts import gather
from workup.wording.editing import advice_in_a_line
from workup.wording.instruction import instruction

pytestmark = pytest.mark.usefixtures("qapp")
START = datetime(2026, 3, 3, 13, 5).astimezone()


def embolism(**results):
    return workup.open_case(SIMPLE_EMBOLISM).observe_all(results)


@pytest.fixture
def waiting(monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: START)
    case = embolism(wells="intermediate", d_dimer="negative")
    monkeypatch.setattr(clock, "now", lambda: START + timedelta(hours=1))
    return replace(case.observe("d_dimer", "positive", later=True).with_pending("ctpa"), notes="Long flight.")


def test_the_instruction_comes_before_all_else_and_findings_have_their_times(waiting):
    first, second, *_ = pages_of(pdf(replace(gather(waiting), paper="letter")))
    in_order = [
        "Wait for CT pulmonary angiography",
        "Adults with suspected pulmonary embolism. For teaching only.",
        f"Guideline: {waiting.setup.guideline.name}",
        "Long flight.",
        "If you had to decide now",
        "13:05 Wells class",
        "14:05 D-dimer Positive",
        "not in the calculation: D-dimer: Negative at 13:05",
        "CT pulmonary angiography (due 15:35)",
        f"Cost ({waiting.setup.cost_unit})",
        "Evolution",
    ]
    assert sorted(in_order, key=first.index) == in_order
    assert first.count("For teaching only") == 1
    assert second.startswith("Record")


def test_the_data_has_the_instruction_and_the_times(waiting, tmp_path):
    content = json.loads(workup.report(waiting, tmp_path / "r.json").output.read_text("utf-8"))
    later = START + timedelta(hours=1)
    assert content["instruction"] == instruction(workup.assess(waiting)).to_dict()
    assert content["guideline"] == waiting.setup.guideline.name
    assert [one["time"] for one in content["findings"]] == [START.isoformat(), later.isoformat()]
    assert [(one["state"], one["time"]) for one in content["earlier_results"]] == [
        ("negative", START.isoformat())
    ]
    due = later + timedelta(minutes=90)
    assert content["orders"]["ctpa"]["due"] == due.isoformat()


def test_every_kind_follows_the_guideline_where_the_model_would_test_on(tmp_path):
    case = embolism(wells="intermediate", d_dimer="negative")
    said = instruction(found := workup.assess(case))
    assert (said.order, found.stop) == ("Decision: Rule out", False)
    table = workup.report(case, tmp_path / "r.csv").output.read_text("utf-8-sig")
    assert list(csv.DictReader(io.StringIO(table)))[-1]["Instruction now"] == said.text
    assert said.disagreement in workup.report(case, tmp_path / "r.html").output.read_text("utf-8")
    assert advice_in_a_line(found)[0] == said.order
    both = workup.compare(case, case.observe("d_dimer", "positive"))
    assert list(both.to_frame().loc["Instruction"]) == [said.order, "Next: CT pulmonary angiography"]
    first = both.to_dict()["first"]
    assert (first["instruction"], first["next_test"]) == (said.to_dict(), None)
    assert said.disagreement in first["caution"]


def test_under_a_guideline_the_models_verdict_is_headed_as_the_models(tmp_path):
    case = embolism(wells="intermediate", d_dimer="negative")
    first, *_ = pages_of(pdf(gather(case)))
    in_order = ["Rule out", "Meant for: Adults", "The model's own advice", "keep testing"]
    assert sorted(in_order, key=first.index) == in_order
    *_, last = csv.DictReader(io.StringIO(workup.report(case, tmp_path / "r.csv").output.read_text("utf-8")))
    assert last["Verdict now"].startswith("Not settled: keep testing")
    assert list(last)[-3:] == ["Instruction now", "Model version", "Outcome"]
