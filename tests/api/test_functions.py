import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workup
from workup.launch import main

CHEST = "example:chest-clinic"
PAST = pd.DataFrame(
    {
        "sex": [0, 1, 1, np.nan, 0, 1] * 10,
        "cough": [True, False, True, True, False] * 12,
        "crp": np.arange(60) % 2 * 4 + np.arange(60) / 10,
        "diagnosis": ["healthy", "sick"] * 30,
    }
)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PAST.to_csv("past.csv", index=False)


@pytest.fixture
def printed(capsys):
    def run(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def coded(**keys):
    network = workup.Network(
        [
            workup.Variable("ill", ("0", "1"), (), np.array([0.5, 0.5])),
            workup.Variable("sex", ("0", "1"), ("ill",), np.array([[0.8, 0.2], [0.2, 0.8]])),
            workup.Variable("age", ("young", "old"), ("ill",), np.array([[0.6, 0.4], [0.3, 0.7]])),
        ]
    )
    decision = {"rule": "threshold", "target": "ill", "states": [1], "thresholds": np.array([0.6])}
    age = {"label": "Age in years", "ranges": {"young": {"below": 50}, "old": {"from": 50}}}
    tests = {"sex": {"states": {0: "Female", 1: "Male"}, "cost": np.int64(2)}, "age": age}
    return workup.new_case(
        network, **{"decision": decision | {"actions": ("No", "Yes")}, "tests": tests} | keys
    )


@pytest.mark.parametrize(
    ("line", "call"),
    [
        (
            "advise {} --over xray,dysp --criterion plan",
            lambda c: workup.assess(c, "plan", over=["xray", "dysp"]),
        ),
        ("marginals {} --likelihood xray=2,1", lambda c: workup.marginals(c, likelihood={"xray": [2, 1]})),
        ("panel {} --tests xray,asia", lambda c: workup.panel(c, tests=["xray", "asia"])),
        ("panel {} --budget 20", lambda c: workup.panel(c, budget=20)),
        ("panel {} --reach 0.9", lambda c: workup.panel(c, reach=0.9)),
        ("simulate {} --criterion ec2", lambda c: workup.simulate(c, criterion="ec2")),
        ("report {} --output r.csv", lambda c: workup.report(c, "r.csv")),
    ],
)
def test_a_result_is_the_json_of_its_subcommand(printed, line, call):
    result = call(workup.open_case(CHEST).observe("smoke", "yes"))
    assert result.to_dict() == printed(line.format(f"{CHEST} --observe smoke=yes"))
    assert len(repr(result)) < 120
    assert isinstance(result, workup.Written) or len(result.to_frame())


def test_a_frame_is_read_like_its_file(printed):
    built, expected = (
        workup.build(PAST, target="diagnosis", structure="naive"),
        printed("build past.csv --output m.toml --target diagnosis --structure naive"),
    )
    assert built.to_dict() == expected | {"output": None}
    assert workup.batch(built.case, PAST).to_dict() == printed("batch m.toml past.csv")
    assert workup.batch(built.case, PAST.convert_dtypes()).to_dict() == printed("batch m.toml past.csv")
    assert built.save("m.toml").kept.name == "m.kept-1.toml"


def test_batch_keeps_the_index_and_rows_without_results():
    frame = pd.DataFrame({"sex": [1, None, 0]}, index=pd.Index([7, 3, 5], name="id"))
    probability = workup.batch(coded(), frame).to_frame()["Probability"]
    assert probability.to_dict() == pytest.approx({7: 0.8, 3: 0.5, 5: 0.2})


def test_an_index_of_text_names_the_tests():
    frame = pd.DataFrame({"Sensitivity": [0.9], "Specificity": [0.8]}, index=["Scan"])
    case = workup.build(frame, prevalence=0.1).case
    (states,) = workup.assess(case.observe_all({"Scan": "positive"})).posterior.values()
    assert min(states.values()) == pytest.approx(1 / 3)


@pytest.mark.parametrize("one", [1, 1.0, True, "1", np.int8(1), np.float32(1), np.True_])
def test_a_number_finds_the_state_named_like_it(one):
    for case in (coded().observe("sex", one), coded().observe_all({"sex": one})):
        assert workup.assess(case).posterior["ill"]["1"] == pytest.approx(0.8)


def test_observe_all_takes_labels_and_measurements_and_skips_missing_values():
    case = coded().observe_all(pd.Series({"age in years": 50, "Sex": "female"}))
    assert [(f.variable, f.state_index, f.measured) for f in case.findings] == [
        ("age", 1, 50),
        ("sex", 0, None),
    ]
    for missing in (None, np.nan, pd.NA):
        assert not coded().observe_all({"sex": missing, "age": missing}).findings


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda case: case.observe("sex", 2), "no state “2”"),
        (lambda case: case.observe_all({"sex": 0.5}), "0.5"),
        (lambda case: case.observe_all({"sx": None}), "Did you mean “sex”"),
        (lambda case: case.observe_all({"age": 3, "Age in years": 70}), "twice"),
        (lambda case: case.with_costs({"sex": -1}), "cost of sex"),
        (lambda case: case.with_costs({"ill": 1}), "not a test"),
        (lambda case: case.with_stop(spd=0.9), "Unknown key `spd`"),
        (lambda case: coded(stops={}), "Unknown key `stops`"),
        (lambda case: workup.panel(case), "exactly one"),
        (lambda case: workup.batch(case, [1]), "Expected a data frame"),
        (lambda case: workup.build(PAST, structure="tree"), "naive, tan"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(workup.WorkupError, match=message):
        call(coded())


def test_costs_and_stop_levels_are_set_without_a_file():
    case = coded().observe("sex", 1).with_costs({"sex": 7}).with_stop(budget=9).with_stop(sdp=0.8)
    assert (case.spent, case.cost("age"), case.setup.stop.budget, case.setup.stop.sdp) == (7, 1, 9, 0.8)


def test_a_pgmpy_model_is_taken_for_a_network():
    case = workup.open_case(CHEST).observe("xray", "no")
    model = workup.to_pgmpy(case.setup.network)
    model.get_cpds("smoke").values[:] = [1, 0]
    workup.export(model, "smokers.bif")
    edited = case.with_network(model)
    for source in (model, "smokers.bif", workup.open_case(CHEST, model), edited.retract("xray")):
        assert workup.marginals(source, "lung").posterior["lung"]["yes"] == pytest.approx(0.1)
    assert "Normal" in edited._repr_html_()


def test_a_notebook_shows_markup_as_text():
    case = coded(title="<b>x", tests={"sex": {"label": "<b>s"}, "age": {"label": "<b>a"}}).observe("sex", 1)
    frame = PAST.rename(columns={"diagnosis": "<b>d"}).replace("sick", "<b>sick")
    shown = [
        case,
        workup.assess(case),
        workup.panel(case, "age"),
        workup.build(frame, target="<b>d", structure="naive"),
        workup.batch(case, pd.DataFrame({"sex": ["<b>"]})),
    ]
    for html in (one._repr_html_() for one in shown):
        assert "&lt;b&gt;" in html
        assert "<b>" not in html


def test_the_examples_in_the_manual_run():
    page = (Path(__file__).parents[2] / "docs/reference/python.md").read_text(encoding="utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(code, names)
    assert list(workup.open_case("visit.workup").findings_by_name) == ["xray", "smoke"]
    assert workup.open_case("flu.toml").remaining == ("fever",)
