"""The thresholds, stop rules and costs, edited where they are shown."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from PySide6.QtWidgets import QWidget

from workup.formats.numbers import parse_number, parse_percentage
from workup.gui.dialogs.fields import FieldsPopup
from workup.model.errors import InvalidSetup
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.wording.names import action_label

Adopt = Callable[[Setup], None]


def thresholds_popup(parent: QWidget, setup: Setup, adopt: Adopt) -> FieldsPopup:
    rule = setup.rule
    assert isinstance(rule, ThresholdRule)

    def apply(texts: list[str]) -> None:
        thresholds = tuple(map(parse_percentage, texts))
        if not all(low < high for low, high in pairwise((0, *thresholds, 1))):
            raise InvalidSetup("A threshold lies between 0% and 100%, and above the one before it.")
        adopt(replace(setup, rule=replace(rule, thresholds=thresholds)))

    fields = {
        f"{action_label(setup, action)} from (%)": typed(100 * threshold)
        for action, threshold in zip(rule.actions[1:], rule.thresholds, strict=True)
    }
    return FieldsPopup(parent, "Threshold" if len(fields) == 1 else "Thresholds", fields, apply)


def stop_popup(parent: QWidget, setup: Setup, adopt: Adopt) -> FieldsPopup:
    def apply(texts: list[str]) -> None:
        sdp, budget = parse_percentage(texts[0]), parse_number(texts[1]) if texts[1].strip() else None
        if not 0 < sdp <= 1:
            raise InvalidSetup("The stop level lies above 0% and up to 100%.")
        adopt(replace(setup, stop=replace(setup.stop, sdp=sdp, budget=budget)))

    fields = {
        "Stop at an SDP of (%)": typed(100 * setup.stop.sdp),
        "Budget (optional)": typed(setup.stop.budget),
    }
    note = "Stopping at 95% means agreeing with the full work-up in at least 95 of 100 cases."
    return FieldsPopup(parent, "When to stop", fields, apply, note)


def cost_popup(parent: QWidget, setup: Setup, name: str, adopt: Adopt) -> FieldsPopup:
    test = setup.test(name)

    def apply(texts: list[str]) -> None:
        own, *shared = map(parse_number, texts)
        if min(own, *shared, 0) < 0:
            raise InvalidSetup("A cost is 0 or more.")
        tests = tuple(replace(other, cost=own) if other is test else other for other in setup.tests)
        adopt(
            replace(
                setup,
                tests=tests,
                shared_costs={**setup.shared_costs, **dict(zip([test.shares], shared, strict=False))},
            )
        )

    fields = {f"Cost ({setup.cost_unit})" if setup.cost_unit else "Cost": typed(test.cost)}
    if test.shares:
        fields[f"{test.shares}, paid once"] = typed(setup.shared_costs[test.shares])
    return FieldsPopup(parent, setup.network[name].label, fields, apply)


def typed(number: float | None) -> str:
    return "" if number is None else f"{number:.12g}"
