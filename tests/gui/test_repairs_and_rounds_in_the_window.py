import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea

from gestures import pick
from repair_cases import boiler, torch, ward
from workup import assess, open_case
from workup.gui.cards.ranking_rows import RankingColumn
from workup.gui.driving import click, click_result, settle
from workup.gui.tabs.advice_tab import AdviceTab
from workup.wording.guided import round_heading

BLOODS = {"marker", "count", "creatinine"}


@pytest.fixture
def new_case_criterion():
    return "plan"


def start(window, case, view="guided"):
    window.workspace.document.start(case)
    window.to_case.trigger()
    window.workspace.choose_view(view)
    settle(window)
    return window.workspace.view.guided.card if view == "guided" else window.workspace.view.details


def press(window, widget):
    click(widget)
    settle(window)


def undo(window):
    window.undo.trigger()
    settle(window)


def case_in(window):
    return window.workspace.controller.case


def texts(widget):
    parts = (*widget.findChildren(QLabel), *widget.findChildren(QAbstractButton))
    return " | ".join(part.text() for part in parts if part.isVisible())


def test_a_repair_job_from_the_first_repair_to_the_fix_and_back(window):
    card = start(window, torch())
    assert card.head.headline.text() == "Replace the battery"
    assert "It fixes this in 41 of 100 cases." in texts(card)
    assert card.costs.text() == "Expected cost from here: 17.11."
    assert [one.title.text() for one in card.entry.buttons.values()] == ["Fixed", "Still faulty"]
    for step, result in (("new_battery", "failed"), ("filament", "broken"), ("new_bulb", "fixed")):
        click_result(window, step, result)
    assert card.head.headline.text() == "Fixed by “Replace the bulb”"
    assert list(card.moves) == ["Reopen the case", "Copy the note", "Outcome…"]
    assert "give up" not in texts(window.workspace.view)
    undo(window)
    assert card.head.headline.text() == "Replace the bulb"
    assert "When to give up" in texts(window.workspace.view)


def test_a_cause_that_must_not_be_missed_is_tested_and_repaired_first(window):
    card = start(window, boiler())
    assert card.head.headline.text() == "Sniffer"
    click_result(window, "sniffer", "yes")
    assert card.head.headline.text() == "Seal"
    click_result(window, "seal", "fixed")
    assert card.head.headline.text() == "Fixed by “Seal”"


def test_a_closed_case_can_be_reopened_without_undo(window):
    card = start(window, torch().observe("new_battery", "fixed"))
    press(window, card.moves["Reopen the case"])
    assert card.head.headline.text() == "Replace the battery"


def test_another_repair_that_failed_takes_two_clicks(window):
    card = start(window, torch())
    press(window, card.moves["Tried another repair ▾"])
    pick(window, "Replace the switch")
    assert case_in(window).findings_by_name["new_switch"].state_index == 1
    assert not case_in(window).fixed_by


def test_giving_up_offers_the_repair_that_could_not_be_done(window):
    card = start(window, torch(give_up=5))
    press(window, card.moves["Cannot be done"])
    assert (card.head.heading.text(), card.head.headline.text()) == ("Give up", "Buy a new torch")
    press(window, card.others.unavailable["new_battery"].enter)
    assert card.head.headline.text() == "Replace the battery"


@pytest.mark.parametrize("view", ["guided", "details"])
def test_one_click_orders_a_round_and_one_undo_takes_it_back(window, view):
    shown = start(window, ward(), view)
    button = shown.moves["Mark all 3 as ordered"] if view == "guided" else shown.lead.mark
    press(window, button)
    assert case_in(window).pending == BLOODS
    assert len(case_in(window).record) == 1
    assert "Mark all" not in texts(window.workspace.view)
    undo(window)
    assert not case_in(window).pending


def test_the_results_of_a_round_come_in_any_order(window):
    card = start(window, ward().with_pending(BLOODS))
    press(window, card.others.rows["count"].enter)
    pick(window, "Normal")
    click_result(window, "marker", "normal")
    assert card.head.headline.text() == "Discharge"
    assert "There is no need to wait for creatinine." in card.head.grounds.text()


def crackles():
    return open_case("example:breathless").observe("chest", "crackles")


def test_the_button_that_cancels_every_order_counts_them(window):
    card = start(window, crackles().with_pending("ct").with_pending(["bnp", "crp"]))
    press(window, card.moves["Cancel all 3 orders"])
    assert not case_in(window).pending


def test_a_round_lists_its_shared_cost_until_that_is_paid(window):
    assert "In this round · plus $10 for Blood draw | " in texts(start(window, crackles()).others)
    assert round_heading(crackles().observe("troponin", "normal"), ["bnp", "crp"]) == "In this round"


def test_details_gives_what_a_round_costs_and_saves_in_full(window):
    window.resize(1280, 720)
    details = start(window, crackles(), "details")
    line = details.next_tests.sentence
    assert line.text().startswith("Against one test at a time")
    assert "Against" not in details.lead.remark.text()
    line.grab()
    assert not line.toolTip()  # which only a line that is cut off has


@pytest.mark.parametrize(("adjust", "marked"), [("cost_per_hour=50", False), ("sdp=0.8", True)])
def test_the_stop_level_is_marked_only_for_its_own_figures(window, adjust, marked):
    details = start(window, assess(crackles(), adjust=[adjust]).case, "details")
    assert details.sdp.stop_level.text().endswith("†") == marked


def test_details_ranks_repairs_with_their_chance_and_offers_no_sdp(window):
    details = start(window, torch(), "details")
    table = details.next_tests.table
    cells = [
        table.ranking.text(0, one) for one in (RankingColumn.TEST, RankingColumn.FIXES, RankingColumn.CHOSEN)
    ]
    assert cells == ["Replace the battery", "41%", "17.11"]
    assert table.isColumnHidden(RankingColumn.ESDP)
    assert not re.search("SDP|EC²|settled|Choose tests", texts(details.sdp) + texts(details.next_tests))


@pytest.mark.parametrize(
    "case",
    [
        torch(),
        torch().observe("new_battery", "failed"),
        torch().observe("new_battery", "fixed"),
        torch(give_up=1),
        torch().with_pending("new_battery"),
        ward(),
    ],
    ids=["repair", "test", "fixed", "given up", "under way", "round"],
)
def test_why_and_every_tab_have_something_to_say(window, case):
    card = start(window, case)
    press(window, card.head.why)
    assert card.head.reasons.text().endswith(".")
    window.workspace.choose_view("details")
    tabs = window.workspace.view.details.tabs
    for index in range(tabs.count()):
        tabs.setCurrentIndex(index)
        settle(window)
        if isinstance(tab := tabs.currentWidget(), AdviceTab):
            assert tab.problem.text().endswith(".") if tab.body.isHidden() else tab.dimmer.isHidden()


def test_a_test_with_four_results_fits_with_the_expected_cost(window):
    card = start(window, open_case("example:pump-flow"))
    assert len(card.entry.buttons) == 4
    assert card.findChild(QScrollArea).verticalScrollBar().maximum() == 0
