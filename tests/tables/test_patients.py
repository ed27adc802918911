"""Which column tells the rows of one patient, and the folds that keep them together."""

import numpy as np
import pytest

from workup.evaluation.folds import stratified_folds
from workup.model.errors import InvalidSetup
from workup.tables.files import pasted_table
from workup.tables.patients import on_patients, patient_column, patients_in

GIVEN = ["Anna", "Peter", "Maria", "John", "Laura", "Omar"]
FAMILY = ["Smith", "Patel", "Garcia", "Nguyen", "Meyer"]
NAMES = [f"{given} {family}" for given in GIVEN for family in FAMILY]


def table_with(**columns):
    rows = zip(*columns.values(), strict=True)
    lines = [[*columns, "Fever"], *([*map(str, row), ("yes", "no")[i % 2]] for i, row in enumerate(rows))]
    return pasted_table("\n".join("\t".join(line) for line in lines))


def found(table, name=""):
    column = patient_column(table, name, range(len(table.headings)))
    return None if column is None else table.headings[column]


def thrice(values):
    return [value for value in values for _ in range(3)]


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        *((heading, range(1, 31)) for heading in ("Patient ID", "PatientID", "patient_nbr", "Subject", "id")),
        *((heading, range(1, 31)) for heading in ("record_id", "PID", "Study ID", "pt no", "participant")),
        *((heading, range(700101, 700131)) for heading in ("MRN", "Hospital number", "NHS No.", "dog_id")),
        ("USUBJID", [f"01-70{i % 3}-{1000 + i}" for i in range(30)]),
        *((heading, range(1, 31)) for heading in ("hosp_no", "URN", "subject_id (anonymised)", "Case no")),
        ("Subject", range(1, 7)),
        ("Code", [f"P{i:03}" for i in range(30)]),
        ("Email", [f"p{i}@example.org" for i in range(30)]),
        ("Login", [f"p{i}@example.org" for i in range(30)]),
        *((heading, NAMES) for heading in ("Name", "Patient", "Patient name", "Who")),
    ],
)
def test_an_identifier_that_repeats_names_the_patients(heading, values):
    table = table_with(**{heading: thrice(values)})
    assert found(table) == heading
    assert patients_in(table, 0).tolist() == thrice(range(len(values)))
    assert found(table_with(**{heading: values})) is None


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        *((heading, range(1, 31)) for heading in ("Visit", "visit_id", "Visit no", "Row", "Site ID", "Age")),
        *((heading, range(700101, 700131)) for heading in ("Hospital ID", "Batch number", "Zip code")),
        *((heading, NAMES) for heading in ("Doctor", "Surgeon name", "Seen by")),
        ("Date", [f"2024-03-{day:02}" for day in range(1, 31)]),
        ("Patient", ["inpatient", "outpatient", "day case"]),
        ("Patient", [1, 2]),
        *((heading, [*range(1, 13)] * 4) for heading in ("Hospital no", "Lesion ID", "disposition_id")),
        ("STUDYID", ["A100", "B200"]),
    ],
)
def test_what_patients_have_in_common_does_not(heading, values):
    assert found(table_with(**{heading: thrice(values)})) is None


@pytest.mark.parametrize("heading", ["No.", "Nr", "sid", "Chart", "Encounter", "Mouse"])
def test_numbered_runs_of_rows_with_one_diagnosis_are_patients_under_any_heading(heading):
    diagnoses = np.random.default_rng(0).choice(["ill", "well"], 30)
    assert found(table_with(**{heading: thrice(range(101, 131))}, Dx=thrice(diagnoses))) == heading


def test_a_sorted_measurement_is_no_identifier():
    weights, rng = thrice(range(50, 80)), np.random.default_rng(0)
    bands = [("light", "medium", "heavy")[weight // 10 - 5] for weight in weights]
    assert found(table_with(Weight=weights, Band=bands, Dx=rng.choice(["ill", "well"], 90))) is None


def test_an_identifier_that_is_written_only_in_the_first_row_holds_for_those_below():
    table = table_with(MRN=[cell for i in range(30) for cell in (700101 + i, "", "")], Age=[50] * 90)
    assert found(table) == "MRN"
    assert patients_in(table, 0).tolist() == thrice(range(30))
    assert "belongs to the patient above" in on_patients(table, 0)[0]
    assert found(table_with(MRN=[700101 + i if i % 7 != 3 else "" for i in range(90)], Age=[50] * 90)) is None


def test_the_surest_identifier_decides():
    rows, numbers = range(1, 91), range(700101, 700191)
    assert found(table_with(ID=rows, Name=thrice(NAMES))) == "Name"
    assert found(table_with(record_id=rows, Name=thrice(NAMES), MRN=thrice(numbers[:30]))) == "MRN"
    assert found(table_with(Name=thrice(NAMES), MRN=numbers)) is None


def test_the_parts_of_a_name_are_read_together():
    given, family = zip(*(name.split() for name in NAMES), strict=True)
    assert found(table_with(first_name=given, last_name=family)) is None
    table = table_with(first_name=thrice(given), last_name=thrice(family))
    assert patients_in(table, patient_column(table, "", [0, 1])).tolist() == thrice(range(30))


def test_spellings_of_an_identifier_are_one_and_rows_without_one_stand_alone():
    cells = ["007", "7", "p-1", "P1", "Ann Smith", "SMITH, Ann", "", "", "unknown", "unknown", "1.1", "1.10"]
    assert patients_in(table_with(MRN=cells), 0).tolist() == [0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8]


def test_the_column_can_be_named_or_turned_off():
    table = table_with(MRN=thrice(range(700101, 700131)), Family=thrice(range(10)) * 3)
    assert (found(table, "family"), found(table, "none")) == ("Family", None)
    assert "the 90 rows are of 30 patients" in on_patients(table, 0)[0]
    assert on_patients(table, None) == []


@pytest.mark.parametrize("seed", range(20))
def test_a_patient_is_in_one_fold_and_the_diagnoses_are_spread(seed):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(60), rng.integers(1, 5, 60)))
    truth = groups % 3
    fold_of = stratified_folds(truth, 5, seed, groups)
    assert len(set(zip(groups, fold_of, strict=True))) == 60
    for diagnosis in range(3):
        assert np.ptp(np.bincount(fold_of[truth == diagnosis], minlength=5)) <= 4
    alone = rng.permutation(len(truth))
    assert (stratified_folds(truth, 5, seed, alone) == stratified_folds(truth, 5, seed)).all()


def test_too_few_patients_for_the_folds_are_refused():
    with pytest.raises(InvalidSetup, match="3 patients, too few for 5 folds"):
        stratified_folds(np.arange(30) % 2, 5, 0, np.arange(30) % 3)
