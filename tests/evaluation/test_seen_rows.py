import gzip
import io
import re
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workup
from workup.api.arguments import table_from
from workup.evaluation.cohort import Cohort
from workup.evaluation.seen_rows import recognise
from workup.formats.case_file import read_case, write_case
from workup.formats.files import user_folder
from workup.formats.row_filter import RowFilter, filter_bits, filter_of
from workup.formats.setup_file import read_setup, replace_setup
from workup.model.training import Accuracy, ValidationRecord


def measured(seed, rows=80):
    rng = np.random.default_rng(seed)
    ill = rng.random(rows) < 0.4
    columns = {name: (rng.normal(100, 20, rows) + 15 * ill).round(1) for name in ("a", "b", "c", "d")}
    return pd.DataFrame(
        columns | {"sex": rng.integers(2, size=rows), "diagnosis": np.where(ill, "yes", "no")}
    )


def coarse(seed, columns, rows=150):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(2, size=(rows, columns)), columns=[f"t{i}" for i in range(columns)])
    return frame.assign(diagnosis=rng.choice(["yes", "no"], rows))


def seen(setup, table):
    return recognise(Cohort(setup, table_from(table, None))).seen


@pytest.fixture(scope="module")
def setup():
    return workup.build(measured(0), target="diagnosis", bins=3, seed=4, structure="naive").setup


def test_rows_are_recognised_however_the_table_is_saved(setup, tmp_path):
    frame = measured(0).sample(50, random_state=0).assign(ward="east").iloc[:, ::-1]
    frame = frame.astype({"sex": float}).drop(columns="diagnosis")
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    frame.to_csv(tmp_path / "t.csv", index=False, sep=";", decimal=",")
    assert [len(seen(setup, one)) for one in (frame, tmp_path / "t.xlsx", tmp_path / "t.csv")] == [50] * 3


def test_one_old_row_is_found_among_new_ones(setup):
    table = table_from(pd.concat([measured(1), measured(0)[:1]], ignore_index=True), None)
    assert recognise(Cohort(setup, table)).seen == (table.rows[-1].number,)
    assert not seen(setup, measured(1))


def test_copies_in_the_training_table_do_not_pass_for_chance():
    setup = workup.build(
        pd.concat([measured(0)] * 3, ignore_index=True), target="diagnosis", structure="naive"
    ).setup
    assert len(seen(setup, measured(0)[:20])) == 20


def test_patients_with_the_same_filled_in_values_are_not_called_seen():
    def filled_in(seed):
        frame = measured(seed, 300)
        frame.loc[:9, ["a", "b", "c", "d"]] = 100.0
        return frame

    setup = workup.build(filled_in(0), target="diagnosis", structure="naive").setup
    assert not seen(setup, filled_in(1))
    assert len(seen(setup, filled_in(0)[100:120])) == 20


@pytest.mark.parametrize("columns", [3, 8, 12])
def test_new_patients_who_match_by_chance_are_not_called_seen(columns):
    setup = workup.build(coarse(0, columns), target="diagnosis", structure="naive").setup
    new = [recognise(Cohort(setup, table_from(coarse(seed, columns), None))) for seed in range(1, 11)]
    assert not any(one.seen for one in new)
    assert np.mean([len(one.matching) / 150 for one in new]) == pytest.approx(new[0].chance, abs=0.1)
    assert len(seen(setup, coarse(0, columns)[::-1])) == 150
    assert len(seen(setup, coarse(0, columns)[:60])) == (0 if columns == 3 else 60)


def test_a_tally_is_recognised():
    tally = "fever,diagnosis,count\nyes,flu,30\nno,flu,5\nyes,cold,10\nno,cold,40"
    frame = pd.read_csv(io.StringIO(tally))
    setup = workup.build(frame, count="count", structure="naive").setup
    assert setup.training.cases == 85
    assert len(seen(setup, frame)) == 4
    assert not seen(setup, frame.assign(count=[12, 3, 9, 20]))


def test_a_missing_column_is_named(setup):
    found = recognise(Cohort(setup, table_from(measured(0)[:40].drop(columns="b"), None)))
    assert (found.checked, found.missing, found.seen) == (False, ("b",), ())


def test_the_training_table_is_recognised_without_a_column_or_with_one_corrected(setup):
    for table in (measured(0).drop(columns="b"), measured(0).assign(b=measured(0).b * 2)):
        assert len(seen(setup, table)) == 80
    assert not seen(setup, measured(1).drop(columns="b"))


def saved_texts(folder):
    files = (path.read_bytes() for path in folder.iterdir())
    return [gzip.decompress(one) if one.startswith(b"\x1f\x8b") else one for one in files]


def test_no_file_grows_with_the_rows_or_holds_their_filter(tmp_path):
    built = workup.build(measured(0, 2000), target="diagnosis", structure="naive")
    updated = workup.update(built.case, measured(1, 2000)).save(tmp_path / "m.toml")
    workup.save_case(updated.case, tmp_path / "c.workup")
    for name in ("n.xdsl", "n.net", "n.bif"):
        workup.export(updated.case, tmp_path / name)
    filters = [filter_of(table) for table in updated.setup.network.learned_from]
    assert [len(one.bits) > 7000 for one in filters] == [True, True]
    for text in saved_texts(tmp_path):
        assert len(text) < 9000
        assert not re.search(rb"row_filter|[\w+/]{65}", text)


def test_the_filter_is_its_owners_alone_and_written_only_for_a_saved_model(move_computer, tmp_path):
    move_computer()
    built = workup.build(measured(0), target="diagnosis", structure="naive")
    workup.validate(built.case, measured(0), folds=2)
    assert not user_folder().exists()
    built.save(tmp_path / "m.toml")
    (record,) = (user_folder() / "rows").iterdir()
    if sys.platform != "win32":
        modes = [path.stat().st_mode & 0o777 for path in (record, *record.parents[:2])]
        assert modes == [0o600, 0o700, 0o700]
    assert len(seen(read_setup(tmp_path / "m.toml"), measured(0)[5:25])) == 20
    record.write_text("damaged")
    assert recognise(Cohort(built.setup, table_from(measured(0)[5:25], None))).blind


def test_a_model_is_saved_where_the_private_folder_cannot_be_made(move_computer, tmp_path):
    move_computer()
    user_folder().parent.mkdir(parents=True, exist_ok=True)
    user_folder().write_text("in the way")
    workup.build(measured(0), tmp_path / "m.toml", target="diagnosis", structure="naive")
    assert len(seen(read_setup(tmp_path / "m.toml"), measured(0))) == 80


def test_on_another_computer_the_digest_finds_the_table_and_no_row_passes_for_new(setup, move_computer):
    move_computer()
    assert len(seen(setup, measured(0)[::-1])) == 80
    assert len(seen(setup, pd.concat([measured(0), measured(1)], ignore_index=True))) == 80
    for table in (measured(0)[:40], measured(1)):
        found = recognise(Cohort(setup, table_from(table, None)))
        assert (found.seen, found.checked, found.blind) == ((), False, True)


def test_an_update_with_one_patient_leaves_no_digest_of_that_row(setup):
    updated = workup.update(workup.Case(setup), measured(1)[:1]).setup
    table = updated.network.learned_from[-1]
    assert table.digest == f"{updated.network_fingerprint}-1"
    assert len(seen(updated, measured(1)[:1])) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt ignores the environment")
def test_the_private_folder_is_where_qt_keeps_the_applications_data(qapp):
    from PySide6.QtCore import QStandardPaths

    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    assert user_folder() == Path(data, "Workup")


def test_batch_says_that_rows_were_seen(setup):
    case = workup.Case(setup)
    assert "learned from 3 of these 3 rows" in " ".join(workup.batch(case, measured(0)[:3]).remarks)
    assert "learned from" not in " ".join(workup.batch(case, measured(1)[:3]).remarks)


def test_a_comparison_on_the_training_table_has_the_figures_of_validation_in_folds():
    """The findings are noise, so only a model that has seen the rows does better than chance."""
    frame = coarse(0, 9, rows=40)
    case = workup.build(frame, target="diagnosis", structure="naive").case
    found, fair = workup.simulate(case, ["effecxtive"], table=frame).to_dict(), workup.validate(case, frame)
    assert "learned from 40 of these 40 cases, so criteria" in found["remarks"][0]
    figures = found["policies"]["effecxtive"]
    assert figures["accuracy"] == pytest.approx(fair.at_stop.accuracy.value)
    assert figures["cost"] == pytest.approx(fair.at_stop.cost.value)
    unaware = workup.Case(replace(case.setup, network=case.setup.network.with_learned_from(())))
    flattered = workup.simulate(unaware, ["effecxtive"], table=frame).policies["effecxtive"]
    assert figures["accuracy"] < flattered.accuracy.value - 0.05


def test_a_comparison_leaves_out_seen_rows_where_folds_are_impossible(setup):
    edited = workup.Case(replace(setup, training=replace(setup.training, edited=True)))
    mixed = pd.concat([measured(0)[:20], measured(1)[:10]], ignore_index=True)
    found = workup.simulate(edited, ["voi"], table=mixed).to_dict()
    assert found["cases"] == 10
    assert "learned from 20 of these 30 cases, which are left out" in found["remarks"][0]
    with pytest.raises(workup.WorkupError, match="would flatter it"):
        workup.simulate(edited, ["voi"], table=measured(0))


def test_a_part_of_the_training_table_is_never_scored_as_it_stands(setup):
    with pytest.raises(workup.WorkupError, match="learned from 3 of these 3 cases"):
        workup.simulate(workup.Case(setup), ["voi"], table=measured(0)[:3])


def test_the_filter_has_no_false_negatives_and_few_false_positives():
    rows = [b"%d" % i for i in range(500)]
    known = RowFilter(
        salt=b"salt",
        bits=filter_bits(b"salt", rows),
        information=(0.0,),
        rows=500,
        coarse_rows=0,
        coarse_repeats=0,
    )
    assert all(row in known for row in rows)
    assert not any(b"%d" % i in known for i in range(500, 20_000))


def test_training_and_validation_survive_setup_and_case_files(setup, tmp_path):
    record = ValidationRecord(
        table="new.csv",
        date="2026-01-02",
        cases=40,
        at_stop=Accuracy(0.8, 0.65, 0.9),
        network=setup.network_fingerprint,
        policy=setup.policy_fingerprint,
    )
    replace_setup(replace(setup, validation=record), tmp_path / "m.toml")
    write_case(workup.Case(read_setup(tmp_path / "m.toml")), tmp_path / "c.workup")
    again = read_case(tmp_path / "c.workup").setup
    assert (again.training, again.validation) == (setup.training, record)
    assert (again.network_fingerprint, again.policy_fingerprint) == (record.network, record.policy)
    assert len(seen(again, measured(0))) == 80
    written = tomllib.loads((tmp_path / "m.toml").read_text("utf-8"))["training"]
    assert (written["cases"], written["bins"], written["seed"]) == (80, 3, 4)


def test_fingerprints_follow_numbers_and_not_labels(setup):
    def changed(**keys):
        return replace(
            setup, network=setup.network.with_variables([replace(setup.network["diagnosis"], **keys)])
        )

    assert changed(label="Other").network_fingerprint == setup.network_fingerprint
    assert changed(cpt=np.array([0.9, 0.1])).network_fingerprint != setup.network_fingerprint
    dearer = replace(setup, tests=(replace(setup.tests[0], cost=9), *setup.tests[1:]))
    assert dearer.policy_fingerprint != setup.policy_fingerprint
