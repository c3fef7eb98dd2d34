"""Read a class list, keeping every id as the text that it is."""

import csv
import io
import re
import unicodedata
from pathlib import Path

from lecture_lib.datasets.reading.text import decode
from lecture_lib.errors import InputError

Roster = dict[str, dict[str, str]]  # an id → its other columns

MAX_BYTES = 2**21
KEPT = ("name", "canvas_id", "moodle_id")
SAFE_ID = r"\w([\w .@+'-]{0,98}\w)?"  # an id names a folder, on any system


def read_roster(path: Path) -> Roster:
    """An id → those of its `name`, `canvas_id` and `moodle_id` that are given."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 2**20} MB, too large for a roster.")
    text = unicodedata.normalize("NFC", decode(path.read_bytes(), str(path)))
    try:
        tables = [_table(text, separator) for separator in ",;\t|"]
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as CSV: {error}.") from None
    header, rows = max(tables, key=lambda table: len(table[0]))
    if header.count("id") != 1:
        raise InputError(f"{path} needs one column headed `id`.")
    roster = {}
    lines: dict[str, int] = {}
    for line, row in rows:
        where, cells = f"Line {line} of {path}", dict(zip(header, row))
        student = cells.get("id", "")
        if any(row[len(header) :]) or any("\n" in cells.get(column, "") for column in KEPT):
            raise InputError(f"{where} does not fit the header. Check its commas and quotes.")
        if not student:
            raise InputError(f"{where} has no id.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+|\d+\.0", student, re.IGNORECASE):
            raise InputError(f"{where} has the id {student}: a spreadsheet took it for a number.")
        if not re.fullmatch(SAFE_ID, student):
            raise InputError(
                f"{where} has the id {student!r}, which cannot name a folder. Use letters and "
                "digits, with any of . @ + ' - between them."
            )
        if student.casefold() in lines:
            raise InputError(
                f"{where} repeats the id {student} of line {lines[student.casefold()]}."
            )
        lines[student.casefold()] = line
        roster[student] = {c: " ".join(cells[c].split()) for c in KEPT if cells.get(c)}
    if not roster:
        raise InputError(f"{path} lists no student.")
    return roster


def _table(text: str, separator: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The first row that has an `id` cell, and the numbered rows below it that are not empty."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    for i, (_, row) in enumerate(rows):
        header = [cell.lower().replace(" ", "_") for cell in row]
        if "id" in header:
            return header, [(line, cells) for line, cells in rows[i + 1 :] if any(cells)]
    return [], []
