"""Every change point against moving the figure and deciding again."""

import os
import random
from dataclasses import replace

import numpy as np
import pytest

import workup
from diagram_cases import case_of as utility_case
from diagram_cases import diagram
from latent_models import HIDDEN, latent_case
from random_cases import random_case
from small_cases import case_of, sign, signs, threshold, with_results
from staked_cases import priced
from workup.advice.decision import decide
from workup.advice.sensitivity.analysis import analyse
from workup.advice.sensitivity.figures import FigureKind
from workup.model.network import Network
from workup.model.rules import LossRule, ThresholdRule
from workup.wording.sensitivity import groups, lead_sentence

SEEDS = int(os.environ.get("WORKUP_SEEDS", "60"))


def decision_with(case, name, place, value):
    variable = case.setup.network[name]
    table = variable.cpt.copy()
    row = table[place[:-1]]
    row[place[-1]] = 0
    row[:] = (1 - value) * (row / row.sum() if row.any() else 1 / (len(row) - 1))
    row[place[-1]] = value
    network = case.setup.network.with_variables([replace(variable, cpt=table)])
    return decide(replace(case, setup=replace(case.setup, network=network))).action


def check_entries(case, seed, count=8):
    current, rng = decide(case), random.Random(seed)
    tables = analyse(current).tables
    changing, others = [], []
    for variable in case.setup.network:
        if len(variable.states) > 1 and not variable.decision:
            for place in np.ndindex(variable.cpt.shape):
                ends = [(s.at[place], s.action[place]) for s in tables.get(variable.name, ())] or [
                    (np.nan, 0)
                ] * 2
                (others if all(np.isnan(at) for at, _ in ends) else changing).append((variable, place, ends))
    for entries in (changing, others):
        for variable, place, ends in rng.sample(entries, min(count, len(entries))):
            value = variable.cpt[place]
            for (at, action), edge in zip(ends, (0, 1), strict=True):
                last = edge if np.isnan(at) else at
                if abs(last - value) > 1e-5:
                    inside = last + 1e-3 * (value - last)
                    assert decision_with(case, variable.name, place, inside) == current.action
                if not np.isnan(at):
                    outside = at + 1e-3 * (edge - at)
                    assert decision_with(case, variable.name, place, outside) != current.action
                    assert action != current.action


@pytest.mark.parametrize("seed", range(SEEDS))
def test_entries_under_every_rule(seed):
    check_entries(random_case(seed), seed)


@pytest.mark.parametrize("seed", range(SEEDS // 10))
def test_entries_and_utilities_of_an_influence_diagram(seed):
    case = utility_case(diagram(seed)).observe("First", "s1").observe_likelihood("S", [1, 3])
    check_entries(case, seed, 16)
    network, now = case.setup.network, decide(case)

    def decision(figure, value):
        utilities = [replace(one, table=one.table.copy()) for one in network.utilities]
        next(one for one in utilities if one.name == figure.name).table[figure.place] = value
        return decide(case.with_network(Network(network, utilities=utilities))).decision

    figures = analyse(now).values
    assert figures
    for figure in figures[:5]:
        for at, to in figure.changes:
            step = 1e-3 * (at - figure.value)
            assert (decision(figure, at - step), decision(figure, at + step)) == (now.decision, to)


def test_thresholds_floors_and_losses():
    kinds = set()
    for seed in range(SEEDS * 2):
        case = random_case(seed)
        rule, now = case.setup.rule, decide(case)
        for figure in analyse(now).values:
            for at, _ in figure.changes:
                outwards = 1e-3 * abs(at - figure.value) * (-1 if (at, _) == figure.below else 1)
                if figure.kind is FigureKind.MISTAKE or abs(outwards) < 1e-7 * case.setup.losses.span:
                    continue
                kinds.add(figure.kind)
                for value, same in ((at - outwards, True), (at + outwards, False)):
                    if isinstance(rule, LossRule):
                        state = case.setup.network[rule.target].states[figure.place[0]]
                        moved = replace(
                            rule, loss=rule.loss | {figure.name: rule.loss[figure.name] | {state: value}}
                        )
                    elif isinstance(rule, ThresholdRule):
                        lines = tuple(value if line == figure.value else line for line in rule.thresholds)
                        if list(lines) != sorted(lines):
                            continue
                        moved = replace(rule, thresholds=lines)
                    else:
                        moved = replace(rule, floor=value)
                    then = decide(replace(case, setup=replace(case.setup, rule=moved)))
                    assert (then.action == now.action) == same
    assert kinds == {FigureKind.LOSS, FigureKind.THRESHOLD, FigureKind.FLOOR}


def test_a_figure_on_the_threshold_changes_the_decision_at_its_own_value():
    prior = workup.sensitivity(case_of(0.5, [sign("T", 0.9, 0.1)])).to_dict()["parameters"]["D=+"]
    assert prior == {"value": 0.5, "changes_below": 0.5, "changes_above": None}


def test_a_thousand_findings_do_not_underflow():
    results = [(f"T{i}", "+-"[i % 2]) for i in range(1000)]
    found = workup.sensitivity(with_results(case_of(0.2, signs(1000, 0.9, 0.1)), results))
    assert found.to_dict()["parameters"]["T0=+ | D=-"]["changes_below"] == pytest.approx(0.025)


def test_people_read_prevalence_sensitivity_and_specificity_once_each():
    case = case_of(0.2, [sign("T", 0.95, 0.4)], threshold(0.05)).observe("T", "-")
    lines = groups(workup.sensitivity(case), 9)["Probabilities"]
    assert {line.title: (line.now, line.holds) for line in lines} == {
        "Sensitivity of T": ("95%", "above 87.4%"),
        "Specificity of T": ("60%", "above 23.8%"),
        "Prevalence of D": ("20%", "below 38.7%"),
    }
    assert lines[0].sentence == "No holds while the prevalence of D is below 38.7%."


def test_sample_sizes_put_the_thin_figure_first():
    thin = replace(sign("T", 0.95, 0.4), sample_sizes=np.array([20, 5000]))
    first = workup.sensitivity(case_of(0.2, [thin], threshold(0.05)).observe("T", "-")).figures[0]
    assert (first.name, first.place) == ("T", (0, 1))
    assert first.chance == pytest.approx((1 - first.above.at) ** 19)  # the tail of Beta(1, 19)


def test_it_says_when_nothing_can_change_the_decision():
    case = case_of(0.2, [sign("T", 0.9, 0.1)]).observe("D", "+")
    assert lead_sentence(workup.sensitivity(case)).startswith("No single probability")


def test_hidden_types_give_way_to_likelihood_ratios():
    found = workup.sensitivity(latent_case().observe("swab", "yes"))
    ratio = next(figure for figure in found.figures if figure.kind is FigureKind.LIKELIHOOD_RATIO)
    assert (ratio.value, ratio.below.at) == pytest.approx((0.56 / 0.065, 7 / 3))
    assert "zz" not in str(list(found.summary())).lower()
    assert any(HIDDEN in key for key in found.to_dict()["parameters"])


def test_prices_under_the_rule_value():
    # A perfect test of cost 10 saves an expected loss of 300.
    found = {figure.kind: figure for figure in workup.sensitivity(priced(rule="value")).values}
    assert found[FigureKind.COST].above.at == pytest.approx(300, rel=1e-3)
    assert found[FigureKind.MISTAKES].below.at == pytest.approx(1 / 30, rel=1e-3)
    assert not found[FigureKind.COST].exact
    dear = {figure.kind: figure for figure in workup.sensitivity(priced(cost=400, rule="value")).values}
    assert dear[FigureKind.WORTH].below.at == pytest.approx(300)
    assert dear[FigureKind.MISTAKES].above == (pytest.approx(4 / 3, rel=1e-3), "Scan")
