import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QHeaderView, QLabel, QTabWidget

import workup
from workup.api.results import PrintedTable
from workup.gui.dialogs.in_place import cost_popup, stop_popup
from workup.gui.driving import click, open_example, settle
from workup.gui.model.compare_page import ComparePage
from workup.model.cost_units import with_unit
from workup.wording.numbers import amount

BARE_HEADING = re.compile(
    r"(Cost|Cost alone|Mean cost|Total cost|Harm|Harm, as a cost|Total|Worth|Spent|Budget|Budget, if any"
    r"|Best within|A .* costs|.*, paid once)"
)
BARE_FIGURE = re.compile(
    r"\b(costs?|costing|harm|spent|budget|total|price|saving|counts|first,|least:)"
    r"( of| set to)? (about |≈)?\d",
    re.IGNORECASE,
)


@pytest.fixture
def new_case_criterion():
    return "plan"


def bare(texts):
    """The texts that give a cost with no currency sign."""
    return {text for text in texts if BARE_HEADING.fullmatch(text) or BARE_FIGURE.search(text)}


def texts_in(root):
    for widget in (*root.findChildren(QLabel), *root.findChildren(QAbstractButton)):
        yield widget.text()
    for view in root.findChildren(QAbstractItemView):
        model = view.model()
        if isinstance(view, QHeaderView):
            yield from (str(model.headerData(n, Qt.Orientation.Horizontal)) for n in range(view.count()))
        elif model:
            found = model.match(
                model.index(0, 0), 0, "", -1, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
            )
            yield from (str(index.data()) for index in found)


def on_every_tab(window):
    for tabs in [one for one in window.findChildren(QTabWidget) if one.isVisible()]:
        for index in range(tabs.count()):
            tabs.setCurrentIndex(index)
            settle(window)
    return set(texts_in(window))


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        *((300, "$", "$300"), (-1200, "€", "−€1,200"), (5, "US$", "US$5"), (0.5, "₹", "₹0.50")),
        *((300, "min", "300 min"), (3, "CHF", "3 CHF"), (3, "k€", "3 k€"), (3, "¢", "3 ¢"), (3, "", "3")),
    ],
)
def test_a_currency_sign_leads_and_other_units_follow(value, unit, text):
    assert amount(value, unit) == text


def test_a_mark_stays_before_the_sign():
    assert with_unit("<0.1", "£") == "<£0.10"


@pytest.mark.parametrize("example", ["chest-pain", "turbine-gearbox", "pulmonary-embolism"])
def test_the_terminal_gives_no_cost_without_its_unit(example):
    case = workup.open_case(f"example:{example}")
    results = [
        workup.assess(case, "plan", adjust={"budget": 5000}),
        workup.assess(case, "voi"),
        workup.panel(case, budget=2000),
        workup.simulate(case, ["plan", "voi"]),
        workup.sensitivity(case),
    ]
    texts = []
    for block in (block for result in results for block in result.summary()):
        is_table = isinstance(block, PrintedTable)
        texts += [*block.headings, *(cell for row in block.rows for cell in row)] if is_table else [block]
    assert f"Cost ({case.setup.cost_unit})" in texts
    assert not bare(texts)


@pytest.mark.parametrize("example", ["chest-pain", "turbine-gearbox"])
def test_the_window_gives_no_cost_without_its_unit(window, example):
    open_example(window, example)
    workspace = window.workspace
    case = workspace.controller.case
    test = case.remaining[0]
    workspace.view.editing.observe(test, case.setup.network[test].states[0])
    settle(window)
    cost_popup(window, case, test, print), stop_popup(window, case, print)
    texts = on_every_tab(window)
    workspace.page_wanted.emit("Decision and costs")
    texts |= on_every_tab(window)
    workspace.page_wanted.emit("Compare strategies")
    page = window.findChild(ComparePage)
    page.cores = 1
    click(page.running.run)
    settle(window)
    texts |= on_every_tab(window)
    unit = case.setup.cost_unit
    assert {f"{name} ({unit})" for name in ("Cost", "Total cost", "Mean cost", "Harm", "Budget")} <= texts
    assert not bare(texts - {"Shared cost, paid once"})
