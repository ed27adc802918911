import json
import os
import subprocess
import sys

import pytest

import workup
from workup.formats.examples import examples
from workup.launch import main

SELECTION = "example:slides-selection"


@pytest.fixture
def printed(capsys):
    def run(*arguments):
        assert main(arguments) == 0
        out, err = capsys.readouterr()
        assert not err
        return json.loads(out) if "--json" in arguments else " ".join(out.split())

    return run


def test_advise_prints_the_json_of_the_python_interface(printed):
    options = ["--observe", "itching=present", "--criterion", "ec2", "--futures", "500", "--seed", "7"]
    case = workup.open_case("example:liver-pbc").observe("itching", "present")
    assert (
        printed("advise", "example:liver-pbc", *options, "--json")
        == workup.assess(case, "ec2", 500, 7).to_dict()
    )


def test_advise_json(printed):
    got = printed("advise", SELECTION, "--over", "S1", "--json")
    assert got["posterior"] == {"D": {"present": 0.5, "absent": 0.5}}
    assert (got["decision"], got["stop"], got["stop_reason"]) == ("Do not diagnose", False, None)
    half = pytest.approx(0.5)
    assert got["sdp"] == {"value": half, "low": half, "high": half, "exact": True, "over": ["S1"]}
    assert got["final_decisions"] == {"Do not diagnose": half, "Diagnose": half}
    assert [(test["name"], test["cost"], len(test["scores"])) for test in got["tests"]] == [("S1", 1, 8)]


def test_advise_for_people(printed):
    text = printed("advise", SELECTION, "--observe", "S1=positive")
    assert "If you had to decide now: Diagnose Disease: 80%. Threshold 80%." in text
    assert "Would the one remaining test change it? Not settled: keep testing" in text
    assert "It would stand in 81 of 100 cases like this. Same-decision probability 81.0%, exact." in text
    assert "S2=positive | unclear | negative" in text
    assert "Positive: 98%, Unclear: 80%, Negative: 21%*" in text


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.key)
def test_every_example_can_be_advised(example, printed):
    assert printed("advise", f"example:{example.key}", "--futures", "200").startswith(example.title)


def test_marginals(printed):
    asked = ["marginals", "pgmpy:asia", "--variables", "lung, smoke"]
    got = printed(*asked, "--likelihood", "smoke=0.8,0.2", "--json")["posterior"]
    assert got == {
        "lung": pytest.approx({"yes": 0.082, "no": 0.918}),
        "smoke": pytest.approx({"yes": 0.8, "no": 0.2}),
    }
    assert "lung yes 10.00% no 90.00% smoke yes 100% no 0%" in printed(*asked, "--observe", "smoke=yes")


def test_observe_splits_at_the_first_equals_sign(printed):
    got = printed("marginals", "pgmpy:child", "--observe", "CO2Report=>=7.5", "--json")
    assert got["posterior"]["CO2Report"] == {"<7.5": 0, ">=7.5": 1}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            "marginals pgmpy:asia --observe lung=yes --observe smoke=no --observe either=no",
            "impossible together in this network: lung = yes; either = no.",
        ),
        (f"advise {SELECTION} --observe S1=positive --observe S1=negative", "impossible for S1"),
        (f"advise {SELECTION} --observe S1=maybe", "no state “maybe”. Its states are: positive, negative"),
        (f"advise {SELECTION} --observe Z9=positive", "no variable “Z9”"),
        (f"advise {SELECTION} --observe S1", "VAR=STATE"),
        (f"advise {SELECTION} --likelihood S1=high,low", "likelihood of S1"),
        (f"advise {SELECTION} --likelihood S2=1,2", "each of its 3 states"),
        (f"advise {SELECTION} --over D", "“D” is not a test"),
        (f"advise {SELECTION} --criterion best", "effecxtive, ec2"),
        (f"advise {SELECTION} --futures 0", "number of futures"),
        ("advise example:none", "example:liver-pbc"),
        ("advise missing.toml", "missing.toml"),
        ("advise pgmpy:asia", "setup file"),
        ("marginals pgmpy:asia --variables lungs", "Did you mean “lung”?"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(call, message, capsys):
    assert main([*call.split(), "--json"]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_a_mistyped_command_is_not_opened_as_a_file(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["advice"])
    assert "invalid choice" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="other systems report a closed pipe differently")
def test_a_reader_that_has_left_causes_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        call = [sys.executable, "-m", "workup", "advise", SELECTION, "--json"]
        run = subprocess.run(call, stdout=pipe, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (1, b"")


def test_a_name_and_a_state_may_both_hold_an_equals_sign(printed, tmp_path):
    (tmp_path / "age.bif").write_text(
        'variable "Age>=65" { type discrete [2] { "<=no", ">=yes" }; }'
        'probability ("Age>=65") { table 0.5, 0.5; }'
    )
    got = printed("marginals", str(tmp_path / "age.bif"), "--observe", "Age>=65=>=yes", "--json")
    assert got["posterior"] == {"Age>=65": {"<=no": 0, ">=yes": 1}}
