"""The cell under each answer, which shows the student how that answer is read."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from IPython import get_ipython

from lecture_lib.errors import InputError
from lecture_lib.homework.check import Report, as_read, check, open_handout
from lecture_lib.homework.work import open_notebook


def preview(question: str, /, *example: Any, **forms: str) -> None:
    """In a notebook, show a question's answers, or what its function gives for the example."""
    shell = get_ipython()
    if os.environ.get("NBGRADER_VALIDATING"):
        _validate(question, shell.history_manager.input_hist_raw[1:])
    elif forms:
        for variable, form in forms.items():
            print(as_read(variable, shell.user_ns.get(variable), form)[0])
    elif question in shell.user_ns:
        print(shell.user_ns[question](*example))
    else:
        print(f"There is no function {question} yet. Run the cell that defines it.")


def _validate(question: str, history: list[str]) -> None:
    """nbgrader's Validate reports a cell that raises. Make it report what `check` would.

    It has just saved the notebook, but does not say which: take the newest with this cell in it.
    """
    for path in sorted(Path().glob("*.ipynb"), key=lambda path: -path.stat().st_mtime):
        try:
            cells = {cell.source.strip() for cell in open_notebook(path)[0]}
        except InputError:
            continue
        if cells >= {source.strip() for source in history}:
            break
    report, questions = _checked(path.resolve())
    # A question with no cell of this kind is spoken for by the first that has one.
    orphans = {name for name, _ in report.warnings} - set(questions)
    names = {question} | (orphans if [question] == questions[:1] else set())
    mine = [text for name, text in report.warnings if name in names]
    if mine:
        raise InputError("\n".join(mine))


@cache
def _checked(path: Path) -> tuple[Report, list[str]]:
    work = open_handout(path)[1]
    return check(path), [s.question for s in work.slots if s.role == "test" and s.id in work.kept]
