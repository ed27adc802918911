"""A model's version, its saved form, the comparison of two, and issuing one."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workup
from workup.formats.examples import examples
from workup.formats.network_json import network_json, read_network_json
from workup.formats.setup_file import read_setup, replace_setup
from workup.launch import main
from workup.model import about
from workup.model.digest import model_digest
from workup.model.must_not_miss import MustNotMiss
from workup.model.network import Network, Variable, decision_node
from workup.model.noise import denoised_table
from workup.model.pathway import Pathway
from workup.model.ranges import Range, just_above
from workup.model.training import ValidationRecord
from workup.reports.changed_advice import Move
from workup.wording.citation import citation
from workup.wording.model_changes import model_changes
from workup.wording.poster import small_print

THROAT = "example:sore-throat"
NOISE = re.compile(r"\.\d*(0{9}|9{9})\d")


@pytest.fixture
def throat():
    return workup.open_case(THROAT).setup


def with_variable(setup, name, **changed):
    return replace(setup, network=setup.network.with_variables([replace(setup.network[name], **changed)]))


def with_test(setup, **changed):
    return replace(setup, tests=(*setup.tests[:-1], replace(setup.tests[-1], **changed)))


def with_points(setup):
    first, *rest = setup.network["centor"].checklist
    return with_variable(setup, "centor", checklist=(replace(first, points=2), *rest))


def with_step(setup):
    pathway = setup.guideline.pathway.with_node(("4",), Pathway(decision=setup.model_actions[0]))
    return replace(setup, guideline=replace(setup.guideline, pathway=pathway))


CHANGES = {
    "Sensitivity of": lambda s: workup.edit(s).set_accuracy("culture", 0.8).setup,
    "Prevalence of": lambda s: workup.edit(s, prevalence=0.1).setup,
    "→": lambda s: workup.edit(s).add_arc("centor", "culture").setup,
    "Rash": lambda s: workup.edit(s).add_variable("rash", parents=["strep"]).setup,
    "State of": lambda s: workup.edit(s).add_state("culture", "unclear").setup,
    "Cost of": lambda s: with_test(s, cost=999),
    "Harm of": lambda s: with_test(s, harm=999),
    "Time for": lambda s: with_test(s, takes=7),
    "is a test": lambda s: workup.edit(s).set_test("culture", False).setup,
    "needs": lambda s: with_test(s, needs=(("centor", ("4",)),)),
    "Order of": lambda s: replace(s, tests=s.tests[::-1]),
    "Budget": lambda s: replace(s, stop=replace(s.stop, budget=5)),
    "Stop level": lambda s: replace(s, stop=replace(s.stop, sdp=0.5)),
    "Threshold": lambda s: replace(
        s, rule=replace(s.rule, thresholds=tuple(t / 2 for t in s.rule.thresholds))
    ),
    "What to do": lambda s: replace(s, instructions={**s.instructions, s.model_actions[0]: "Go home."}),
    "Warning of": lambda s: replace(s, must_not_miss=(MustNotMiss(s.weighed[0], 0.3),)),
    "Guideline after": with_step,
    "Guideline": lambda s: replace(s, guideline=None),
    "Points for": with_points,
    "Range of": lambda s: with_variable(s, "centor", ranges=(Range(-1, 1), *s.network["centor"].ranges[1:])),
    "Cases behind": lambda s: with_variable(s, "culture", sample_sizes=np.array(50.0)),
}


@pytest.mark.parametrize("subject", CHANGES)
def test_what_can_change_the_advice_changes_the_digest_and_is_listed(throat, subject):
    changed = CHANGES[subject](throat)
    assert model_digest(changed) != model_digest(throat)
    for pair in ((throat, changed), (changed, throat)):
        listed = [one for group in model_changes(*pair).groups.values() for one in group]
        assert any(subject in one.subject and one.first != one.second for one in listed), listed


def test_labels_and_descriptions_change_neither(throat):
    other = with_variable(with_test(throat, question="Well?"), "culture", label="Swab", short_label="Swab")
    other = replace(other, title="Mine", review="Nobody", issued=True)
    assert about.version(other) == about.version(throat)
    assert model_changes(throat, other).groups == {}


def test_the_digest_that_stored_cases_cite_stays():
    assert about.version(workup.open_case("example:chest-clinic").setup) == "1 (5b2f2ff5)"


@pytest.mark.parametrize("example", examples(), ids=lambda one: one.key)
def test_a_saved_case_and_a_saved_copy_have_the_version_of_their_setup(example, tmp_path):
    case = example.open()
    workup.save_case(case, tmp_path / "c.workup")
    workup.edit(case, output=tmp_path / "m.toml")
    versions = {about.version(workup.open_case(tmp_path / name).model) for name in ("c.workup", "m.toml")}
    assert versions == {about.version(case.model)}
    assert case.model.version == example.version == "1"
    saved = network_json(case.model.network)
    assert network_json(read_network_json(saved)) == saved


def test_the_version_is_set_and_cited(tmp_path, capsys):
    path = str(tmp_path / "m.toml")
    assert main(["edit", THROAT, "--version", "1.10", "--output", path]) == 0
    setup = read_setup(path)
    assert about.version(setup).startswith("1.10 (")
    assert about.version(setup) in capsys.readouterr().out
    assert about.version(setup) in small_print(setup, [])[-1]
    workup.pathway(path, tmp_path / "p.json")
    assert about.version(setup) in json.loads((tmp_path / "p.json").read_text())["model"]
    Path(path).write_text(Path(path).read_text("utf-8").replace('"1.10"', "1.10"), "utf-8")
    with pytest.raises(workup.WorkupError, match='in quotes, as in version = "2"'):
        read_setup(path)


def test_one_changed_row_is_one_changed_line(tmp_path):
    workup.edit(THROAT, output=tmp_path / "a.toml")
    workup.edit(THROAT, {"culture=positive | strep=present": 0.93}, output=tmp_path / "b.toml")
    one, other = ((tmp_path / f"{name}.network.json").read_text("utf-8").splitlines() for name in "ab")
    changed = [(a.strip(), b.strip()) for a, b in zip(one, other, strict=True) if a != b]
    assert changed == [("0.92, 0.08,", "0.93, 0.07,")]


def test_only_noise_goes():
    random = np.random.default_rng(0)
    short = random.random(1000).round(4)
    assert denoised_table(1 - short).tolist() == [round(1 - one, 4) for one in short.tolist()]
    tiny = random.random(1000) * 10.0 ** random.integers(-300, -6, 1000)
    assert denoised_table(tiny) == pytest.approx(tiny, rel=1e-9, abs=0)
    for table in (random.dirichlet([0.1] * 50, 200), random.random(1000) * 1e6, np.array([np.inf, -1.1 * 3])):
        clean = denoised_table(table)
        assert denoised_table(clean) is clean
        assert clean == pytest.approx(table, rel=1e-9, abs=0)


@pytest.fixture
def noisy():
    ranges = Range(high=just_above(5)), Range(just_above(5))
    network = Network(
        [
            Variable("d", ("yes", "no"), (), np.array([0.92, 1 - 0.92]), sample_sizes=np.array(110 * 1.1)),
            Variable("t", ("low", "high"), ("d",), np.array([[1e-30, 1], [0.7, 1 - 0.7]]), ranges=ranges),
        ]
    )
    decision = {"rule": "threshold", "target": "d", "states": ["yes"], "actions": ["No", "Yes"]}
    keys = {"decision": decision | {"thresholds": [0.1 + 0.2]}, "tests": {"t": {"cost": 1.1 * 3}}}
    setup = workup.new_case(network, **keys).setup
    prints = {"network": setup.network_fingerprint, "policy": setup.policy_fingerprint}
    return replace(setup, validation=ValidationRecord(table="t.csv", date="2026-01-01", cases=9, **prints))


def test_saving_takes_out_the_noise_and_keeps_the_validation_ranges_and_version(noisy, tmp_path):
    replace_setup(noisy, path := tmp_path / "m.toml")
    workup.export(path, tmp_path / "m.bif")
    for file in tmp_path.glob("m.*"):
        assert not NOISE.search(file.read_text("utf-8").replace(repr(just_above(5)), "")), file
    again = read_setup(path)
    assert again.network["t"].ranges == noisy.network["t"].ranges
    assert again.network["t"].cpt[0, 0] == 1e-30
    assert (about.version(again), citation(again).text) == (about.version(noisy), citation(noisy).text)
    assert again.validation.network == again.network_fingerprint != noisy.network_fingerprint
    assert "same findings and settings" in workup.compare(workup.Case(noisy), path).found.headline


def test_a_validation_that_was_out_of_date_stays_so(noisy, tmp_path):
    replace_setup(replace(noisy, validation=replace(noisy.validation, network="old")), tmp_path / "m.toml")
    assert read_setup(tmp_path / "m.toml").validation.network == "old"


def test_figures_come_largest_first_under_their_usual_names():
    edited = workup.edit(THROAT).set_accuracy("culture", 0.9, 0.95)
    figures = workup.compare(THROAT, edited.case).to_dict()["models"]["figures"]
    assert [(one["subject"].split()[0], one["first"], one["second"]) for one in figures] == [
        ("Specificity", "100%", "95%"),
        ("Sensitivity", "92%", "90%"),
    ]


def test_figures_are_matched_by_name_and_across_a_new_arc(throat):
    rapid = throat.network["rapid_test"]
    turned = {"parents": rapid.parents[::-1], "cpt": rapid.cpt.swapaxes(0, 1), "sample_sizes": None}
    assert model_changes(throat, with_variable(throat, "rapid_test", **turned)).figure_count == 0
    wider = (
        workup.edit(throat)
        .add_arc("centor", "culture")
        .set("culture=positive | strep=present, centor=4", 0.5)
    )
    (figure,) = model_changes(throat, wider.setup).figures
    assert (figure.given, figure.before, figure.after) == ({"strep": "present", "centor": "4"}, 0.92, 0.5)


def test_any_two_models_can_be_compared():
    setups = [one.open().model for one in examples()]
    for before, after in zip(setups, [*setups[1:], setups[0]], strict=True):
        assert model_changes(before, after).groups
        assert not model_changes(before, before).groups


def test_the_changed_decisions_are_those_of_two_batches(tmp_path, capsys):
    first = "example:chest-clinic"
    workup.edit(
        first, {"smoke=yes": 0.05, "lung=yes | smoke=no": 0.08}, output=(second := tmp_path / "b.toml")
    )
    results = ("yes", "no", "")
    rows = [(a, b, c) for a in results for b in results for c in results if a or b or c]
    pd.DataFrame(rows, columns=["smoke", "xray", "dysp"]).to_csv(table := tmp_path / "t.csv", index=False)
    assert main(["compare", first, str(second), "--cases", str(table), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["cases"]
    pairs = list(zip(*(workup.batch(model, table).rows for model in (first, second)), strict=True))
    for kind, said in (("decisions", lambda r: r.decision), ("instructions", lambda r: r.instruction.order)):
        expected = {a.row.number: (said(a), said(b)) for a, b in pairs if said(a) != said(b)}
        assert {row: (m["first"], m["second"]) for m in found[kind] for row in m["rows"]} == expected
        assert 0 < found[f"{kind}_changed"] == len(expected) < found["compared"] == len(rows)


def test_a_row_that_one_model_refuses_is_named_and_not_counted():
    lenient = workup.edit(THROAT).set_accuracy("culture", specificity=0.9)
    strict = lenient.set_accuracy("culture", 0, 1)
    table = pd.DataFrame({"culture": ["positive", "negative"]})
    found = workup.compare(lenient.case, strict.case, table).to_dict()["cases"]
    assert found["compared"] == len(found["left_out"]) == 1
    assert "second model" in found["left_out"][0]["cause"]


@pytest.fixture
def issued(tmp_path):
    path = tmp_path / "m.toml"
    assert main(["edit", THROAT, "--issued", "--output", str(path)]) == 0
    return path


def test_copies_of_an_issued_model_are_not_issued_and_its_cases_are(issued, tmp_path):
    new = pd.DataFrame({"strep": ["present", "absent"], "culture": ["positive", "negative"]})
    workup.edit(issued, output=tmp_path / "a.toml")
    workup.update(issued, new, tmp_path / "b.toml", weight=50)
    workup.edit(issued, issued=True, version="2", output=tmp_path / "c.toml")
    assert [read_setup(tmp_path / f"{name}.toml").issued for name in "mabc"] == [True, False, False, True]
    workup.save_case(workup.open_case(issued), tmp_path / "c.workup")
    assert workup.open_case(tmp_path / "c.workup").model.issued


def test_no_file_of_an_issued_model_is_written_over(issued, tmp_path):
    before = {file: file.read_bytes() for file in tmp_path.glob("m.*")}
    new = pd.DataFrame({"strep": ["present", "absent"]})
    for write in (
        lambda: workup.edit(issued, output=issued),
        lambda: workup.edit(issued, prevalence=0.1, issued=True, output=issued),
        lambda: workup.edit(issued, title="Other", issued=True, output=issued),
        lambda: workup.update(issued, new, issued, weight=50),
        lambda: workup.pathway(issued, tmp_path / "m.guideline.json"),
    ):
        with pytest.raises(workup.WorkupError, match="issued model"):
            write()
    assert {file: file.read_bytes() for file in tmp_path.glob("m.*")} == before


def test_a_validation_can_be_kept_in_an_issued_model(issued, noisy):
    setup = read_setup(issued)
    replace_setup(replace(setup, validation=noisy.validation), issued)
    again = read_setup(issued)
    assert (again.issued, again.validation, about.version(again)) == (
        True,
        noisy.validation,
        about.version(setup),
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda case: case.with_costs({"culture": 1}),
        lambda case: case.with_stop(budget=3),
        lambda case: case.with_stakes(miss=500),
        lambda case: case.with_network(workup.edit(case, prevalence=0.5).setup.network),
    ],
)
def test_a_model_that_is_changed_through_its_case_is_no_longer_issued(issued, tmp_path, change):
    case = change(workup.open_case(issued).adjust({"cost.rapid_test": 2}).observe("centor", "3"))
    workup.save_case(case, tmp_path / "c.workup")
    again = workup.open_case(tmp_path / "c.workup")
    assert (case.model.issued, again.model.issued, again.cost("rapid_test")) == (False, False, 2)


def test_only_a_change_of_the_model_takes_the_mark_away(issued):
    case = workup.open_case(issued)
    assert case.adjust({"pretest": 0.5}).model.issued
    assert case.with_costs({"culture": case.cost("culture")}).model.issued
    assert workup.edit(issued, issued=True, cost={"culture": 1}, stop={"budget": 3}).setup.issued
    assert not workup.open_case(issued, workup.edit(case, prevalence=0.5).setup.network).model.issued


def test_a_branch_that_saving_adds_to_a_guideline_changes_no_version(throat, tmp_path):
    pathway = throat.guideline.pathway
    gap = replace(pathway, results={state: one for state, one in pathway.results.items() if state != "4"})
    setup = replace(throat, guideline=replace(throat.guideline, pathway=gap))
    replace_setup(setup, path := tmp_path / "m.toml")
    saved = read_setup(path)
    assert saved.guideline.pathway.results["4"].unfinished
    assert about.version(saved) == about.version(setup) != about.version(throat)
    assert model_changes(setup, saved).groups == {}


def test_what_is_known_before_a_decision_is_listed():
    before = workup.open_case("example:turbine-gearbox").setup
    network = Network([*before.network, decision_node("inspect", ("yes", "no"))])
    first = replace(before, network=network)
    second = with_variable(first, "inspect", informational_parents=(before.tests[0].name,))
    (rule,) = model_changes(first, second).groups["Rules"]
    assert rule[:2] == ("Inspect is a decision", "Yes")


def test_no_change_of_advice_is_said_plainly():
    table = pd.DataFrame({"centor": ["1", "4"]})
    headline = workup.compare(THROAT, THROAT, table).cases.headline
    assert headline.startswith("No decision or instruction changes in 2 rows")
    assert [Move("A", "B", rows).pair.subject for rows in ((3,), (3, 5))] == ["Row 3", "2 rows: 3, 5"]


def test_exact_rows_beside_uncertain_ones_are_saved(throat, tmp_path):
    sizes = np.array([np.inf, 40.5])
    setup = replace(with_variable(throat, "culture", sample_sizes=sizes), network_source="")
    replace_setup(setup, path := tmp_path / "m.toml")
    assert read_setup(path).network["culture"].sample_sizes.tolist() == sizes.tolist()
