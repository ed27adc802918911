"""The menu that sets a box's test or decision."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from workup.advice.pathways.checks import possible_tests
from workup.advice.pathways.pathway import NodePath, Pathway
from workup.gui.widgets.menus import popup_menu
from workup.gui.widgets.text import literal
from workup.wording.flowchart import Box, Flowchart
from workup.wording.names import action_label

Edit = Callable[[Pathway, NodePath], Pathway]
_LONGEST_LIST = 12


def box_menu(parent: QWidget, chart: Flowchart, box: Box, apply: Callable[[Edit], None]) -> QMenu:
    """Offers the tests that can be done on every route to the box."""
    case, setup, now = chart.case, chart.case.setup, box.node.pathway
    menu = popup_menu(parent)

    def offer(within: QMenu, text: str, edit: Edit, chosen: bool) -> None:
        action = within.addAction(literal(text), lambda: apply(edit))
        action.setCheckable(chosen)
        action.setChecked(chosen)

    routes = [set(possible_tests(case, chart.annotated.pathway, node.path)) for node in box.nodes]
    tests = [name for name in case.remaining if all(name in route for route in routes)]
    menu.addAction("Do a test" if tests else "No test is left").setEnabled(False)
    groups: dict[str, QMenu] = {}
    for name in tests:
        variable = setup.network[name]
        group = (setup.test(name).group or "Tests") if len(tests) > _LONGEST_LIST else ""
        if group not in groups:
            groups[group] = menu.addMenu(literal(group)) if group else menu
        offer(groups[group], variable.label, partial(Pathway.with_test, test=variable), now.test == name)
    menu.addSeparator()
    menu.addAction("Or stop and decide").setEnabled(False)
    actions = setup.losses.actions
    decisions = menu.addMenu("Decisions") if len(actions) > _LONGEST_LIST else menu
    for action in actions:
        decide = partial(Pathway.with_decision, decision=action)
        offer(decisions, action_label(setup, action), decide, now.decision == action)
    offer(menu, "By the decision rule", partial(Pathway.with_decision, decision=None), now == Pathway())
    return menu
