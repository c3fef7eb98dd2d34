"""Find the table in a grid: below any title, under its header if it has one, above any notes."""

import re

import numpy as np

from lecture_lib.datasets.reading.grid import Grid, require_width
from lecture_lib.datasets.reading.numbers import is_number
from lecture_lib.inputs import InputError, Labels, UnclearFile

SAMPLE = 1000  # rows from which the header is recognised
SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|summe|gesamt|합계|合計|合计):?", re.I)


def find_table(
    grid: Grid,
    gaps: set[str],
    header: bool | None,
    skip_rows: int | None,
    skip_footer: int | None,
    is_uci: bool,
) -> tuple[Grid, list[str]]:
    """The rows of data, and the columns' names."""
    grid = grid[grid.lines > (skip_rows or 0)]
    grid = grid[: max(len(grid) - (skip_footer or 0), 0)]
    if not len(grid):
        raise InputError("The file has no rows of data.")
    width = _commonest(grid.widths[grid.widths >= min(2, grid.widths.max())])
    title = _title_rows(grid, width) if skip_rows is None else 0
    grid = grid[title:]
    _refuse_doubts(grid, skip_footer or 0)
    require_width(grid, width)
    grid = Grid(grid.cells[:, (grid.cells != "").any(axis=0)], grid.lines, grid.widths)
    if header is None:
        header = _has_header(grid, gaps, is_uci)
    if title and not header:
        raise UnclearFile(
            f"The table seems to start at line {grid.lines[0]}, with no header, but there is text "
            f"above it. Give skip_rows={grid.lines[0] - 1} to drop it, or skip_rows=0 to keep it.",
            skip_rows=[int(grid.lines[0]) - 1, 0],
        )
    given = grid.cells[0] if header else [""] * grid.cells.shape[1]
    if header:
        grid = grid[(grid.cells != given).any(axis=1)]  # a header may be repeated on each page
    if not len(grid):
        raise InputError("The file has a header but no rows of data.")
    if skip_footer is None:
        _refuse_footer(grid)
    return grid, [name or f"x{j + 1}" for j, name in enumerate(given)]


def _commonest(counts: Labels) -> int:
    return int(np.bincount(counts).argmax())


def _title_rows(grid: Grid, width: int) -> int:
    """How many rows at the top are a title or comments."""
    top = grid[:SAMPLE]
    filled = (top.cells != "").sum(axis=1)
    usual = _commonest(filled[top.widths >= width]) if (top.widths >= width).any() else width
    for row in range(len(top) - 1):
        is_thin = 2 * filled[row] <= usual and (top.cells[row, 0] != "" or usual > 2)
        stands_apart = top.lines[row + 1] > top.lines[row] + 1 or top.cells[row, 0][:1] == "#"
        if not (is_thin or (stands_apart and filled[row] != usual and top.widths[row] != width)):
            return row
    return 0


def _has_header(grid: Grid, gaps: set[str], is_uci: bool) -> bool:
    """Names are words above numbers, or words that their column does not hold again."""
    first, rest = grid.cells[0], grid.cells[1:SAMPLE]
    rest = rest[(rest != first).any(axis=1)]
    over_numbers, recurs = [], []
    for top, column in zip(first, rest.T):
        below = [cell for cell in column if cell not in gaps]
        if top in gaps:
            continue
        if 2 * sum(map(is_number, below)) > len(below) or (is_number(top) and not below):
            over_numbers.append(top)
        else:
            recurs.append(top in below)
    numbers = sum(map(is_number, over_numbers))
    words = len(over_numbers) - numbers
    if words and not numbers and (words > 1 or not recurs or not all(recurs)):
        return True
    if not words:
        if is_uci or (recurs and all(recurs)) or (numbers and any(recurs)):
            return False
        if not numbers and not any(recurs):
            return True
        if numbers and not recurs and not _could_be_names(over_numbers):
            return False
    raise UnclearFile(
        f"Line {grid.lines[0]} ({', '.join(first[:6])[:80]}) could be the columns' names or a row "
        "of data. Give header=True for names, or header=False for data.",
        header=[True, False],
    )


def _could_be_names(numbers: list[str]) -> bool:
    """Whether numbers rise in even steps, as 0, 1, 2 or 2019, 2020, 2021 do."""
    if not all(number.isdecimal() and len(number) < 10 for number in numbers):
        return False
    steps = set(np.diff([int(number) for number in numbers]))
    return len(steps) == 1 and min(steps) > 0


def _refuse_doubts(grid: Grid, dropped: int) -> None:
    for line in sorted(grid.doubts.keys() & set(grid.lines.tolist())):
        message, options = str(grid.doubts[line]), dict(grid.doubts[line].options)
        if line == grid.lines[-1]:
            message += f" If that row is not data, give skip_footer={dropped + 1}."
            options["skip_footer"] = [dropped + 1]
        elif line == grid.lines[0]:
            message += f" If that row is above the names, give skip_rows={line}."
            options["skip_rows"] = [line]
        raise UnclearFile(message, **options)


def _refuse_footer(grid: Grid) -> None:
    """A total or a note under the table would otherwise pass for a row."""
    filled = grid.cells[-1] != ""
    column = filled.argmax()
    word = grid.cells[-1, column]
    is_new = word not in grid.cells[:-1, column] and not is_number(word)
    if is_new and (SUMMARY.fullmatch(word) or (filled.sum() == 1 and len(filled) > 2)):
        raise UnclearFile(
            f"Line {grid.lines[-1]} ({word[:40]!r}) looks like a total or a note, not a row of "
            "data. Give skip_footer=1 to drop it (2 for two rows), or skip_footer=0 to keep it.",
            skip_footer=[1, 0, 2, 3],
        )
