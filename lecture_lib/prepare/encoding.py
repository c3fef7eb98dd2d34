"""Make new numeric columns: from categories, and from products of numbers."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np

from lecture_lib.inputs import Column, Floats, InputError, Table, check_number, require_numbers
from lecture_lib.prepare.step import Step, table_like

MAX_TERMS = 5_000
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(eq=False)
class OneHot(Step):
    """One-hot encoding: a 0/1 column for each category, named like `island=Dream`.

    Numbers pass through. A missing value, or a category that the training set did not have, is 0 in
    all of its columns.

    Args:
        max_categories: A column with more categories is refused, since it may be an id.

    Example:
        >>> ll.prepare.OneHot().fit_transform(pd.DataFrame({"sky": ["sun", "rain", None]}))
           sky=rain  sky=sun
        0       0.0      1.0
        1       1.0      0.0
        2       0.0      0.0
    """

    max_categories: int = 1_000

    def _learn(self, values: Floats, y: Column) -> None:
        check_number("max_categories", self.max_categories, 1, whole=True)
        self.names_: list[Any] = []
        for name, categories in zip(self.columns_.names, self.columns_.categories):
            if categories is not None and len(categories) > self.max_categories:
                raise InputError(
                    f"Column {name!r} has {len(categories):,} categories. If it is an id or free "
                    f"text, drop it; if not, raise max_categories from {self.max_categories:,}."
                )
            self.names_ += [name] if categories is None else [f"{name}={c}" for c in categories]

    def _apply(self, X: Table, values: Floats) -> Table:
        blocks = [
            x[:, None] if categories is None else x[:, None] == np.arange(len(categories))
            for x, categories in zip(values.T, self.columns_.categories)
        ]
        return table_like(X, np.hstack(blocks, dtype=float), self.names_)


@dataclass(eq=False)
class Polynomial(Step):
    """The basis φ(x): every product of up to `degree` features, as in x1, x2, x1², x1·x2, x2².

    There is no constant column, since each model adds its own intercept. It needs a number in every
    cell, and makes at most 5,000 columns.

    Args:
        degree: The most features in one product.

    Example:
        >>> ll.prepare.Polynomial(2).fit_transform(pd.DataFrame({"a": [2], "b": [3]}))
             a    b   a²  a·b   b²
        0  2.0  3.0  4.0  6.0  9.0
    """

    degree: int = 2

    def _learn(self, values: Floats, y: Column) -> None:
        check_number("degree", self.degree, 1, 100, whole=True)
        require_numbers(values, self.columns_, "Polynomial")
        d = values.shape[1]
        if (count := comb(d + self.degree, d) - 1) > max(MAX_TERMS, d):
            raise InputError(
                f"Degree {self.degree} on {d} features makes {count:,} columns, and the limit is "
                f"{MAX_TERMS:,}. Lower the degree, or keep fewer features with prepare.Select()."
            )
        self.terms_ = [
            term
            for size in range(1, self.degree + 1)
            for term in combinations_with_replacement(range(d), size)
        ]
        self.names_ = [self._name(term) for term in self.terms_]

    def _name(self, term: tuple[int, ...]) -> Any:
        names = self.columns_.names
        if len(term) == 1:
            return names[term[0]]
        return "·".join(
            f"{names[j]}{str(power).translate(SUPERSCRIPTS) if power > 1 else ''}"
            for j, power in Counter(term).items()
        )

    def _apply(self, X: Table, values: Floats) -> Table:
        require_numbers(values, self.columns_, "Polynomial")
        phi = np.empty((len(values), len(self.terms_)), order="F")
        phi[:, : values.shape[1]] = values
        column = dict(zip(self.terms_, phi.T))
        for term in self.terms_[values.shape[1] :]:  # a shorter term times one more feature
            np.multiply(column[term[:-1]], column[term[-1:]], out=column[term])
        return table_like(X, phi, self.names_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        return tags
