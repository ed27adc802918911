"""Identifiers stay out of models, and findings stay in."""

import uuid
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workup
from workup.learning.refitting import new_columns
from workup.tables.frames import frame_table
from workup.tables.identifiers import identifier_kind

ROWS = 120
RNG = np.random.default_rng(0)
EMAILS = ["ann@example.org", "b.khan@example.org", "c+1@mail.example.com"]
PEOPLE = ["Ann Whitlock", "Rahul Mehta", "Oyelaran Abiodun", "Siobhan O'Rourke"]
IDENTIFYING = [
    EMAILS,
    ["none", "asked", "declined", "write to ann@example.org"],
    PEOPLE,
    ["WHITLOCK, ANN", "MEHTA, RAHUL", "MÜLLER, JÜRGEN"],
    ["Alice", "Bob", "Carol", "Tamsin"],
    ["Mrs Whitlock", "Mr Abiodun", "Dr. Quill"],
    ["A. Whitlock", "R. Quill", "J. K. Thorne"],
    ["+44 20 7946 0018", "020 7946 0321", "07700 900123"],
    ["(202) 555-0143", "202-555-0178"],
    ["07700900123", "07700900456"],
    ["12 Mill Lane", "4 Acacia Avenue, Leeds", "Flat 2, 118 High Street"],
    ["Lindenstraße 5", "Am Marktplatz 12", "14 rue des Lilas"],
    ["LS1 4AP", "SW1A 2AA", "M1 1AE"],
    ["02139", "60614", "94110"],
    ["999 123 4560", "999 765 4321", "999 222 1118"],
    [9991234560, 9997654321, 9992221118],
    ["850510-1234", "1 85 05 78 006 084 36", "123.456.789-09"],
    ["3/14/61", "11/2/84"],
    ["Иван Петров", "Анна Иванова"],
    ["900-12-3456", "901-65-4321"],
    ["MRN-204817", "MRN-771203", "MRN-090034"],
    ["GB82WEST12345698765432", "DE89 3704 0044 0532 0130 00"],
    ["AC:DE:48:00:11:22", "00-1a-2b-3c-4d-5f"],
    ["@quill", "@thorne_7"],
    ["AB12 CDE", "MN68 QRS"],
    ["Rose Cottage, Mill Lane, York", "Flat 2, Rose Court, Leeds"],
    ["QQ123456C", "QQ654321A"],
    [f"P{i:03}" for i in range(1, 7)],
    [f"S-{i}" for i in range(1, 25)],
    list(range(1001, 1031)),
    list(RNG.integers(1_000_000, 9_999_999, ROWS)),
    list(RNG.integers(100_000, 999_999, 6)),
    [str(uuid.UUID(int=int(i) ** 2)) for i in RNG.integers(2**62, size=5)],
    ["1961-03-14", "1984-11-02", "2001-07-30"],
    ["14/03/1961", "2.11.1984", "30 Jul 2001"],
    list(pd.to_datetime(["1961-03-14", "1984-11-02"])),
    [f"Lives with her sister in the house at number {i}" for i in range(12)],
]
BY_HEADING = {
    "Client": ["Acme", "Globex", "Initech"],
    "Patient": ["Xiu", "Bartek", "Ngozi", "Thu"],
    "Login": ["jquill", "athorne"],
    "Customer": ["Zorblat Quenneth", "Ixi Varn"],
    "NHS number": [4, 7, 9],
    "Patient's surname": ["Quill", "Thorne"],
    "Nachname": ["Quill", "Thorne"],
    "Prénom": ["Maëlys", "Titouan"],
    "Post code": ["LS1", "M1", "N7"],
    "patientID": [101, 102, 103],
    "Nurse notes": ["seen at home", "rang her son"],
}
FINDINGS = {
    "Platelets": RNG.integers(150_000, 450_000, ROWS),
    "x1": RNG.integers(150, 450, 30) * 1000,
    "x2": RNG.normal(4.8e6, 4e5, ROWS).astype(int),
    "x3": (10 ** RNG.uniform(2, 9, ROWS)).astype(int),
    "Pressure": RNG.normal(1013, 5, ROWS).astype(int),
    "Year": range(2000, 2020),
    "Age": range(20, 80),
    "Index": RNG.random(ROWS).round(2),
    "Blood pressure": ["120/80", "135/85", "160/100"],
    "Band": ["100-199", "200-299", "1000-1999", "10000-19999"],
    "Titre": ["1:40", "1:80", "1:160"],
    "Dose": ["1000 IU", "2000 IU", "4000 IU"],
    "Gleason": ["3+3", "3+4", "4+3"],
    "Stage": ["T1N0M0", "T2N1M0", "T3N2M1", "T4N2M1"],
    "History": ["E11.9", "I10", "J45", "C34.1", "K21", "N18", "F32", "M54", "G40", "A09"],
    "Error code": [f"P0{i}" for i in range(300, 316)],
    "SNOMED": [22298006, 38341003, 73211009],
    "Reason": [f"E_{i}" for i in range(3, 200, 11)],
    "Ferritin": RNG.integers(10_000, 99_999, 40),
    "Ward": [f"Ward {i}" for i in range(1, 16)],
    "Vessel": ["L. Anterior", "R. Posterior"],
    "Customer": ["Private", "Business", "Government"],
    "Sign": ["Murphy", "McBurney", "Rovsing"],
    "CPR": [2, 5, 10],
    "Genotype": ["C282Y", "H63D", "S65C"],
    "Marker": ["rs429358", "rs7412"],
    "Segment": ["C5", "C6", "C7", "T1", "T12", "L1", "L4", "L5", "S1"],
    "Organism": ["E. coli", "S. Aureus", "K. Pneumoniae"],
    "Comorbidity": ["Wilson disease", "Turner syndrome", "Parkinson's", "Heart Failure"],
    "Ethnicity": ["White British", "Black African", "South Asian"],
    "Colour": ["Brown", "White", "Green", "Amber", "Rose"],
    "Month": ["April", "May", "June", "August"],
    "Site": ["St Mary", "St James", "Royal Victoria Hospital"],
    "Region": ["Victoria", "Queensland", "Tasmania"],
    "Mobility": [f"I have {how} problems in walking about" for how in ("no", "slight", "severe")],
    "Patient": ["inpatient", "outpatient"],
    "Client": ["new", "returning"],
    "Sample": ["blood", "urine", "swab"],
    "Address": ["urban", "rural"],
    "Email": ["yes", "no"],
    "Phone": ["landline", "mobile", "none"],
    "Contact": ["household", "work", "none"],
    "Doctor": range(10),
    "Drug name": ["aspirin", "warfarin"],
    "Number of children": range(10),
    "Switches": ["0101", "0011", "1100"],
    "Percussion note": ["stony dull", "hyper resonant", "normal"],
    "Version": ["1.2.10", "10.11.12", "2.0.1"],
}


def column(values):
    return pd.Series(list(values) * ROWS)[:ROWS]


def cases(**columns):
    ill = np.random.default_rng(1).random(ROWS) < 0.4
    frame = pd.DataFrame({"Rash": np.where(ill ^ (np.arange(ROWS) % 7 == 0), "yes", "no")})
    return frame.assign(State=np.where(ill, "ill", "well"), **{h: column(v) for h, v in columns.items()})


def built(frame, **options):
    return workup.build(frame, structure="naive", **options)


def names(model):
    return [test.name for test in model.setup.tests]


def kind(heading, values):
    return identifier_kind(frame_table(cases(**{heading: values})), 2)


@pytest.mark.parametrize("values", IDENTIFYING, ids=lambda values: str(values[0]))
def test_repeated_values_give_an_identifier_away_under_any_heading(values):
    assert kind("Feld 7", values)


@pytest.mark.parametrize("heading", BY_HEADING)
def test_a_heading_gives_it_away_where_the_values_do_not(heading):
    assert kind(heading, BY_HEADING[heading])


@pytest.mark.parametrize("heading", FINDINGS)
def test_a_finding_is_no_identifier(heading):
    assert kind(heading, FINDINGS[heading]) == ""


def test_no_value_reaches_a_remark_a_file_or_an_export_and_none_is_the_diagnosis(tmp_path):
    frame = cases(**{"Client": PEOPLE, "NHS number": ["999 123 4560", "999 765 4321"], "Email": EMAILS})
    model = built(frame, output=tmp_path / "m.toml")
    workup.export(tmp_path / "m.toml", tmp_path / "m.xdsl")
    said = str(model.to_dict())
    assert (names(model), model.setup.training.target) == (["Rash"], "State")
    assert "Client (names), NHS number (record numbers), Email (contact details)" in said
    written = said + "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("m.*"))
    assert not [text for text in ("example.org", "Whitlock", "4560") if text in written]


def test_a_column_that_is_added_stays_a_test_through_saving_refits_and_folds(tmp_path):
    frame = cases(Surgeon=PEOPLE, Email=EMAILS)
    built(frame, add=["surgeon"], output=tmp_path / "m.toml")
    assert names(workup.build(frame, like=tmp_path / "m.toml")) == ["Rash", "Surgeon"]


def test_an_older_model_with_an_identifier_as_a_test_is_not_exported(tmp_path):
    meant = built(cases(x=EMAILS), add=["x"]).case
    workup.export(meant, tmp_path / "meant.xdsl")
    older = workup.Case(replace(meant.setup, training=replace(meant.setup.training, add=())))
    with pytest.raises(workup.WorkupError, match=r"personal data: X \(contact details\)\. Refit") as refusal:
        workup.export(older, tmp_path / "older.xdsl")
    assert "example.org" not in str(refusal.value)
    with pytest.raises(workup.WorkupError, match="personal data: X"):
        workup.export(older.setup.network, tmp_path / "bare.xdsl")
    assert [path.name for path in tmp_path.iterdir()] == ["meant.xdsl"]


def test_a_refit_takes_an_identifier_only_by_name():
    model, frame = built(cases()), cases(x=EMAILS, Cough=["yes", "no"])
    assert new_columns(model.setup, frame_table(frame)) == ["Cough"]
    assert names(workup.build(frame, like=model, add=["x"])) == ["Rash", "x"]


def test_a_refit_drops_a_test_that_holds_identifiers():
    refitted = workup.build(cases(x=EMAILS), like=built(cases(x=["a", "b"]), target="State"))
    assert names(refitted) == ["Rash"]
    assert "example.org" not in str(refitted.to_dict())


def test_hypotheses_keep_their_names_and_codes_and_lose_what_is_personal():
    frame = pd.DataFrame({"Name": ["Fuse", "Battery", "Motor"], "Class": ["power", "power", "motor"]})
    frame = frame.assign(Shown=["E00101", "E00102", "E00103"], Ask=EMAILS)
    model = workup.build(frame, kind="hypotheses")
    assert (names(model), model.setup.network["Name"].states) == (["Shown"], ("Fuse", "Battery", "Motor"))
    assert names(workup.build(frame, kind="hypotheses", add=["Ask"])) == ["Shown", "Ask"]
    people = frame.assign(Name=PEOPLE[:3])
    assert workup.build(people, kind="hypotheses").setup.network["Name"].states[0] == "Row 2"
    with pytest.raises(workup.WorkupError, match=r"“Name”.* identify people"):
        workup.build(people.drop(columns="Class"), kind="hypotheses")
