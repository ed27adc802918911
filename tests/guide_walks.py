"""Reads a guide as its page does, and says what `advise` gives for the same answers."""

import json
import re

import workup
from workup.model.errors import WorkupError
from workup.wording.instruction import instruction
from workup.wording.names import condition_label

CUT = -1


def data_of(content):
    return json.loads(re.search(r'id="data">(.*?)</script>', content.decode(), re.S)[1])


def advised(case):
    """The instruction, and each probability that a guide could list."""
    assessment = workup.assess(case)
    return instruction(assessment), assessment.current


def assert_figure(figure, probability):
    """To the digits shown."""
    shown = re.search(r"\d+(?:\.(\d+))?(?=%)", figure)
    value = float(shown[0]) / 100
    if figure[0] in "<>":
        assert probability < value if figure[0] == "<" else probability > value
    else:
        assert abs(value - probability) <= 0.005 / 10 ** len(shown[1] or "") + 1e-9, (figure, probability)


def assert_chances(rows, current):
    """`rows` are names with their figures."""
    chances = {condition_label(current.case.setup, one): p for one, p in current.probabilities.items()}
    chances |= {condition_label(current.case.setup, one): p for one, p in current.diagnoses.items()}
    assert rows or current.case.setup.has_many_diagnoses
    for name, figure in rows:
        assert_figure(figure, chances[name] if name else current.probabilities[current.query_condition])


def possible_states(case, name):
    def occurs(state):
        try:
            case.observe(name, state)
        except WorkupError:
            return False
        return True

    return [occurs(state) for state in case.setup.network[name].states]


def walk(data, case, random, unknown=0.3):
    """Holds every step of one random path to the advice. Returns how many it passed."""
    parts, at, passed = data["parts"], 0, 0
    lost = {one["name"]: one["lost"] for one in data["variables"]}
    while at != CUT:
        head, prospect, _, rows, *questions = data["steps"][at]
        said, current = advised(case)
        shown = parts[head]["heading"], parts[head]["headline"], tuple(parts[head]["alerts"]), parts[prospect]
        assert shown == (said.heading, said.headline, said.alerts, said.prospect), case.findings
        assert said.disagreement in parts[head]["cautions"] or not said.conflict
        assert_chances([parts[row][:2] for row in rows], current)
        assert bool(questions) == bool(said.tests)
        passed += 1
        if not questions:
            break
        about, *following = random.choice(questions)
        if said.is_round:
            assert parts[about] == list(said.tests)
            case, at = case.with_pending(said.tests), following[0]
            continue
        name = parts[about]
        states = case.setup.network[name].states
        assert name in said.tests
        assert [one is not None for one in following[: len(states)]] == possible_states(case, name)
        if following[len(states)] is not None and random.random() < unknown:
            at = following[len(states)]
            for test in lost[name]:
                case = case.with_unavailable(test) if test in case.steps_left else case
            continue
        open_ones = [index for index in range(len(states)) if following[index] is not None]
        # A fix ends the path, so most repairs are made to fail.
        index = open_ones[-1] if said.kind == "repair" and random.random() < 0.7 else random.choice(open_ones)
        case, at = case.observe(name, states[index]), following[index]
    return passed
