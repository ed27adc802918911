"""A message moves no button, and covers none."""

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView

from gestures import command
from workup.gui import theme
from workup.gui.driving import click, open_example, settle

LONG = "These findings are impossible together. " * 17


@pytest.fixture
def view_name():
    return "guided"


def area(window, widget):
    return QRect(widget.mapTo(window, QPoint()), widget.size())


def controls(window):
    found = [*window.findChildren(QAbstractButton), *window.findChildren(QAbstractItemView)]
    banner = window.place.banner
    return {one: area(window, one) for one in found if one.isVisible() and not banner.isAncestorOf(one)}


@pytest.mark.parametrize("appearance", ["light", "dark"])
@pytest.mark.parametrize("place", ["start", "Cases", "guided", "details", "The model"])
def test_no_button_moves_or_is_covered(window, place, appearance):
    theme.set_appearance(appearance)
    if place != "start":
        open_example(window, "pulmonary-embolism")
    if place == "details":
        window.workspace.choose_view(place)
    elif place in ("Cases", "The model"):
        command(window, place).trigger()
    settle(window)
    settle(window)  # a table drops its scroll bar one turn after it is shown
    before, banner = controls(window), window.place.banner
    page = area(window, window.place)
    for show in (
        lambda: banner.tell("Copied the note.", "good"),
        lambda: banner.offer(LONG, "Apply them here", print),
        lambda: banner.tell(LONG),
        lambda: banner.tell("/a-path-without-spaces" * 30),
    ):
        show()
        settle(window)
        covered = area(window, banner)
        assert banner.isVisible()
        assert controls(window) == before
        assert window.rect().contains(covered)
        assert not covered.intersects(page)
        toolbar = [where for one, where in before.items() if window.toolbar.isAncestorOf(one)]
        assert not any(covered.intersects(where) for where in toolbar)
    click(banner.dismiss)
    settle(window)
    assert (banner.isVisible(), controls(window)) == (False, before)


def test_a_long_message_unfolds_to_all_of_its_text(window):
    open_example(window, "chest-clinic")
    banner, message = window.place.banner, window.place.banner.message
    banner.tell("Copied the note.", "good")
    assert not banner.more.isVisible()
    banner.tell(LONG, "good")
    assert not area(window, banner).intersects(area(window, window.case_tabs))
    click(banner.more)
    assert message.height() >= message.heightForWidth(message.width())
    assert banner.parentWidget().rect().contains(message.geometry())


def test_a_message_shows_with_its_own_case_only(window):
    open_example(window, "chest-clinic")
    (banner := window.place.banner).tell("About the first case.")
    command(window, "New case").trigger()
    assert not banner.isVisible()
    window.cases.step(1)
    assert banner.isVisible()
