"""A score given by the risk at each total, and per cents that must not become counts."""

import math

import numpy as np
import pytest

import workup
from workup.editing.naive_bayes import blank_model, required_shape, with_prevalence
from workup.editing.typed_results import TypedResults, read_results, results_text
from workup.editing.typed_scores import score_text
from workup.editing.typed_tests import with_pasted_tests, with_typed_prevalence, with_typed_results
from workup.learning.accuracies.columns import has_accuracies
from workup.learning.accuracies.scores import TypedScore, fitted, read_score
from workup.model import about
from workup.model.errors import WorkupError
from workup.model.published_risks import risks_at_results
from workup.tables.files import pasted_table

CENTOR = (0.07, 0.12, 0.21, 0.38, 0.57)
SIGNED = "7% 12% 21% 38% 57%"
TYPED = TypedScore(tuple("01234"), tuple(SIGNED.split()), ("",) * 5)


def lines(headings, *columns, totals="0 1 2 3 4", gap=","):
    rows = zip(*(column.split("|" if "|" in column else None) for column in (totals, *columns)), strict=True)
    return "\n".join((headings, *map(gap.join, rows)))


@pytest.fixture
def build(tmp_path):
    def run(text, **options):
        (path := tmp_path / "score.csv").write_text(text, encoding="utf-8")
        return workup.build(path, condition="Strep", **options)

    return run


def risks(setup, name="Centor"):
    shape = required_shape(setup)
    return tuple(risks_at_results(shape.condition.cpt, setup.network[name].cpt, shape.present))


def sizes(setup):
    given = (one.sample_sizes for one in setup.network if one.sample_sizes is not None)
    return [float(n) for row in given for n in np.ravel(row) if n < math.inf]


@pytest.mark.parametrize("prevalence", [None, "23%", "10%", "50%"])
@pytest.mark.parametrize(
    "text",
    [
        lines("Centor,Risk", SIGNED),
        lines("Centor,Risk", "7 12 21 38 57"),
        lines("Centor,Probability of strep", "0.07 0.12 0.21 0.38 0.57"),
        lines("Centor,Prevalence", SIGNED),
        lines("Centor,Strep (%)", "7 12 21 38 57"),
        lines("Centor,Risk per 1000", "70 120 210 380 570"),
        lines("Centor;Risk", "7,0%|12,0 %|21,0%|38,0%|57,0%", gap=";"),
        lines("Centor,Risk,Patients", SIGNED, "10% 32% 33% 18% 7%"),
        lines("Centor,Risk,Patients", SIGNED, "10 32 33 18 8"),
        lines("Centor,Share of patients,Risk", "0.1 0.32 0.33 0.18 0.07", SIGNED),
        lines("Centor,Patients (%),Risk (%)", "10 32 33 18 7", "7 12 21 38 57"),
        lines("Test,Risk", SIGNED, totals="Centor 0|Centor 1|Centor 2|Centor 3|Centor 4"),
        lines("Test,Total,Risk", "0 1 2 3 4", SIGNED, totals="Centor " * 5),
    ],
)
def test_the_published_risks_come_back_with_no_sample_size(build, text, prevalence):
    setup = build(text, prevalence=prevalence).setup
    assert risks(setup) == pytest.approx(CENTOR, abs=1e-12)
    assert not sizes(setup)
    if prevalence:
        assert setup.network["Strep"].cpt[1] == pytest.approx(float(prevalence[:-1]) / 100)


def test_a_saved_score_gives_its_risks_and_says_what_is_assumed(build, tmp_path):
    build(lines("Centor,Risk", SIGNED), output=tmp_path / "m.toml")
    case = workup.open_case(tmp_path / "m.toml")
    for total, risk in enumerate(CENTOR):
        assert case.observe("Centor", total).inference.marginals(["Strep"])["Strep"][1] == pytest.approx(risk)
    assert case.setup.test("Centor").ask_first
    assert "is assumed, as is the prevalence" in about.caveats(case.setup)[0]
    assert score_text(case.setup.network["Centor"]) == TYPED


@pytest.mark.parametrize(
    "text",
    [
        lines("Centor,Risk", "7/100 36/300 63/300 76/200 57/100"),
        lines("Centor,Risk,N", SIGNED, "100 300 300 200 100"),
        lines("N,Risk,Centor", SIGNED, "0 1 2 3 4", totals="100 300 300 200 1e2"),
        lines("Centor,Patients,Events", "100 300 300 200 100", "7 36 63 76 57"),
        lines("Centor,With strep,Without strep", "7 36 63 76 57", "93 264 237 124 43"),
        lines(
            "Centor,n (%),Strep n (%)",
            "100 (10)|300 (30)|300 (30)|200 (20)|100 (10)",
            "7 (7)|36 (12)|63 (21)|76 (38)|57 (57)",
        ),
    ],
)
def test_counts_are_the_sample_sizes(build, text):
    setup = build(text).setup
    assert risks(setup) == pytest.approx(CENTOR)
    assert sizes(setup) == pytest.approx([1000, 761, 239])
    assert not setup.test("Centor").ask_first


@pytest.mark.parametrize("headings", ["Wells,Risk", "Wells,Risk (%),95% CI"])
def test_intervals_give_each_risk_its_uncertainty(build, headings):
    cells = ["6% (4-8)|23% (18-28)|49% (43-56)"] if "CI" not in headings else ["6 23 49", "4-8 18-28 43-56"]
    setup = build(lines(headings, *cells, totals="Low Intermediate High")).setup
    wells = setup.network["Wells"]
    well, ill = wells.cpt * wells.sample_sizes[:, None]
    drawn = np.random.default_rng(0).beta(ill, well, (20_000, 3))
    assert np.ptp(np.quantile(drawn, [0.025, 0.975], axis=0), axis=0) == pytest.approx(
        [0.04, 0.1, 0.13], rel=0.04
    )
    assert sizes(setup)[0] == pytest.approx(wells.sample_sizes.sum())


@pytest.mark.parametrize(
    "totals", ["0-1|2 or 3|>=4", "≤1|2–3|4+", "Low (0–1)|Medium (2–3)|High (4 or more)", "<2|2-3 points|>3"]
)
def test_a_total_is_placed_in_its_range(build, totals):
    case = build(lines("Centor,Risk", "0.5 12 40", totals=totals)).case
    found = [case.observe_all({"Centor": n}).inference.marginals(["Strep"])["Strep"][1] for n in range(6)]
    assert found == pytest.approx([0.005, 0.005, 0.12, 0.12, 0.4, 0.4])


def test_a_long_score_is_not_taken_for_past_cases(build):
    text = lines("HEART,Risk", "1 2 3 4 7 11 17 30 50 62 70", totals=" ".join(map(str, range(11))))
    assert risks(build(text).setup, "HEART")[:3] == pytest.approx([0.01, 0.02, 0.03])


@pytest.mark.parametrize(
    "text",
    [
        "Score,Risk,Outcome\n" + "\n".join(f"{n},0.{n + 10},{n % 2}" for n in range(20)),
        "Age,Diagnosis\n" + "\n".join(f"{n + 30},{n % 2}" for n in range(20)),
        "Disease,Prevalence,Fever\n1,10%,90%\n2,90%,20%",
        "Name,Probability,Fever\nFlu,10%,90%\nCold,90%,20%",
    ],
)
def test_other_tables_are_no_scores(text):
    assert not has_accuracies(pasted_table(text))


def test_scores_stand_beside_other_tests(build):
    text = "Test,Sensitivity,Specificity,Risk,Cost\nSwab,90%,95%,,8\nCentor 0-2,,,10%,0\nCentor 3-4,,,40%,\n"
    setup = build(f"{text}Wells low,,,5%,\nWells high,,,60%,", prevalence="20%").setup
    assert {test.name: test.cost for test in setup.tests} == {"Centor": 0, "Wells": 1, "Swab": 8}
    assert (*risks(setup), *risks(setup, "Wells")) == pytest.approx((0.1, 0.4, 0.05, 0.6))


def test_risks_move_only_from_a_stated_overall_risk(build):
    text = lines("Centor,Risk", f"{SIGNED} 23%", totals="0 1 2 3 4 Overall")
    assert risks(build(text).setup) == pytest.approx(CENTOR)
    built = build(text, prevalence="5%")
    odds = np.array(CENTOR) / (1 - np.array(CENTOR)) * (77 / 23) * (5 / 95)
    assert risks(built.setup) == pytest.approx(odds / (1 + odds))
    assert "The published ones are 7%, 12%" in about.caveats(built.setup)[0]


def test_a_count_of_zero_changes_only_its_own_risk(build):
    assert risks(build(lines("Centor,Risk", "0/259 8/101 64/76", totals="0 1 2")).setup) == pytest.approx(
        (0.5 / 260, 8 / 101, 64 / 76)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines("Centor,Risk", "27% 32% 41% 48% 57%"), "cannot average 23%"),
        (lines("Centor,Strep", "7 12 21 38 57"), "could be risks, shares or counts"),
        (lines("Centor,N,Strep", "100 300 300 200 100", "7 12 21 38 57"), "could be risks, shares or counts"),
        (lines("Centor,Strep (%)", "10 32 33 18 7"), "could be risks, shares or counts"),
        (lines("Centor,With strep,Without strep", "7 12 21 38 57", "93 88 79 62 43"), "may be per cents"),
        (lines("Centor,Risk", SIGNED, totals="≥0 ≥1 ≥2 ≥3 ≥4"), "overlap"),
        (lines("Centor,Risk", SIGNED, totals="0 02-Jan 3 4 5"), "is no range"),
        (lines("Centor,Risk", "0.5 12% 21% 38% 57%"), "could mean 0.5% or 50%"),
        (lines("Centor,Risk", "5-10% 12% 21% 38% 57%"), "is a range"),
        (lines("Centor,Risk,Patients", SIGNED, "many 20 20 20 10"), "“many” is n"),
        (lines("Centor,Risk,Patients", SIGNED, "10% 20% 20% 20% 10%"), "add up to 80%"),
        (",Disease present (%),Disease absent (%)\nSwab positive,86,4\nSwab negative,14,96", "in per cent"),
    ],
)
def test_what_is_in_doubt_is_refused(build, text, cause):
    with pytest.raises(WorkupError, match=cause):
        build(text, prevalence="23%")


@pytest.mark.parametrize(
    "text",
    [
        "Test,TP (%),FN (%),TN (%),FP (%)\nSwab,86,14,96,4",
        "Test,TP,FN,TN,FP\nSwab,43%,7%,48%,2%",
        "Test,Sensitivity,Specificity,Diseased (%),Healthy (%)\nSwab,86%,96%,30,70",
    ],
)
def test_columns_of_per_cents_give_no_sample_size(build, text):
    setup = build(text, prevalence="10%").setup
    assert setup.network["Swab"].cpt[:, 0] == pytest.approx([0.04, 0.86])
    assert not sizes(setup)


def test_any_risks_come_back_at_any_prevalence_between_them():
    rng = np.random.default_rng(0)
    for _ in range(100):
        given = np.round(rng.beta(0.5, 1, count := rng.integers(2, 12)), 5).clip(1e-5, 0.999)
        typed = TypedScore(tuple(map(str, range(count))), tuple(f"{risk:.5f}" for risk in given))
        prevalence = given.min() + np.ptp(given) * rng.choice([1e-4, 0.3, 0.9999])
        cpt, _ = fitted(read_score("S", typed), prevalence).rows
        assert risks_at_results(np.array([prevalence, 1 - prevalence]), cpt, 0) == pytest.approx(given)


def test_the_form_keeps_the_risks_whenever_the_prevalence_is_typed():
    pasted = with_pasted_tests(blank_model("Strep"), pasted_table(lines("Centor,Risk", SIGNED))).setup
    for setup in (pasted, with_typed_results(blank_model("Strep"), None, "Centor", TYPED).setup):
        setup = with_typed_prevalence(setup, "23%")
        assert risks(setup) == pytest.approx(CENTOR)
        assert score_text(setup.network["Centor"]) == TYPED
        assert not sizes(setup)
    assert "The published ones are" in about.caveats(with_prevalence(setup, 0.1, math.inf))[0]


@pytest.mark.parametrize("sign", ["", "%"])
def test_risks_typed_as_results_are_refused_with_the_way_to_give_them(sign):
    groups = tuple(tuple(f"{n}{sign}" for n in row) for row in ((7, 12, 21, 38, 57), (93, 88, 79, 62, 43)))
    with pytest.raises(WorkupError, match="Risk at each result"):
        read_results(TypedResults(TYPED.totals, groups))


def test_whole_numbers_that_add_up_to_100_are_counts_only_with_their_size():
    typed = TypedResults(("a", "b", "c"), (("41", "57", "2"), ("3", "87", "10")))
    assert read_results(typed)[0][1].tolist() == [math.inf, math.inf]
    counted = TypedResults(typed.results, typed.groups, ("100", "100"))
    setup = with_typed_results(blank_model("D"), None, "Scan", counted).setup
    assert sizes(setup) == [100, 100]
    assert results_text(required_shape(setup), setup.network["Scan"]).sizes == ("100", "100")
