"""Replaces a setup's rule by a threshold rule on one diagnosis, and restores it."""

from dataclasses import replace

from workup.model.conditions import Condition
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup


def with_working_diagnosis(setup: Setup, condition: Condition, label: str) -> Setup:
    """Decides about `condition` alone, with the thresholds in use, or else at even odds."""
    rule, original = setup.rule, setup.original_rule or setup.rule
    if isinstance(rule, ThresholdRule) and rule.condition == condition:
        return setup
    if isinstance(original, ThresholdRule) and original.condition == condition:
        return without_working_diagnosis(setup)
    thresholds = rule.thresholds if isinstance(rule, ThresholdRule) else (0.5,)
    if len(thresholds) == 1:
        actions: tuple[str, ...] = (f"Do not diagnose {label}", f"Diagnose {label}")
    else:
        actions = (f"Rule out {label}", *undecided_actions(len(thresholds)), f"Diagnose {label}")
    return replace(setup, rule=ThresholdRule(condition, thresholds, actions), original_rule=original)


def without_working_diagnosis(setup: Setup) -> Setup:
    return replace(setup, rule=setup.original_rule, original_rule=None) if setup.original_rule else setup


def undecided_actions(thresholds: int) -> list[str]:
    return ["Undecided"] if thresholds == 2 else [f"Undecided {zone}" for zone in range(1, thresholds)]
