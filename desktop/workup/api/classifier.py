"""`WorkupClassifier`, a scikit-learn estimator. It is imported on first use, with scikit-learn and pandas."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from workup.api.arguments import Codes, listed
from workup.api.build import build
from workup.api.case import Case, notes
from workup.editing.states import rename_state, set_state_labels
from workup.evaluation.frame_results import frame_results
from workup.learning.past_cases import FEWEST_CASES
from workup.model.arrays import Floats
from workup.model.labels import first_few
from workup.model.setup import Setup
from workup.tables.columns import diagnosis_labels
from workup.tables.counts import NO_COUNT
from workup.tables.frames import cell_text
from workup.tables.headings import numbered
from workup.tables.layout import trimmed
from workup.tables.patients import NO_GROUP
from workup.tables.polarity import condition_among

_STAND_IN = re.compile(r"⟨(\d+)⟩( present)?")


class WorkupClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns a Bayesian network from past cases, as `build` does, and predicts its posterior.

    Columns may hold numbers, text, categories or booleans. A missing value (NaN, None or pd.NA) is a test
    that was not done, and is summed out. So is a result that training did not see.

    Parameters
    ----------
    structure : {"auto", "naive", "tan"}
        "auto" chooses between naive Bayes and a mixture of hidden patient types, by held-out log loss.
        "tan" is tree-augmented naive Bayes.
    bins : int, optional
        The number of ranges for each measurement, from 2 to 20. By default 4, and up to 10 under "auto".
    add : list of str, optional
        Columns to use although they look like identifiers. Other such columns are left out, with a warning.
    code : dict or list of str, optional
        What cells mean, as for `build`: `{"Fever": {1: "yes", 2: "no"}, "CRP": {-99: None}}`.
    random_state : int, RandomState or None, default 0
        The seed of "auto".

    Attributes
    ----------
    case_ : Case
        The fitted model, as a case with no findings. Each column that it uses is a test that costs 1.
        `workup.edit(classifier.case_).save("model.toml")` saves it.
    classes_ : ndarray
        The labels, sorted. The diagnosis in `case_` has one state for each, in this order.
    remarks_ : tuple of str
        What was left out or assumed.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray
        Their names, if `X` had any. Without names, the tests are called x0, x1 and so on.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"fever": [True, True, False] * 4, "cough": ["dry", None, "wet"] * 4})
    >>> classifier = workup.WorkupClassifier(structure="naive").fit(X, ["flu", "flu", "well"] * 4)
    >>> classifier.predict(X[:3]).tolist()
    ['flu', 'flu', 'well']
    >>> workup.assess(classifier.case_, observe={"cough": "wet"}).tests[0].name
    'fever'
    """

    def __init__(
        self,
        *,
        structure: str = "auto",
        bins: int | None = None,
        add: Sequence[str] | None = None,
        code: Codes | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.structure = structure
        self.bins = bins
        self.add = add
        self.code = code
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learns the model. Unlike `build`, it does not cross-validate it.

        Parameters
        ----------
        X : data frame or array, shaped (cases, features)
            The findings of at least 10 cases. The index is not used.
        y : array, shaped (cases,)
            The label of each. The name of a series becomes that of the diagnosis.

        Returns
        -------
        WorkupClassifier
            Itself.

        Examples
        --------
        >>> X, y = [[36.6], [37.1], [38.4], [39.2]] * 3, [0, 0, 1, 1] * 3
        >>> workup.WorkupClassifier(structure="naive").fit(X, y).case_.remaining
        ('x0',)
        """
        frame, name = self._frame(X, reset=True), getattr(y, "name", None)
        classes, truth = _classes(y)
        check_consistent_length(frame, truth)
        target = _names([*frame.columns, name if isinstance(name, str) else "target"])[-1]
        # A heading can mark numbers as identifiers, but an array has none.
        unnamed = [] if hasattr(self, "feature_names_in_") else frame.select_dtypes("number").columns
        states = _names(classes)
        built = build(
            frame.assign(**{target: np.array(_stand_ins(states, target))[truth]}),
            kind="cases",
            target=target,
            count=NO_COUNT,
            group=NO_GROUP,
            folds=0,
            code=self.code,
            add=[*unnamed, *listed(() if self.add is None else self.add)],
            structure=self.structure,
            bins=self.bins,
            seed=_seed(self.random_state),
        )
        if len(built.table.rows) != len(frame):
            raise ValueError(f"X needs one row for each case. {' '.join(built.table.remarks)}")
        self.classes_ = classes
        setup = _with_states(built.setup, target, states)
        # A later refit to a table must still keep each patient's rows in one fold.
        self.case_ = Case(replace(setup, training=setup.training and replace(setup.training, group="")))
        self.remarks_ = tuple(_STAND_IN.sub(lambda found: states[int(found[1])], r) for r in built.remarks)
        unused = [name for name in frame if name in built.table.headings and name not in self.case_.remaining]
        varying = [name for name in unused if frame[name].dropna().map(str).nunique() > 1]
        # A column of units is folded into its values. Were those dropped, it would join another column.
        has_units = any(name not in built.table.headings for name in frame)
        self._unread = varying if has_units else unused
        if varying:
            warnings.warn(f"These columns are not used: {first_few(varying)}. See remarks_.", stacklevel=2)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The posterior of each class, as `batch` and `assess` give it for the row.

        Parameters
        ----------
        X : data frame or array, shaped (cases, features)
            With the columns that `fit` had. Results that the model lacks are named in the log `workup`.

        Returns
        -------
        ndarray, shaped (cases, classes)
            In the order of `classes_`.

        Examples
        --------
        >>> X, y = [["dry"], ["wet"]] * 8, ["flu", "well"] * 8
        >>> workup.WorkupClassifier(structure="naive").fit(X, y).predict_proba([["dry"], [None]])
        array([[0.9, 0.1],
               [0.5, 0.5]])
        """
        check_is_fitted(self, "case_")
        case = self.case_
        frame = self._frame(X, reset=False).drop(columns=self._unread)
        results, remarks = frame_results(case.setup, frame)
        if remarks:
            notes.warning(first_few(remarks, separator=" "))
        tests = [test.name for test in case.setup.tests]
        return case.inference.over_partial_results([case.setup.losses.targets], tests).solve(results)[0].T

    def predict(self, X: Any) -> Any:
        """The most probable class.

        Parameters
        ----------
        X : data frame or array, shaped (cases, features)
            As for `predict_proba`.

        Returns
        -------
        ndarray, shaped (cases,)
            Entries of `classes_`. A tie goes to the first.

        Examples
        --------
        >>> X, y = [["dry"], ["wet"]] * 8, [True, False] * 8
        >>> workup.WorkupClassifier(structure="naive").fit(X, y).predict([["wet"]])
        array([False])
        """
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _frame(self, X: Any, reset: bool) -> Any:
        """`X` under the names of the tests. A frame's columns keep their types, which an array would lose."""
        least = FEWEST_CASES if reset else 1
        if isinstance(X, pd.DataFrame):
            values, shape_of = X.reset_index(drop=True), np.empty(X.shape, dtype=bool)
        else:
            # In a list that holds text, numpy would turn the numbers into text too.
            values = shape_of = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        checked = check_array(
            shape_of, dtype=None, ensure_all_finite=False, ensure_min_samples=least, estimator=self
        )
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        frame = values if isinstance(X, pd.DataFrame) else pd.DataFrame(checked)
        return frame.set_axis(_names(names), axis="columns").infer_objects()


def _classes(y: Any) -> tuple[Any, Any]:
    """The sorted labels, and each case's index among them."""
    if y is None:
        raise ValueError("WorkupClassifier requires y to be passed, but the target y is None.")
    labels = column_or_1d(np.asarray(y), warn=True)  # by itself it turns pandas' Int64 into floats
    if pd.isna(np.asarray(y, dtype=object)).any():  # in an array of texts, NaN would be "nan"
        raise ValueError("Input y contains NaN or another missing value. Leave out the cases with no label.")
    if pd.api.types.infer_dtype(labels) in ("floating", "mixed-integer-float"):
        check_classification_targets(check_array(labels, ensure_2d=False, input_name="y"))  # no measurements
    try:
        classes, truth = np.unique(labels, return_inverse=True)
    except TypeError as error:
        raise ValueError(f"The labels in y cannot be sorted: {error}. Give them one type.") from None
    if len(classes) < 2:
        raise ValueError("Learning needs at least two classes, and y has one class.")
    return classes, truth


def _names(values: Any) -> list[str]:
    """As a table would spell them, and all different."""
    return numbered(["".join(trimmed([cell_text(value)])) or "unnamed" for value in values])


def _stand_ins(states: Sequence[str], target: str) -> list[str]:
    """What `build` gets in place of the labels. It would take "NA" for missing, and "Y" and "yes" for one.

    Of two classes, the condition is the one that reads as ill, or else the second, as in scikit-learn.
    """
    names = [f"⟨{index:03}⟩" for index in range(len(states))]
    if len(states) == 2:
        names[0 if condition_among(states, target) == 0 else 1] += " present"
    return names


def _with_states(setup: Setup, target: str, states: Sequence[str]) -> Setup:
    """The setup with the labels in place of their stand-ins."""
    for stand_in, state in zip(setup.network[target].states, states, strict=True):
        setup = rename_state(setup, target, stand_in, state)
    labels = diagnosis_labels(setup.network[target].label, states)
    return set_state_labels(setup, target, dict(zip(states, labels, strict=True)))


def _seed(random_state: Any) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))
