import re
from dataclasses import replace

import pytest

from random_cases import random_stopping_case
from small_cases import case_of, sign, threshold, with_results
from workup import open_case
from workup.advice.assessment import assess
from workup.advice.decision import decide
from workup.model.errors import WorkupError
from workup.model.pathway import Guideline, Pathway
from workup.model.setup import StopRules
from workup.wording.chance import counted_as, dots_sentence, more_tests_answer
from workup.wording.instruction import instruction
from workup.wording.natural_frequencies import filled_dots, of_a_hundred

SIGNS = [sign("Blood", 0.9, 0.2), sign("Scan", 0.99, 0.01)]


def answer(case):
    return " ".join(more_tests_answer(assess(case))).strip()


@pytest.mark.parametrize(
    ("probability", "words", "dots"),
    [
        (0, "0 of 100", 0),
        (1e-15, "under 1 of 100", 0.5),
        (0.004, "under 1 of 100", 0.5),
        (0.01, "1 of 100", 1),
        (0.334, "33 of 100", 33),
        (0.99, "99 of 100", 99),
        (0.996, "over 99 of 100", 99.5),
        (1 - 1e-15, "over 99 of 100", 99.5),
        (1, "100 of 100", 100),
    ],
)
def test_only_what_is_certain_fills_none_or_all_of_the_dots(probability, words, dots):
    assert (of_a_hundred(probability), filled_dots(probability)) == (words, dots)


def test_people_are_counted_only_where_the_model_is_about_people():
    assert counted_as(open_case("example:pulmonary-embolism").setup) == "people"
    assert counted_as(open_case("example:turbine-gearbox").setup) == "cases"
    case = case_of(0.3, SIGNS, population="Adults with a cough.")
    assert dots_sentence(decide(case)) == "30 of 100 people, before any finding."
    after = with_results(case, [("Blood", "+")])
    assert dots_sentence(decide(after)) == "66 of 100 people with these findings."


def test_the_answer_names_the_tests_and_the_decision():
    case = case_of(0.3, SIGNS)
    assert answer(case) == "Yes. After the 2 remaining tests, “No” would stand in 70 of 100 cases."
    assert answer(with_results(case, [("Scan", "-")])).startswith("No. After the one remaining test")
    assert answer(with_results(case, [("Scan", "-"), ("Blood", "-")])) == "No tests are left."


def test_it_says_why_testing_stops_although_a_test_could_change_the_decision():
    crossed = case_of(0.15, SIGNS, threshold(0.2, 0.9), stop=StopRules(rule="posterior"))
    assert answer(crossed).startswith("They could, but testing can stop here.")
    guideline = Guideline("Ours", Pathway("Blood", {"+": Pathway(decision="yes"), "-": Pathway()}))
    ended = with_results(case_of(0.3, SIGNS, guideline=guideline), [("Blood", "+")])
    assert answer(ended).startswith("They could, but the guideline asks for no more.")
    assert "the model's “Yes” would stand" in answer(ended)


def test_a_middle_zone_and_a_lost_test_never_reassure():
    stuck = case_of(0.3, SIGNS, threshold(0.02, 0.9)).with_unavailable("Scan")
    assert answer(stuck).startswith("These tests cannot settle it.")
    assert answer(case_of(0.1, SIGNS).with_unavailable("Scan")) == (
        "The unavailable test could. After the one remaining test and the unavailable test, "
        "“No” would stand in 89 of 100 cases."
    )


@pytest.mark.parametrize("stop_rule", ["sdp", "posterior", "value"])
def test_the_answer_agrees_with_the_instruction(stop_rule):
    leads = set()
    for seed in range(80):
        case = random_stopping_case(seed, stop_rule)
        try:
            assessment = assess(replace(case, unavailable=frozenset(case.remaining[: seed % 2])))
        except WorkupError:
            continue
        (lead, rest), kind = more_tests_answer(assessment), instruction(assessment).kind
        leads.add(lead)
        assert not re.search(r"SDP|(?<!wrong than )right|correct", lead + rest)
        if lead == "Yes.":
            assert kind in ("test", "wait")
        if lead in ("No.", "Unlikely.", "No tests are left."):
            assert kind == "decide"
        if assessment.current.undecided or assessment.lacks_a_test:
            assert not re.match(r"(No|Unlikely)[.,]", lead)
    assert {"Yes.", "No."} <= leads
