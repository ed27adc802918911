from pathlib import Path

from workup.gui.driving import settle


def test_every_example_and_eight_recent_files_fit_a_small_screen(window):
    page = window.start_page
    page.show_recent([Path(f"case {number}.workup") for number in range(8)])
    settle(window)
    assert all(entry.isVisible() for entry in page.recent)
    assert (page.horizontalScrollBar().maximum(), page.verticalScrollBar().maximum()) == (0, 0)
