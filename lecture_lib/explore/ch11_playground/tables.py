"""The tables that the playground offers, each with the Python that reads it."""

import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from lecture_lib import datasets
from lecture_lib.explore.points import MAX_CLASSES
from lecture_lib.inputs import Column, InputError, Table, as_column, read_features, read_labels

BUNDLED = ["penguins", "iris", "wine", "breast_cancer", "spambase", "challenger"]
GENERATED = ["blobs", "moons", "rings", "spreads", "xor"]
SAMPLE = 1_000  # the rows drawn from a larger table


@dataclass(frozen=True, eq=False)
class Origin:
    table: pd.DataFrame
    code: str  # puts that table in the variable `table`

    @cached_property
    def numeric(self) -> list[Any]:
        table = self.table.select_dtypes("number", exclude="timedelta")
        return table.columns[table.notna().any()].tolist()

    @cached_property
    def targets(self) -> list[Any]:
        """The columns that could be the class, the likeliest first: text, and towards the right."""
        few = self.table.columns[self.table.nunique().between(2, MAX_CLASSES)].tolist()[::-1]
        last = self.table.columns[-1]
        return sorted(few, key=lambda name: name != last and name in self.numeric)

    def points(self, across: Any, up: Any, target: Any) -> tuple[Table, Column, str, str]:
        """Two features and the class, the code that takes them, and a word on rows left out."""
        if target is None:
            raise InputError(f"No column has 2 to {MAX_CLASSES} values, so none can be the class.")
        if up is None:
            raise InputError(
                "A plane needs two numeric columns besides the class. "
                "For a table of categories, use ll.compare.models(X, y)."
            )
        rows = self.table[[across, up, target]].dropna()
        if rows.empty:
            raise InputError("Every row has a gap in one of these columns. Choose others.")
        code = f"{self.code}\nrows = table[{[across, up, target]!r}].dropna()"
        note = f" Rows left out for gaps: {n:,}." if (n := len(self.table) - len(rows)) else ""
        if len(rows) > SAMPLE:
            note += f" Sampled from {len(rows):,}."
            rows = rows.sample(SAMPLE, random_state=0)
            code += f".sample({SAMPLE}, random_state=0)"
        code += "\npoints, labels = rows.iloc[:, :2], rows.iloc[:, 2]"
        return rows.iloc[:, :2], rows.iloc[:, 2], code, note


def built_in(name: str) -> Origin:
    if name in BUNDLED:
        data, call = datasets.load(name), f"load({name!r})"
    else:
        data, call = getattr(datasets, name)(), f"{name}()"
    return Origin(pd.concat(data, axis=1), f"table = pd.concat(ll.datasets.{call}, axis=1)")


def uploaded(name: str, content: bytes) -> Origin:
    file = io.BytesIO(content)
    file.name = name
    code = f"table = ll.datasets.read_table({name!r})  # keep the file beside the notebook"
    return Origin(datasets.read_table(file), code)


def given(X: Table, y: Column) -> Origin:
    values, columns = read_features(X)
    read_labels(y, len(values))
    target = str(getattr(y, "name", None) or "class")
    while target in columns.names:
        target += "_"
    table = pd.DataFrame(X, columns=columns.names).infer_objects().copy()
    table[target] = list(as_column(y))
    names = "" if columns.named else f", columns={columns.names!r}"
    code = f"table = pd.DataFrame(X{names}).infer_objects()  # the X and y that you gave"
    return Origin(table, f"{code}\ntable[{target!r}] = list(y)")
