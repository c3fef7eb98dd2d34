"""Deal a notebook of fresh problems, beginning with those that a student is weakest at."""

import random
import re
from importlib import import_module
from itertools import count
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecture_lib.errors import InputError
from lecture_lib.jupyter.answers import RIGHT, TRIED, UNTOUCHED, Sheet, read_sheets, status
from lecture_lib.jupyter.cells import KEY, QUESTION, Json, dump, outline, source, statement
from lecture_lib.jupyter.edition import Edition
from lecture_lib.jupyter.record import Record
from lecture_lib.whole_files import write

INTRODUCTION = """# Revision

These problems have new numbers. The ones that you found hardest come first.

Choose **Run ▸ Run All Cells**. Then replace each `...` with your answer, and run its cell."""
SETUP = """import numpy as np
import pandas as pd

import lecture_lib as ll

ll.plots.use_style()"""
REASONS = {TRIED: "You have tried it", UNTOUCHED: "It is new to you", RIGHT: "You had it right"}
DRAWS = 20  # to find numbers that the student has not seen


def revise(folder: Path, chapters: list[int], problems: int, seed: int | None = None) -> Path:
    """With no `chapters`, take those in which the student has answered something, or else all."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    if problems < 1:
        raise InputError("Ask for at least one problem.")
    sheets, pool, rng = read_sheets(folder)[0], _pool(), random.Random(seed)
    available = {_number(exercise) for exercise in pool}
    if unknown := sorted(set(chapters) - available):
        raise InputError(
            f"Chapter {unknown[0]} has no problems to deal. "
            f"Choose from {', '.join(map(str, sorted(available)))}."
        )
    begun = {_number(e) for sheet in sheets for e in sheet.tried & set(sheet.exercises)}
    chosen = set(chapters) or begun & available or available
    exercises = [exercise for exercise in pool if _number(exercise) in chosen]
    rng.shuffle(exercises)
    exercises.sort(key=lambda exercise: _strength(sheets, exercise))

    cells = [new_markdown_cell(INTRODUCTION), new_code_cell(SETUP)]
    for n, exercise in enumerate(exercises[:problems], start=1):
        chapter, question, answer = pool[exercise]
        reason = REASONS[_latest(sheets, exercise)]
        heading = f"## Problem {n}\n\nFrom [chapter {chapter[:2]}]({chapter}). {reason}."
        cells += [new_markdown_cell(heading), *_deal(exercise, question, answer, f"ex{n}", rng)]
    notebook = new_notebook(cells=cells)
    notebook.metadata = Edition().notebooks[pool[exercises[0]][0]]["metadata"]
    notebook.metadata[KEY] = Record("", outline(cells), turn=-1).pack()
    names = (f"revision_{n}.ipynb" for n in count(1))
    path = next(folder / name for name in names if not (folder / name).exists())
    write(path, dump(notebook))
    return path


def _pool() -> dict[str, tuple[str, Json, Json]]:
    """Each exercise that takes a seed: its chapter, its question's cell and its answer's."""
    pool = {}
    for chapter, notebook in Edition().notebooks.items():
        cells = notebook["cells"]
        roles = {(c.exercise, c.role): cell for c, cell in zip(outline(cells, False), cells)}
        for (exercise, role), cell in roles.items():
            if role == "question" and "(seed=" in source(cell) and (exercise, "answer") in roles:
                pool[exercise] = chapter, cell, roles[exercise, "answer"]
    return pool


def _number(exercise: str) -> int:
    return int(exercise[2:].partition(".")[0])


def _latest(sheets: list[Sheet], exercise: str) -> str:
    """How it went in the last revision that has an attempt at it, or else in the chapter."""
    revisions = [sheet for sheet in sheets if not sheet.chapter and exercise in sheet.tried]
    revisions.sort(key=lambda sheet: (len(sheet.path.name), sheet.path.name))  # 9 before 10
    return status(revisions[-1:] or sheets, exercise)


def _strength(sheets: list[Sheet], exercise: str) -> tuple[int, float]:
    """Unsolved first, then untouched, then right; and within each, the weaker chapter first."""
    siblings = {e for sheet in sheets for e in sheet.exercises if _number(e) == _number(exercise)}
    right = sum(status(sheets, sibling) == RIGHT for sibling in siblings)
    rank = [TRIED, UNTOUCHED, RIGHT].index(_latest(sheets, exercise))
    return rank, right / max(len(siblings), 1)


def _deal(exercise: str, question: Json, answer: Json, name: str, rng: random.Random) -> list[Json]:
    module, function = exercise.split(".")
    generator = getattr(import_module(f"lecture_lib.practice.{module}"), function)
    for seed in rng.sample(range(100, 100_000), DRAWS):
        problem = generator(seed=seed)
        if problem.statement().strip() != statement(question):
            break
    shown = {"text/markdown": problem._repr_markdown_(), "text/plain": repr(problem)}
    old_name = QUESTION.findall(source(question))[0][0]
    return [
        new_code_cell(
            f"{name} = ll.practice.{exercise}(seed={seed})\n{name}",
            outputs=[new_output("execute_result", shown)],
        ),
        new_code_cell(re.sub(rf"\b{old_name}\b", name, source(answer))),
    ]
