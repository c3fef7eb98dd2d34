"""Make a rare class count for more in training: by weights, or by copies of its examples."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lecture_lib.inputs import Column, Floats, Table, as_table, read_labels, seeded, take_rows
from lecture_lib.prepare.chain import Chain


def class_weights(y: Column) -> Floats:
    """A weight for each example, n / (K nₖ), which gives every class the same total weight.

    Pass it as `fit(X, y, sample_weight=...)`. Many of scikit-learn's models take that, but of ours
    only `DecisionTree` does. For the others, `OverSampled` has nearly the same effect.

    Args:
        y: The training labels.

    Example:
        >>> ll.prepare.class_weights(list("AAAAB")).tolist()
        [0.625, 0.625, 0.625, 0.625, 2.5]
    """
    codes, classes = read_labels(y)
    return len(codes) / (len(classes) * np.bincount(codes)[codes])


@dataclass(eq=False, init=False, repr=False)
class OverSampled(Chain):
    """A pipeline that first repeats examples, until every class is as large as the largest.

    The copies are made inside `fit`, so none can reach a test set. Within a class, the numbers of
    copies differ by one at most. The model's probabilities then overrate the rare classes. Put a
    search or a calibration around this pipeline, not in it: its folds would share copies.

    Args:
        parts, model, steps: As for a `Chain`: any preparation steps, and then the model.
        random_state: The seed that picks the examples which get one copy more.

    Attributes:
        rows_: The positions of the examples that the model was fitted on, with their repeats.

    Example:
        >>> X, y = ll.datasets.load("abalone")
        >>> model = ll.prepare.OverSampled(ll.prepare.OneHot(), ll.LogisticRegression(l2=1))
        >>> ll.validation.cross_validate(model, X, y, 5, "recall").recall.mean().round(1).item()
        0.8
    """

    random_state: int | None

    def __init__(
        self, *parts: Any, model: Any = None, steps: Any = (), random_state: int | None = 0
    ) -> None:
        super().__init__(*parts, model=model, steps=steps)
        self.random_state = random_state

    def fit(self, X: Table, y: Column) -> Self:
        X, rng = as_table(X), seeded(self.random_state)
        codes, classes = read_labels(y, X)
        by_class = [np.flatnonzero(codes == k) for k in range(len(classes))]
        largest = max(map(len, by_class))
        repeated = [np.resize(rng.permutation(rows), largest) for rows in by_class]
        self.rows_ = np.sort(np.concatenate(repeated))
        return super().fit(take_rows(X, self.rows_), classes[codes[self.rows_]])
