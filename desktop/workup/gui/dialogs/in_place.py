"""This case's own pre-test probability, thresholds, stop rules and costs, edited where they are shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from PySide6.QtWidgets import QWidget

from workup.casework.adjustments import (
    PROBABILITIES,
    Adjusted,
    Adjustment,
    adjusted_setup,
    figure_in,
    of_rule,
    typed_pretests,
)
from workup.casework.case import Case
from workup.gui.controller import Change
from workup.gui.dialogs.fields import FieldsPopup
from workup.model.conditions import Condition
from workup.model.cost_units import headed
from workup.model.errors import InvalidSetup
from workup.model.rounding import in_per_cent, without_exponent
from workup.model.rules import ThresholdRule
from workup.tables.numbers import parse_number, parse_percentage
from workup.wording.adjustments import (
    GIVING_UP_COSTS,
    THIS_CASE_ONLY,
    WAITING_COSTS,
    WHEN_TO_GIVE_UP,
    WHY_PRICE_WAITING,
    pretest_note,
)
from workup.wording.names import action_label, condition_label
from workup.wording.verdict import stop_rule_sentence

Adopt = Callable[[Change], None]

_MOST_CONDITIONS = 8
_NOTE = f"{THIS_CASE_ONLY}. Empty a field for the model's figure."


def pretest_popup(parent: QWidget, case: Case, first: Condition, adopt: Adopt) -> FieldsPopup:
    """A field for `first`, for each figure typed already, and for a few more that the rule weighs."""
    known = typed_pretests(case.adjustments)
    conditions = list(dict.fromkeys([first, *known, *case.setup.weighed[:_MOST_CONDITIONS]]))

    def apply(texts: list[str]) -> None:
        pretests = tuple(
            Adjustment(Adjusted.PRETEST, (parse_percentage(text),), condition.variable, condition.states)
            for condition, text in zip(conditions, texts, strict=True)
            if text.strip()
        )
        adjusted_setup(case.model, pretests)  # refuses while the form is still open
        adopt(
            lambda now: now.with_adjustments(
                [*pretests, *(one for one in now.adjustments if one.kind is not Adjusted.PRETEST)]
            )
        )

    fields = [
        (f"{condition_label(case.setup, c)} (%)", typed(100 * known[c]) if c in known else "")
        for c in conditions
    ]
    title = "Pre-test probability for this case"
    return FieldsPopup(parent, title, fields, apply, pretest_note(case, first.variable))


def thresholds_popup(parent: QWidget, case: Case, adopt: Adopt) -> FieldsPopup:
    setup, rule = case.setup, case.setup.rule
    assert isinstance(rule, ThresholdRule)
    of_model = figure_in(case.model, of_rule(rule)) or rule.thresholds

    def apply(texts: list[str]) -> None:
        pairs, known = zip(texts, of_model, strict=True), (*rule.thresholds, *of_model)
        thresholds = tuple(threshold_typed(text, known) if text.strip() else usual for text, usual in pairs)
        check_thresholds(thresholds)
        adopt(lambda now: now.adjusted(replace(of_rule(rule), values=thresholds)))

    fields = [
        (f"{action_label(setup, action)} from (%)", in_per_cent(threshold))
        for action, threshold in zip(rule.actions[1:], rule.thresholds, strict=True)
    ]
    popup = FieldsPopup(parent, "Threshold" if len(fields) == 1 else "Thresholds", fields, apply, _NOTE)
    return _hinted(popup, map(in_per_cent, of_model))


def stop_popup(parent: QWidget, case: Case, adopt: Adopt) -> FieldsPopup:
    """The budget, after the figure of the stop rule if it has one."""
    setup, figures, title = case.setup, {}, "When to stop"
    note = f"{stop_rule_sentence(setup)} The model has the other stop rules."
    if setup.stop_rule == "fixed":
        figures[headed(GIVING_UP_COSTS, setup.cost_unit)] = Adjustment(Adjusted.GIVE_UP, ())
        title, note = "When to give up", WHEN_TO_GIVE_UP
    elif setup.stop_rule == "sdp":
        figures["Stop at an SDP of (%)"] = Adjustment(Adjusted.SDP, ())
        note = "Stopping at 95% means agreeing with the full work-up in at least 95 of 100 cases."
    elif setup.stop_rule == "posterior" and setup.stop.posterior and not setup.has_middle_zone:
        figures["Stop at a certainty of (%)"] = Adjustment(Adjusted.POSTERIOR, ())
    figures[headed("Budget, if any", setup.cost_unit)] = Adjustment(Adjusted.BUDGET, ())
    return _figures_popup(parent, case, title, figures, adopt, f"{note} {THIS_CASE_ONLY}.")


def waiting_popup(parent: QWidget, case: Case, adopt: Adopt) -> FieldsPopup:
    figures = {headed(WAITING_COSTS, case.setup.cost_unit): Adjustment(Adjusted.COST_PER_HOUR, ())}
    return _figures_popup(parent, case, "Cost of waiting", figures, adopt, f"{WHY_PRICE_WAITING} {_NOTE}")


def cost_popup(parent: QWidget, case: Case, name: str, adopt: Adopt) -> FieldsPopup:
    setup, test, unit = case.setup, case.setup.test(name), case.setup.cost_unit
    figures = {headed("Cost", unit): Adjustment(Adjusted.COST, (), name)}
    if test.shares:
        figures[headed(f"{test.shares}, paid once", unit)] = Adjustment(Adjusted.SHARED_COST, (), test.shares)
    figures[headed("Harm, as a cost", unit)] = Adjustment(Adjusted.HARM, (), name)
    return _figures_popup(parent, case, setup.network[name].label, figures, adopt, _NOTE)


def reason_popup(parent: QWidget, case: Case, name: str, adopt: Adopt) -> FieldsPopup:
    def apply(texts: list[str]) -> None:
        adopt(lambda now: now.with_unavailable(name, True, texts[0]))

    title = f"{case.setup.network[name].label} is unavailable"
    return FieldsPopup(parent, title, [("Reason", case.reasons.get(name, ""))], apply)


def _figures_popup(
    parent: QWidget, case: Case, title: str, figures: dict[str, Adjustment], adopt: Adopt, note: str
) -> FieldsPopup:
    def shown(values: Sequence[float] | None, one: Adjustment) -> str:
        return typed(values[0] * (100 if one.kind in PROBABILITIES else 1)) if values else ""

    def read(text: str, one: Adjustment) -> tuple[float, ...]:
        if text == shown(now := figure_in(case.setup, one), one):
            return now or ()  # with all its digits
        if not text.strip():
            return () if one.kind is Adjusted.BUDGET else figure_in(case.model, one) or ()
        if one.kind in PROBABILITIES:
            if not 0 < (level := parse_percentage(text)) <= 1:
                raise InvalidSetup("The stop level lies above 0% and up to 100%.")
            return (level,)
        if (amount := parse_number(text)) < 0:
            raise InvalidSetup("A cost is 0 or more.")
        return (amount,)

    def apply(texts: list[str]) -> None:
        given = [replace(o, values=read(text, o)) for text, o in zip(texts, figures.values(), strict=True)]
        adopt(lambda now: now.adjusted(*given))

    fields = [(label, shown(figure_in(case.setup, one), one)) for label, one in figures.items()]
    hints = (
        "" if one.kind is Adjusted.BUDGET else shown(figure_in(case.model, one), one)
        for one in figures.values()
    )
    return _hinted(FieldsPopup(parent, title, fields, apply, note), hints)


def _hinted(popup: FieldsPopup, hints: Iterable[str]) -> FieldsPopup:
    for field, hint in zip(popup.fields, hints, strict=True):
        field.setPlaceholderText(hint)
    return popup


def threshold_typed(text: str, known: Iterable[float]) -> float:
    """A field shows a computed threshold rounded. While it is not retyped, it keeps every digit."""
    return next((one for one in known if in_per_cent(one) == text), None) or parse_percentage(text)


def check_thresholds(thresholds: Sequence[float]) -> None:
    if not all(low < high for low, high in pairwise((0, *thresholds, 1))):
        raise InvalidSetup("A threshold lies between 0% and 100%, and above the one before it.")


def typed(number: float | None) -> str:
    return "" if number is None else without_exponent(number)
