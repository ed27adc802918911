"""The classifiers of the blend, each with its held-out forecasts for the training rows."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import log_softmax
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from workup.evaluation.folds import stratified_folds
from workup.inference.cancelling import checked, checkpoint
from workup.learning.mixture.layout import FindingLayout, Reals
from workup.model.arrays import Floats, Indices
from workup.tables.patients import worth_of_a_row

NAIVE_BAYES = "naive Bayes"
_INVERSE_PENALTIES = (0.01, 0.04, 0.15, 0.6, 2.5, 10.0)
_MANY_CASES = 1500
"""From this many cases on, three folds are used instead of five, and every second penalty is skipped."""
_WORK_BETWEEN_CHECKS = 5 * 10**8
"""Multiplications in a regression."""
_ROWS_FOR_A_TREE = 5000
_FEWEST_FOR_A_TREE = 30
"""Patients. With many rows each, they may bring more than `_ROWS_FOR_A_TREE`."""


@dataclass(frozen=True, eq=False)
class Classifier:
    name: str
    held_out: Floats
    """(cases, diagnoses) log probabilities: out of fold, or for a forest out of bag."""
    predict: Callable[[Indices], Floats]
    """Log probabilities for other rows, up to a constant in each."""


class Trial:
    """Fits the classifiers to `rows` (cases, findings). `truth` (cases,) holds indices below `diagnoses`.

    `patients` (cases,) numbers each case's patient, whose cases are held out together.
    """

    def __init__(
        self,
        layout: FindingLayout,
        rows: Indices,
        truth: Indices,
        patients: Indices,
        diagnoses: int,
        seed: int,
    ) -> None:
        self.layout, self.rows, self.truth, self.diagnoses, self.seed = layout, rows, truth, diagnoses, seed
        fold_of = stratified_folds(truth, 5 if len(truth) < _MANY_CASES else 3, seed, patients)
        self._patients = np.unique(patients, return_inverse=True)[1]
        self.share = worth_of_a_row(patients)
        self._folds = [fold_of == fold for fold in np.unique(fold_of)]

    def classifiers(self) -> list[Classifier]:
        linear = self.layout.linear()
        with config_context(assume_finite=True, skip_parameter_validation=True):  # checks outlast small fits
            return [
                self._naive_bayes(),
                self._regression("logistic regression", linear),
                self._regression("an additive model", self.layout.additive()),
                self._forest("a random forest", linear, 80, "sqrt"),
                self._forest("bagged trees", linear, 40, 0.6),
            ]

    def log_loss(self, log_probabilities: Floats) -> float:
        return float(-log_probabilities[np.arange(len(self.truth)), self.truth].mean())

    def _naive_bayes(self) -> Classifier:
        def fitted(cases: Any) -> Callable[[Indices], Floats]:
            tables = naive_tables(self.layout, self.rows[cases], self.truth[cases], self.diagnoses)
            log_prior = np.log(prior_of(self.truth[cases], self.diagnoses))
            return lambda rows: log_softmax(self.layout.one_hot(rows) @ np.log(tables) + log_prior, axis=1)

        held_out = np.zeros((len(self.truth), self.diagnoses))
        for fold in self._folds:
            checkpoint()
            held_out[fold] = fitted(~fold)(self.rows[fold])
        return Classifier(NAIVE_BAYES, held_out, fitted(slice(None)))

    def _regression(self, name: str, bases: Sequence[Floats]) -> Classifier:
        """Ridge logistic regression. The penalty is lowered for as long as the held-out log loss falls."""
        design, floor = self.layout.design(bases, self.rows), 1e-7
        models = [LogisticRegression(warm_start=True, tol=1e-3) for _ in self._folds]
        tried: list[tuple[float, float, Floats]] = []
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # validation judges it
            for strength in _INVERSE_PENALTIES[:: 1 if len(self.truth) < _MANY_CASES else 2]:
                held_out = np.zeros((len(self.truth), self.diagnoses))
                for fold, model in zip(self._folds, models, strict=True):
                    self._fit(model, design[~fold], self.truth[~fold], strength, 60)
                    held_out[fold] = self._logs(model, model.predict_proba(design[fold]), floor)
                if tried and self.log_loss(held_out) > tried[-1][0]:
                    break
                tried.append((self.log_loss(held_out), strength, held_out))
            _, strength, held_out = tried[-1]
            model = LogisticRegression(warm_start=True, tol=3e-4)
            self._fit(model, design, self.truth, strength, 100)

        def predict(rows: Indices) -> Floats:
            return self._logs(model, model.predict_proba(self.layout.design(bases, rows)), floor)

        return Classifier(name, held_out, predict)

    def _fit(self, model: Any, design: Reals, truth: Indices, strength: float, iterations: int) -> None:
        """A large regression is fitted a few iterations at a time, so that it can be cancelled."""
        # The inverse penalty is given as every case's weight, since scikit-learn 1.10 replaces the option.
        weights = np.full(len(truth), strength * self.share)
        model.max_iter = min(iterations, max(5, _WORK_BETWEEN_CHECKS // (design.size * self.diagnoses)))
        for _ in checked(range(0, iterations, model.max_iter)):
            if model.fit(design, truth, sample_weight=weights).n_iter_.max() < model.max_iter:
                return

    def _forest(self, name: str, bases: Sequence[Floats], trees: int, tried: str | float) -> Classifier:
        """A random forest on bootstrap samples of patients. scikit-learn's own can only sample rows."""
        design, cases, patients = (
            self.layout.design(bases, self.rows),
            len(self.truth),
            self._patients.max() + 1,
        )
        draws = min(patients, max(_FEWEST_FOR_A_TREE, patients * _ROWS_FOR_A_TREE // cases))
        forest, votes = [], np.zeros((cases, len(np.unique(self.truth))))
        for seed in np.random.RandomState(self.seed % 2**32).randint(2**31 - 1, size=trees):
            checkpoint()
            drawn = np.random.RandomState(seed).randint(0, patients, draws)
            weights = np.bincount(drawn, minlength=patients)[self._patients].astype(float)
            tree = DecisionTreeClassifier(
                criterion="entropy", min_samples_leaf=2, max_features=tried, random_state=seed
            )
            forest.append(tree.fit(design, self.truth, weights, check_input=False))
            votes += tree.predict_proba(design, check_input=False) * (weights == 0)[:, None]
        floor = max(1 / patients, 0.002) * 2 / self.diagnoses  # no vote is not the same as no chance

        def predict(rows: Indices) -> Floats:
            others = self.layout.design(bases, rows)
            shares = sum(one.predict_proba(others, check_input=False) for one in checked(forest)) / trees
            return self._logs(tree, np.asarray(shares), floor)

        out_of_bag = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)
        return Classifier(name, self._logs(tree, out_of_bag, floor), predict)

    def _logs(self, model: Any, probabilities: Reals, floor: float) -> Floats:
        """(cases, diagnoses) log probabilities. A diagnosis that the model never saw gets 0.2 / n."""
        every = np.full((len(probabilities), self.diagnoses), 0.2 / len(self.truth))
        every[:, model.classes_] = probabilities + floor
        return np.asarray(np.log(every))


def prior_of(truth: Indices, diagnoses: int) -> Floats:
    return np.asarray((np.bincount(truth, minlength=diagnoses) + 1) / (len(truth) + diagnoses))


def naive_tables(layout: FindingLayout, rows: Indices, truth: Indices, diagnoses: int) -> Floats:
    """(states, diagnoses), smoothed towards the overall frequencies."""
    counts = layout.one_hot(rows).T @ np.eye(diagnoses)[truth]
    return layout.normalised(counts + (2 * layout.frequencies + 0.1)[:, None])
