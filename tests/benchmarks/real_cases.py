"""Models learned with `auto`, on rows that they have not seen, beside scikit-learn and STreeD.

uv run --with pystreed python tests/benchmarks/real_cases.py forecast|cost|speed FOLDER... [--splits N]

A folder holds cases.csv, whose last column is the diagnosis, and for `cost` a costs.csv (see `--costs`).
"""

import argparse
import tempfile
import time
import timeit
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from setups import open_setup
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workup
from workup.learning.features import feature_of
from workup.learning.recipe import Recipe, Structure, TableKind
from workup.learning.structures import Learner, posteriors
from workup.tables.files import read_table

PRICES = 100, 1000, 10_000
DEPTHS = 2, 3, 4
CUTS = 0.02, 0.07, 0.2, 0.35, 0.5, 0.65, 0.8, 0.93


def forest():
    return RandomForestClassifier(200, min_samples_leaf=2, random_state=0)


def inputs(frame):
    return pd.get_dummies(frame.iloc[:, :-1]).astype(float)


def forecast(folder, _):
    """Five-fold log loss with all findings, over the better rival's."""
    frame, table = pd.read_csv(folder / "cases.csv"), read_table(folder / "cases.csv")
    *features, target = (feature_of(table, column) for column in range(len(table.headings)))
    truth = target.values.astype(int)
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(truth, truth))
    found = {}
    for structure in (Structure.AUTO, Structure.NAIVE):
        recipe = Recipe(TableKind.CASES, structure=structure)
        learner = Learner(target, [one for one in features if not isinstance(one, str)], recipe)
        found[structure] = np.zeros((len(truth), len(target.states)))
        for training, unseen in folds:
            learned = learner.fit(training)
            found[structure][unseen] = posteriors(learned.network, target, learned.features, unseen)
    for name, model in (("logistic", LogisticRegression(max_iter=1000)), ("forest", forest())):
        pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), model)
        found[name] = cross_val_predict(pipeline, inputs(frame), truth, cv=folds, method="predict_proba")
    loss = {name: log_loss(truth, beliefs) for name, beliefs in found.items()}
    sure, right = found["auto"].max(axis=1) >= 0.95, found["auto"].argmax(axis=1) == truth
    cells = [
        *(f"{name} {value:.3f}" for name, value in loss.items()),
        f"{right[sure].sum()} of {sure.sum()} right at 95%",
    ]
    return loss["auto"] / min(loss["logistic"], loss["forest"]), cells


def by_advice(setup, unseen, price):
    (target,) = setup.losses.targets
    states = setup.network[target].states
    loss = {said: {true: price * (said != true) for true in states} for said in states}
    rule = workup.new_case(
        setup.network, decision={"rule": "loss", "target": target, "loss": loss}, tests={}
    ).setup.rule
    case = workup.Case(replace(setup, rule=rule, stop=replace(setup.stop, rule="value")))
    stopped = workup.validate(case, unseen, criterion="plan").at_stop
    return stopped.cost.value + stopped.loss.value


def by_optimal_tree(setup, training, unseen, price, depth):
    from pystreed import STreeDCostSensitiveClassifier
    from pystreed.data import CostSpecifier

    classes, questions, lines = sorted(set(training.iloc[:, -1])), [], []
    for test in setup.tests:
        cuts = sorted(set(training[test.name].quantile(CUTS, "lower")) | {training[test.name].min()})[:8]
        places = f"{len(questions)} {len(questions) + len(cuts) - 1}"
        lines.append(
            f"{test.name} {setup.cost([test.name])} {test.cost} {(test.shares or 'x').lower()} {places}"
        )
        questions += [(test.name, cut) for cut in cuts]

    def answers(rows):
        return np.array([rows[name].fillna(training[name].median()) <= cut for name, cut in questions], int).T

    with tempfile.TemporaryDirectory() as scratch:
        mistakes = (" ".join(map(str, row)) for row in price * (1 - np.eye(len(classes), dtype=int)))
        (path := Path(scratch, "costs.txt")).write_text(
            "\n".join([*mistakes, "name cost discount group begin end", *lines, ""])
        )
        tree = STreeDCostSensitiveClassifier(max_depth=depth, time_limit=60)
        labels = training.iloc[:, -1].map(classes.index).to_numpy()
        tree.fit(answers(training), labels, CostSpecifier(str(path), len(classes)))
    totals = []
    for row, diagnosis in zip(answers(unseen), unseen.iloc[:, -1], strict=True):
        node, asked = tree.get_tree(), set()
        while not node.is_leaf_node():
            asked.add(questions[node.feature][0])
            node = node.right_child if row[node.feature] else node.left_child
        totals.append(setup.cost(asked) + price * (classes[node.label] != diagnosis))
    return np.mean(totals)


def cost(folder, splits):
    """Tests plus mistakes on a held-out third, over STreeD's at its best depth in hindsight."""
    frame, ours, theirs = pd.read_csv(folder / "cases.csv"), [], []
    for seed in range(splits):
        training, unseen = train_test_split(
            frame, test_size=1 / 3, stratify=frame.iloc[:, -1], random_state=seed
        )
        options = {
            "target": frame.columns[-1],
            "structure": "auto",
            "costs": folder / "costs.csv",
            "folds": 2,
        }
        setup = workup.build(training, **options).setup
        ours.append([by_advice(setup, unseen, price) for price in PRICES])
        theirs.append(
            [[by_optimal_tree(setup, training, unseen, p, depth) for depth in DEPTHS] for p in PRICES]
        )
    ours, theirs = np.mean(ours, axis=0), np.mean(theirs, axis=0).min(axis=1)
    cells = [f"at {price}: {a:.1f} against {b:.1f}" for price, a, b in zip(PRICES, ours, theirs, strict=True)]
    return geometric_mean(ours / theirs), cells


def speed(folder, _):
    """A whole build over a forest's fit, and an assessment over one of HEPAR II."""
    frame, start = pd.read_csv(folder / "cases.csv"), time.perf_counter()
    case = workup.build(folder / "cases.csv", target=frame.columns[-1], structure="auto").case
    building = time.perf_counter() - start

    def least(work):
        return min(timeit.repeat(work, number=1, repeat=5))

    def assessing(case):
        first = case.setup.network[case.setup.tests[0].name]
        return least(lambda: workup.assess(case.observe(first.name, first.states[0])))

    fitting = least(lambda: forest().fit(inputs(frame), frame.iloc[:, -1]))
    advice = assessing(case) / assessing(open_setup("hepar-pbc"))
    return building / fitting, [f"built in {building:.1f} s", f"advice {advice:.2f} of HEPAR II"]


def main():
    measures = {measure.__name__: measure for measure in (forecast, cost, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--splits", type=int, default=3)
    options, ratios = parser.parse_args(), []
    for folder in options.folders:
        if options.measure != "cost" or (folder / "costs.csv").exists():
            ratio, cells = measures[options.measure](folder, options.splits)
            ratios.append(ratio)
            print(f"| {folder.name} | {ratio:.2f} |", " | ".join(cells), "|", flush=True)
    print(f"Geometric mean: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
