"""Studies of one test are pooled, and never multiplied as tests."""

import numpy as np
import pytest
from scipy.special import expit, logit

from accuracy_tables import built, figures, variables_of
from workup.learning.accuracies.pooling import pooled_share
from workup.model.sample_sizes import interval_of
from workup.tables.table import InvalidTable

COUNTS = ("40,10,90,10", "18,12,57,3", "66,4,70,30")


def studies(heading, *names, after=""):
    rows = (f"{name},{counts}" for name, counts in zip(names, COUNTS, strict=True))
    return "\n".join((f"{heading},TP,FN,TN,FP", *rows, after))


PLAIN = studies("Study", "Ash", "Elm", "Oak")


def test_the_mean_and_its_range_agree_with_statsmodels():
    meta = pytest.importorskip("statsmodels.stats.meta_analysis")
    shares, sizes = np.array([40 / 50, 21 / 30, 62 / 70]), np.array([50, 30, 70])
    fit = meta.combine_effects(logit(shares), 1 / (sizes * shares * (1 - shares)), method_re="dl")
    sensitivity, size = pooled_share(shares, sizes)
    assert fit.tau2 > 0
    assert sensitivity == pytest.approx(expit(fit.mean_effect_re))
    low, high = expit(fit.mean_effect_re + np.array([-4.303, 4.303]) * np.sqrt(fit.tau2 + fit.var_eff_w_re))
    assert np.ptp(interval_of(sensitivity, size)) == pytest.approx(high - low, rel=1e-3)


def test_studies_that_agree_add_up_and_those_that_disagree_do_not():
    sizes = np.full(20, 1000)
    assert pooled_share(np.full(20, 0.8), sizes) == pytest.approx(
        (0.8, 20_000 * (1.96 / 2.093) ** 2), rel=0.01
    )
    low, high = interval_of(*pooled_share(np.tile([0.6, 0.9], 10), sizes))
    assert low < 0.6 < 0.9 < high


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (studies("author,year", "Ash,2011", "Ash,2014", "Oak,2011"), "Test"),
        (studies("Study ID", "1", "2", "3"), "Test"),
        (studies("First author (year),Country", "Ash (2011),UK", "Elm (2014),US", "Oak (2019),UK"), "Test"),
        (studies("Test", "Ash 2011", "van Elm et al. (2014)", "O'Oak 2019a"), "Test"),
        (studies("", "Ash et al.", "Elm et al.", "WHO 2019"), "Test"),
        (studies("Name,Year", "Ash,2011", "Elm,2014", "Oak,2019"), "Test"),
        (studies("Reference", "[1]", "[2]", "[3]"), "Test"),
        (studies("Test,Study", "CT,Ash", "ct,Elm", "CT,Oak"), "CT"),
        (studies("Test,Study", "CT,Ash", ",Elm", ",Oak"), "CT"),
        (studies("Source,Modality", "Ash,CT", "Elm,CT", "Oak,CT"), "CT"),
        (studies("Test,Year", "CT,2011", "CT,2014", "CT,2019"), "CT"),
        (studies("Test", "CT (Ash 2011)", "CT (Elm 2014)", "CT - Oak et al."), "CT"),
        (studies("Study,Test", "1,CRP >10", "2,CRP > 10", "3,CRP >10"), "CRP >10"),
        (studies("Study,Cut-off", "Ash,10", "Elm,10", "Oak,10"), "Test"),
        (PLAIN.replace("\n", "\nCT,,,,\n", 1), "CT"),
        *((f"{PLAIN}{word},124,26,217,43", "Test") for word in ("**Pooled**", "Total (95% CI)", "Overall")),
        (PLAIN + "Pooled sensitivity,124,26,,", "Test"),
        (studies("Test", "Ash 2011 (adults)", "Elm 2014 [7]", "OAK 2019"), "Test"),
        (PLAIN + "Yew 2020,,,,", "Test"),
    ],
)
def test_ways_to_list_studies_of_one_test(text, name):
    (test,) = variables_of(text)
    assert (test.name, figures(test)) == (name, figures(*variables_of(PLAIN)))
    assert any("pooled from 3 studies" in remark for remark in built(text).remarks)


def test_each_test_is_pooled_apart():
    text = studies("Test,Study", "CT,Ash", "CT,Elm", "CT,Oak", after="MRI,Ash,43,7,48,2")
    ct, mri = variables_of(text)
    assert (figures(ct), figures(mri)) == (figures(*variables_of(PLAIN)), pytest.approx((0.86, 0.96, 50, 50)))


def test_studies_at_the_same_cut_offs_are_pooled_into_ranges():
    rows = (f"{study},≥1,45,5,30,20\n,≥2,30,20,45,5\n" for study in ("Ash", "Elm"))
    (test,) = variables_of("Study,Threshold,TP,FN,TN,FP\n" + "".join(rows))
    assert test.cpt == pytest.approx(np.array([[0.6, 0.3, 0.1], [0.1, 0.3, 0.6]]))


def test_a_summary_row_gives_the_figures_and_the_studies_widen_them():
    rows = "Ash,40/50,90/100\nElm,18/30,57/60\nOak,66/70,70/100\n"
    (test,) = variables_of(f"Study,Sens,Spec\n{rows}Pooled estimate,82% (78-86),85% (81-88)")
    assert figures(test) == pytest.approx((0.82, 0.85, *figures(*variables_of(PLAIN))[2:]))
    (test,) = variables_of("Study,Sens,Spec\nAsh,80%,90%\nElm,60%,95%\nSummary,72%,92%")
    assert figures(test)[:2] == pytest.approx((0.72, 0.92))


def test_studies_that_all_found_every_case_give_no_certainty():
    (test,) = variables_of("Study,TP,FN,TN,FP\nAsh,20,0,45,5\nElm,30,0,40,10")
    sensitivity, _, size, _ = figures(test)
    assert 0.97 < sensitivity < 0.99
    assert size <= 52


@pytest.mark.parametrize(
    "text",
    [
        "Study,Test,Sens,Spec\nAsh 2011,CT,80,90\nAsh 2011,MRI,85,95",
        "Tool used here,Sens,Spec,Source\nCT,80,90,Ash 2011\nMRI,85,95,Elm 2014",
        "Test,Year,Sens,Spec\nCT,2011,80,90\nMRI,2014,85,95\nOverall,,82,92",
    ],
)
def test_different_tests_stay_apart(text):
    assert [test.name for test in variables_of(text)] == ["CT", "MRI"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Author,Sens,Spec\nAsh,80%,90%\nElm,18/30,57/60", "“Author” .* cannot be pooled.* sizes: Ash"),
        (studies("Study", "Ash", "Elm", "Ash"), "Rows 2 and 4 .* may count the same cases"),
        (studies("Study,Cut-off", "Ash,10", "Elm,20", "Oak,10"), r"different cut-offs \(10, 20\)"),
        (studies("Study,Kit", "Ash,A", "Elm,B", "Oak,A"), "“Kit” may or may not name different tests"),
        (studies("Test", "Ash", "Elm", "Pooled"), "head their column Study"),
        (studies("Test", "CT", "MRI", "CT"), "name each in a column headed Study"),
        ("Study,TP,FN,TN,FP\nCT,,,,\nAsh,9,1,8,2\nMRI,,,,\nElm,9,1,8,2", "“CT” and “MRI” may head"),
    ],
)
def test_what_cannot_be_pooled_is_refused_by_name(text, cause):
    with pytest.raises(InvalidTable, match=cause):
        built(text)
