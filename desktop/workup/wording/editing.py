"""What the editor says and asks about a model's edits."""

from workup.advice.assessment import Assessment
from workup.editing.added_diagnoses import RuleChange, sole_condition
from workup.model.conditions import Condition
from workup.model.setup import Setup
from workup.wording.advice import focus_label, focus_percent
from workup.wording.alerts import levels_sentence
from workup.wording.instruction import instruction
from workup.wording.names import action_label, condition_label
from workup.wording.repair_job import expected_cost

NOT_COVERED = (
    "This page uses the model of the open case. It does not cover the edits that are not applied yet."
)
LAST_RESORT, LAST_RESORT_HINT = "The last resort", "What to do on giving up, such as Call the garage"


def advice_in_a_line(assessment: Assessment) -> tuple[str, str]:
    """The instruction, which is to be stressed, and then the probability.

    The rule's decision follows unless it is the instruction, since an edited threshold may change it alone.
    With repairs, the expected cost shows the effect of an edit instead.
    """
    current, setup = assessment.current, assessment.case.setup
    said = instruction(assessment) if assessment.is_final else None
    rest = f" · {focus_label(current)} {focus_percent(current)}"
    if setup.repairs:
        if said and not assessment.stop and (cost := expected_cost(assessment)):
            rest = f" · expected cost {cost}{rest}"
    elif not (said and said.kind == "decide" and said.action == current.decision):
        rest += f" · if decided now: {action_label(setup, current.decision, short=True)}"
    return said.lead if said else "Working…", rest


def standing(unapplied: bool, unsaved: bool) -> str:
    if unapplied:
        return "Edited. Not applied or saved yet." if unsaved else "Not applied to this case yet."
    return "This case has the model. It is not saved yet." if unsaved else ""


def rule_question(setup: Setup, condition: Condition) -> str:
    """Asked when a model of one condition gains a diagnosis."""
    name = condition_label(setup, condition)
    return (
        f"The rule decides on {name} alone. Ruling that out would say nothing of another diagnosis.\n\n"
        "How should the model decide with the new state?"
    )


def rule_answer(setup: Setup, condition: Condition, rule: RuleChange) -> str:
    name = condition_label(setup, condition, short=True)
    return {
        "most-probable": "Name the most probable",
        "keep": f"Decide on {name} alone",
        "include": f"Count it as {name}",
    }[rule]


def rule_remark(before: Setup, after: Setup, variable: str, rule: RuleChange) -> str:
    """On the state that `variable` gained. Empty if the rule was not about one condition of it."""
    if (condition := sole_condition(before, variable)) is None:
        return ""
    name, new = condition_label(before, condition), f"“{after.network[variable].state_labels[-1]}”"
    if rule == "most-probable":
        stops = " Testing now stops by the SDP." * (after.stop.rule != before.stop.rule)
        return f"The rule now names the most probable diagnosis.{stops} {levels_sentence(after)}".strip()
    if rule == "include":
        return f"The rule counts {new} as {name}."
    return f"The rule still decides on {name} alone, and does not rule {new} in or out."
