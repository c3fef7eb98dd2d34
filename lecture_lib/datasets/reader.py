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
JSON_OR_MARKUP = ("{", "[{", "[[", "[\n", "<!", "<?", "<html", "<table")  # how such files start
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
    """Your own file as a DataFrame: CSV, TSV, space-aligned text, UCI `.data`, ARFF or xlsx.

    An option that you leave out is worked out from the file. Where the file could be read in two
    ways, the error names the line and the option that settles it: a word among numbers, a row
    with too few cells or too many, a total under the table, a doubtful `1,234`. A title with as
    many cells as a table of text cannot be told from its header: give `skip_rows`.

    Each column comes back as numbers or as text. `12%` is 12 and `$5` is 5. Dates, true/false,
    `007`, 16-digit ids, scales such as 2, 4, `more`, and up to ten distinct values such as `5 kg`
    stay text. An empty cell, `?`, `NA`, `N/A`, `n/a`, `#N/A`, `<NA>`, `NaN`, `nan` and `NULL` are
    missing values, and become NaN.

    UTF-8 and UTF-16 are always read. An older encoding is read only if its letters leave no
    doubt, as most Korean, Chinese and Russian tables do. Accented letters in Windows-1252 seldom
    do: save the file as CSV UTF-8, or give `encoding`.

    In xlsx, a value merged down a column fills its rows. An error cell such as `#DIV/0!` (unless
    it is in `missing`), a formula that was never calculated and cells merged across columns are
    refused, with the cell's address. Strict Open XML must be saved again as ordinary xlsx.

    ARFF, dense or sparse, is read as Weka reads it: the header gives each column's type, and only
    `?` is missing. Dates stay text, and relational attributes are refused. If rows have weights,
    a warning says so, and `table.attrs["sample_weight"]` lists them.

    The limits are 50 MB, 100 MB for an unpacked xlsx, and 20 million cells.

    Args:
        path: A path, or a file opened in binary mode.
        encoding: Such as `"utf-8"` or `"Windows-1252"`.
        separator: One character. `" "` stands for any run of spaces and tabs.
        decimal: The decimal mark, `"."` or `","`.
        header: Whether the first row holds names. Without them, the columns are x1, x2, ….
        skip_rows: The number of lines above the table.
        skip_footer: The number of rows to drop from its end, not counting empty ones.
        missing: What else marks a missing value.
        keep: Any of the usual marks that are real values here, as `NA` is for Namibia.
        text: Columns to leave as text, whatever they hold.
        sheet: Which sheet of a workbook.

    Example:
        >>> from io import BytesIO
        >>> file = BytesIO(b"Orchard\\nfruit;weight\\napple;120,5\\npear;-\\nplum;40")
        >>> ll.datasets.read_table(file, missing="-")
           fruit  weight
        0  apple   120.5
        1   pear     NaN
        2   plum    40.0
    """
    check_choice("decimal", decimal, [None, ".", ","])
    check_choice("header", header, [None, True, False])
    for option, count in [("skip_rows", skip_rows), ("skip_footer", skip_footer)]:
        check_number(option, 0 if count is None else count, 0, whole=True)
    data, suffix = _read_bytes(path)
    text, missing = _words(text), _words(missing)
    gaps = (GAPS - _words(keep)) | missing | {""}
    if is_workbook(data):
        grid = read_sheet(data, sheet, decimal or ".", gaps)
    elif is_arff(content := _decode(data, encoding)):
        return read_arff(content, missing, text)
    else:
        separator = find_separator(content, skip_rows or 0) if separator is None else separator
        grid = split(content, separator, skip_rows or 0)
    grid, names = find_table(grid, gaps, header, skip_rows, skip_footer, suffix == ".data")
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
    if content[:200].lstrip().lower().startswith(JSON_OR_MARKUP):
        raise InputError(f"This looks like JSON, HTML or XML. {FORMATS}: save it as one of those.")
    return content


def _words(values: Any) -> set[str]:
    """An option that takes one value or several."""
    return set(map(str, values if pd.api.types.is_list_like(values) else [values]))
