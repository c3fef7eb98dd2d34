"""Turn the tables and labels that people bring into arrays, or say what is wrong with them."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lecture_lib.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[Any]
Table: TypeAlias = Any  # a DataFrame (pandas, Polars, Arrow), a 2-D array or a list of rows
Column: TypeAlias = Any  # a Series, a 1-D array or a list

UNSEEN = -1  # the code of a category that the training rows did not have
POSITION = "position"  # names the index that is given to rows which came with none
NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal"}


class UnclearFile(InputError):
    """A file can be read in more than one way, and an option of `read_table` would settle it.

    `options` maps each such option to the values worth trying, as in `{"header": [True, False]}`.
    A value for `missing` or `text` is to be added to those already given.
    """

    def __init__(self, message: str, **options: list[Any]) -> None:
        super().__init__(message)
        self.options = options


@dataclass(frozen=True)
class Columns:
    """What the training table looked like, so that later rows are read the same way."""

    names: list[Any]  # a DataFrame's own, otherwise x1, x2, …
    categories: list[Labels | None]  # a column's sorted values; None for a numeric column
    named: bool  # whether the names came from a DataFrame

    @property
    def numeric(self) -> list[int]:
        """The positions of the numeric columns."""
        return [j for j, found in enumerate(self.categories) if found is None]

    def select(self, X: Table, user: str) -> Table:
        """The training columns of X, in training order: by name if both tables have names."""
        X = as_table(X)
        if self.named and isinstance(X, pd.DataFrame) and X.columns.tolist() != self.names:
            if absent := [name for name in self.names if name not in X.columns]:
                raise InputError(f"X lacks the columns {absent}, which {user} was fitted on.")
            X = X[self.names]
        self.require_width(X.shape[1], user)
        return X

    def require_width(self, d: int, user: str) -> None:
        if d != len(self.names):
            raise InputError(
                f"X has {d} features, but {user} is expecting {len(self.names)} features "
                "as input. Give it the columns that it was fitted on."
            )

    def encode(self, X: Table, user: str) -> Floats:
        """New rows as (n, d) floats, coded as `read_features` coded the training set."""
        values, found = read_features(self.select(X, user))
        if all(c is None for c in self.categories + found.categories):
            return values
        values = values.copy()
        for name, column, known, new in zip(
            self.names, values.T, self.categories, found.categories
        ):
            present = ~np.isnan(column)
            if (known is None and new is None) or not present.any():
                continue
            was_all_gaps = known is not None and len(known) == 0
            if holds_text(known) != holds_text(new) and not was_all_gaps:
                then, now = ("text", "no text") if holds_text(known) else ("numbers", "text")
                raise InputError(
                    f"Column {name!r} held {then} when {user} was fitted, and now holds {now}."
                )
            if new is None:
                new, column[present] = np.unique(column[present], return_inverse=True)
            code = {} if known is None else {value: i for i, value in enumerate(known)}
            recoded = new if known is None else [code.get(value, UNSEEN) for value in new]
            column[present] = np.asarray(recoded, float)[column[present].astype(int)]
        return values


def holds_text(categories: Labels | None) -> bool:
    return categories is not None and any(isinstance(value, str) for value in categories[:1])


def as_table(X: Table) -> Table:
    """X as a pandas DataFrame if its columns have names, or else a 2-D array. Never empty."""
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix. Make it an ordinary array with X.toarray().")
    X = as_pandas(X)
    if not isinstance(X, pd.DataFrame | np.ndarray):
        try:
            array = np.asarray(X)
        except ValueError:
            raise InputError("The rows of X have different lengths.") from None
        X = np.asarray(X, dtype=object) if array.dtype.kind in "US" else array
    if X.ndim and len(X) == 0:
        raise InputError("X has no rows.")
    if X.ndim != 2:
        raise InputError(
            f"X must be a table of rows and columns, but it is {X.ndim}-D. Reshape your data: "
            "table[['name']] or x.reshape(-1, 1) for one column, [row] for one row."
        )
    if X.shape[1] == 0:
        raise InputError(f"X has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required.")
    return X


def as_pandas(data: Any) -> Any:
    """Another library's table or column as one of pandas. Anything else is left as it is."""
    if isinstance(data, np.ndarray) and data.dtype.names:
        return pd.DataFrame(data).rename_axis(POSITION)
    if (foreign := _foreign(data)) is None:
        return data
    if hasattr(foreign, "columns"):
        return pd.DataFrame({name: _as_series(foreign[name]) for name in foreign.columns})
    return _as_series(foreign)


def _foreign(data: Any) -> Any:
    """A table or column of Polars, Arrow or the like, as narwhals wraps it. Otherwise None."""
    if isinstance(data, pd.DataFrame | pd.Series | np.ndarray | list | tuple):
        return None
    import narwhals as nw  # slow to import

    wrapped = nw.from_native(data, allow_series=True, pass_through=True)
    if isinstance(wrapped, nw.DataFrame | nw.Series):
        return wrapped
    if hasattr(wrapped, "columns"):  # as an array it would lose its names
        raise InputError(
            f"A {type(data).__name__} cannot be read as a table. "
            "Make it a DataFrame first, with .collect() or .to_pandas()."
        )
    return None


def _as_series(column: Any) -> pd.Series:
    # narwhals's own to_pandas would need pyarrow.
    values = column.to_numpy() if column.dtype.is_numeric() else column.to_list()
    return _by_position(values, column.name or None)


def _by_position(values: Any, name: str | None = None) -> pd.Series:
    return pd.Series(values, pd.RangeIndex(len(values), name=POSITION), name=name)


def as_rows(X: Any) -> Table:
    """A table, from a table, a list of dicts, or one row as a dict, a Series or a flat list."""
    if isinstance(X, Mapping | pd.Series):
        X = [dict(X)]
    X = as_pandas(X)
    if isinstance(X, list | tuple | np.ndarray) and len(X):
        if isinstance(X[0], Mapping):
            return pd.DataFrame(list(X))
        if pd.api.types.is_scalar(X[0]):
            X = [X]
    return as_table(X)


def read_features(X: Table) -> tuple[Floats, Columns]:
    """X as (n, d) floats: numbers as they are, a category as its index, a missing value as NaN.

    Text, True/False and pandas categoricals are categories. The array may be the caller's
    own, so it must not be written to.
    """
    X = as_table(X)
    named = isinstance(X, pd.DataFrame)
    names = X.columns.tolist() if named else [f"x{j + 1}" for j in range(X.shape[1])]
    if named and not X.columns.is_unique:
        twice = X.columns[X.columns.duplicated()][0]
        raise InputError(f"Two columns are called {twice!r}. Rename or drop one.")
    categories: list[Labels | None] = [None] * len(names)
    if all(dtype.kind in "fiu" for dtype in (X.dtypes.tolist() if named else [X.dtype])):
        values = X.to_numpy(float) if named else np.asarray(X, float)
    else:
        values = np.empty(X.shape, order="F")
        for j, name in enumerate(names):
            column = X[name] if named else pd.Series(X[:, j], dtype=object)
            values[:, j], categories[j] = _read_column(column, name)
    if np.isinf(values).any():
        row, j = np.argwhere(np.isinf(values))[0]
        raise InputError(f"Column {names[j]!r} holds infinity (inf) in row {row}.")
    return values, Columns(names, categories, named)


def _read_column(column: pd.Series, name: Hashable) -> tuple[Floats, Labels | None]:
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind in NUMBER_KINDS:
        return column.to_numpy(float, na_value=np.nan), None
    if kind == "boolean":  # both are always categories, so that the codes are 0 and 1
        return column.to_numpy(float, na_value=np.nan), np.array([False, True], dtype=object)
    if kind in ("string", "categorical"):
        codes, categories = pd.factorize(column, sort=True)
        return np.where(codes < 0, np.nan, codes), np.asarray(categories, dtype=object)
    if column.isna().all():
        return np.full(len(column), np.nan), np.array([], dtype=object)
    if kind == "complex":
        raise InputError(f"Complex data not supported: column {name!r} holds complex numbers.")
    odd = next((v for v in column.dropna() if not isinstance(v, Real)), column.iloc[0])
    raise InputError(
        f"Column {name!r} holds {odd!r}. A column must be all numbers or all text: "
        "correct that value, or convert the column."
    )


def require_numbers(values: Floats, columns: Columns, user: str) -> None:
    """Refuse text and missing values, naming the column and the step that cures it."""
    for name, categories in zip(columns.names, columns.categories):
        if categories is not None and not all(isinstance(v, bool | np.bool_) for v in categories):
            what = "text" if holds_text(categories) else "categories"
            raise InputError(
                f"Column {name!r} holds {what}, and {user} needs numbers. "
                "Encode it with prepare.OneHot()."
            )
    if np.isnan(values).any():
        name = columns.names[np.isnan(values).any(axis=0).argmax()]
        raise InputError(
            f"Column {name!r} has missing values (NaN), and {user} needs a number in every cell. "
            "Fill them with prepare.Impute()."
        )


def as_column(y: Column, name: str = "y") -> Any:
    """y as a 1-D array or Series, with every label keeping its type."""
    if y is None:
        raise InputError(f"This requires {name} to be passed, but the target {name} is None.")
    y = as_pandas(y)
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if isinstance(y, list | tuple) and not (y and isinstance(y[0], list | np.ndarray)):
        y = _by_position(y)
    if not isinstance(y, pd.Series):
        y = np.asarray(y)
        y = y[:, 0] if y.ndim == 2 and y.shape[1] == 1 else y
    if y.ndim != 1:
        raise InputError(f"{name} must be one column of labels, but its shape is {y.shape}.")
    return y


def require_same_rows(X: Table, y: Column, X_name: str = "X", y_name: str = "y") -> None:
    """Refuse a column that cannot be paired with X's rows by position.

    It must be as long as X. And if both have the same index in different orders, one of them may
    have been sorted without the other: that is refused, unless either pairing gives the same.
    """
    n_rows, n_y = _length(X), _length(y)
    if n_y != n_rows:
        raise InputError(f"{X_name} has {n_rows} rows but {y_name} has {n_y}. They must match.")
    if not (_has_index(X) and _has_index(y)) or X.index.equals(y.index):
        return
    labels, _ = X.index.to_flat_index().append(y.index.to_flat_index()).factorize()
    of_X, of_y = labels[:n_rows], labels[n_rows:]
    if not np.array_equal(np.sort(of_X), np.sort(of_y)):
        return  # unrelated indexes, as after reset_index: only the positions mean anything
    by_position, by_index = (y.iloc[np.argsort(of, kind="stable")] for of in (of_X, of_y))
    if not by_position.reset_index(drop=True).equals(by_index.reset_index(drop=True)):
        reorder = (
            f"give {y_name}.loc[{X_name}.index]"
            if y.index.is_unique
            else "give them an index without repeats before sorting"
        )
        raise InputError(
            f"{X_name} and {y_name} have the same index in different orders. Was one sorted or "
            f"shuffled without the other? To pair their rows by index, {reorder}. "
            f"To pair them by position, give {y_name}.to_numpy()."
        )


def _length(data: Any) -> int:
    if isinstance(data, list | tuple):
        return len(data)
    return next(iter(data.shape if hasattr(data, "shape") else np.asarray(data).shape), 1)


def _has_index(data: Any) -> bool:
    if not isinstance(data, pd.DataFrame | pd.Series):
        return False
    return not (isinstance(data.index, pd.RangeIndex) and data.index.name == POSITION)


def read_labels(y: Column, X: Table = None, name: str = "y") -> tuple[Ints, Labels]:
    """(codes, classes): the sorted classes, and each row's index among them.

    `X` is the table that y labels, as the user gave it, so that their rows can be compared.
    """
    y = as_column(y, name)
    if X is not None:
        require_same_rows(X, y, y_name=name)
    if len(y) == 0:
        raise InputError(f"{name} has no rows.")
    codes, found = pd.factorize(y, sort=True)
    classes = np.asarray(found)
    if codes.min() < 0:
        raise InputError(f"{name} has no label (NaN) in row {codes.argmin()}. Drop such rows.")
    if classes.dtype.kind == "f":
        if np.isinf(classes).any():
            raise InputError(f"{name} holds infinity, which is not a class.")
        if len(classes) > 10 and (classes % 1).any():
            raise InputError(
                f"{name} looks continuous: it has {len(classes)} values, with fractions. "
                "Predicting a quantity is regression; a classifier needs class labels."
            )
    return codes, classes


def read_weights(sample_weight: Column, X: Table, n: int) -> Floats:
    """A weight for each of the n rows of X: all 1, unless they are given."""
    if sample_weight is None:
        return np.ones(n)
    weights = np.asarray(sample_weight)
    if weights.shape != (n,) or weights.dtype.kind not in "biuf":
        raise InputError(f"sample_weight must be one number for each of the {n} rows.")
    require_same_rows(X, sample_weight, "X", "sample_weight")
    if not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
        raise InputError("sample_weight must be finite, never negative, and not all zero.")
    return weights.astype(float)


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, *, whole: bool = False
) -> None:
    """Refuse a value outside low ≤ value ≤ high."""
    is_number = isinstance(value, Integral if whole else Real) and math.isfinite(value)
    if not (is_number and low <= value <= high):
        span = f"of at least {low:g}" if high == np.inf else f"from {low:g} to {high:g}"
        raise InputError(f"{name} must be a {'whole ' * whole}number {span}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Any) -> None:
    if value not in list(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def seeded(random_state: Any) -> np.random.Generator:
    """Random numbers of a model's own, so that nothing else is disturbed."""
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise InputError(
            f"random_state must be a whole number of at least 0, or None, not {random_state!r}."
        ) from None


def take_rows(data: Table, rows: Ints) -> Table:
    """Rows of a table or a column by position, whatever its index."""
    if isinstance(data, list | tuple):
        return [data[i] for i in rows]
    if (foreign := _foreign(data)) is not None:
        return foreign[np.asarray(rows)].to_native()
    return data.iloc[rows] if hasattr(data, "iloc") else np.asarray(data)[rows]
