"""Where in the setup's form a figure of the tornado plot is set."""

from workup.advice.sensitivity.figures import Figure, Kind
from workup.gui.editor.form import SetupForm
from workup.gui.editor.grid import Grid
from workup.gui.editor.tests_page import COST


def focus_figure(form: SetupForm, figure: Figure) -> None:
    """Only the tab is shown if the draft no longer has the figure."""
    decision, tests, stop = form.decision, form.tests, form.stop
    if figure.kind in (Kind.COST, Kind.WORTH):
        form.setCurrentWidget(tests)
        tests.search.clear()
        _focus_row(tests.grid, tests.names, figure.name, COST)
    elif figure.kind in (Kind.MISTAKE, Kind.MISTAKES):
        form.setCurrentWidget(stop)
        fields = [stop.stakes[figure.name]] if figure.name else [*stop.stakes.values(), stop.rate]
        next((field for field in fields if field.isVisibleTo(stop)), stop.rule).setFocus()
    else:
        form.setCurrentWidget(decision)
        if figure.kind is Kind.THRESHOLD:
            _focus_row(decision.zones, decision.zones.column_texts(1), figure.name, 0)
        elif figure.kind is Kind.LOSS:
            _focus_row(decision.losses, decision.losses.column_texts(0), figure.name, 1 + figure.place[0])
        else:
            decision.floor.setFocus()


def _focus_row(grid: Grid, names: list[str], name: str, column: int) -> None:
    if name in names:
        grid.setCurrentCell(names.index(name), column)
        grid.setFocus()
