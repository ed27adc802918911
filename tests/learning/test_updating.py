import json

import numpy as np
import pandas as pd
import pytest

import workup
from workup.cli.main import parse, run
from workup.evaluation.cohort import Cohort
from workup.evaluation.seen_rows import recognise
from workup.formats.limits import TableAllowance
from workup.formats.readers.noisy_max import noisy_max
from workup.inference.engine import Inference
from workup.model.network import Network, Variable, decision_node
from workup.tables.frames import frame_table
from workup.wording.citation import citation

YN = ("yes", "no")


def model(n=10, *more, test=((0.9, 0.1), (0.2, 0.8))):
    network = Network(
        [
            Variable("D", YN, (), np.array([0.3, 0.7]), sample_sizes=n),
            Variable("T", YN, ("D",), np.array(test), sample_sizes=n),
            *more,
        ]
    )
    return workup.new_case(network, decision={"rule": "most-probable", "target": "D"}, tests={"T": {}})


def third():
    table = np.random.default_rng(1).dirichlet([3, 3, 3], (2, 2))
    return Variable("U", ("a", "b", "c"), ("T", "D"), table, sample_sizes=np.array([[5, 6], [7, 8]]))


def drawn(case, count, seed=0):
    network = case.setup.network
    names = [variable.name for variable in network.visible]
    states = Inference(network).sample(names, count, np.random.default_rng(seed))
    return pd.DataFrame({n: np.array(network[n].states)[row] for n, row in zip(names, states, strict=True)})


def test_complete_cases_give_pgmpys_bayesian_estimate():
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator

    case = model(10, third())
    old, frame = case.setup.network, drawn(case, 200)
    new = workup.update(case, frame).setup.network
    prior = {v.name: (v.cpt * v.sample_sizes[..., None]).reshape(-1, len(v.states)).T for v in old}
    prior["U"] = prior["U"][:, [0, 2, 1, 3]]  # pgmpy sorts the parents
    states = {v.name: list(v.states) for v in old}
    estimator = DiscreteBayesianEstimator(state_names=states, prior_type="dirichlet", pseudo_counts=prior)
    theirs = workup.from_pgmpy(workup.to_pgmpy(old).fit(frame, estimator=estimator))
    np.testing.assert_allclose(new["T"].cpt, theirs["T"].cpt)
    np.testing.assert_allclose(new["U"].cpt, theirs["U"].cpt.transpose(1, 0, 2))
    counts = pd.crosstab(frame["T"], frame["D"]).loc[list(YN), list(YN)].to_numpy()
    np.testing.assert_array_equal(new["U"].sample_sizes, old["U"].sample_sizes + counts)


def test_with_missing_values_each_row_weighs_its_old_values_and_expected_counts():
    case = model(10, third())
    frame = drawn(case, 120)
    frame = frame.mask(np.random.default_rng(2).random(frame.shape) < 0.3).dropna(how="all")
    old, new = case.setup.network, workup.update(case, frame).setup.network
    counts = np.zeros((2, 2))
    for row in frame.itertuples():
        fits = [[pd.isna(x) or x == s for s in v.states] for v, x in zip(new, row[1:], strict=True)]
        joint = np.einsum("d,dt,tdu,d,t,u->dt", *(v.cpt for v in new), *np.array(fits[:2]), np.array(fits[2]))
        counts += joint / joint.sum()
    totals = counts.sum(axis=1)
    np.testing.assert_allclose(new["T"].cpt, (10 * old["T"].cpt + counts) / (10 + totals[:, None]), atol=1e-5)
    shown = frame.dropna(subset=["D", "T"])["D"].value_counts()[list(YN)].to_numpy()
    gain = new["T"].sample_sizes - 10
    assert (shown <= gain).all()
    assert (gain < totals).all()


def test_one_test_alone_says_little_of_the_prevalence_and_nothing_of_an_unrelated_table():
    case = model(50, third())
    tally = pd.DataFrame({"T": YN, "n": [4100, 5900]})
    result = workup.update(case, tally, count="n")
    # By Monte Carlo from the priors: the prevalences that give 41% positive tests.
    rng = np.random.default_rng(0)
    p, sens, false = (rng.beta(50 * x, 50 * (1 - x), 400_000) for x in (0.3, 0.9, 0.2))
    kept = p[np.abs(p * sens + (1 - p) * false - 0.41) < 0.008]
    assert result.setup.network["D"].sample_sizes == pytest.approx(0.21 / kept.var() - 1, rel=0.15)
    assert (result.cases, list(result.sizes)) == (10_000, ["D", "T"])


def test_a_hidden_variable_that_the_results_do_not_depend_on_gains_nothing():
    result = workup.update(model(test=((0.5, 0.5), (0.5, 0.5))), pd.DataFrame({"T": YN * 50}))
    assert result.setup.network["D"].sample_sizes == 10


def test_zeros_stay_and_impossible_rows_are_named():
    frame = pd.DataFrame({"D": ["yes", "yes", "no", "no"], "T": ["yes", "no", "yes", "maybe"]})
    result = workup.update(model(test=((1, 0), (0.2, 0.8))), frame)
    assert list(result.left_out) == [3]
    assert "impossible" in result.to_dict()["warnings"][0]
    assert any("missing in row 5" in remark for remark in result.remarks)
    np.testing.assert_allclose(result.setup.network["T"].cpt, [[1, 0], [3 / 11, 8 / 11]], atol=0)


def test_a_table_without_sample_sizes_needs_a_weight():
    frame = pd.DataFrame({"D": ["yes"] * 10})
    with pytest.raises(workup.WorkupError, match=r"no sample size.*: D\. .*--weight"):
        workup.update(model(None), frame)
    for weight in (0, float("nan")):
        with pytest.raises(workup.WorkupError, match="number of cases"):
            workup.update(model(None), frame, weight=weight)
    new = workup.update(model(None), frame, weight=30).setup.network
    assert (new["D"].cpt[0], new["D"].sample_sizes, new["T"].sample_sizes) == (
        pytest.approx(19 / 40),
        40,
        None,
    )
    assert list(workup.update(model(), frame.assign(T="no"), leave="d").sizes) == ["T"]


def test_decisions_and_noisy_max_helpers_keep_their_form():
    causes = [Variable(f"c{i}", YN, (), np.array([0.1, 0.9])) for i in range(13)]
    child = Variable("N", YN, tuple(c.name for c in causes), np.array([0.1, 0.9]))
    rows = [np.array([[0.5, 0.5], [0, 1]])] * 13
    chain = noisy_max(child, rows, strongest_first=True, taken=set(), allowance=TableAllowance())
    outcome = Variable("O", YN, ("Treat",), np.array([[0.5, 0.5], [0.5, 0.5]]))
    case = model(10, *causes, *chain, decision_node("Treat", YN), outcome)
    frame = pd.DataFrame({"N": YN, "Treat": ["yes", None], "O": ["yes", "yes"]})
    result = workup.update(case, frame, weight=4)
    assert set(result.sizes) == {"O", *(cause.name for cause in causes)}
    assert "decision Treat" in result.left_out[3]
    np.testing.assert_allclose(result.setup.network["O"].cpt[:, 0], [0.6, 0.5])


def patients(seed):
    rng = np.random.default_rng(seed)
    kind = rng.choice(["flu", "cold", "well"], 60)
    values = {f"lab{i}": (rng.normal(size=60) + (kind != "well")).round(4) for i in range(5)}
    return pd.DataFrame(values | {"diagnosis": kind})


def test_the_command_saves_a_model_that_knows_what_it_learned_from(tmp_path, capsys):
    first, second, table = tmp_path / "a.toml", tmp_path / "b.toml", tmp_path / "new.csv"
    built = workup.build(patients(0), first, target="diagnosis", present="flu,cold", structure="naive")
    patients(1).to_csv(table, index=False)
    assert (
        run(parse(["update", str(first), str(table), "--output", str(second), "--weight", "9", "--json"]))
        == 0
    )
    said = json.loads(capsys.readouterr().out)
    assert (said["cases"], said["seen"], said["warnings"]) == (60, [], [])
    setup, old = workup.open_case(second).setup, built.setup.network["diagnosis"]
    size = 9 if old.sample_sizes is None else old.sample_sizes
    ill = (patients(1).diagnosis != "well").sum()
    assert setup.network["diagnosis"].cpt[1] == pytest.approx((size * old.cpt[1] + ill) / (size + 60))
    assert setup.network["diagnosis"].sample_sizes == size + 60
    assert (setup.training.updates, citation(setup).status) == (("60 cases of new.csv",), "outdated")
    assert [len(recognise(Cohort(setup, frame_table(patients(seed)))).seen) for seed in range(3)] == [
        60,
        60,
        0,
    ]
    assert workup.update(second, table).setup.network["diagnosis"].sample_sizes == size + 60
    refitted = workup.build(patients(2), like=second).setup
    assert ("Updated" in refitted.description, refitted.training.updates) == (False, ())


def test_an_updated_model_of_unknown_origin_vouches_for_no_rows():
    updated = workup.update(model(), drawn(model(), 30)).setup
    assert not recognise(Cohort(updated, frame_table(drawn(model(), 31, seed=1)))).checked
    assert len(recognise(Cohort(updated, frame_table(drawn(model(), 30)))).seen) == 30


def test_rows_from_before_an_update_are_recognised_after_a_rename():
    tables = [drawn(model(), 30 + seed, seed) for seed in range(3)]
    case = model()
    for table in tables:
        case = workup.update(case, table).case
    renamed = workup.edit(case).rename("T", "Swab").setup
    found = [recognise(Cohort(renamed, frame_table(table.rename(columns={"T": "Swab"})))) for table in tables]
    assert [(len(one.seen), one.missing) for one in found] == [(30, ()), (31, ()), (32, ())]
