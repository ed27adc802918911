from dataclasses import replace

import pytest

import workup
from workup.advice.planning.plan import Branch, Plan
from workup.charts.plan_tree import PlanChart
from workup.wording.plan import plan_lines, plan_sentence


@pytest.fixture(scope="module")
def sampled():
    assessment = workup.assess(workup.open_case("example:blue-baby"))
    states = assessment.case.setup.network["XrayReport"].states
    ends = [
        Branch(state, chance, "TGA", 0.99, state == states[0], 0, None, ())
        for state, chance in zip(states, (0.6, 0.36, 0.02, 0.01, 0.01), strict=True)
    ]
    tree = Branch("", 1, "TGA", 0.4, False, 123.4, "XrayReport", tuple(ends))
    return replace(assessment, plan=Plan(tree, {"XrayReport": 123.4}, exact=False, optimal=False))


def test_a_sampled_plan_in_words(sampled):
    assert "roughly 120. This is the best route found" in plan_sentence(sampled)
    assert plan_lines(sampled) == [
        "Chest X-ray report · roughly 120 to spend · so far: Transposition",
        "  If Normal (≈60%): ✓ Stop: Transposition",
        "  If Oligaemic (≈36%): Too rare to follow",
        "  3 other results (≈4%)",
    ]


@pytest.mark.parametrize(
    ("height", "folded"), [(300, "3 other results (≈4%)"), (50, "4 other results (≈40%)")]
)
def test_the_chart_folds_what_is_rare_or_does_not_fit(sampled, qtbot, height, folded):
    qtbot.addWidget(chart := PlanChart())
    chart.setFixedSize(900, height)
    chart.show()
    chart.show_plan(sampled)
    assert folded in chart.texts()


def test_a_long_first_test_takes_two_lines_rather_than_being_cut(qtbot):
    assessment = workup.assess(workup.open_case("example:liver-pbc"))
    ends = tuple(
        Branch(state, 0.5, assessment.verdict.decision, 1, True, 0, None, ())
        for state in ("present", "absent")
    )
    tree = Branch("", 1, assessment.verdict.decision, 0.4, False, 25, "ama", ends)
    qtbot.addWidget(chart := PlanChart())
    chart.setFixedSize(420, 120)
    chart.show()
    chart.show_plan(replace(assessment, plan=Plan(tree, {"ama": 25}, exact=True, optimal=True)))
    assert {"Antimitochondrial", "antibodies"} <= set(chart.texts())
