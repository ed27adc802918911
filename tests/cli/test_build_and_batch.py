import csv
import io
import json

import pytest

import workup
from small_tables import HYPOTHESES, past_cases
from workup.evaluation import batch as batching
from workup.launch import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "faults.csv").write_text(HYPOTHESES)
    return tmp_path


def test_build_reports_its_validation_and_the_setup_opens(folder, capsys):
    (folder / "t.csv").write_text(past_cases())
    options = ["--target", "stage", "--present", "1,2", "--structure", "tan", "--json"]
    assert main(["build", "t.csv", "--output", "t.toml", *options]) == 0
    assert json.loads(capsys.readouterr().out)["validation"]["accuracy"] > 0.8
    case = workup.open_case("t.toml")
    decisions = [workup.assess(case.observe_value("Level", level)).decision for level in (8, 17)]
    assert decisions == ["Rule out", "Diagnose"]


def test_the_table_is_never_overwritten(folder, capsys):
    (folder / "odd.toml").write_text(HYPOTHESES)
    assert main(["build", "faults.csv", "--output", "m.toml"]) == 0
    assert main(["build", "odd.toml", "--output", "./odd.toml"]) == 2
    assert main(["batch", "m.toml", "faults.csv", "--output", "./faults.csv"]) == 2
    assert capsys.readouterr().err.count("is read from this file") == 2
    assert (folder / "odd.toml").read_text() == (folder / "faults.csv").read_text() == HYPOTHESES


def test_an_option_of_another_kind_of_table_is_refused(capsys):
    assert main(["build", "faults.csv", "--output", "m.toml", "--bins", "3"]) == 2
    assert "--bins does not apply to hypotheses" in capsys.readouterr().err


def test_batch_goes_on_past_bad_rows_and_assesses_equal_rows_once(folder, capsys, monkeypatch):
    main(["build", "faults.csv", "--output", "m.toml"])
    capsys.readouterr()
    assessed = []
    monkeypatch.setattr(batching, "assess", lambda case, _: assessed.append(case) or workup.assess(case))
    rows = ["=1+1,,none,a,Belt", "B,blue,,b", "C,off,burnt,c", "D,?,NONE,d", "E,on,None,e,Fuse,too many"]
    (folder / "t.csv").write_text("\n".join(["ID,lamp,Smell,Ward,Hypothesis", *rows]))
    assert main(["batch", "m.toml", "t.csv"]) == 0
    out, err = capsys.readouterr()
    first, unknown, impossible, same, long = csv.DictReader(io.StringIO(out))
    shown = [first[heading] for heading in ("ID", "Decision", "SDP is", "Next test")]
    assert shown == ["'=1+1", "Class: Power", "exact", "Lamp"]
    assert float(first["SDP"]) == float(same["SDP"]) == pytest.approx(4 / 6)
    assert len(assessed) == 2  # rows A and D share one; B has no result left
    assert ("“blue”" in unknown["Skipped"], unknown["Problem"]) == (True, "")
    assert "impossible" in impossible["Problem"]
    assert "no heading" in long["Problem"]
    assert "Ward" in err
    assert "Row 3 is assessed without Lamp" in err
