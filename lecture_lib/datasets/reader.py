"""Read a user's own file as a table, or say what is unclear and which option settles it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from lecture_lib.datasets.reading.arff import is_arff, read_arff
from lecture_lib.datasets.reading.delimited import find_separator, split
from lecture_lib.datasets.reading.layout import find_table
from lecture_lib.datasets.reading.text import decode, tidy
from lecture_lib.datasets.reading.values import GAPS, read_values
from lecture_lib.datasets.reading.workbook import is_workbook, read_sheet
from lecture_lib.inputs import InputError, check_choice, check_number

MAX_BYTES = 50_000_000
FORMATS = "read_table reads CSV, TSV, space-aligned text, .data, ARFF and xlsx"
NAME_IT = ", or name the right one, as in encoding='Windows-1252'"


def read_table(
    path: str | os.PathLike[str] | BinaryIO,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    missing: Iterable[Any] = (),
    keep: Iterable[str] = (),
    text: Iterable[str] = (),
    sheet: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV, space-aligned, UCI .data, ARFF or xlsx file of up to 50 MB, as a DataFrame.

    `path` may also be a file opened in binary mode. Each column comes back as numbers or as
    text, with NaN for gaps. An option left out is worked out from the file:

    encoding     such as "utf-8" or "cp1252"; give it if letters come out garbled
    separator    one character; " " stands for any run of spaces and tabs
    decimal      "." or ","
    header       whether the first row holds names; without them, columns are x1, x2, …
    skip_rows    the number of lines above the table
    skip_footer  the number of rows to drop from its end, not counting empty ones
    missing      what else marks a gap, besides an empty cell, ?, NA, N/A, NaN and NULL
    keep         any of those marks that are real values here, as NA for Namibia
    text         columns to leave as text, whatever they hold
    sheet        which sheet of a workbook
    """
    check_choice("decimal", decimal, [None, ".", ","])
    check_choice("header", header, [None, True, False])
    for option, count in [("skip_rows", skip_rows), ("skip_footer", skip_footer)]:
        check_number(option, 0 if count is None else count, 0, whole=True)
    data, suffix = _read_bytes(path)
    text, names, added = _words(text), None, _words(missing) | {""}
    gaps = (GAPS - _words(keep)) | added
    if is_workbook(data):
        grid = read_sheet(data, sheet, decimal or ".", gaps)
    elif is_arff(content := _decode(data, encoding)):
        grid, names, nominal = read_arff(content)
        gaps, text, decimal = (gaps & {"?"}) | added, text | nominal, "."
    else:
        separator = find_separator(content, skip_rows or 0) if separator is None else separator
        grid = split(content, separator, skip_rows or 0)
    if names is None:
        grid, names = find_table(grid, gaps, header, skip_rows, skip_footer, suffix == ".data")
    for name in text:
        check_choice("A column in text=", name, names)
    return read_values(grid, names, gaps, text, decimal, commas_likely=separator == ";")


def _read_bytes(source: Any) -> tuple[bytes, str]:
    """The content of a path or an open file, and the ending of its name."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        try:
            with path.open("rb") as file:
                return _read_bytes(file)
        except OSError as error:
            raise InputError(f"Cannot open {path.absolute()}: {error.strerror}.") from None
    data = source.read(MAX_BYTES + 1) if hasattr(source, "read") else None
    if not isinstance(data, bytes):
        raise InputError("read_table needs a path, or a file opened in binary mode ('rb').")
    if len(data) > MAX_BYTES:
        raise InputError(
            f"The file is over the limit of {MAX_BYTES / 1e6:g} MB. Save a sample of its rows, "
            "or read it with pandas."
        )
    return data, Path(str(getattr(source, "name", ""))).suffix.lower()


def _decode(data: bytes, encoding: str | None) -> str:
    try:
        content = tidy(data.decode(encoding)) if encoding else decode(data, other_cure=NAME_IT)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"The file cannot be read as {encoding} ({error}). Give the right encoding=."
        ) from None
    if "\0" in content:
        raise InputError("The file does not read as text. Give the right encoding=.")
    if (
        content[:200]
        .lstrip()
        .lower()
        .startswith(("{", "[{", "[[", "[\n", "<!", "<?", "<html", "<table"))
    ):
        raise InputError(f"This looks like JSON, HTML or XML. {FORMATS}: save it as one of those.")
    return content


def _words(values: Any) -> set[str]:
    """An option that takes one value or several."""
    return set(map(str, values if pd.api.types.is_list_like(values) else [values]))
