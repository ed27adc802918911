"""What a guide holds. How its page behaves is tested in a browser, in `test_phone_guide_page.py`."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import workup
from diagnosis_tables import from_matrix, triage
from guide_walks import CUT, advised, assert_chances, data_of, walk
from machines import machine
from random_cases import random_case, random_repair_case, random_rounds_case, random_stopping_case
from repair_cases import boiler, torch, ward
from workup.advice.decision import decide
from workup.bundled.catalog import CLINICAL
from workup.launch import main
from workup.model.errors import TooLarge
from workup.reports.phone_guide import growth, repair_steps
from workup.reports.phone_guide.answers import starting_case
from workup.reports.phone_guide.page import MOST_BYTES, phone_guide

pytestmark = pytest.mark.usefixtures("qapp")


def assert_whole_and_right(case, walks):
    guide = phone_guide(case)
    data = data_of(guide.content)
    assert (guide.whole, guide.cut, guide.steps) == (True, 0, len(data["steps"]))
    assert len(guide.content) <= MOST_BYTES
    assert not any(CUT in question for step in data["steps"] for question in step[4:])
    assert sum(walk(data, starting_case(case), Random(seed)) for seed in range(walks)) >= walks
    return data


def interview(diagnoses, findings, level, seed=0):
    random = np.random.default_rng(seed)
    chances = {f"F{i}": random.choice([0.03, 0.5, 0.9], diagnoses) for i in range(findings)}
    stop = {"rule": "posterior", "posterior": level}
    return from_matrix([f"D{i}" for i in range(diagnoses)], chances, [1] * diagnoses, stop=stop)


@pytest.mark.parametrize("name", CLINICAL)
def test_each_clinical_model_is_held_whole_and_says_what_advise_does(name):
    assert_whole_and_right(workup.open_case(f"example:{name}"), walks=12)


def test_the_car_is_held_whole_and_says_what_advise_does():
    assert_whole_and_right(workup.open_case("example:car-start"), walks=6)


@pytest.mark.parametrize(
    "make",
    [
        torch,
        boiler,
        ward,
        lambda: triage(stop={"sdp": 0.999}).ranging_over([f"Sign {i}" for i in range(3)]),
        lambda: torch(budget=12),
        lambda: torch(cost_per_hour=60),
        lambda: torch().observe("glow", "no").with_unavailable("new_bulb"),
        lambda: machine(1, causes=6, repairs=5, tests=2, linked=True),
        lambda: workup.open_case("example:chest-clinic"),
        lambda: workup.open_case("example:startup-high-risk"),
    ],
)
def test_repairs_rounds_and_warnings_are_those_of_advise(make):
    assert_whole_and_right(make(), walks=12)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    "make",
    [
        random_case,
        random_repair_case,
        lambda seed: random_stopping_case(seed, "posterior"),
        lambda seed: random_rounds_case(seed, "value"),
    ],
)
def test_random_models(make, seed):
    case = make(seed)
    assert_whole_and_right(case.ranging_over(case.steps_left[-4:] or None), walks=4)


def test_the_results_of_a_round_meet_in_one_step_whatever_their_order():
    data = data_of(phone_guide(ward()).content)
    steps, met = data["steps"], 0
    for first, second, *_ in (step[4:] for step in steps if len(step) > 5):
        one_way = [one[1] for one in steps[first[1]][4:] if one[0] == second[0]]
        other_way = [one[1] for one in steps[second[1]][4:] if one[0] == first[0]]
        if one_way and other_way:
            assert one_way == other_way
            met += 1
    assert met


def test_a_repair_can_be_passed_over_only_in_a_small_job():
    def offered(case):
        data = data_of(phone_guide(case).content)
        asked = (one for step in data["steps"] for one in step[4:])
        return {one[-1] is not None for one in asked if data["parts"][one[0]] in case.setup.repairs}

    assert offered(torch()) == {True}
    assert offered(machine(0, causes=8, repairs=10, tests=1)) == {False}


def test_the_rare_steps_of_a_large_repair_job_keep_exact_probabilities_and_end_as_advised(monkeypatch):
    monkeypatch.setattr(repair_steps, "_MOST_STEPS_TO_SEARCH", 0)
    monkeypatch.setattr(growth, "_REPAIR_STEPS_PLANNED", -1)
    case, random = machine(3, causes=8, repairs=5, tests=2, give_up=150), Random(0)
    guide = phone_guide(case)
    data, ends = data_of(guide.content), set()
    assert guide.whole
    for _ in range(25):
        now, (head, _, _, rows, *questions) = case, data["steps"][0]
        while questions:
            about, *following = questions[0]
            index, name = random.choice([i for i, to in enumerate(following) if to]), data["parts"][about]
            now = (
                now.with_unavailable(name)
                if index == 2
                else now.observe(name, now.setup.network[name].states[index])
            )
            head, _, _, rows, *questions = data["steps"][following[index]]
            assert_chances([data["parts"][row][:2] for row in rows], decide(now))
        assert data["parts"][head]["headline"] == advised(now)[0].headline
        ends.add(data["parts"][head]["heading"])
    assert ends == {"Closed", "Give up"}


def cut_share(data, case):
    """By the chain rule on the network's own tables, with a tenth of the answers unknown."""
    network, total = case.setup.network, 0.0
    waiting = [(0, network["Diagnosis"].cpt)]
    while waiting:
        at, joint = waiting.pop()
        if at == CUT:
            total += joint.sum()
        for about, *results, unknown in data["steps"][at][4:] if at != CUT else ():
            table = network[data["parts"][about]].cpt
            waiting += [(to, 0.9 * joint * table[:, index]) for index, to in enumerate(results)]
            waiting.append((unknown, 0.1 * joint))
    return total


def test_a_larger_model_is_cut_by_rarity_to_its_size_and_states_the_share():
    case, size = interview(4, 11, 0.9), 75_000
    guide = phone_guide(case, size)
    data = data_of(guide.content)
    assert 0.9 * size < len(guide.content) <= size
    assert not guide.whole
    assert 0 < guide.cut <= 0.05
    assert guide.cut == pytest.approx(cut_share(data, case))
    assert phone_guide(case, size + 5000).cut < guide.cut
    assert sum(walk(data, case, Random(seed)) for seed in range(5)) > 5


def test_a_cut_above_five_per_cent_is_refused():
    with pytest.raises(TooLarge, match=r"unknown, \d+% of cases would end.*fewer tests.*starting finding"):
        phone_guide(interview(4, 11, 0.9), 38_000)


def test_a_model_far_too_large_is_refused_after_few_steps(monkeypatch):
    assessed, step_after = [], growth.step_after
    monkeypatch.setattr("workup.reports.phone_guide.page._SECONDS_ALONE", 1e9)
    monkeypatch.setattr(growth, "step_after", lambda *given: assessed.append(1) or step_after(*given))
    with pytest.raises(TooLarge, match=r"roughly \d in 10 cases"):
        phone_guide(interview(30, 12, 0.8), 100_000)
    assert len(assessed) < 200


def test_a_model_that_alone_fills_the_guide_is_refused():
    with pytest.raises(TooLarge, match="The model alone"):
        phone_guide(torch(), 1000)


def test_tests_of_the_guideline_cannot_be_left_out_but_can_be_unavailable():
    case = workup.open_case("example:deep-vein-thrombosis")
    *chosen, last = case.setup.in_order(case.setup.guideline.pathway.tests_read)
    with pytest.raises(workup.WorkupError, match=f"The guideline asks for.*unavailable.{last}"):
        phone_guide(case.ranging_over(chosen))
    guide = phone_guide(case.ranging_over(chosen).with_unavailable(last))
    assert guide.remarks[1] == f"Taken as unavailable: {case.setup.network[last].label}."


def test_a_finding_that_a_test_needs_is_asked_for_also_where_waiting_has_a_price():
    case = workup.new_case(
        "pgmpy:asia",
        decision={
            "rule": "threshold",
            "target": "lung",
            "states": ["yes"],
            "thresholds": [0.2],
            "actions": ["No", "Yes"],
        },
        tests={"xray": {"takes": 30, "needs": {"asia": ["no"]}}},
        stop={"cost_per_hour": 10},
    )
    assert workup.assess(case).to_dict()["instruction"]["tests"] == ["asia"]
    assert_whole_and_right(case, walks=6)


def test_nothing_of_the_patient_enters_a_guide_that_starts_from_a_case():
    case = workup.open_case("example:pulmonary-embolism").observe_all({"wells": 4.5, "d_dimer": 1234.5})
    case = replace(case, name="Ada Quill", notes="Lives alone", author="Dr Finch").with_pending("ctpa")
    content = phone_guide(case).content.decode()
    assert not any(text in content for text in ("Quill", "Lives alone", "Finch", "1234"))
    assert "Only for cases with these findings. Wells class: Intermediate; D-dimer: Positive." in content
    saved = json.loads(data_of(content.encode())["case"])
    assert not any(saved.get(key) for key in ("times", "record", "pending"))


def test_the_command_writes_the_guide_and_keeps_a_file_that_it_replaces(tmp_path, capsys):
    output = tmp_path / "guide.html"
    output.write_text("earlier")
    assert main(["share", "example:sore-throat", "--output", str(output), "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["whole"], said["cut"], said["size"]) == (True, 0, output.stat().st_size)
    assert said["steps"] == len(data_of(output.read_bytes())["steps"])
    assert (tmp_path / said["kept"]).read_text() == "earlier"


def test_the_output_must_be_a_web_page(tmp_path, capsys):
    assert main(["share", "example:sore-throat", "--output", str(tmp_path / "guide.pdf")]) == 2
    assert "must end in .html" in capsys.readouterr().err
    assert main(["share", "example:car-start", "--output", str(tmp_path / "absent" / "guide.html")]) == 2
    assert "There is no folder" in capsys.readouterr().err
