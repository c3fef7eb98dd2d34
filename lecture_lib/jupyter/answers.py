"""What each student has done, read from saved notebooks. Nothing in them is run."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lecture_lib.errors import InputError
from lecture_lib.jupyter.cells import (
    KEY,
    Fingerprint,
    Json,
    checked,
    outline,
    parse,
    questions,
    source,
)
from lecture_lib.jupyter.edition import Edition, chapters
from lecture_lib.jupyter.record import Record, first_release
from lecture_lib.jupyter.update import BACKUPS
from lecture_lib.jupyter.verdicts import verdicts

RIGHT, TRIED, UNTOUCHED = "right", "tried", "untouched"


@dataclass
class Sheet:
    """The exercises of one notebook, each known by a name such as "ch05.best_subset"."""

    path: Path
    chapter: str  # the file name of the chapter that it is a copy of, or "" for revision
    exercises: list[str]  # in the chapter's order
    right: set[str] = field(default_factory=set)
    tried: set[str] = field(default_factory=set)
    mistakes: set[tuple[str, str]] = field(default_factory=set)  # an exercise and a cause


def status(sheets: list[Sheet], exercise: str) -> str:
    """The best that one student has done, in any of their notebooks."""
    if any(exercise in sheet.right for sheet in sheets):
        return RIGHT
    return TRIED if any(exercise in sheet.tried for sheet in sheets) else UNTOUCHED


def read_sheets(folder: Path) -> tuple[list[Sheet], list[str]]:
    """Every notebook with exercises under the folder, and why any file could not be read."""
    sheets, failures = [], []
    for here, subfolders, files in os.walk(folder):
        subfolders[:] = sorted(
            name for name in subfolders if not name.startswith((".", "__")) and name != BACKUPS
        )
        for path in [Path(here, n) for n in sorted(files) if n.endswith(".ipynb") and n[0] != "."]:
            name = path.relative_to(folder).as_posix()
            try:
                sheets.append(_read(path, parse(path.read_bytes(), name)))
            except (InputError, OSError) as error:
                failures.append(str(error))
    return [sheet for sheet in sheets if sheet.exercises], failures


def _read(path: Path, notebook: Json) -> Sheet:
    saved = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    cells, record = outline(saved, displays=False), Record.of(notebook)
    given = record.cells if record else _blank_answers()
    blanks = {(cell.exercise, cell.text) for cell in given if cell.role == "answer"}
    exercises = list(questions(record.cells if record else cells))
    sheet = Sheet(path, record.chapter if record else _chapter_setting(exercises), exercises)
    bound = {}
    for cell, entry in zip(saved, cells):
        if entry.role == "question":
            bound[entry.variable] = entry.exercise
        names = [bound[name] for name in checked(source(cell)) if name in bound]
        found = list(verdicts(cell)) if names else []
        # With fewer verdicts than checks, the one on show is that of the cell's last line.
        for exercise, verdict in zip(names[::-1], found[::-1]):
            exercise = verdict.exercise or exercise
            if verdict.is_right:
                sheet.right.add(exercise)
            if verdict.is_attempt:
                sheet.tried.add(exercise)
            sheet.mistakes.update((exercise, cause) for cause in verdict.causes)
        if entry.role == "answer" and (entry.exercise, entry.text) not in blanks:
            is_known = any(exercise == entry.exercise for exercise, _ in blanks)
            if is_known or "..." not in source(cell):
                sheet.tried.update(names)
    for cell in notebook["cells"]:  # an answer that `update` set aside
        sheet.tried.add(cell["metadata"].get(KEY, {}).get("exercise", ""))
    return sheet


@cache
def _blank_answers() -> list[Fingerprint]:
    installed = [outline(n["cells"], displays=False) for n in Edition().notebooks.values()]
    editions = [*first_release().values(), *installed]
    return [cell for cells in editions for cell in cells if cell.role == "answer"]


def _chapter_setting(exercises: list[str]) -> str:
    """The chapter that most of these exercises come from."""
    numbers = Counter(exercise[2:].partition(".")[0] for exercise in exercises)
    number = max(numbers, key=numbers.__getitem__, default="")
    return next((path.name for path in chapters() if path.name.startswith(f"{number}_")), number)


def by_student(sheets: list[Sheet]) -> dict[str, list[Sheet]]:
    """A class has a subfolder for each student, or has their names in its files' names.

    One student's folder gives one entry, named "".
    """
    root = Path(os.path.commonpath([sheet.path.parent for sheet in sheets]))
    students: dict[str, list[Sheet]] = {}
    for sheet in sheets:
        first, *below = sheet.path.relative_to(root).parts
        title = re.escape(Path(sheet.chapter).stem) or r"revision_\d+"
        name = re.sub(title, "", sheet.path.stem).strip(" _-.")
        students.setdefault(first if below else name, []).append(sheet)
    unnamed = students.pop("", [])
    copies = Counter(chapter for own in students.values() for chapter in {s.chapter for s in own})
    subfolders = [own for own in students.values() if own[0].path.parent != root]
    is_shared = max(copies.values(), default=0) > 1 or len(subfolders) > 1
    if not is_shared or len(students) <= len(unnamed):
        return {"": sheets}
    return students | ({"(no name)": unnamed} if unnamed else {})
