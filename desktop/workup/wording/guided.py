"""What the Guided view says around the instruction. No method is named here."""

from collections.abc import Sequence

from workup.advice.assessment import Assessment
from workup.advice.criteria import PLAN
from workup.advice.decision import CurrentDecision
from workup.advice.explaining.explanation import Explanation
from workup.advice.next_step import model_step
from workup.advice.ranking import Outcome, ScoredTest
from workup.casework.case import Case
from workup.model.network import Variable
from workup.model.roles import Test
from workup.model.rules import NONE_LIKELY, ThresholdRule
from workup.model.setup import Setup
from workup.wording import repair_job
from workup.wording.adjustments import MARK, adjustment_sentences
from workup.wording.advice import chance_phrase, decision_lines, focus_label, listed
from workup.wording.alerts import alert_name
from workup.wording.burdens import can_help, obstacle
from workup.wording.contrast import contrast_sentences
from workup.wording.explanation import conflict_warning, rests_on_sentence, strongest_sentence
from workup.wording.instruction import Instruction
from workup.wording.names import action_label, condition_label, unasked
from workup.wording.natural_frequencies import of_a_hundred
from workup.wording.numbers import amount, duration, level, percent

WORKING_IT_OUT = "Working it out…"
CANNOT_OCCUR = "Cannot occur with these findings"
CLOSES_THE_CASE = "Closes the case"
NO_OTHER_TEST = "No other test would help now."
_MOST_RESULTS, _MOST_WEIGHTS = 3, 2
_MINUTES_AT_ONCE = 10


def leads_to(current: CurrentDecision, outcome: Outcome, leader: tuple[str, str] | None = None) -> str:
    """As in "PE 96%", or "Type 2: 96%", where two numbers would run together.

    `leader` is the name and figure of a diagnosis to give in place of the query condition.
    """
    own = focus_label(current), percent(outcome.probability, decision_lines(current.case.setup))
    name, figure = leader or own
    return f"{name}{':' * name[-1:].isdigit()} {figure}"


def leaning(setup: Setup, outcome: Outcome) -> str:
    """Empty unless the result changes the decision."""
    if not outcome.changes_decision:
        return ""
    if outcome.decision == NONE_LIKELY:
        return "Leaves no likely cause"
    if isinstance(setup.rule, ThresholdRule) and setup.rule.is_undecided(outcome.decision):
        return "Leaves it open"
    return f"Points to “{action_label(setup, outcome.decision, short=True)}”"


def how_common(variable: Variable, outcome: Outcome, brief: bool = False) -> str:
    """Empty for a root whose shares weigh no more than one case: they are a placeholder."""
    if not variable.parents and variable.sample_sizes is not None and variable.sample_sizes <= 1:
        return ""
    return of_a_hundred(outcome.chance) + " get this result" * (not brief)


def other_tests(assessment: Assessment, said: Instruction, most: int) -> dict[str, str]:
    """The best tests beside the instruction's own, each with a remark that can be empty."""
    setup, preferred = assessment.case.setup, _preferred(assessment, said)
    useful = [test for test in assessment.tests if can_help(assessment, test) and test.name not in said.tests]
    # One that waits for the instruction's own test is no alternative to it.
    useful = [test for test in useful if not any(need.variable in said.tests for need in test.waits_for)]
    useful.sort(key=lambda test: test.name not in preferred)
    return {
        test.name: "the model would do this first" if test.name in preferred else _remark(setup, test)
        for test in useful[:most]
    }


def _remark(setup: Setup, test: ScoredTest) -> str:
    fixes = f"fixes it in {of_a_hundred(test.chance_of_fixing)}" if test.repair else ""
    return obstacle(setup, test) or fixes


def takes_a_while(test: Test) -> bool:
    """Whether it is ordered and awaited, even if it is worded as a question."""
    return test.takes > _MINUTES_AT_ONCE


def question_beside(test: Test, variable: Variable) -> str:
    """The test's question, unless its label or its checklist says the same."""
    return test.question * (not variable.checklist and unasked(test.question) != unasked(variable.label))


def round_heading(case: Case, tests: Sequence[str]) -> str:
    """With the shared costs that the round pays, as in "In this round · plus $10 for Blood draw"."""
    setup = case.setup
    shares = {setup.test(name).shares for name in tests}.difference(case.shares_paid)
    costs = [
        f"{amount(cost, setup.cost_unit)} for {name}"
        for name, cost in setup.shared_costs.items()
        if cost and name in shares
    ]
    return "In this round" + (f" · plus {listed(costs)}" if costs else "")


def price_and_time(case: Case, name: str) -> str:
    """Of one test in a round, without any cost that it shares."""
    test, unit = case.setup.test(name), case.setup.cost_unit
    price = amount(test.cost, unit) if unit else f"cost {amount(test.cost)}"
    return " · ".join(filter(None, [price * bool(test.cost), duration(test.takes) * bool(test.takes)]))


def mark_as_ordered(said: Instruction) -> str:
    """The button that orders a round."""
    return f"Mark {_all(len(said.tests))} as ordered"


def cancel_orders(case: Case) -> str:
    """The button that cancels every pending test."""
    return f"Cancel {_all(len(case.pending))} orders"


def _all(count: int) -> str:
    return "both" if count == 2 else f"all {count}"


def order_text(variable: Variable, pending: bool) -> str:
    """The command that marks a test or a repair as pending, or takes that back."""
    if variable.repair:
        return "No longer under way" if pending else "Under way, result pending"
    return "Cancel the order" if pending else "Ordered, result pending"


def disagreement_apart(assessment: Assessment, said: Instruction) -> str:
    """The model's disagreement, unless the remark on one of the `other_tests` says it."""
    return "" if _preferred(assessment, said) else said.disagreement


def _preferred(assessment: Assessment, said: Instruction) -> set[str]:
    """The ranked tests that the model would do before the guideline's, if both go one at a time."""
    if said.conflict or not said.disagreement or said.is_round or assessment.order_now[1:]:
        return set()
    return {test.name for test in assessment.tests} & set(model_step(assessment).tests)


def adjusted_sentence(case: Case) -> str:
    return "".join(f"{MARK} {sentence}" for sentence in adjustment_sentences(case)[:1])


def working_diagnosis_sentence(case: Case) -> str:
    setup = case.setup
    if not (setup.original_rule and isinstance(setup.rule, ThresholdRule)):
        return ""
    return f"Working diagnosis: the advice is about “{condition_label(setup, setup.rule.condition)}” alone."


def why_sentences(assessment: Assessment, said: Instruction, outcomes: Sequence[Outcome]) -> list[str]:
    """For a test to do or to wait for. `outcomes` are those of the instruction's first test."""
    current = assessment.current
    sentences = [_standing(current), _results(current, said.tests[0], outcomes), _choice(assessment, said)]
    if said.is_round:
        sentences[1:] = [_why_together(assessment, said)]
    if current.case.setup.repairs:
        fixes = repair_job.fixes_sentence(current, said.tests[0])
        sentences = [fixes or repair_job.cause_sentence(current), sentences[-1]]
    return list(filter(None, sentences))


def why_it_ends(assessment: Assessment, explanation: Explanation, said: Instruction) -> list[str]:
    """For a decision or an escalation."""
    current = explanation.current
    if said.by == "guideline":
        first = f"{_guideline(current.case)} ends here for these results."
        return list(filter(None, [first, _standing(current), conflict_warning(explanation)]))
    if current.case.setup.repairs:
        first = "" if said.closed else repair_job.going_on_sentence(assessment)
        return list(filter(None, [first, strongest_sentence(explanation)]))
    last = conflict_warning(explanation) or rests_on_sentence(explanation)
    sentences = [_standing(current), strongest_sentence(explanation), last]
    if explanation.contrast:
        sentences += contrast_sentences(assessment, explanation.contrast, _MOST_WEIGHTS)
    return list(filter(None, sentences))


def _guideline(case: Case) -> str:
    guideline = case.setup.guideline
    return f"The guideline “{guideline.name}”" if guideline and guideline.name else "The guideline"


def _standing(current: CurrentDecision) -> str:
    setup, lines = current.case.setup, decision_lines(current.case.setup)
    decision = action_label(setup, current.decision)
    if current.expected_utilities:
        return f"On what is known so far, “{decision}” does best on average."
    chance = f"The {chance_phrase(current)}"
    if not isinstance(setup.rule, ThresholdRule):
        return f"{chance}, and on what is known so far the model's best answer is “{decision}”."
    if current.undecided:
        return f"{chance}, and the model decides only below {level(lines[0])} or from {level(lines[-1])}."
    zone = current.action
    bounds = [f"from {level(line)}" for line in lines[:zone][-1:]]
    bounds += [f"below {level(line)}" for line in lines[zone:][:1]]
    return f"{chance}, and {' to '.join(bounds)} the model's answer is “{decision}”."


def _results(current: CurrentDecision, test: str, outcomes: Sequence[Outcome]) -> str:
    setup = current.case.setup
    variable = setup.network[test]
    changing = sorted((one for one in outcomes if one.changes_decision), key=lambda one: -one.chance)
    if not changing:
        alone = f"No result of “{unasked(variable.label)}” would change the model's answer by itself."
        return alone * bool(outcomes)
    results: dict[str, list[str]] = {}
    for one in changing[:_MOST_RESULTS]:
        results.setdefault(action_label(setup, one.decision), []).append(f"“{variable.label_of(one.state)}”")
    changes = [f"to “{decision}” after {' or '.join(labels)}" for decision, labels in results.items()]
    return f"The answer would change {listed(changes)}."


def _why_together(assessment: Assessment, said: Instruction) -> str:
    case, setup = assessment.case, assessment.case.setup
    if said.by == "guideline":
        return f"{_guideline(case)} calls for these tests here."
    price, cost = (amount(one, setup.cost_unit) for one in (setup.stop.cost_per_hour, case.cost(*said.tests)))
    return (
        f"An hour of waiting counts as {price}, and tests that are ordered together share one wait. "
        f"Of the routes that were weighed, the best starts with this round. It costs {cost}."
    )


def _choice(assessment: Assessment, said: Instruction) -> str:
    case, name = assessment.case, said.tests[0]
    setup, test = case.setup, next((one for one in assessment.tests if one.name == name), None)
    step = "repair" if setup.network[name].repair else "test"
    if said.by == "guideline" and name in setup.tests_by_name:
        return f"{_guideline(case)} calls for this {step} here."
    if alert := model_step(assessment).alert:
        return f"It is the best {step} for “{alert_name(setup, alert)}”, which must not be missed."
    if said.kind == "wait" and step == "repair":
        return "It is under way, and may make other steps needless."
    if said.kind == "wait":
        return "It is ordered already, and its result may make other tests needless."
    needing = (one for one in assessment.tests if any(need.variable == name for need in one.waits_for))
    if test and test.ask_first:
        return "This model asks it before ordering other tests."
    needed = next((f"“{unasked(setup.network[one.name].label)}” needs this first." for one in needing), "")
    if needed or test is None:
        return needed
    price = f" It costs {amount(test.cost, setup.cost_unit)}." * bool(test.cost and setup.cost_unit)
    if assessment.ranking == PLAN:
        return f"Of the routes that were weighed, the best starts with this {step}.{price}"
    return f"Of the tests that can be done now, it helps most for its cost.{price}"
