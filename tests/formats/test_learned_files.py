"""Version 0.1.0 wrote these files, from made-up trees. They are never written again."""

import gzip
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import workup
from workup.editing.naive_bayes import required_shape, with_prevalence
from workup.editing.typed_figures import prevalence_text
from workup.editing.variables import remove_variable
from workup.formats.stored_text import with_authors_text, with_entered_apart
from workup.model import about
from workup.wording.citation import citation

LEARNED = (
    "A mixture of 24 patient types, learned from 120 past cases. Present stands for: root rot, stem rot."
)
ACCURACY = (
    "With all their findings, 5-fold cross-validation named the recorded diagnosis in 89 of 120 cases. "
    "Elsewhere it may do worse."
)
OWN = "Not for this patient type: saplings."


@pytest.fixture(autouse=True)
def _copies(tmp_path, monkeypatch, move_computer):
    for pattern in ("learned-1*", "typed-1*"):
        for path in (Path(__file__).parents[1] / "fixtures").glob(pattern):
            shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)
    move_computer()


def test_the_setup_opens_whole_and_says_each_thing_once():
    case = workup.open_case("learned-1.toml")
    setup, training = case.setup, case.setup.training
    assert (setup.description, setup.population, setup.caveats) == ("Approved in May.", "", (OWN,))
    assert about.description(setup) == f"{LEARNED} Approved in May."
    assert about.population(setup).endswith("with a prevalence that was set separately.")
    assert about.caveats(setup) == (about.TYPES, ACCURACY, OWN)
    assert (training.structure, training.bins, training.prevalence_size) == ("auto", 3, 200)
    assert (citation(setup).status, setup.validation.cases) == ("validated", 30)
    assert workup.assess(case).sdp.value == pytest.approx(0.945855615679715)


def test_the_case_of_an_updated_model_opens_whole():
    case = workup.open_case("learned-1.workup")
    assert about.description(case.setup) == f"{LEARNED} Updated with 30 cases of later.csv. Approved in May."
    assert about.caveats(case.setup) == (about.TYPES, OWN)
    assert case.findings_by_name["moisture"].measured == 47
    assert workup.assess(case).posterior["state"]["present"] == pytest.approx(0.19893958983767576)


def test_a_refit_keeps_the_authors_caveat_and_nothing_stale():
    setup = workup.build("learned-1-later.csv", like="learned-1.toml", structure="naive").setup
    assert about.description(setup).startswith("Naive Bayes, learned from 30 past cases.")
    assert (setup.description, setup.caveats) == ("Approved in May.", (OWN,))


def test_what_an_author_added_to_a_generated_caveat_stays():
    setup = workup.open_case("learned-1.toml").setup
    own = (ACCURACY.replace("89", "70"), f"The maker says: {about.TYPES} We doubt it.")
    stored = replace(setup, caveats=(f"{ACCURACY} It did in Kent.", *own))
    assert with_authors_text(stored).caveats == ("It did in Kent.", *own)


def test_a_file_with_no_record_keeps_its_texts_until_an_edit_makes_its_accuracy_untrue():
    stored = replace(workup.open_case("learned-1.toml").setup, training=None, description=LEARNED)
    setup = with_authors_text(replace(stored, caveats=(about.TYPES, ACCURACY, OWN)))
    assert (about.description(setup), about.caveats(setup)) == (LEARNED, (about.TYPES, ACCURACY, OWN))
    assert workup.edit(setup).set("state=present", 0.3).setup.caveats == (about.TYPES, OWN)


@pytest.mark.parametrize(
    "save",
    [
        lambda: workup.validate("learned-1.toml", "learned-1-later.csv", keep=True),
        lambda: workup.edit("learned-1.toml", rename={"wilting": "drooping"}, output="learned-1.toml"),
    ],
)
def test_a_saved_model_loses_its_filter_and_still_knows_its_rows(save):
    assert "row_filter" in Path("learned-1.network.json").read_text("utf-8")
    save()
    setup = workup.open_case("learned-1.toml").setup
    assert "row_filter" not in Path(setup.network_source).read_text("utf-8")
    assert "learned from 120" not in Path("learned-1.toml").read_text("utf-8")
    part = pd.read_csv("learned-1.csv")[10:30].rename(columns={"wilting": setup.tests[-1].name})
    assert "learned from 20 of these" in " ".join(workup.batch("learned-1.toml", part).remarks)


def test_a_saved_case_loses_its_filters_and_keeps_their_digests(move_computer):
    assert b"row_filter" in gzip.decompress(Path("learned-1.workup").read_bytes())
    workup.save_case(workup.open_case("learned-1.workup"), "again.workup")
    assert b"row_filter" not in gzip.decompress(Path("again.workup").read_bytes())
    move_computer()
    for table, rows in (("learned-1.csv", 120), ("learned-1-later.csv", 30)):
        assert f"learned from {rows} of these" in " ".join(workup.batch("again.workup", table).remarks)


def test_typed_figures_leave_the_comments_and_the_texts_follow_edits():
    workup.save_case(workup.open_case("typed-1.workup"), "again.workup")
    setup = workup.open_case("again.workup").setup
    swab = setup.network["Swab"]
    assert (swab.comment, swab.entered) == ("", {"Sensitivity": "91% (87–94)", "Specificity": "80%"})
    assert prevalence_text(required_shape(setup)) == "46/200"
    assert about.population(setup) == "Cases in which the prevalence is 23%."
    assert about.population(with_prevalence(setup, 0.4, 10)) == "Cases in which the prevalence is 40%."
    assert about.description(remove_variable(setup, "Swab")) == about.FROM_ACCURACIES
    own = replace(swab, entered={}, comment="Entered as: a guess")
    assert with_entered_apart(own) is own
