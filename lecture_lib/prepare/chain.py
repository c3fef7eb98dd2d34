"""Preparation and a model as one classifier, so that a test set cannot leak into either."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lecture_lib.inputs import Column, Floats, InputError, Labels, Table, as_table, read_labels
from lecture_lib.models.base import Classifier, NotFittedError, fresh_copy
from lecture_lib.prepare.words import BagOfWords, as_messages


@dataclass(eq=False, init=False, repr=False)
class Chain(Classifier):
    """A pipeline: preparation steps and a model, as one classifier.

    It fits copies of its parts, on the training set alone, so a test set cannot leak into a step.
    It has `predict_proba` and `decision_function` only if the model has them, and takes no sample
    weights. For a search, hyperparameters are named like `model__k` and `polynomial__degree`.

    Args:
        parts: The steps in order, and then the model. A step is anything with `fit` and
            `transform`.
        model: The model, if it is not the last of `parts`.
        steps: The steps as a list, in place of `parts`.

    Attributes:
        steps_, model_: The fitted copies.

    Example:
        >>> X, y = ll.datasets.load("wine")
        >>> chain = ll.prepare.Chain(ll.prepare.ZScore(), ll.KNearestNeighbors())
        >>> round(chain.fit(X, y).score(X, y), 2)
        0.98
    """

    steps: Sequence[Any]
    model: Any
    needs_numbers = False  # its parts say what they need

    def __init__(self, *parts: Any, model: Any = None, steps: Sequence[Any] = ()) -> None:
        if model is None and parts:
            parts, model = parts[:-1], parts[-1]
        self.steps = (*parts, *steps) if parts else steps
        self.model = model

    def fit(self, X: Table, y: Column) -> Self:
        steps, model = self._copies()
        prepared = table = as_messages(X) if self._reads_text else as_table(X)
        classes = read_labels(y, table)[1]
        for step in steps:
            prepared = _fit_transform(step, prepared, y)
        model.fit(prepared, y)
        self.steps_, self.model_ = steps, model
        self.n_features_in_ = 1 if self._reads_text else table.shape[1]
        self.classes_ = getattr(model, "classes_", classes)
        return self

    def prepared(self, X: Table) -> Table:
        """X as the model sees it, after every fitted step."""
        if not hasattr(self, "model_"):
            raise NotFittedError("Chain is not fitted yet. Call fit first.")
        for step in self.steps_:
            X = step.transform(X)
        return X

    def predict(self, X: Table) -> Labels:
        return self._ask("predict", X)

    @property
    def predict_proba(self) -> Callable[[Table], Floats]:
        return self._offer("predict_proba")

    @property
    def decision_function(self) -> Callable[[Table], Floats]:
        return self._offer("decision_function")

    @property
    def _reads_text(self) -> bool:
        """Whether X is a list of messages, which could be mistaken for one row of a table."""
        return isinstance(next(iter(self.steps), None), BagOfWords)

    def _examples(self, X: Table) -> Table:
        return as_messages(X) if self._reads_text else super()._examples(X)

    def _ask(self, method: str, X: Table) -> Any:
        prepared = self.prepared(X)
        return np.asarray(getattr(self.model_, method)(prepared))

    def _offer(self, method: str) -> Callable[[Table], Floats]:
        """The model's method behind the steps. If the model lacks it, so does the pipeline."""
        getattr(getattr(self, "model_", self.model), method)

        def offered(X: Table) -> Floats:
            return self._ask(method, X)

        offered.__name__ = method  # scikit-learn's scorers go by the name
        return offered

    def _copies(self) -> tuple[list[Any], Any]:
        if self.model is None or not hasattr(self.model, "predict"):
            raise InputError("A Chain ends with a model, as in Chain(ZScore(), Perceptron()).")
        for step in self.steps:
            if isinstance(step, type):
                raise InputError(f"Give a step, not its class: write {step.__name__}().")
            if not (hasattr(step, "fit") and hasattr(step, "transform")):
                raise InputError(
                    f"A step needs fit and transform, and {step!r} lacks one of them. "
                    "List the steps one by one, and put the model last."
                )
        return [copy.deepcopy(step) for step in self.steps], fresh_copy(self.model)

    def _named_steps(self) -> dict[str, Any]:
        """Each step under its class's name in lower case; a second of a kind is `name_2`."""
        steps = self.steps if isinstance(self.steps, list | tuple) else []
        kinds = [type(step).__name__.lower() for step in steps]
        return {
            f"{kind}_{kinds[: i + 1].count(kind)}" if kind in kinds[:i] else kind: step
            for i, (kind, step) in enumerate(zip(kinds, steps))
        }

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        settings = super().get_params(deep)
        for name, step in self._named_steps().items():
            if deep and hasattr(step, "get_params"):
                settings |= {f"{name}__{k}": v for k, v in step.get_params().items()}
        return settings

    def set_params(self, **settings: Any) -> Self:
        self.steps = settings.pop("steps", self.steps)
        steps = self._named_steps()
        for path in list(settings):
            name, _, inner = path.partition("__")
            if inner and name in steps:
                steps[name].set_params(**{inner: settings.pop(path)})
        return super().set_params(**settings)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, [*self.steps, self.model]))})"


def _fit_transform(step: Any, X: Table, y: Column) -> Table:
    if hasattr(step, "fit_transform"):
        return step.fit_transform(X, y)
    step.fit(X, y)
    return step.transform(X)
