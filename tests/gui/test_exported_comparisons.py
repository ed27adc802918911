import csv
import html
import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

import workup
from gestures import command
from workup.gui.driving import click, open_example, settle
from workup.gui.model import compare_page
from workup.gui.model.compare_choices import PAST
from workup.reports.figure_tables import figure_tables
from workup.wording import comparison as words

GEARBOX, EMBOLISM = "example:turbine-gearbox", "example:pulmonary-embolism"
PAST_CASES = "Sick,GruntingReport\nyes,no\nno,no\nyes,yes\nmaybe,no\n"


@pytest.fixture
def view_name():
    return "guided"


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", path.read_text("utf-8"))).split())


def records(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("extension", ["pdf", "html"])
def test_a_report_has_the_tables_and_sentences_of_the_terminal(qapp, tmp_path, extension):
    result = workup.simulate(EMBOLISM, ["effecxtive", "random"], output=tmp_path / f"a.{extension}")
    text, case = text_of(result.output), result.case
    for table in (words.per_1000_table, words.per_case_table, words.uses_table):
        assert all(" ".join(row) in text for row in table(result, case)[1])
    for sentence in (words.lead_sentence(result, case), result.basis, "is an estimate", "Model SHA-256"):
        assert sentence in text
    assert "Cost against mistakes" in text


def test_a_spreadsheet_has_numbers_with_the_intervals_of_estimates_and_text_stays_text(tmp_path):
    (formula := tmp_path / "=1+1.json").write_text('{"workup_pathway": 1, "tree": {}}')
    result = workup.simulate(GEARBOX, ["voi", "random"], pathway=formula, output=tmp_path / "a.csv")
    pathway, exact, sampled = records(result.output)
    assert pathway["Strategy"] == "'=1+1"
    assert (exact["Figures are"], exact["Mean cost (€), low"]) == ("exact", "")
    assert float(exact["Cost (€) per 1,000 cases"]) == pytest.approx(1000 * result.policies["voi"].cost.value)
    assert sampled["Figures are"] == "estimated"
    assert float(sampled["Mean cost (€), high"]) == pytest.approx(result.policies["random"].cost.high)
    assert any(heading.startswith("Mistakes per 1,000 cases: ") for heading in exact)


def test_an_input_is_never_overwritten_and_an_earlier_file_is_kept(tmp_path):
    (table := tmp_path / "past.csv").write_text(PAST_CASES)
    with pytest.raises(workup.WorkupError, match="The table is read from this file"):
        workup.simulate("example:blue-baby", "infogain", table=table, output=table)
    with pytest.raises(workup.WorkupError, match=r"must end in \.pdf, \.html or \.csv"):
        workup.simulate("example:blue-baby", "infogain", output=tmp_path / "a.png")
    assert table.read_text() == PAST_CASES
    (output := tmp_path / "a.csv").write_text("earlier")
    result = workup.simulate("example:blue-baby", "infogain", table=table, output=output)
    assert result.kept.read_text() == "earlier"
    assert result.to_dict()["kept"] == str(result.kept)
    (row,) = records(output)
    assert "4 past cases" in row["Cases"]
    assert "Row 5 is assessed without" in row["Notes"]


def test_the_window_exports_what_it_shows_though_the_case_has_gone_on(window, tmp_path, monkeypatch):
    open_example(window, "blue-baby")
    command(window, "Compare strategies…").trigger()
    page, asked = window.findChild(compare_page.ComparePage), []
    monkeypatch.setattr(compare_page, "ask_where", lambda *given: asked.append(given[-1]))
    page.cores = 1
    for name, tick in page.choices.ticks.items():
        tick.setChecked(name == "infogain")
    (table := tmp_path / "past.csv").write_text(PAST_CASES)
    page.choices.kind.setCurrentIndex(PAST)
    page.choices.source.open_file(table)
    settle(window)
    click(page.running.run)
    settle(window)
    shown = page.results.per_case.texts.rows
    window.workspace.view.editing.observe("Sick", "yes")
    settle(window)
    click(page.results.export)
    (save,) = asked
    save(table)
    assert table.read_text() == PAST_CASES
    assert "The table is read from this file" in window.workspace.banner.message.text()
    window.workspace.controller.change(lambda case: case.with_setup(replace(case.setup, title="Changed")))
    settle(window)
    save(tmp_path / "a.pdf")
    text = text_of(tmp_path / "a.pdf")
    assert " ".join(shown[0]) in text
    assert "past.csv" in text
    assert "Changed" not in text
    assert "Known at the start: no findings." in text
    assert not page.results.export.isVisible()


def test_figures_that_go_on_in_further_tables_line_up():
    headings = ["Group", *"ABCDE"]
    tables = figure_tables(headings, [["All", *["84.2% (79.5% to 88.0%)"] * 5]])
    assert len(tables) > 1
    assert all(table.shares == pytest.approx(tables[0].shares) for table in tables)
    assert [c.heading for table in tables for c in table.columns[1:] if c.heading] == headings[1:]
