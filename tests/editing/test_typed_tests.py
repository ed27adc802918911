from dataclasses import replace

import numpy as np
import pytest

import workup
from accuracy_tables import with_typed_test
from workup.editing.naive_bayes import blank_model, required_shape, shape_of
from workup.editing.states import reorder_states
from workup.editing.tables import set_entry
from workup.editing.typed_figures import Form, figures_text, prevalence_text, rows_of
from workup.editing.typed_results import TypedResults, results_text
from workup.editing.typed_tests import (
    named,
    with_pasted_tests,
    with_typed_prevalence,
    with_typed_results,
)
from workup.editing.variables import remove_variable, rename_variable, set_label
from workup.formats.setup_file import read_setup, replace_setup
from workup.learning.accuracies.result_ranges import read_ranges
from workup.model.errors import WorkupError
from workup.tables.files import pasted_table


def with_test(form, *cells):
    typed = {"Test": "T", "Source": "Paper"} | dict(zip(form.value, cells, strict=True))
    return with_typed_test(with_typed_prevalence(blank_model("Flu"), "46/200"), None, form, typed).setup


def shown(setup, form):
    return figures_text(required_shape(setup), setup.network["T"], form)


@pytest.mark.parametrize(
    ("form", "cells", "sensitivity", "specificity"),
    [
        (Form.RATES, ("91% (87–94)", "93% (92–95)"), 0.91, 0.93),
        (Form.RATES, ("43/50", "100%"), 0.86, 1),
        (Form.RATIOS, ("4 (3–5.3)", "0.25 (0.2–0.31)"), 0.8, 0.8),
        (Form.COUNTS, ("45", "5", "190", "10"), 0.9, 0.95),
        (Form.COUNTS, ("9", "0", "8", "1"), 0.95, 0.85),
    ],
)
def test_figures_show_as_typed_after_saving(tmp_path, form, cells, sensitivity, specificity):
    replace_setup(with_test(form, *cells), tmp_path / "m.toml")
    setup = read_setup(tmp_path / "m.toml")
    assert setup.network["T"].cpt[[1, 0], [0, 1]] == pytest.approx([sensitivity, specificity])
    assert shown(setup, form) == cells
    assert prevalence_text(required_shape(setup)) == "46/200"
    assert setup.network["Flu"].sample_sizes == 200


def test_what_was_typed_is_not_shown_once_the_table_has_changed():
    setup = set_entry(with_test(Form.RATES, "91% (87–94)", "93%"), "T", (1,), "positive", 0.5)
    assert shown(setup, Form.RATES) == ("50% (44–56)", "93%")


@pytest.mark.parametrize("flipped", [(), ("Flu",), ("T",), ("Flu", "T")])
def test_a_new_sensitivity_leaves_the_specificity_to_the_last_digit(flipped):
    setup = with_test(Form.COUNTS, "20", "10", "61", "9")
    for name in flipped:
        setup = reorder_states(setup, name, setup.network[name].states[::-1])
    setup = with_typed_test(setup, "T", Form.RATES, {"Sensitivity": "80%"}).setup
    chances, sizes = rows_of(required_shape(setup), setup.network["T"])
    assert (chances[0, 0], chances[1, 1], *sizes) == (0.8, 61 / 70, np.inf, 70)
    posterior = workup.assess(workup.Case(setup).observe("T", "positive")).to_dict()["posterior"]
    assert posterior["Flu"]["present"] == pytest.approx(0.23 * 0.8 / (0.23 * 0.8 + 0.77 * 9 / 70))


@pytest.mark.parametrize(
    ("form", "cells", "cause"),
    [
        (Form.RATES, ("120%", "90%"), "no probability"),
        (Form.RATES, ("80–90%", "90%"), "is a range"),
        (Form.RATES, ("80%", ""), "Still to give: Specificity"),
        (Form.RATIOS, ("2", "3"), "^No test has an LR"),
        (Form.COUNTS, ("0", "0", "5", "5"), "^It needs cases both"),
    ],
)
def test_bad_figures_name_the_cause(form, cells, cause):
    with pytest.raises(WorkupError, match=cause):
        with_test(form, *cells)


@pytest.mark.parametrize("text", ["0", "100%", "1", "-5%", "many", "23% (30–40)"])
def test_a_bad_prevalence_is_refused(text):
    with pytest.raises(WorkupError):
        with_typed_prevalence(blank_model("Flu"), text)


def test_pasting_a_known_test_changes_its_figures_and_keeps_its_cost():
    setup = with_typed_test(with_test(Form.RATES, "50%", "60%"), "T", Form.RATES, {"Cost": "$7"}).setup
    edited = with_pasted_tests(setup, pasted_table("Study;Test;Sens;Spec\nLee;t;80,5;90\nKim;U;70;95"))
    assert [(test.name, test.cost) for test in edited.setup.tests] == [("T", 7), ("U", 1)]
    assert shown(edited.setup, Form.RATES) == ("80.5%", "90%")
    assert edited.setup.sources == ("T: Lee", "U: Kim")


def test_a_pasted_test_keeps_its_own_row_when_another_row_names_it():
    text = "Test,Sens,Spec,Cost,Reference\nD-dimer,95%,40%,,CT\nImaging,,,,\nCT,45/50,95%,300,Angiography"
    setup = with_pasted_tests(blank_model("PE"), pasted_table(text)).setup
    assert setup.sources == ("D-dimer: CT", "CT: Angiography")
    assert setup.test("CT").cost == 300
    assert figures_text(required_shape(setup), setup.network["CT"], Form.RATES) == ("45/50", "95%")


def test_a_pasted_column_that_is_not_used_leaves_the_cost():
    setup = with_typed_test(with_test(Form.RATES, "50%", "60%"), "T", Form.RATES, {"Cost": "7"}).setup
    edited = with_pasted_tests(setup, pasted_table("Test,Sens,Spec,Cost per patient\nT,80%,90%,350"))
    assert "These columns are not used: Cost per patient." in edited.remarks
    assert edited.setup.test("T").cost == 7


def test_a_new_name_reaches_the_rule_and_title_and_must_be_free():
    setup = named(with_test(Form.RATES, "50%", "60%"), "Flu", "Influenza A").setup
    assert (setup.title, setup.rule.condition.variable) == ("Influenza A", "Influenza A")
    with pytest.raises(WorkupError, match="taken"):
        named(setup, "T", "influenza a")


def test_a_source_follows_its_test_in_any_edit():
    setup = with_test(Form.RATES, "50%", "60%")
    assert rename_variable(setup, "T", "swab").sources == ("Swab: Paper",)
    assert set_label(setup, "T", "PCR").sources == ("PCR: Paper",)
    assert remove_variable(setup, "T").sources == ()


@pytest.mark.parametrize(
    ("results", "places"),
    [
        (("<5", "5–10", "≥10"), {4.9: 0, 5: 1, 10: 2}),
        (("≤5", "5–10", ">10"), {5: 0, 5.1: 1, 10: 1, 10.1: 2}),
        (("0-4", "5-9", "10 to 14"), {4: 0, 9: 1, 14: 2}),
        (("< -1,5", "-1,5 to < 2", ">= 2"), {-2: 0, -1.5: 1, 2: 2}),
    ],
)
def test_each_value_falls_in_the_range_that_was_meant(results, places):
    ranges = read_ranges(results)
    for value, place in places.items():
        assert [i for i, span in enumerate(ranges) if span.holds(value)] == [place]


@pytest.mark.parametrize("results", [("<10", "5–20"), ("low", "high"), ("9–3", ">9")])
def test_ranges_that_overlap_or_are_none_are_refused(results):
    with pytest.raises(WorkupError):
        read_ranges(results)


def test_a_measured_test_shows_as_typed_and_takes_a_value():
    typed = TypedResults(("<5", "≥5"), (("0", "20"), ("70.5%", "29.5%")), ("", "90"), True, "mg/L")
    setup = with_typed_results(blank_model("Flu"), None, "CRP", typed).setup
    assert results_text(required_shape(setup), setup.network["CRP"]) == typed
    case = workup.Case(setup).observe_all({"CRP": 7})
    ill, well = 20.5 / 21, (0.295 * 90 + 0.5) / 91
    assert workup.assess(case).to_dict()["posterior"]["Flu"]["present"] == pytest.approx(ill / (ill + well))
    with pytest.raises(WorkupError, match="listed twice"):
        with_typed_results(setup, "CRP", "CRP", replace(typed, results=("<5", "<5")))


def test_shares_that_only_look_like_counts_keep_their_table_when_another_is_edited():
    typed = TypedResults(("a", "b"), (("25%", "75%"), ("3", "4")), ("10", ""))
    setup = with_typed_results(blank_model("Flu"), None, "T", typed).setup
    assert results_text(required_shape(setup), setup.network["T"]) == typed


def test_a_network_with_more_to_it_has_no_such_shape():
    assert shape_of(workup.open_case("example:liver-pbc").setup) is None
