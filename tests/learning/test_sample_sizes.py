"""Where sample sizes come from, and that files keep them."""

import math

import numpy as np
import pytest

import workup
from workup.formats.case_file import read_case, write_case
from workup.formats.network_json import network_json
from workup.formats.setup_file import read_setup, replace_setup
from workup.model.errors import WorkupError
from workup.model.sample_sizes import interval_of, size_from_interval

SENSITIVE, SPECIFIC = size_from_interval(0.91, 0.87, 0.94), size_from_interval(0.93, 0.92, 0.95)
SETUP = """network = "pgmpy:asia"
[decision]
rule = "most-probable"
target = "lung"
[sample_sizes]
"""


def sizes(setup):
    return {v.name: v.sample_sizes.tolist() for v in setup.network if v.sample_sizes is not None}


def built(tmp_path, text, **options):
    (tmp_path / "table.csv").write_text(text)
    workup.build(tmp_path / "table.csv", output=tmp_path / "model.toml", **options)
    return read_setup(tmp_path / "model.toml")


@pytest.mark.parametrize(
    ("value", "low", "high"), [(0.97, 0.96, 0.98), (0.49, 0.31, 0.66), (0.002, 0.001, 0.004)]
)
def test_an_interval_becomes_the_beta_of_its_width(value, low, high):
    start, end = interval_of(value, size_from_interval(value, low, high))
    assert end - start == pytest.approx(high - low, rel=1e-3)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Sensitivity,Specificity\nT,91% (87-94),93% (92-95)", [SPECIFIC, SENSITIVE]),
        ("Sensitivity,Specificity\nT,0.91 (0.87-0.94),0.93", [math.inf, SENSITIVE]),
        ("Sensitivity,95% CI,Specificity,95% CI\nT,91,87-94,93,92-95", [SPECIFIC, SENSITIVE]),
        ("Sensitivity,Lower,Upper,Specificity\nT,0.91,0.87,0.94,0.93", [math.inf, SENSITIVE]),
        ("Sensitivity,Specificity\nT,91% (90% CI 87-94),93%", [math.inf, SENSITIVE * (1.645 / 1.96) ** 2]),
        ("Sensitivity,Specificity\nT,43/50,90/120 (75%)", [120, 50]),
        ("TP,FN,TN,FP\nT,43,7,90,30", [120, 50]),
        ("Sensitivity,Specificity,TP,FN,TN,FP\nT,86%,75%,43,7,90,30", [120, 50]),
        ("LR+,LR-\nT,3.44 (2.474-4.783),0.1867 (0.0932-0.3739)", [120, 50]),
    ],
)
def test_from_a_table_of_accuracies(tmp_path, table, expected):
    assert sizes(built(tmp_path, f"Test,{table}", prevalence="10%")) == {
        "T": pytest.approx(expected, rel=0.01)
    }


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("23%", None), ("46/200", 200), ("23% (95% CI 20-26)", size_from_interval(0.23, 0.2, 0.26))],
)
def test_a_typed_prevalence_is_exact_unless_it_says_otherwise(tmp_path, typed, expected):
    setup = built(tmp_path, "Test,Sensitivity,Specificity\nT,91%,93%", prevalence=typed)
    assert setup.network["Condition"].cpt[1] == pytest.approx(0.23)
    assert sizes(setup).get("Condition") == expected
    assert (b"sample_sizes" in network_json(setup.network)) == bool(expected)


@pytest.mark.parametrize(("prevalence", "root"), [(None, 32), ("yes=10%", None), ("yes=10/100", 100)])
def test_learning_counts_the_known_cases_and_the_prior(tmp_path, prevalence, root):
    table = "Ill,Fever\n" + "yes,high\n" * 8 + "yes,\n" * 2 + "no,low\n" * 17 + "no,high\n" * 3
    setup = built(tmp_path, table, target="Ill", structure="naive", prevalence=prevalence)
    assert dict(zip(setup.network["Ill"].states, sizes(setup)["Fever"], strict=True)) == {"yes": 10, "no": 22}
    assert sizes(setup).get("Ill") == root


def test_setups_and_cases_keep_them(tmp_path):
    (tmp_path / "a.toml").write_text(SETUP + "smoke = 50\ndysp = [1.5, 2, inf, 4]")
    setup = read_setup(tmp_path / "a.toml")
    replace_setup(setup, tmp_path / "b.toml")
    write_case(workup.open_case(tmp_path / "b.toml"), tmp_path / "c.workup")
    expected = {"smoke": 50, "dysp": [[1.5, 2], [np.inf, 4]]}
    assert sizes(setup) == sizes(read_case(tmp_path / "c.workup").setup) == expected


@pytest.mark.parametrize("line", ["smok = 5", "smoke = 0", "smoke = nan", "smoke = [1, 2]", 'smoke = "5"'])
def test_a_bad_one_is_refused_by_name(tmp_path, line):
    (tmp_path / "a.toml").write_text(SETUP + line)
    with pytest.raises(WorkupError, match=r"sample_sizes.*smok|smok.*sample_sizes"):
        read_setup(tmp_path / "a.toml")
