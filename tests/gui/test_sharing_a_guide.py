import threading
from dataclasses import replace

from PySide6.QtWidgets import QApplication, QMessageBox

from gestures import answer, command, save_as, shown
from guide_walks import data_of
from workup.gui.driving import click_result, open_example, settle
from workup.inference.cancelling import checkpoint
from workup.reports.phone_guide import growth, page


def first_headline(path):
    data = data_of(path.read_bytes())
    return data["parts"][data["steps"][0][0]]["headline"]


def banner(window):
    return window.place.banner.message.text()


def test_a_guide_starts_from_the_case_only_if_the_user_says_so(window, tmp_path):
    open_example(window, "deep-vein-thrombosis")
    command(window, "Guide for phones…").trigger()
    save_as(window, new := tmp_path / "new.html")
    assert "It holds all 48 steps" in banner(window)
    case = window.workspace.controller.case
    click_result(window, "wells", case.setup.network["wells"].states[0])
    for choice in ("From the beginning", "From this case"):
        command(window, "Guide for phones…").trigger()
        answer(window, choice)
        save_as(window, tmp_path / f"{choice}.html")
    assert (tmp_path / "From the beginning.html").read_bytes() == new.read_bytes()
    assert first_headline(tmp_path / "From this case.html") != first_headline(new)


def test_a_guide_is_of_the_saved_model_and_never_of_an_older_or_half_edited_one(window, tmp_path):
    open_example(window, "sore-throat")
    draft = window.workspace.draft
    draft.change("Version", lambda setup: replace(setup, version="Spring"))
    command(window, "Guide for phones…").trigger()
    assert "Save or discard them first" in banner(window)
    draft.note_saved(draft.setup)
    command(window, "Guide for phones…").trigger()
    save_as(window, tmp_path / "guide.html")
    assert "Version Spring" in (tmp_path / "guide.html").read_text(encoding="utf-8")


def test_progress_does_not_hide_a_warning(window):
    open_example(window, "sore-throat")
    window.workspace.exporting.guides.progressed.emit("1%")
    assert banner(window) == "1%"
    window.workspace.tell("Not saved.")
    window.workspace.exporting.guides.progressed.emit("2%")
    assert banner(window) == "Not saved."


def test_a_refusal_is_shown_and_nothing_is_written(window, tmp_path, monkeypatch):
    monkeypatch.setattr(page.phone_guide, "__defaults__", (1000,))
    open_example(window, "sore-throat")
    command(window, "Guide for phones…").trigger()
    save_as(window, tmp_path / "guide.html")
    assert "The model alone takes more" in banner(window)
    assert not (tmp_path / "guide.html").exists()


def test_a_guide_that_is_under_way_can_be_stopped_and_is_not_abandoned_unasked(window, tmp_path, monkeypatch):
    stopped = threading.Event()

    def endless(start, answers):
        while not stopped.wait(0.01):
            checkpoint()

    monkeypatch.setattr(growth, "step_after", endless)
    open_example(window, "sore-throat")
    exporting = window.workspace.exporting
    exporting.guides.export(window.workspace.controller.case, tmp_path / "guide.html")
    exporting.leave(stopped.set)
    QApplication.processEvents()
    assert shown(window, QMessageBox).text() == "The guide is still being prepared."
    shown(window, QMessageBox).buttons()[0].click()
    exporting.guides.ask()
    answer(window, "Stop")
    settle(window)
    assert banner(window) == "Stopped. No guide was saved."
    assert not stopped.is_set()
    assert not (tmp_path / "guide.html").exists()
