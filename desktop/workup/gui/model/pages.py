"""The pages of The model, in order. Each imports its module late, since pages need pyqtgraph."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workup.editing.naive_bayes import shape_of
from workup.gui.workspace import Workspace


def _condition_and_tests(workspace: Workspace) -> QWidget:
    from workup.gui.model.condition_page import ConditionPage

    return ConditionPage(workspace)


def _graph_and_tables(workspace: Workspace) -> QWidget:
    from workup.gui.model.graph_editor.page import GraphPage

    return GraphPage(workspace)


def _decision_and_costs(workspace: Workspace) -> QWidget:
    from workup.gui.model.decision_costs_page import DecisionCostsPage

    return DecisionCostsPage(workspace)


def _pathways(workspace: Workspace) -> QWidget:
    from workup.gui.model.pathways_page import PathwaysPage

    return PathwaysPage(workspace)


def _comparing(workspace: Workspace) -> QWidget:
    from workup.gui.model.compare_page import ComparePage

    return ComparePage(workspace)


def _learning(workspace: Workspace) -> QWidget:
    from workup.gui.model.learning_page import LearningPage

    return LearningPage(workspace)


def _validation(workspace: Workspace) -> QWidget:
    from workup.gui.model.validation_page import ValidationPage

    return ValidationPage(workspace)


def _issued(workspace: Workspace) -> QWidget:
    from workup.gui.model.issued_page import IssuedPage

    return IssuedPage(workspace)


ISSUED = "Issued model"
_EDITOR: dict[str, Callable[[Workspace], QWidget]] = {
    "Condition and tests": _condition_and_tests,
    "Graph and tables": _graph_and_tables,
    "Decision and costs": _decision_and_costs,
    "Learn from cases": _learning,
}
PAGES: dict[str, Callable[[Workspace], QWidget]] = {
    **_EDITOR,
    "Pathways": _pathways,
    "Compare strategies": _comparing,
    "Validation": _validation,
}


ISSUED_PAGES = {ISSUED: _issued} | {title: page for title, page in PAGES.items() if title not in _EDITOR}
"""One page stands in for all that edit."""


def pages_of(workspace: Workspace) -> dict[str, Callable[[Workspace], QWidget]]:
    return ISSUED_PAGES if workspace.draft.issued else PAGES


def suits(title: str, workspace: Workspace) -> bool:
    """False for a page that could only say that it is for another kind of model."""
    if PAGES.get(title) is not _condition_and_tests:
        return True
    return workspace.controller.history is not None and shape_of(workspace.draft.setup) is not None
