"""Which colour an action has, by name. `Colours.tones` gives each name its value."""

from workup.model.conditions import Condition
from workup.model.rules import NONE_LIKELY, FaultsRule, LossRule, MostProbableRule, ThresholdRule
from workup.model.setup import Setup
from workup.model.urgency import urgency_of
from workup.wording.instruction import Instruction
from workup.wording.names import means_absent, rules_out

CHOICE_TONES = tuple(f"choice{number}" for number in range(1, 9))
"""For actions that have no order, such as diagnoses. With more actions than tones, they repeat."""
_MOST_COLOURED = 3 * len(CHOICE_TONES)
"""Among more actions a colour identifies none, so all have the same."""


def action_tone(setup: Setup, action: str) -> str:
    """Where the actions are about one condition: "low" acts on its absence and "high" on its presence.

    Those in between are "middle". Of a table's actions, the least urgent is "low" and the most urgent "high".
    The tone depends on the setup alone, never on the findings.
    """
    rule, actions = setup.rule, setup.losses.actions
    if isinstance(rule, ThresholdRule):
        return {actions[0]: "low", actions[-1]: "high"}.get(action, "middle")
    if isinstance(rule, FaultsRule) and action == NONE_LIKELY:
        return "low"
    if isinstance(rule, LossRule | MostProbableRule) and (ends := _low_and_high(setup, rule.target)):
        return {ends[0]: "low", ends[1]: "high"}.get(action, "middle")
    if action in (urgency := urgency_of(setup)):
        return {urgency[0]: "high", urgency[-1]: "low"}.get(action) or _choice(urgency.index(action) - 1)
    if len(actions) > _MOST_COLOURED:
        return CHOICE_TONES[0]
    return _choice(actions.index(action))


def _choice(place: int) -> str:
    return CHOICE_TONES[place % len(CHOICE_TONES)]


def instruction_tone(setup: Setup, said: Instruction) -> str:
    """The colour of the headline: a decision has that of its action, and an escalation is a warning."""
    if said.closed:
        return "good"
    if said.kind == "decide" and said.action:
        return action_tone(setup, said.action)
    return "warning" if said.kind == "escalate" else "text"


def condition_tone(setup: Setup, condition: Condition) -> str:
    """In a differential, that of the action that the condition calls for. Otherwise it has no colour."""
    rule = setup.rule
    if (
        (classes := setup.class_variable)
        and not setup.original_rule
        and condition.variable == setup.diagnosis
    ):
        condition = Condition(classes.name, tuple({setup.classes[state] for state in condition.states}))
    if len(setup.weighed) > 1 and condition in setup.weighed:
        if isinstance(rule, FaultsRule):
            return action_tone(setup, condition.variable)
        if isinstance(rule, LossRule | MostProbableRule):
            state = setup.network[rule.target].index_of(condition.states[0])
            return action_tone(setup, _best_in(setup, state))
    return "text" if condition == setup.weighed[0] else "muted"


def _low_and_high(setup: Setup, target: str) -> tuple[str, str] | None:
    """The best actions without the condition and with it. None if the target is not such a pair."""
    variable = setup.network[target]
    if len(variable.states) != 2:
        return None
    first, second = _best_in(setup, 0), _best_in(setup, 1)
    for says_low in (map(rules_out, (first, second)), map(means_absent, variable.state_labels)):
        if (low := list(says_low)).count(True) == 1:
            return (first, second) if low[0] else (second, first)
    if len(setup.weighed) > 1:
        return None
    return (second, first) if setup.weighed[0].states[0] == variable.states[0] else (first, second)


def _best_in(setup: Setup, state: int) -> str:
    """The action of least loss if the target is known to be in this state."""
    if isinstance(setup.rule, MostProbableRule):
        return setup.losses.actions[state]
    return setup.losses.actions[int(setup.losses.matrix[:, state].argmin())]
