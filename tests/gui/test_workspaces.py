"""Two open cases in one window, and a place that is no case."""

import pytest
from PySide6.QtWidgets import QDialog, QLabel

import workup
from gestures import answer, command
from workup.gui.driving import click_result, open_example, settle
from workup.gui.place import Place


@pytest.fixture
def pair(window):
    """Both hold an unsaved finding, and the second is on screen."""
    open_example(window, "chest-clinic")
    click_result(window, "smoke", "yes")
    command(window, "New case").trigger()
    window.workspace.view.editing.observe("asia", "yes")
    settle(window)
    return tuple(window.cases.entries)


def on_screen(workspace):
    return set(workspace.view.details.next_tests.table.ranking.assessment.case.findings_by_name)


def autosaved(window):
    copies = window.user_data.recovery.glob("*.workup")
    return sorted(name for copy in copies for name in workup.open_case(copy).findings_by_name)


def test_undo_acts_on_the_case_on_screen_alone(window, pair):
    first, second = pair
    assert (on_screen(first), on_screen(second)) == ({"smoke"}, {"asia"})
    window.undo.trigger()
    settle(window)
    assert (on_screen(first), on_screen(second)) == ({"smoke"}, set())
    assert (window.undo.isEnabled(), window.redo.isEnabled()) == (False, True)
    window.cases.switch_to(first)
    assert (window.undo.isEnabled(), window.redo.isEnabled()) == (True, False)


def test_each_has_its_unsaved_mark_and_its_copy_against_a_crash(window, pair, tmp_path):
    first, second = pair
    assert autosaved(window) == ["asia", "smoke"]
    assert first.document.autosave.orphans() == second.document.autosave.orphans() == []
    second.document.save_to(tmp_path / "second.workup")
    settle(window)
    assert (first.title.endswith("•"), second.title.endswith("•")) == (True, False)
    assert autosaved(window) == ["smoke"]


def test_messages_dialogs_and_shutting_down_concern_one_case(window, pair):
    first, second = pair
    second.controller.change(lambda case: case.observe("asia", "perhaps"))
    second.describe_model()
    settle(window)
    assert (first.banner.isHidden(), second.banner.isHidden()) == (True, False)
    assert [len(one.findChildren(QDialog)) for one in pair] == [0, 1]
    second.shut_down()
    first.view.editing.observe("xray", "yes")
    settle(window)
    assert autosaved(window) == ["smoke", "xray"]


def test_quitting_asks_about_each(window, pair):
    window.close()
    answer(window, "Discard")
    answer(window, "Cancel")
    assert autosaved(window) == ["asia", "smoke"]
    window.close()
    answer(window, "Discard")
    answer(window, "Discard")
    assert not window.isVisible()
    assert autosaved(window) == []


def test_another_place_hides_the_commands_of_a_case(liver):
    liver.add_place(place := Place(content := QLabel("Elsewhere")))
    liver.go_to(place)
    assert (content.isVisible(), command(liver, "Save").isVisible()) == (True, False)
    liver.go_to(liver.workspace)
    assert (content.isVisible(), command(liver, "Save").isVisible()) == (False, True)


def test_a_file_that_fails_to_open_is_reported_on_the_start_page(window, tmp_path):
    window.opener.open(str(tmp_path / "missing.workup"))
    settle(window)
    assert window.start_page.isVisible()
    assert window.place.banner.isVisible()
    assert "no such file" in window.place.banner.message.text()
