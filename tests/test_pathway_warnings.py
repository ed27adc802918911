"""Every form of a pathway warns at its ends where the advice would."""

import json
import random

import pandas as pd
import pytest

import workup
from workup.advice.alerts import alerts
from workup.advice.decision import decide
from workup.advice.pathways.annotated import annotate
from workup.formats.pathway_file import read_pathway, write_pathway
from workup.model.pathway import Pathway
from workup.wording.flowchart import Flowchart
from workup.wording.pathway import box_words, pathway_lines

WARNING = "Must not be missed: Lung 49% (above 10%)"
WAIT = Pathway(decision="Wait")
XRAY = Pathway("xray", {"yes": WAIT, "no": WAIT})


def chest(level=0.1):
    decision = {"rule": "threshold", "target": "bronc", "states": ["yes"], "thresholds": [0.6]}
    return workup.new_case(
        "pgmpy:asia",
        decision=decision | {"actions": ["Wait", "Inhaler"]},
        tests=["smoke", "xray", "asia", "dysp", "lung"],
        must_not_miss=[{"variable": name, "states": ["yes"], "level": level} for name in ("lung", "tub")],
    )


def random_pathway(rng, tests):
    if not tests or rng.random() < 0.15:
        return rng.choice([WAIT, Pathway(), Pathway(cut=True)])
    first, *rest = rng.sample(tests, len(tests))
    return Pathway(first, {state: random_pathway(rng, rest) for state in ("yes", "no")})


@pytest.mark.parametrize("seed", range(12))
def test_each_end_has_the_warnings_of_the_advice(seed):
    rng = random.Random(seed)
    case = chest(rng.choice([0, 0.02, 0.1, 0.4]))
    case = case.observe("asia", "yes") if seed % 2 else case
    chart = Flowchart(annotate(case, pathway := random_pathway(rng, list(case.remaining))))
    for box in (box for box in chart.boxes if not box.node.test):
        said = box_words(chart, box, {}).must_not_miss
        for end in box.nodes:
            advised = alerts(decide(case.observe_all(dict(pathway.steps(end.path)))))
            expected = {alert.condition: alert.probability for alert in advised}
            assert {one.condition: p for one, p in end.warnings.items()} == pytest.approx(expected)
            assert {name for name in ("lung", "tub") if name in said.lower()} == {
                c.variable for c in expected
            }


def test_ends_with_one_decision_are_not_merged_over_a_warning():
    _, abnormal, normal, _, summary = pathway_lines(Flowchart(annotate(chest(), XRAY)))
    assert abnormal.endswith(WARNING)
    assert "Must not" not in normal
    assert summary.startswith("11% of cases end with a warning.")


def test_a_step_whose_rest_is_not_shown_has_the_warning_so_far():
    deeper = XRAY.with_node(("yes",), Pathway("smoke", {"yes": WAIT, "no": WAIT}))
    chart = Flowchart(annotate(chest(), deeper))
    assert box_words(chart, chart.root.below[0], {}, left_out=True).must_not_miss == WARNING


@pytest.mark.parametrize("kind", ["svg", "html", "json"])
def test_every_file_holds_them(qapp, tmp_path, kind):
    write_pathway(XRAY, saved := tmp_path / "own.json")
    written = workup.pathway(chest(), output := tmp_path / f"sheet.{kind}", pathway=saved)
    assert "11% of cases end with a warning" in str(written)
    if kind != "json":
        assert WARNING in output.read_text()
        return
    ends = json.loads(output.read_text())["tree"]["results"]
    lung = {
        "variable": "lung",
        "states": ["yes"],
        "level": 0.1,
        "probability": pytest.approx(0.4887, abs=1e-4),
    }
    assert ends["yes"]["must_not_miss"] == [lung]
    assert "must_not_miss" not in ends["no"]
    assert read_pathway(output) == XRAY


def test_the_table_of_a_validations_paths_holds_them():
    table = pd.DataFrame({"bronc": ["yes", "no"], "dysp": ["yes", "no"], "smoke": ["yes", "no"]})
    paths = workup.validate(chest(0.09), table).to_frame()
    assert ["Lung" in cell for cell in paths["Must not be missed"]] == [True, False]
