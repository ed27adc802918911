"""A pasted table that lists only some of a model's diagnoses."""

import pytest

from workup.editing.merging import with_table_of_diagnoses
from workup.editing.naive_bayes import blank_model
from workup.tables.files import pasted_table


def pasted(heading, first, second):
    whole = pasted_table("Diagnosis,Prior,Rash\nStrep,23%,10%\nOther,77%,2%")
    setup = with_table_of_diagnoses(blank_model("Strep"), whole).setup
    part = f"Diagnosis,{heading},Fever\nMono,{first},80%\nFlu,{second},90%"
    return with_table_of_diagnoses(setup, pasted_table(part))


@pytest.mark.parametrize(
    ("heading", "first", "second", "flu"),
    [("Prior", "5%", "15%", 0.15), ("Prior", "0.05", "0.05", 0.05), ("Prior (%)", "5", "15", 0.15)],
)
def test_its_priors_are_taken_from_the_share_of_other(heading, first, second, flu):
    root = pasted(heading, first, second).setup.network["Diagnosis"]
    expected = {"Strep": 0.23, "Mono": 0.05, "Flu": flu, "Other": 0.72 - flu}
    assert dict(zip(root.states, root.cpt, strict=True)) == pytest.approx(expected)


def test_weights_and_empty_cells_are_pointed_out():
    remarks = " ".join(pasted("Prior", "5", "15").remarks)
    assert "priors are not used" in remarks
    assert "Fill in the new findings under Strep, Other" in remarks


def test_it_says_how_cells_were_read_and_what_was_not_used():
    part = pasted_table("Diagnosis,Notes,Fever\nMono,Viral,30-50%\nFlu,Winter,90%")
    remarks = " ".join(with_table_of_diagnoses(pasted("Prior", "5%", "15%").setup, part).remarks)
    assert "30-50% as 40%" in remarks
    assert "not used: Notes" in remarks
    assert "floor" not in remarks
