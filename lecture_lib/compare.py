"""Judge classifiers on one table: accuracy, speed, robustness, scalability and size."""

import pickle
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from lecture_lib.inputs import (
    Column,
    InputError,
    Ints,
    Labels,
    Table,
    as_table,
    check_number,
    read_features,
    read_labels,
    seeded,
    take_rows,
)
from lecture_lib.models.bagging import Bagging
from lecture_lib.models.base import Classifier, fresh_copy
from lecture_lib.models.boosting import AdaBoost
from lecture_lib.models.forest import RandomForest
from lecture_lib.models.least_squares import LeastSquares
from lecture_lib.models.logistic import LogisticRegression
from lecture_lib.models.naive_bayes import NaiveBayes
from lecture_lib.models.neighbors import KNearestNeighbors
from lecture_lib.models.perceptron import Perceptron
from lecture_lib.models.rules.associative import AssociativeClassifier
from lecture_lib.models.trees.decision_tree import DecisionTree
from lecture_lib.models.voting import Voting
from lecture_lib.prepare import Chain, Impute, OneHot, ZScore
from lecture_lib.prepare.faults import is_id
from lecture_lib.progress_bar import progress
from lecture_lib.validation import k_fold

BASELINE = "majority baseline"
MEASURES = ["accuracy", "spread", "fit_ms", "predict_ms", "noise_loss", "growth", "size_kb"]


@dataclass(eq=False)
class Majority(Classifier):
    """Always the commonest training class: the score to beat."""

    needs_numbers = False

    def fit(self, X: Table, y: Column) -> Self:
        self.commonest_ = np.bincount(self._read_training(X, y)[1]).argmax()
        return self

    def predict(self, X: Table) -> Labels:
        n = len(self._read(X))
        return self.classes_[np.full(n, self.commonest_)]


def course_models() -> dict[str, Any]:
    """One of each model that the course fits, by name."""
    logistic = LogisticRegression(l2=1)  # a penalty, since a stranger's table may be separable
    return {
        "least squares": LeastSquares(),
        "perceptron": Perceptron(max_epochs=20),
        "logistic regression": logistic,
        "naive Bayes": NaiveBayes(),
        "decision tree": DecisionTree(),
        "k-NN": KNearestNeighbors(),
        "bagging": Bagging(DecisionTree(), n_models=25),
        "random forest": RandomForest(n_models=50),
        "AdaBoost": AdaBoost(),
        "voting": Voting([with_preparation(logistic), NaiveBayes(), DecisionTree()]),
        "association rules": AssociativeClassifier(max_length=2),
    }


def with_preparation(model: Any) -> Any:
    """A model that needs numbers, behind the steps that give it numbers on one scale."""
    needs_numbers = getattr(model, "needs_numbers", True)
    return Chain(Impute(), ZScore(), OneHot(), model) if needs_numbers else model


def models(
    X: Table,
    y: Column,
    models: Mapping[str, Any] | None = None,
    steps: Sequence[Any] = (),
    k: int = 5,
    noise: float = 0.2,
    random_state: int = 0,
) -> pd.DataFrame:
    """Cross-validate `{name: model}`, by default the course's, on the same k stratified folds.

    `steps`, such as `[prepare.Select(15)]`, are fitted inside each fold, before each model's own
    preparation. The result has a row a model, the most accurate first:

    accuracy, spread    the mean and standard deviation over the folds
    fit_ms, predict_ms  the median time for one fold
    noise_loss          the accuracy lost when the share `noise` of training labels is made wrong
    growth              the time to fit and predict, over that time with half the training rows
    size_kb             the fitted model, pickled
    note                a model's warning, or why it refused the table (its numbers are then NaN)
    """
    X = as_table(X)
    read_features(X)  # a table that no model can read is refused once, here
    _require_labels_apart(X, y)
    codes, classes = read_labels(y, len(X))
    check_number("noise, a share of the labels,", noise, 0, 1)
    if len(classes) < 2:
        raise InputError("y has one class, so there is nothing to tell apart.")
    if not isinstance(steps, list | tuple):
        raise InputError("steps must be a list, as in steps=[prepare.Select(15)].")
    entrants = _entrants(course_models() if models is None else models)
    _warn_of_ids(X)

    rng, folds = seeded(random_state), k_fold(codes, k, random_state=random_state)
    runs: dict[str, list[list[Run]]] = defaultdict(list)
    notes, refused, at = dict.fromkeys(entrants, ""), set(), -1
    for fold, name in progress(list(product(range(len(folds)), entrants)), "comparing"):
        if fold != at:
            at, trials = fold, _trials(X, classes, codes, folds[fold], steps, noise, rng)
        if name in refused:
            continue
        with warnings.catch_warnings(record=True, action="always") as warned:
            try:
                runs[name].append([_run(entrants[name], trial) for trial in trials])
            except InputError as error:
                notes[name] = str(error)
                refused.add(name)
        notes[name] = notes[name] or (str(warned[0].message) if warned else "")

    rows = {name: _summarise(runs[name]) for name in entrants if name not in refused}
    table = pd.DataFrame(rows, MEASURES).T.reindex(list(entrants)).assign(note=notes.values())
    best_first = np.argsort(-table["accuracy"].round(12).to_numpy(), kind="stable")
    return table.iloc[best_first].rename_axis("model")


class Trial(NamedTuple):
    X_train: Table
    y_train: Labels
    X_test: Table
    y_test: Labels


class Run(NamedTuple):
    accuracy: float
    fit_ms: float
    predict_ms: float
    size_kb: float


def mislabel(codes: Ints, n_classes: int, share: float, rng: np.random.Generator) -> Ints:
    """A copy in which `share` of the labels are changed, each to some other class."""
    rows = rng.choice(len(codes), round(share * len(codes)), replace=False)
    noisy = codes.copy()
    noisy[rows] = (codes[rows] + rng.integers(1, n_classes, len(rows))) % n_classes
    return noisy


def _trials(
    X: Table,
    classes: Labels,
    codes: Ints,
    fold: tuple[Ints, Ints],
    steps: Sequence[Any],
    noise: float,
    rng: np.random.Generator,
) -> list[Trial]:
    """One fold three times: as it is, with wrong training labels, and with half the rows."""
    train, test = fold
    train = rng.permutation(train)  # a file sorted by class would handicap the perceptron
    half = np.sort(np.argsort(codes[train], kind="stable")[::2])  # every class keeps its share
    noisy = mislabel(codes[train], len(classes), noise, rng)
    trials = []
    for rows, labels in [(train, codes[train]), (train, noisy), (train[half], codes[train[half]])]:
        X_train, y_train = take_rows(X, rows), classes[labels]
        ready = Chain(*steps, Majority()).fit(X_train, y_train).prepared
        trials.append(
            Trial(ready(X_train), y_train, ready(take_rows(X, test)), classes[codes[test]])
        )
    return trials


def _run(model: Any, trial: Trial) -> Run:
    model, size = fresh_copy(model), np.nan
    start = perf_counter()
    model.fit(trial.X_train, trial.y_train)
    fitted = perf_counter()
    predicted = np.ravel(model.predict(trial.X_test))
    done = perf_counter()
    if len(predicted) != len(trial.y_test):
        raise InputError(f"predict gave {len(predicted)} labels for {len(trial.y_test)} rows.")
    with suppress(pickle.PicklingError, AttributeError, TypeError):  # say, it holds a lambda
        size = len(pickle.dumps(model)) / 1000
    accuracy = float(np.mean(predicted == trial.y_test))
    return Run(accuracy, 1000 * (fitted - start), 1000 * (done - fitted), size)


def _summarise(folds: list[list[Run]]) -> list[float]:
    clean, noisy, half = (pd.DataFrame(runs) for runs in zip(*folds))
    return [
        clean.accuracy.mean(),
        clean.accuracy.std(),
        clean.fit_ms.median(),
        clean.predict_ms.median(),
        (clean.accuracy - noisy.accuracy).mean(),
        ((clean.fit_ms + clean.predict_ms) / (half.fit_ms + half.predict_ms)).median(),
        clean.size_kb.median(),
    ]


def _entrants(models: Any) -> dict[str, Any]:
    if not isinstance(models, Mapping) or BASELINE in models:
        raise InputError(
            "Give each model a name, as in models={'tree': DecisionTree()}. "
            f"The {BASELINE!r} is added for you."
        )
    entrants = {name: with_preparation(fresh_copy(model)) for name, model in models.items()}
    return {BASELINE: Majority()} | entrants  # first, so a model that only ties it ranks below


def _require_labels_apart(X: Table, y: Column) -> None:
    """Labels left among the features would give every model a perfect score."""
    name = y if isinstance(y, str) else getattr(y, "name", None)
    is_column = isinstance(X, pd.DataFrame) and name in X.columns
    if is_column and (isinstance(y, str) or X[name].equals(y)):
        raise InputError(
            f"The labels, {name!r}, are still a column of X. Take them out, as in "
            f"X, y = table.drop(columns={name!r}), table[{name!r}]."
        )


def _warn_of_ids(X: Table) -> None:
    if isinstance(X, pd.DataFrame) and (ids := [name for name in X if is_id(X[name])]):
        warnings.warn(
            f"An id column can make every score false. Try X.drop(columns={ids}).", stacklevel=3
        )
