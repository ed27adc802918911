"""REDCap's exports: a record's rows are joined, and its bookkeeping is neither a diagnosis nor a test."""

import pandas as pd
import pytest

import workup
from workup.tables.files import pasted_table
from workup.tables.identifiers import identifier_columns
from workup.tables.redcap import joined_records
from workup.tables.table import InvalidTable

RAW = "record_id,redcap_repeat_instrument,redcap_repeat_instance"


def read(*lines):
    return pasted_table("\n".join(lines))


def values(table, *headings):
    return [",".join(row.cells[table.column(h)] for h in headings) for row in table.rows]


@pytest.mark.parametrize("layout", [RAW, "Record ID,Repeat Instrument,Repeat Instance", "rec" + RAW[9:]])
def test_the_rows_of_a_record_are_joined(layout):
    table = read(
        f"{layout},fever,culture,taken,dx,labs_complete",
        "1,,,no,,2024-01-01,sepsis,",
        "2,,,yes,,2024-01-02,flu,",
        "1,labs,1,,pos,2024-01-03,,2",
        "1,labs,2,,POS,2024-01-04,,0",
    )
    assert values(table, "fever", "culture", "dx") == ["no,pos,sepsis", "yes,,flu"]
    assert [row.number for row in table.rows] == [2, 3]
    assert "4 rows of this REDCap export" in table.remarks[-1]


def test_events_are_joined_and_a_checkbox_that_was_not_asked_says_nothing():
    table = read(
        "study_id,redcap_event_name,sign___1,sign___2,dx",
        "A,day_0_arm_1,1,0,",
        "A,day_30_arm_1,0,0,flu",
        "B,day_30_arm_1,0,0,cold",
        "B,day_0_arm_1,0,1,",
    )
    assert values(table, "sign___1", "sign___2", "dx") == ["1,0,flu", "0,1,cold"]


def test_rows_that_disagree_stay_apart_and_lend_each_other_nothing():
    table = read(
        f"{RAW},sex,crp,culture,dx",
        "1,,,f,,,sepsis",
        "1,labs,1,,10,pos,",
        "1,labs,2,,90,,",
        "2,,,m,,,flu",
        "2,labs,1,,5,neg,",
        "2,labs,2,,5,neg,",
    )
    assert values(table, "sex", "crp", "culture", "dx") == ["f,10,pos,sepsis", "f,90,,sepsis", "m,5,neg,flu"]
    assert "In 1 of them the rows disagree on: crp." in table.remarks[-1]


def test_an_export_without_its_record_ids_is_refused():
    with pytest.raises(InvalidTable, match="Put the record ID in the first column"):
        read("redcap_event_name,fever,dx", "day_0,yes,flu", "day_0,yes,cold", "day_1,no,flu")


def test_other_tables_are_left_alone():
    table = pasted_table("ID,Event name,vaccination_complete\n1,fall,0\n1,stroke,1\n2,fall,1")
    assert joined_records(table) is table
    assert 2 not in identifier_columns(table)


@pytest.mark.parametrize("status", [[2] * 4, [0, 2, 2, 1], ["Complete", "Incomplete"] * 2, [0, 1] * 2])
def test_bookkeeping_is_no_diagnosis_and_no_test(status):
    frame = pd.DataFrame(
        {
            "record_id": range(1, 41),
            "redcap_data_access_group": ["north", "south"] * 20,
            "intake_timestamp": ["[not completed]", "2024-01-05 10:00:00"] * 20,
            "fever": [1, 1, 0, 0] * 10,
            "Intake Complete": status * 10,
            "appendicitis": [1, 0, 0, 0] * 10,
            "outcome_complete": status * 10,
        }
    )
    built = workup.build(frame, structure="naive")
    assert (built.setup.training.target, built.to_dict()["tests"]) == ("appendicitis", ["fever"])
    assert any("REDCap's bookkeeping" in remark and "Intake Complete" in remark for remark in built.remarks)
