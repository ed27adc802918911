"""The model's uncertainty in the window, the reports and a batch."""

import csv
import json
import threading

import pytest

import workup
from gestures import open_embolism
from simple_embolism import SIMPLE_EMBOLISM
from workup.gui import uncertainty
from workup.gui.driving import click_result, open_example, settle

FINDINGS = {"wells": "intermediate", "d_dimer": "negative"}


def test_the_card_and_the_plot_give_the_range(window):
    open_embolism(window)
    for test, state in FINDINGS.items():
        click_result(window, test, state)
    view = window.workspace.view
    assert view.details.decision.range.text() == "With these studies' uncertainty: 1.3–3.2%."
    assert view.details.decision.holding.text().startswith("Thin data")
    assert "1.3–3.2% with these studies' uncertainty" in view.details.evolution.path.read_out(2)
    assert "exact" not in view.details.sdp.caption.text()


def test_the_advice_does_not_wait_and_no_earlier_range_stands_beside_it(window, qtbot, monkeypatch):
    open_embolism(window)
    view, release, real = window.workspace.view, threading.Event(), uncertainty.model_uncertainty
    monkeypatch.setattr(uncertainty, "model_uncertainty", lambda one: release.wait(20) and real(one))
    view.editing.observe("wells", "high")
    try:
        qtbot.waitUntil(lambda: window.workspace.controller.advice.steps is not None)
        assert (view.details.decision.range.text(), view.details.decision.holding.text()) == (
            "Working out its range…",
            "",
        )
    finally:
        release.set()
    settle(window)
    assert view.details.decision.range.text().startswith("With these studies' uncertainty: 4")


def test_without_sample_sizes_the_figures_are_taken_as_exact(window):
    open_example(window, "chest-clinic")
    card = window.workspace.view.details.decision
    assert (
        sum("taken as exact" in line.text() for line in (card.caption, card.range) if line.isVisible()) == 1
    )
    assert workup.assess("example:chest-clinic").to_dict()["model_uncertainty"] is None


def test_reports_and_a_batch_carry_the_same_figures(qapp, tmp_path):
    found = workup.assess(SIMPLE_EMBOLISM, observe=FINDINGS, save=tmp_path / "a.workup").model_uncertainty
    for kind in ("json", "csv", "html"):
        workup.report(tmp_path / "a.workup", output=tmp_path / f"a.{kind}")
    assert json.loads((tmp_path / "a.json").read_text())["model_uncertainty"] == found.to_dict()
    assert "1.3–3.2%" in (tmp_path / "a.html").read_text()
    expected = [*found.posterior["embolism"]["present"], found.same_decision]
    headings, *_, last = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    end = headings.index("Decision would hold") + 1
    assert list(map(float, last[end - 3 : end])) == pytest.approx(expected)
    (tmp_path / "rows.csv").write_text("wells,d_dimer\nintermediate,negative\n")
    frame = workup.batch(SIMPLE_EMBOLISM, tmp_path / "rows.csv", uncertainty=True).to_frame()
    assert list(frame.loc[0, ["Model low", "Model high", "Decision would hold"]]) == pytest.approx(expected)
