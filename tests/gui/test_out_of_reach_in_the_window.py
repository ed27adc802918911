"""The window where the SDP is out of reach."""

import pytest

import workup
from workup.advice.criteria import RANKINGS
from workup.gui.cards.ranking_rows import RankingColumn
from workup.gui.driving import click_result, open_example, settle, shown_assessment
from workup.wording.record import advice_sentence


@pytest.fixture
def wide(no_sampling, window):
    open_example(window, "liver-pbc")
    return window


def test_the_ranking_works_and_the_record_says_what_was_missing(wide, tmp_path):
    card, controller = wide.workspace.view.details.sdp, wide.workspace.controller
    assert card.headline.text() == "Not known: the SDP is out of reach"
    assert "too wide" in card.accessibleDescription()
    assert card.meter.isHidden()
    click_result(wide, "ama", "present")
    assert shown_assessment(wide).to_dict() == workup.assess(controller.case, partial=True).to_dict()
    workup.save_case(controller.case, tmp_path / "c.workup")
    assert "SDP out of reach" in advice_sentence(workup.open_case(tmp_path / "c.workup").record[-1].advice)


def test_one_click_gives_the_sdp_over_the_most_telling_tests(wide):
    card, controller = wide.workspace.view.details.sdp, wide.workspace.controller
    offered = shown_assessment(wide).most_telling
    assert card.offer.text() == "Give the SDP over the 6 most telling tests"
    card.offer.click()
    settle(wide)
    assert controller.case.over == set(offered)
    assert shown_assessment(wide).sdp.exact
    assert card.question.text() == "Would the 6 chosen tests change it?"
    assert card.meter.isVisible()
    assert card.offer.isHidden()
    controller.undo()
    settle(wide)
    assert card.offer.isVisible()


def test_every_criterion_and_the_tabs_show_what_they_can(wide):
    view = wide.workspace.view
    for criterion in RANKINGS:
        wide.workspace.controller.amend(criterion=criterion)
        settle(wide)
        wide.grab()
        assert view.details.next_tests.table.isColumnHidden(RankingColumn.ESDP)
        assert ("Like the SDP" in view.details.next_tests.sentence.text()) == (
            criterion in ("plan", "ec2", "esdp")
        )
    for tab in (view.details.why, view.details.selected_test, view.details.network, view.details.plan):
        view.details.tabs.setCurrentWidget(tab)
        settle(wide)
        wide.grab()
        assert tab.problem.isVisible() == (tab is view.details.plan)
