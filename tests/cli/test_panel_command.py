import json

import pytest

import workup
from workup.formats.case_file import CASE_EXTENSION, write_case
from workup.launch import main

SELECTION = "example:slides-selection"


@pytest.mark.parametrize(
    ("asked", "tests", "esdp"),
    [
        (["--tests", "S2"], ["S2"], 0.805),
        (["--budget", "0"], [], 0.595),
        (["--budget", "1"], ["S1"], 0.905),
        (["--reach", "0.905"], ["S1"], 0.905),
        (["--reach", "0.95"], ["S1", "S2"], 1),
    ],
)
def test_json(capsys, asked, tests, esdp):
    assert main(["panel", SELECTION, *asked, "--json"]) == 0
    got = json.loads(capsys.readouterr().out)
    assert (got["tests"], got["cost"], got["exact"]) == (tests, len(tests), True)
    assert got["esdp"] == pytest.approx(esdp)


def test_for_people(capsys):
    assert main(["panel", SELECTION, "--tests", "S1,S2"]) == 0
    out = capsys.readouterr().out
    assert all(text in out for text in ("2 tests, costing 2", "No test can be dropped", "Test 1"))


@pytest.mark.parametrize(
    ("asked", "message"),
    [(["--reach", "95"], "0.95 for 95%"), (["--budget", "nan"], "0 or more"), (["--tests", "S3"], "S3")],
)
def test_bad_input(capsys, asked, message):
    assert main(["panel", SELECTION, *asked]) == 2
    assert message in capsys.readouterr().err


def test_a_level_out_of_reach(capsys, tmp_path):
    path = str(tmp_path / f"case{CASE_EXTENSION}")
    write_case(workup.open_case(SELECTION).with_pending("S2"), path)
    assert main(["panel", path, "--reach", "0.95"]) == 2
    assert "No panel reaches 95%" in capsys.readouterr().err
