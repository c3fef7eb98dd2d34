"""The tables that the playground offers, each with the Python that reads it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from lecture_lib import datasets
from lecture_lib.explore.points import MAX_CLASSES
from lecture_lib.inputs import Column, InputError, Table, as_column, read_features, read_labels
from lecture_lib.prepare.faults import is_id

BUNDLED = ["penguins", "iris", "wine", "breast_cancer", "spambase", "challenger"]
GENERATED = ["blobs", "moons", "rings", "spreads", "xor"]
SAMPLE = 1_000  # the rows drawn from a larger table
ID_NAME = re.compile(r"(?i:^(row.?)?(id|idx|index|row|no\.?|#)$|^unnamed:|[\W_]id$)|[a-z]I[Dd]$")
CLASS_NAME = re.compile(r"(?i)class|label|target|outcome")


@dataclass(frozen=True, eq=False)
class TableSource:
    table: pd.DataFrame
    code: str  # puts that table in the variable `table`
    note: str = ""
    target: Any = None  # the column of the class, where that is known

    @cached_property
    def numeric(self) -> list[Any]:
        table = self.table.select_dtypes("number", exclude="timedelta")
        return table.columns[table.notna().any()].tolist()

    @cached_property
    def features(self) -> list[Any]:
        """The columns that can be plotted. Those of few values come late, and ids come last."""

        def dullness(name: Any) -> tuple[bool, bool]:
            n = self._n_values[name]
            return self._names_rows(name) or n == 1, n <= 3

        return sorted(self.numeric, key=dullness)

    @cached_property
    def targets(self) -> list[Any]:
        """The columns that could be the class, the likeliest first."""

        def likelihood(name: Any) -> tuple[bool, ...]:
            column, is_text = self.table[name], name not in self.numeric
            return (
                name == self.target,
                not self._names_rows(name),
                bool(CLASS_NAME.fullmatch(str(name))),
                self._n_values[name] <= max(MAX_CLASSES, column.count() / 2),  # values repeat
                is_text or (name == self.table.columns[-1] and _holds_codes(column)),
                is_text or _holds_codes(column),
            )

        from_the_right = self.table.columns[::-1]
        return sorted(filter(self._could_be_class, from_the_right), key=likelihood, reverse=True)

    @cached_property
    def _n_values(self) -> pd.Series:
        return self.table.nunique()

    def _could_be_class(self, name: Any) -> bool:
        column, n = self.table[name], self._n_values[name]
        if name == self.target or 2 <= n <= MAX_CLASSES:
            return True
        if n < 2 or is_id(column):
            return False
        return name not in self.numeric or (_holds_codes(column) and n <= column.count() / 2)

    def _names_rows(self, name: Any) -> bool:
        """An id, or a row index, which may have been sorted or filtered before it was saved."""
        column, names = self.table[name], self.table.columns
        if ID_NAME.search(str(name)) or is_id(column):
            return True
        if name != names[0] or name not in self.numeric or (column % 1).any():
            return False
        is_nameless = name == "x1" and "x2" not in names  # as `read_table` calls it
        return column.is_unique and (is_nameless or column.is_monotonic_increasing)

    def points(self, across: Any, up: Any, target: Any) -> tuple[Table, Column, str, str]:
        """Two features and the class, the code that takes them, and a word on rows left out."""
        if target is None:
            raise InputError("No column holds labels that repeat, so none can be the class.")
        if up is None:
            raise InputError(
                "A plane needs two numeric columns besides the class. "
                "For a table of categories, use ll.compare.models(X, y)."
            )
        rows = self.table[[across, up, target]].dropna()
        if rows.empty:
            raise InputError("Every row has a missing value in these columns. Choose others.")
        code, note = f"{self.code}\nrows = table[{[across, up, target]!r}].dropna()", ""
        if n := len(self.table) - len(rows):
            note += f" Rows left out for missing values: {n:,}."
        if len(counts := rows[target].value_counts()) > MAX_CLASSES:
            note += f" Only the {MAX_CLASSES} commonest of {len(counts):,} classes are used."
            rows = rows[rows[target].isin(counts.index[:MAX_CLASSES])]
            code += f"\ncommonest = rows[{target!r}].value_counts().index[:{MAX_CLASSES}]"
            code += f"\nrows = rows[rows[{target!r}].isin(commonest)]"
        if len(rows) > SAMPLE:
            note += f" Sampled from {len(rows):,}."
            rows = rows.sample(SAMPLE, random_state=0)
            code += f".sample({SAMPLE}, random_state=0)"
        code += "\npoints, labels = rows.iloc[:, :2], rows.iloc[:, 2]"
        return rows.iloc[:, :2], rows.iloc[:, 2], code, note + self.note


def _holds_codes(column: pd.Series) -> bool:
    """Whether numbers could stand for classes, as 0, 1, 2 or -1, 1 do, and years do not."""
    values = column.dropna()
    return not (values % 1).any() and values.abs().max() <= max(MAX_CLASSES, values.nunique())


def built_in(name: str) -> TableSource:
    if name in BUNDLED:
        data, call = datasets.load(name), f"load({name!r})"
    else:
        data, call = getattr(datasets, name)(), f"{name}()"
    code = f"table = pd.concat(ll.datasets.{call}, axis=1)"
    return TableSource(pd.concat(data, axis=1), code, target=data[1].name)


def given(X: Table, y: Column) -> TableSource:
    _, columns = read_features(X)
    read_labels(y, X)
    target = str(getattr(y, "name", None) or "class")
    while target in columns.names:
        target += "_"
    table = pd.DataFrame(X, columns=columns.names).infer_objects().copy()
    table[target] = list(as_column(y))
    names = "" if isinstance(X, pd.DataFrame) else f", columns={columns.names!r}"
    code = f"table = pd.DataFrame(X{names}).infer_objects()  # the X and y that you gave"
    return TableSource(table, f"{code}\ntable[{target!r}] = list(y)", target=target)
